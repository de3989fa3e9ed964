"""A pilot's numbers as tables of words, for a page, a terminal and an export alike."""

from dataclasses import dataclass

from advisor.core.display import number, percent, show
from advisor.core.report.batches import changes_in_words
from advisor.core.report.reading import is_new
from advisor.core.report.result import (
    BatchResult,
    BatchRows,
    Findings,
    Interval,
    OptionResult,
    PilotOption,
    PilotSummary,
)

LIKENESS = "The cases are only as good as their likeness to real work."
MOST_TRIES_SHOWN = 5


@dataclass(frozen=True)
class Evidence:
    title: str
    headings: list[str]
    rows: list[list[str]]
    note: str = ""


def options_by_pilot_name(result: Findings | None) -> dict[str, OptionResult]:
    return {entry["measured"]["name"]: entry for entry in result["options"] if "measured" in entry} if result else {}


def name_of(option: str, result: Findings | None) -> str:
    """For a name in the pilot's table: the decision's own name for that option, where it has one."""
    entry = options_by_pilot_name(result).get(option)
    return entry["name"] if entry else option or "The option"


def pilot_title(pilot: PilotSummary) -> str:
    if not pilot["cases"]:
        return "A pilot of an earlier design"
    return f"A pilot of {pilot['cases']:,} {'case' if pilot['cases'] == 1 else 'cases'}"


def evidence_tables(pilot: PilotSummary, result: Findings | None = None) -> list[Evidence]:
    """Those that have something to say. With a decision's `result`, what the team had typed stands beside."""
    tables = [_outcomes(pilot, result), _runs(pilot, result), _tries(pilot, result), _pairs(pilot, result)]
    tables += [_votes(pilot, result), _batches(result["pilot"].get("batches", []) if result else [])]
    return [table for table in tables if table.rows]


def _batches(batches: list[BatchResult]) -> Evidence:
    """A lone batch that is in use as it came needs no table."""
    rows, has_news = [], len(batches) > 1
    for count, batch in enumerate(batches, 1):
        named = ", ".join(filter(None, [batch["source"], batch["date"]]))
        for option in batch["options"]:
            right = "" if option["right_share"] is None else percent(option["right_share"], 2)
            cells = [option["name"], f"{option['cases']:,}", right, _standing(option)]
            rows.append([f"{count}: {named}" if named else str(count), *cells])
            has_news = has_news or bool(option["changes"] or option["corrected"])
    return Evidence("Batch by batch", ["Batch", "Option", "Cases", "Right", "Counted"], rows if has_news else [])


def _standing(option: BatchRows) -> str:
    if option["changes"]:
        return f"No: it measured an earlier design. {changes_in_words(option['changes'])}"
    if option["corrected"]:
        return f"Yes, on the team's word that it measured this design. {option['corrected']}"
    return "Yes" if option["is_placed"] else "No: it is not in this decision"


def with_interval(share: float, interval: Interval) -> str:
    if not interval or not interval[1]:
        return percent(share, 2)
    return f"{percent(share, 2)} ({_whole(interval[0])} to {_whole(interval[1])})"


def _whole(share: float) -> str:
    return f"{share:.0%}" if 0.01 <= share <= 0.99 else f"{share:.1%}"


def _graded(pilot: PilotSummary) -> list[PilotOption]:
    return [option for option in pilot["options"] if "votes" not in option]


def _outcomes(pilot: PilotSummary, result: Findings | None) -> Evidence:
    rows, entries = [], options_by_pilot_name(result)
    unfinished = "unfinished" if result and is_new(result) else "handed off"
    for option in _graded(pilot):
        shares = [
            with_interval(option["right_share"], option["right_range"]),
            with_interval(option["wrong_share"], option["wrong_range"]),
            with_interval(option["handed_share"], option["handed_range"]),
        ]
        rows.append([name_of(option["name"], result), f"{option['cases']:,}", *shares])
        if result:
            rows[-1].append(_typed(entries.get(option["name"]), unfinished))
    headings = ["Option", "Cases", "Right", "Wrong", unfinished.capitalize(), *(["Assumed before"] if result else [])]
    return Evidence("How the cases ended", headings, rows, "In brackets: where the true share lies, 9 times in 10.")


def _typed(entry: OptionResult | None, unfinished: str) -> str:
    if entry is None:
        return "not in this decision"
    handed, errors = entry["measured"]["typed_handoff_share"] or 0, entry["measured"]["typed_error_share"] or 0
    return f"{percent((1 - handed) * errors, 2)} wrong, {percent(handed, 2)} {unfinished}"


def _runs(pilot: PilotSummary, result: Findings | None) -> Evidence:
    rows = []
    for option in pilot["options"]:
        measures = [
            (option["input_tokens"], "number"),
            (option["output_tokens"], "number"),
            (option["dollars"], "money"),
            (option["seconds"], "seconds"),
        ]
        if any(value is not None for value, _ in measures):
            cells = ["not given" if value is None else show(value, unit) for value, unit in measures]
            rows.append([name_of(option["name"], result), *cells])
    headings = ["Option", "Input tokens", "Output tokens", "Stated cost, in dollars", "Wait"]
    kept = [at for at in range(len(headings)) if any(row[at] != "not given" for row in rows)]
    return Evidence("A run, on average", [headings[at] for at in kept], [[row[at] for at in kept] for row in rows])


def _tries(pilot: PilotSummary, result: Findings | None) -> Evidence:
    rows = []
    for option in _graded(pilot):
        right, most = option["right_share"], option["tries"]
        for tries in sorted({*range(2, min(most, MOST_TRIES_SHOWN) + 1), most} - {1}):
            shares = [option["always_right"][tries - 1], right**tries]
            shares += [option["ever_right"][tries - 1], 1 - (1 - right) ** tries]
            rows.append([name_of(option["name"], result), str(tries), *(percent(share, 2) for share in shares)])
    headings = ["Option", "Tries", "Always right", "if independent", "Ever right", "if independent"]
    note = "Where ever right falls short of independent tries, the same cases keep failing, and a retry buys less."
    return Evidence("What a retry or a vote buys", headings, rows, note)


def _pairs(pilot: PilotSummary, result: Findings | None) -> Evidence:
    rows = [
        [
            f"{name_of(pair['first'], result)} and {name_of(pair['second'], result)}",
            *(number(count) for count in (pair["cases"], pair["only_first"], pair["only_second"])),
        ]
        for pair in pilot["pairs"]
    ]
    has_tries = any(option["tries"] > 1 for option in pilot["options"])
    note = "With several tries: one was right at least once, and the other never." if has_tries else ""
    return Evidence("On the same cases", ["Options", "Cases", "Only the first right", "Only the second"], rows, note)


def _votes(pilot: PilotSummary, result: Findings | None) -> Evidence:
    rows = [
        [
            name_of(option["name"], result),
            f"{vote['flags_needed']} of {len(option['votes'])}",
            *("no such case" if share is None else percent(share) for share in shares),
        ]
        for option in pilot["options"]
        for vote in option.get("votes", [])
        for shares in [(vote["caught_share"], vote["false_flagged_share"])]
    ]
    return Evidence("What the check catches", ["Option", "Flags needed", "Flaws caught", "Sound cases flagged"], rows)
