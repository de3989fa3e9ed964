"""Find the column that says how each row ended, or the columns that say so for each option."""

import math
from collections import Counter

from advisor.core.document.pilot_rows import Outcome
from advisor.pilots import cells, columns
from advisor.pilots.layout import Layout, named
from advisor.pilots.table import Table
from advisor.pilots.vocabulary import EACH_COLUMN, HIGHER, LOWER, VOCABULARY
from advisor.runlogs.columns import squeezed

BROKE = "ungraded error"  # stands for a grade, so that the team is asked what it means
MOST_UNKNOWN_WORDS = 12
WHICH = "Which one says whether a result is right?"


def find_outcomes(layout: Layout) -> None:
    layout.take_by_name("flawed")
    if layout.title("flawed"):
        layout.take_by_name("flagged")
    if layout.title("outcome") == EACH_COLUMN:
        _take_each(layout, _could_be_options(layout))
    elif not layout.is_decided("outcome") and not layout.title("score"):
        _find_one(layout)
    if layout.title("outcome") not in ("", EACH_COLUMN) and not layout.is_decided("score"):
        _take_a_score_that_agrees(layout)
    if not (layout.questions or graded_titles(layout) or is_a_check(layout)):
        asks = "It has no column of outcomes that we know, filled with right, wrong or handed, pass or fail, or scores."
        layout.ask("columns.outcome", f"{asks} {WHICH}", layout.unused())
    _find_direction(layout)
    _find_errors(layout)
    _mark_runs_that_broke(layout)
    _find_hand_offs(layout)


def is_a_check(layout: Layout) -> bool:
    return bool(layout.title("flawed") and layout.title("flagged"))


def graded_titles(layout: Layout) -> list[str]:
    if layout.title("outcome") == EACH_COLUMN:
        return layout.each_option
    return [title for title in (layout.title("outcome"), layout.title("score")) if title]


def _holds_outcomes(table: Table, title: str) -> bool:
    filled = table.filled(title)
    return sum(cells.outcome(cell) is not None for cell in filled) * 2 > len(filled)


def _holds_a_few_words(table: Table, title: str) -> bool:
    filled = table.filled(title)
    kinds = {cell for cell in filled if cells.outcome(cell) is None}
    is_known_or_repeats = len(kinds) < len(filled) or columns.spelled_as("outcome", [title]) != []
    return 0 < len(kinds) <= MOST_UNKNOWN_WORDS and is_known_or_repeats and max(map(len, kinds)) <= 40


def _holds_answers(table: Table, title: str) -> bool:
    """A column called "result" is as often what the option said."""
    read = [cells.outcome(cell) for cell in table.filled(title)]
    if squeezed(columns.leaf(title)) != "result" or any(each and each[0] is not Outcome.SCORED for each in read):
        return False
    return any(each is None or each[1] > 1 for each in read)


def _find_one(layout: Layout) -> None:
    table, unused = layout.table, layout.unused()
    spelled = [*columns.spelled_as("outcome", unused), *columns.spelled_as("score", unused)]
    likely = [title for title in spelled if _holds_outcomes(table, title) or _holds_a_few_words(table, title)]
    likely = [title for title in likely if not _holds_answers(table, title)] or likely
    likely.sort(key=columns.depth)
    if table.known:  # Inspect's scorers
        spelled = [title for title in unused if title.startswith("scores.")]
        likely = [title for title in spelled if table.filled(title)]
    alike = [t for t in unused if t not in spelled and columns.names_a_grade(t) and _holds_outcomes(table, t)]
    alike = [] if table.known else alike
    if likely:
        first, *others = likely + alike
        # A grade further down a record is a part of the whole one.
        others = [title for title in others if table.known or columns.depth(title) <= columns.depth(first)]
        rivals = [title for title in others if not _agree(table, first, title)]
        if rivals:
            layout.ask("columns.outcome", f"{named([first, *rivals])} disagree. {WHICH}", [first, *rivals])
        else:
            layout.take("outcome", first)
    elif empty := [title for title in spelled if not table.filled(title)]:  # a sheet that is still to be graded
        layout.take("outcome", empty[0])
    elif not is_a_check(layout):
        _find_among_others(layout, _could_be_options(layout))


