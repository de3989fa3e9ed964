"""Find the columns of tokens, cost and time, and their units."""

import math
import statistics
from collections.abc import Callable

from advisor.files.currencies import currencies_in
from advisor.files.errors import FileError
from advisor.files.mapping import Question
from advisor.pilots import amounts, columns
from advisor.pilots.layout import Layout, named
from advisor.pilots.vocabulary import DECIMAL_MARKS, TOKENS, VOCABULARY
from advisor.runlogs import columns as log_columns
from advisor.runlogs import cost_columns, values

Read = Callable[[str], float]  # a cell. It gives NaN for a blank, and raises ValueError

_A_COST = "costs?|spend|spent|usd|eur|gbp|dollars|euros|price|charge|kosten|coût|costo"
_A_TIME = "latency|duration|elapsed|wait|runtime|time|seconds|secs?|ms|millis|milliseconds|minutes|dauer|durée"
_NOT_OF_A_RUN = "per|max|limit|budget|cap|cumulative|avg|mean|unit|1k|1m|million|saved|savings?|human|manual"
_NOT_ITS_LENGTH = "start|started|end|ended|created|updated|finished|at|stamp|date|first|ttft|queue|zone|out|tokens?"
_A_PART = "input|output|prompt|completion|cached?|reasoning|tools?"
_SURELY_SECONDS = 100  # the median of a column with no unit. A run of 100 milliseconds is as rare as one of 100 seconds
_A_TIMESTAMP = 1e9


def find_measures(layout: Layout) -> None:
    if not layout.table.known:
        _find_counts(layout)
        if not layout.is_decided("cost"):
            _find_cost(layout)
        _take_one(layout, "seconds", _times(layout))
    if layout.title("cost"):
        _find_currency(layout)
    elif not layout.is_decided("cost"):
        costs = [t for t in layout.unused() if columns.says(t, "costs?") and _readable(layout, t, amounts.cost)]
        if costs:
            layout.remarks.append(f"no column was taken as a run's cost. If {named(costs[:1])} is, name it")
    if layout.title("seconds"):
        _find_time_unit(layout)


def count(cell: str) -> float:
    found = values.count(cell)
    return math.nan if found is None else found


def _readable(layout: Layout, title: str, read: Read) -> list[float]:
    found = []
    for cell in layout.table.filled(title):
        try:
            found.append(read(cell))
        except ValueError:
            continue
    return found


def _of_a_run(layout: Layout) -> list[str]:
    """Not what a grader used, a limit, a price list or the file's own total."""
    titles = [t for t in layout.unused() if not (columns.names_a_grader(t) or columns.is_outside(t))]
    return [t for t in titles if not columns.says(t, _NOT_OF_A_RUN) or columns.words(t)[-1] in ("run", "case", "task")]


def _take_one(layout: Layout, ours: str, titles: list[str]) -> None:
    """Of the columns that could be ours, only those that are nested least and that differ are rivals."""
    if layout.is_decided(ours) or not titles:
        return
    least = min(map(columns.depth, titles))
    rivals = {tuple(layout.table.columns[t]): t for t in reversed(titles) if columns.depth(t) == least}
    titles = [title for title in titles if title in rivals.values()]
    if len(titles) == 1:
        layout.take(ours, titles[0])
    else:
        label = VOCABULARY.columns[ours].lower()
        layout.ask(f"columns.{ours}", f"Which of {named(titles)} holds a whole run's {label}?", [*titles, ""])


def _find_counts(layout: Layout) -> None:
    titles_of: dict[str, list[str]] = {}
    for title in _of_a_run(layout):
        ours = next(iter(log_columns.recognise([title], {})), "")
        if ours in (*TOKENS, "turns") and _readable(layout, title, count):
            titles_of.setdefault(ours, []).append(title)
    # A column called "input" or "output" more often holds the case itself, which may be a number too.
    bare = [title for key in TOKENS[:2] for title in titles_of.get(key, []) if not _names_tokens(title)]
    are_counts = all(len(_readable(layout, title, count)) == len(layout.table.filled(title)) for title in bare)
    has_answers = any(columns.says(title, "expected|target|reference|answer") for title in layout.table.columns)
    if len(bare) != 2 or has_answers or not are_counts:
        titles_of = {ours: [title for title in titles if title not in bare] for ours, titles in titles_of.items()}
    for ours, titles in titles_of.items():
        whole = [title for title in titles if not columns.says(title, "uncached")]
        _take_one(layout, ours, titles[:1] if ours == "turns" else whole or titles)


def _names_tokens(title: str) -> bool:
    return "tok" in title.lower() or columns.says(title, "usage|count")


def _find_cost(layout: Layout) -> None:
    titles = [title for title in _of_a_run(layout) if columns.says(title, _A_COST) or currencies_in([title])]
    titles = [title for title in titles if "token" not in title.lower() and _readable(layout, title, amounts.cost)]
    whole = [title for title in titles if not columns.says(columns.leaf(title), _A_PART)]
    totals = [title for title in whole if columns.says(title, "total")] or whole
    in_dollars = [title for title in totals if currencies_in([title]) == {("USD",)}]
    is_one_cost = len(in_dollars) == 1 and all(currencies_in([title]) for title in totals)
    if whole and all(columns.says(title, "price|charge") for title in whole):  # it may be a fact of the case
        layout.ask("columns.cost", f"Is {named(whole)} what a run cost? If not, choose none.", [*whole, ""])
    elif whole:
        _take_one(layout, "cost", in_dollars if is_one_cost else totals)
    elif len(titles) > 1:
        _add_up(layout, titles)
    elif titles:
        layout.ask("columns.cost", f"Is {named(titles)} the whole cost of a run? If not, choose none.", [*titles, ""])


