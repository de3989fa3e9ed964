"""Find which rows are of one case and of one option, so that no two designs pool and no retry is invented."""

import re
from collections import Counter, defaultdict
from collections.abc import Hashable

from advisor.core.document.pilot_rows import MAX_OPTIONS
from advisor.pilots import cells, columns
from advisor.pilots.layout import Layout, named
from advisor.runlogs.columns import squeezed

_OR_A_KIND = {"task", "sample", "test", "example", "item", "ticket"}  # names for a case that a kind of case has too
_USUAL_TRIES = 10  # at most
_BEYOND_CHANCE = 5  # cases


def find_cases(layout: Layout) -> None:
    if not layout.table.known:
        _find_option(layout)
        _find_try(layout)
    if not layout.is_decided("case"):
        _find_case(layout)
    _find_differences(layout)


def _find_option(layout: Layout) -> None:
    filled = [title for title in layout.unused() if layout.table.filled(title) and not columns.names_a_grader(title)]
    if not layout.is_decided("option") and (titles := columns.spelled_as("option", filled)):
        layout.take("option", titles[0])


def _find_try(layout: Layout) -> None:
    """A trial that is called "short prompt" is an experiment, and not a try."""
    for title in [] if layout.is_decided("try") else columns.spelled_as("try", layout.unused()):
        if all(map(_is_a_number_or_a_date, layout.table.filled(title))):
            layout.take("try", title)
            return


def _is_a_number_or_a_date(cell: str) -> bool:
    return bool(re.fullmatch(r"(try|trial|attempt|run|epoch|vote|seed|[rt])?[\W_]*\d[\d\W_tz]*", cell.lower()))


def _find_case(layout: Layout) -> None:
    table, unused = layout.table, layout.unused()
    titles = [title for title in columns.spelled_as("case", unused) if table.filled(title)]
    if not titles and layout.each_option and next(iter(table.columns)) in unused:
        titles = [next(iter(table.columns))]
    requests = [title for title in columns.spelled_as("request", unused) if _may_repeat_cases(layout, title)]
    first = titles[0] if titles else ""
    if first and _may_be_a_kind(layout, first, titles[1:]):
        kinds = len(set(table.columns[first]))
        asks = f"{named([first])} has {kinds:,} values in {len(table.sources):,} rows, so it may hold kinds of case."
        layout.ask("columns.case", f"{asks} Which column names the case? With none, each row is one.", [*titles, ""])
    elif requests and (not first or (squeezed(first) == "id" and _tries_each(layout, first) == 1)):
        asks = f"The same {named(requests[:1])} comes in several rows, which may be of one case."
        choices = [requests[0], *titles[:1], ""]
        layout.ask("columns.case", f"{asks} Which column names the case? With none, each row is one.", choices)
    elif first:
        layout.take("case", first)


def _may_repeat_cases(layout: Layout, title: str) -> bool:
    requests = set(layout.table.filled(title))
    if len(requests) < 2 or all(map(str.isdigit, requests)):
        return False
    return _tries_each(layout, title) >= 2 or _pairs_what_an_id_does_not(layout, title)


def _pairs_what_an_id_does_not(layout: Layout, title: str) -> bool:
    """Each option had the same requests, where `id` is that of a row."""
    ids, requests = (layout.table.columns.get(each, []) for each in ("id", title))
    rows = len(requests)
    is_once_for_each_option = len(set(zip(requests, layout.column("option"), strict=True))) == rows
    return len(set(ids)) == rows and len(set(requests)) * 1.5 <= rows and is_once_for_each_option


def _tries_each(layout: Layout, title: str) -> float:
    """The mean count of rows for a case of an option, if this column named the case."""
    pairs = [pair for pair in zip(layout.table.columns[title], layout.column("option"), strict=True) if pair[0]]
    return len(pairs) / len(set(pairs)) if pairs else 0


