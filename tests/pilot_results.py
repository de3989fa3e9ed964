"""Small pilots, as a decision file holds them."""

CODES = {"r": 0, "w": 1, "h": 2, "f": 3, ".": 5, "!": 6, "m": 7, "c": 8}


def results(measures=None, **options):
    """Each option is a string of cases with spaces between, and a case has a letter for each try.

    Right, wrong, handed and failed are r, w, h and f. For a check, a flaw is caught (c) or missed (m), and a sound
    case is flagged (!) or passed (.). Each of `measures` has a value for every row, or one for all.
    """
    rows = [
        (position, case, CODES[letter])
        for position, cases in enumerate(options.values())
        for case, tries in enumerate(cases.split())
        for letter in tries
    ]
    columns = dict(zip(("option", "case", "outcome"), zip(*rows, strict=True), strict=True))
    for name, values in (measures or {}).items():
        columns[name] = values if isinstance(values, list) else [values] * len(rows)
    return {"names": list(options)} | {name: " ".join(map(str, column)) for name, column in columns.items()}


def counts(**each):
    """Such as counts(r=38, h=12), for 50 cases of one try."""
    return " ".join(letter for letter, count in each.items() for _ in range(count))