def _add_up(layout: Layout, titles: list[str]) -> None:
    """A cost that is stated only in parts gets a column for their sum."""
    title = " + ".join(titles)
    parts = zip(*(layout.table.columns[part] for part in titles), strict=True)
    layout.table.columns[title] = [" + ".join(filter(None, row)) for row in parts]
    layout.also_used += titles
    layout.take("cost", title)


def _times(layout: Layout) -> list[str]:
    titles = []
    for title in _of_a_run(layout):
        if not columns.says(columns.leaf(title), _A_TIME) or columns.says(columns.leaf(title), _NOT_ITS_LENGTH):
            continue
        times = _readable(layout, title, amounts.seconds)
        is_a_clock = columns.words(title)[-1] == "time" and any(":" in cell for cell in layout.table.filled(title))
        is_a_moment = not _unit_in(title) and (is_a_clock or min(times, default=0) > _A_TIMESTAMP)
        if times and not is_a_moment:
            titles.append(title)
    return [title for title in titles if title.lower() == "seconds"] or titles


def _unit_in(title: str) -> str:
    return next((unit for unit, spelled in amounts.TIME_UNITS.items() if columns.says(title, spelled)), "")


def _find_time_unit(layout: Layout) -> None:
    title = layout.title("seconds")
    unit = layout.said.units.get("seconds") or _unit_in(title)
    bare = [cell for cell in layout.table.filled(title) if not amounts.has_its_own_unit(cell)]
    if not unit:
        mark = "," if amounts.decimal_marks(bare) == {","} else "."
        times = _readable(
            layout, title, lambda cell: 0 if amounts.has_its_own_unit(cell) else amounts.amount(cell, mark)
        )
        usual = statistics.median([time for time in times if time > 0] or [0])
        if usual >= _SURELY_SECONDS:
            asks = f"{named([title])} has no unit, and is usually about {usual:,.0f}. What is it in?"
            layout.ask("units.seconds", asks, VOCABULARY.units["seconds"])
            return
    layout.found.units["seconds"] = unit or "s"


def _find_currency(layout: Layout) -> None:
    title, costs = layout.title("cost"), list(set(layout.column("cost")))
    named_beside = [other for other in layout.unused() if columns.says(other, "currency")]
    layout.also_used += named_beside
    marked = costs + [cell for other in named_beside for cell in set(layout.table.columns[other])]
    marks = currencies_in(marked)
    others = marks - {("USD",)} if all(mark[0].endswith("D") for mark in marks) else marks
    if others and not set.intersection(*map(set, others)):
        raise FileError(f"has costs in several currencies in {named([title])}. Convert them to one, or take no cost.")
    unit = layout.said.units.get("cost", "")
    # A remembered currency must not overrule the signs in today's cells. A bare $ is any country's dollar.
    if not unit or any(unit not in mark and not (mark == ("USD",) and unit.endswith("D")) for mark in marks):
        shown = cost_columns.unit_of(title, marked)
        if isinstance(shown, Question):
            layout.questions.append(shown)
            return
        unit = shown
    layout.found.units["cost"] = unit
    layout.questions += cost_columns.rate_question(unit, layout.said.dollar_rate)


def readers(layout: Layout) -> dict[str, Read]:
    """For each measure that the table has, what turns its cell into tokens, dollars or seconds."""
    found: dict[str, Read] = {key: count for key in (*TOKENS, "turns") if layout.title(key)}
    if layout.title("cost") and (currency := layout.found.units.get("cost")):
        each = cost_columns.dollars_each(currency, layout.said.dollar_rate)
        cost_mark = _decimal_mark(layout, "cost")
        found["cost"] = lambda cell: sum(amounts.cost(part, cost_mark) for part in cell.split(" + ")) * each
    if layout.title("seconds") and (unit := layout.found.units.get("seconds")):
        time_mark = _decimal_mark(layout, "seconds")
        found["seconds"] = lambda cell: amounts.seconds(cell, unit, time_mark)
    return found


def _decimal_mark(layout: Layout, ours: str) -> str:
    """For cells such as 2,345. The column's other cells decide, or else those of the other columns of fractions."""
    doubtful = amounts.marks_before_three_digits(layout.column(ours))
    if not doubtful:
        return "."
    shown = amounts.decimal_marks(layout.column(ours))
    is_small_unit = ours == "seconds" and layout.found.units[ours] in ("ms", "us", "ns")
    if not shown and is_small_unit and doubtful == {","}:
        shown = {"."}  # nothing answers in 1.2 milliseconds
    shown = shown or amounts.decimal_marks(cell for key in ("cost", "seconds", "score") for cell in layout.column(key))
    if said := layout.said.units.get("numbers"):
        mark = DECIMAL_MARKS[said]
    elif len(shown) == 1:
        mark = shown.pop()
    elif doubtful == {"."} and not is_small_unit:
        mark = "."
    else:
        example = next(cell for cell in layout.column(ours) if amounts.marks_before_three_digits([cell]))
        asks = f"In {named([layout.title(ours)])}, {named([example])} could be a fraction or thousands."
        layout.ask("units.numbers", f"{asks} How are its numbers written?", DECIMAL_MARKS)
        return "."
    layout.found.units["numbers"] = next(name for name, its_mark in DECIMAL_MARKS.items() if its_mark == mark)
    return mark