def _find_among_others(layout: Layout, titles: list[str]) -> None:
    """No header says "outcome", so the columns of grades are either options or metrics of one option."""
    if len(titles) == 1 and columns.names_a_grade(titles[0]):
        layout.take("outcome", titles[0])
    elif titles and _are_options(layout, titles):
        _take_each(layout, titles)
    elif titles:
        asks = f"{named(titles)} may grade one option in different ways, or each be an option. {WHICH}"
        if len(titles) == 1:
            asks = f"Only {named(titles)} holds anything like grades. Does it say whether a result is right?"
        layout.ask("columns.outcome", asks, [*titles, EACH_COLUMN] if len(titles) > 1 else titles)


def _could_be_options(layout: Layout) -> list[str]:
    """Numbers above 1 are taken for scores only when nothing else could be, or when the title names a metric."""
    table = layout.table
    ids = {title for ours in ("case", "try") for title in columns.spelled_as(ours, table.columns)}
    plain, large = [], []
    for title in layout.unused():
        is_other = columns.names_a_note(title) or columns.names_a_measure(title) or columns.is_outside(title)
        if title in ids or is_other or not _holds_outcomes(table, title):
            continue
        scores = [read[1] for cell in table.filled(title) if (read := cells.outcome(cell))]
        if sum(score > 1 for score in scores) * 10 <= len(scores) or columns.names_a_grade(title):
            plain.append(title)
        elif title != next(iter(table.columns)):
            large.append(title)
    return plain or large


def _are_options(layout: Layout, titles: list[str]) -> bool:
    if all(map(columns.is_a_try, titles)):
        return True
    if any(map(columns.names_a_metric, titles)) or layout.title("option"):
        return False
    if columns.spelled_as("option", layout.unused()):
        return False
    if any(map(columns.names_an_option, titles)):
        return True
    seen = {cell.lower() for title in titles for cell in layout.table.filled(title)}
    is_our_layout = any(squeezed(title) == "case" for title in layout.table.columns)
    has_verdicts = any(cells.outcome(cell) and cells.flag(cell) is None and cell.isalpha() for cell in seen)
    return has_verdicts or (is_our_layout and all(cells.flag(cell) is not None for cell in seen))


def _take_each(layout: Layout, titles: list[str]) -> None:
    layout.take("outcome", EACH_COLUMN)
    chosen = set(titles)
    for title in layout.unused()[1:]:
        some = any(cell.isalpha() and cells.outcome(cell) for cell in layout.table.filled(title))
        if title in chosen or not some or columns.names_a_note(title):
            continue
        if _holds_a_few_words(layout.table, title):  # whose meanings will be asked
            chosen.add(title)
        else:
            layout.remarks.append(f"the column {cells.name(title)[:40]} is mostly not outcomes, and was not read")
    layout.each_option = [title for title in layout.table.columns if title in chosen]


def _worth(cell: str) -> float:
    """Higher is better. NaN for a cell that is no outcome."""
    read = cells.outcome(cell)
    if read is None:
        return math.nan
    return read[1] if read[0] is Outcome.SCORED else float(read[0] is Outcome.RIGHT)


def _agree(table: Table, first: str, second: str) -> bool:
    """Whether both pass the same rows, or some pass mark on the second would pass those that the first does."""
    pairs = {(_worth(a), _worth(b)) for a, b in set(zip(table.columns[first], table.columns[second], strict=True))}
    pairs = {pair for pair in pairs if not math.isnan(sum(pair))}
    if not pairs:  # one of them is in words of its own
        return False
    if all(a == b for a, b in pairs):
        return True
    if {a for a, _ in pairs} - {0, 1} or not {b for _, b in pairs} - {0, 1}:
        return False
    passed, failed = ([b for a, b in pairs if a == grade] for grade in (1, 0))
    return max(failed, default=0) < min(passed, default=math.inf)


def _take_a_score_that_agrees(layout: Layout) -> None:
    table, outcome = layout.table, layout.title("outcome")
    for title in columns.spelled_as("score", layout.unused()):
        if columns.depth(title) <= columns.depth(outcome) and _holds_outcomes(table, title):
            if _agree(table, outcome, title):
                layout.take("score", title)
            return