def _may_be_a_kind(layout: Layout, title: str, other_ids: list[str]) -> bool:
    column = layout.table.columns[title]
    files = [source.file for source in layout.table.sources]
    rows = [row for row in zip(column, layout.column("option"), layout.column("try"), files, strict=True) if row[0]]
    repeats, kinds = len(rows) / len(set(rows)), len(set(column))
    if squeezed(title) == "case" or repeats < 1.5:
        return False
    if squeezed(columns.leaf(title)) not in _OR_A_KIND:
        return repeats > max(kinds, _USUAL_TRIES)
    has_a_finer_id = any(len(set(layout.table.columns[other])) > kinds for other in other_ids)
    return has_a_finer_id or kinds < _USUAL_TRIES or repeats > _USUAL_TRIES


def _find_differences(layout: Layout) -> None:
    """A column that sets apart rows of one case and option may hold a setup, a dataset or only a try's number."""
    for said, meaning in layout.said.differences.items():
        if (title := layout.table.title_for(said)) in layout.unused():
            layout.found.differences[title] = meaning
    if layout.table.known or any(question.setting == "columns.case" for question in layout.questions):
        return
    for title in sorted(layout.unused(), key=lambda title: not columns.names_a_setup(title)):
        if title not in layout.found.differences and _look_at(layout, title):
            return


def _look_at(layout: Layout, title: str) -> bool:
    """True when it had to ask. The answer may explain the other columns too."""
    column = layout.table.columns[title]
    values = Counter(column)
    is_a_setup = columns.names_a_setup(title)
    if not 1 < len(values) <= MAX_OPTIONS:
        return False
    options, cases = _keys(layout, "option", "options"), _keys(layout, "case", "cases")
    if len(set(zip(options, column, strict=True))) == len(set(options)):
        return False
    asks = f"Rows of one option differ in {named([title])}. What are they?"
    values_of: dict[Hashable, list[str]] = defaultdict(list)
    for option, case, attempt, cell in zip(options, cases, layout.column("try"), column, strict=True):
        values_of[option, case, attempt].append(cell)
    repeated = [found for found in values_of.values() if len(found) > 1] if layout.title("case") else []
    # Every case that comes again comes once, or equally often, under each value: the rows were planned that way.
    is_planned = bool(repeated) and sum(map(_is_even, repeated)) >= 0.9 * len(repeated)
    if is_planned and is_a_setup:
        layout.found.differences[title] = "options"
    elif is_planned and _could_be_planned(layout, title, values, len(repeated)):
        layout.ask(f"differences.{title}", asks, ("options", "cases", "tries"))
        return True
    elif is_a_setup and _is_unexplained(layout, title, values, repeated):
        layout.ask(f"differences.{title}", asks, ("options", "tries"))
        return True
    return False


def _keys(layout: Layout, ours: str, meaning: str) -> list[tuple[str, ...]]:
    parts = [layout.table.columns[title] for title, said in layout.found.differences.items() if said == meaning]
    return list(zip(layout.column(ours), *parts, strict=True))


def _is_even(found: list[str]) -> bool:
    counts = Counter(found)
    return len(counts) > 1 and len(set(counts.values())) == 1


def _could_be_planned(layout: Layout, title: str, values: Counter[str], cases_repeated: int) -> bool:
    """Grades, notes and times differ from one try to the next as well, but evenly only by chance."""
    is_a_result = columns.names_a_metric(title) or columns.names_a_note(title) or columns.names_a_measure(title)
    if (is_a_result or "" in values) and cases_repeated < _BEYOND_CHANCE:
        return False
    if columns.says(title, "run|round|iteration|n|no|date|day") and all(map(_is_a_number_or_a_date, values)):
        return False
    each_has = len(layout.table.sources) / len(values)
    return each_has >= max(2, len(set(layout.column("case"))) / 2)


def _is_unexplained(layout: Layout, title: str, values: Counter[str], repeated: list[list[str]]) -> bool:
    """A setup that varies, though not case by case as in a planned comparison."""
    if columns.says(title, "model|provider") and squeezed(layout.title("option")) in ("option", "optionname"):
        # One option may route its cases to several models, but not most cases to more than one.
        return sum(len(set(found)) > 1 for found in repeated) * 2 > len(repeated)
    filled = [cell for cell in values if not cells.is_blank(cell)]
    cases = len(set(layout.column("case"))) if layout.title("case") else max(Counter(layout.column("option")).values())
    is_the_request = len(filled) >= cases * 0.75
    return len(filled) > 1 and not is_the_request