def _find_direction(layout: Layout) -> None:
    titles = graded_titles(layout)
    filled = {cell for title in titles for cell in layout.table.filled(title)}
    if not any(cells.has_a_direction(cell) for cell in filled):
        return
    doubtful = [title for title in titles if columns.lower_may_be_better(title)]
    if doubtful and "outcome" not in layout.said.units:
        layout.ask("units.outcome", f"In {named(doubtful)}, is higher better, or lower?", (LOWER, HIGHER))
    else:
        layout.found.units["outcome"] = layout.said.units.get("outcome", HIGHER)


def _mark_runs_that_broke(layout: Layout) -> None:
    """A run that timed out has no grade, and never will. Left out unasked, it would flatter its option."""
    titles = graded_titles(layout)
    errors = [title for title in layout.unused() if columns.leaf(title).lower() in ("error", "exception")]
    errors = [title for title in errors if not (columns.names_a_grader(title) or columns.is_outside(title))]
    if layout.table.known or len(titles) != 1 or layout.each_option or not errors:
        return
    rows = zip(layout.table.columns[titles[0]], layout.table.columns[errors[0]], strict=True)
    layout.table.columns[titles[0]] = [
        BROKE if cells.is_blank(grade) and cells.is_an_error(error) else grade for grade, error in rows
    ]


def _find_errors(layout: Layout) -> None:
    """A grader's failure is no outcome. Any other error may be the option's own, so that is asked."""
    titles = graded_titles(layout)
    if layout.is_decided("error") or layout.table.known or len(titles) == 0 or layout.each_option:
        return
    grades = layout.table.columns[titles[0]]
    for title in layout.unused():
        if not columns.says(columns.leaf(title), "errors?|exception") or columns.is_outside(title):
            continue
        if columns.says(columns.leaf(title), "rate|type|kind|category|analysis|absolute|squared"):
            continue
        graded = zip(layout.table.columns[title], grades, strict=True)
        count = sum(cells.is_an_error(error) and _worth(grade) <= 0 for error, grade in graded)
        if count and columns.names_a_grader(title):
            layout.take("error", title)
        elif count:
            asks = (
                f"{named([title])} is filled in {count:,} of the failed rows. If the grader or the provider failed "
                "there, those rows are left out. If the option did, choose none. Which column marks rows to leave out?"
            )
            layout.ask("columns.error", asks, (title, ""))
        if count:
            return


def _find_hand_offs(layout: Layout) -> None:
    """A column of yes and no that says so beside the grades."""
    if layout.is_decided("handed") or layout.table.known or layout.each_option or not graded_titles(layout):
        return
    for title in columns.spelled_as("handed", layout.unused()):
        if not columns.depth(title) and all(cells.flag(cell) is not None for cell in layout.table.filled(title)):
            layout.take("handed", title)
            return


def find_meanings(layout: Layout, graded: Counter[str]) -> None:
    """`graded` counts the cells of the rows that are to be read."""
    said = {cells.word(word): meaning for word, meaning in layout.said.outcomes.items()}
    spelled: dict[str, str] = {}
    counts: Counter[str] = Counter()
    for cell, count in graded.items():
        counts[spelled.setdefault(cells.word(cell), cell[:60])] += count
    negative = [cell for cell in counts if _worth(cell) < 0]
    unknown = []
    for cell in counts:
        read = cells.outcome(cell)
        if cells.word(cell) in said:
            layout.found.outcomes[cell] = said[cells.word(cell)]
        elif cells.is_blank(cell):
            continue
        elif read is None or (negative == [cell] and len(counts) > 2):  # a lone -1 is how many graders say "failed"
            unknown.append(cell)
        elif not cells.has_a_direction(cell):
            layout.found.outcomes[cell] = read[0].name.lower()
    if len(unknown) > MOST_UNKNOWN_WORDS:
        asks = f"{named(graded_titles(layout))} holds {len(unknown):,} different things that are no outcome."
        layout.ask("columns.outcome", f"{asks} {WHICH}", layout.unused())
        return
    for cell in unknown:
        rows = "1 row ends" if counts[cell] == 1 else f"{counts[cell]:,} rows end"
        layout.ask(f"outcomes.{cell}", f"{rows} in {named([cell])}. What does that mean?", VOCABULARY.meanings)
