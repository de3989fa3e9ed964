"""Whether a room's disagreement about a number matters. Each estimate is tried as if it were typed in its field."""

import copy
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

from advisor.charts.options import name_in_a_sentence
from advisor.core.analysis.spread import REACH, Crossing, crossings
from advisor.core.assess import assess
from advisor.core.display import listed, rounded, show
from advisor.core.document.schema import TODAY, DocumentError, Option
from advisor.core.document.shortlist import without_references
from advisor.core.pricing.comparison import BY_HAND, Comparison
from advisor.core.report.headline import can_advise
from advisor.core.report.missing import missing_numbers
from advisor.deadline import deadline
from advisor.drafts.draft import Draft, tables_of_kind
from advisor.drafts.inputs import inputs_named, write_inputs
from advisor.drafts.resolved import parse_draft
from advisor.services.editing import follow_the_edit, ready_to_edit
from advisor.services.room.topics import why_unusable

_COUNTS = ["both", "all three", "all four", "all five", "all six", "all seven", "all eight", "all nine", "all ten"]
_BESIDE_A_FLIP = (0.98, 1.02)  # a flip is said to be "about" a value, so it may move this far and still hold


@dataclass
class Weighed:
    sentence: str
    answers: dict[float, str] = field(default_factory=dict)  # by estimate. Empty when they can't be priced
    flips: list[Crossing] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    needs_numbers: bool = False
    holds_while: dict[float, str] = field(default_factory=dict)  # these few values give these answers

    @property
    def words(self) -> str:
        return " ".join([self.sentence, *self.notes])


class _CannotSay(Exception):
    """With the reason, as a sentence."""


class _NeedsNumbers(_CannotSay):
    pass


def _advised(draft: Draft) -> Comparison:
    """The comparison, if its best is what the advice would name. Raises _NeedsNumbers and DocumentError."""
    document = without_references(parse_draft(draft))
    if missing := missing_numbers(document):
        raise _NeedsNumbers(f"The comparison still needs {listed([wanted['words'] for wanted in missing])}.")
    if not document.options:
        raise _CannotSay("Nothing is on the shortlist.")
    comparison = Comparison.of(document)
    if not can_advise(comparison):
        raise _NeedsNumbers(assess(document, explore=False).result["headline"]["recommendation"])
    return comparison


class _Trials:
    def __init__(self, draft: Draft, name: str, time_is_up: Callable[[], bool] = lambda: False) -> None:
        self.draft, self.name, self.time_is_up = ready_to_edit(draft), name, time_is_up
        if reason := why_unusable(draft, name):
            raise _CannotSay(reason)
        found = inputs_named(self.draft, [name])[name]
        self.input, self.option = found.input, found.owner.option_name or None
        self.tried: dict[float, str] = {}
        self.has_competed = False

    def answer_at(self, value: float) -> str:
        if value not in self.tried:
            if self.time_is_up():
                raise _CannotSay("This decision takes too long to price at each of them.")
            self.tried[value] = self.answer_with(value)
        return self.tried[value]

    def answer_with(self, value: Any) -> str:
        """`value` is a number or a range, as a draft stores it."""
        draft = copy.deepcopy(self.draft)
        try:
            write_inputs(draft, {self.name: value})
            follow_the_edit(draft, self.draft)
            comparison = _advised(draft)
        except DocumentError:
            raise _CannotSay("The decision can't be priced at each of them.") from None
        self.has_competed |= self.option in (None, *map(comparison.name, comparison.field))
        return name_in_a_sentence(comparison, comparison.best)


def weigh(draft: Draft, name: str, estimates: Sequence[float]) -> Weighed:
    """`name` is the input's. The other numbers are held as they are."""
    try:
        trials = _Trials(draft, name, deadline())
        answers = {value: trials.answer_at(value) for value in estimates}
    except _CannotSay as reason:
        weighed = Weighed("It can't be said yet whether these estimates change the answer.", notes=[str(reason)])
        weighed.needs_numbers = isinstance(reason, _NeedsNumbers)
    else:
        weighed = Weighed(_finding([answers[value] for value in estimates]), answers)
        _add_flips(weighed, trials)
        if not trials.has_competed:
            weighed.notes.insert(0, f"{trials.option} is left out at each of them, as it is from the advice.")
    telling = _telling_values(weighed, estimates)
    weighed.holds_while = dict(zip(telling, advice_with(draft, name, telling), strict=True))
    return weighed


def _add_flips(weighed: Weighed, trials: _Trials) -> None:
    try:
        weighed.flips = crossings(trials.answer_at, list(weighed.answers), trials.input.highest)
    except _CannotSay:
        weighed.notes = ["The value at which the answer flips couldn't be found."]
        return
    weighed.notes = [_flip_words(flip, trials.input.unit) for flip in weighed.flips]
    weighed.notes = weighed.notes or [f"It doesn't flip from a tenth of the lowest to {REACH} times the highest."]


def _telling_values(weighed: Weighed, estimates: Sequence[float]) -> list[float]:
    """The first and last estimate of each answer, and a value on each side of each flip or of the range with none."""
    values = set()
    for answer in {weighed.answers.get(value) for value in estimates}:
        alike = [value for value in estimates if weighed.answers.get(value) == answer]
        values |= {min(alike), max(alike)}
    values |= {flip.value * times for flip in weighed.flips for times in _BESIDE_A_FLIP}
    if weighed.answers and not weighed.flips:
        values |= {min(estimates) / REACH, max(estimates) * REACH}
    return sorted(values)


def still_holds(weighed: Weighed, draft: Draft, name: str) -> bool:
    return advice_with(draft, name, weighed.holds_while) == list(weighed.holds_while.values())


def advice_with(draft: Draft, name: str, values: Iterable[Any]) -> list[str]:
    """What would be advised with each value in this input. Empty where nothing could be."""
    try:
        trials = _Trials(draft, name)
    except _CannotSay:
        return ["" for _ in values]

    def answer(value: Any) -> str:
        try:
            return trials.answer_with(min(value, trials.input.highest) if isinstance(value, float) else value)
        except _CannotSay:
            return ""

    return [answer(value) for value in values]


def best_choice(draft: Draft) -> str | None:
    """The key of the option that is advised as the numbers stand, or TODAY. None while nothing can be."""
    try:
        comparison = _advised(ready_to_edit(draft))
    except (DocumentError, _CannotSay):
        return None
    if comparison.best == BY_HAND:
        return TODAY
    keys = {option.table["name"]: option.key for option in tables_of_kind(draft, Option)}
    return keys.get(comparison.name(comparison.best))


def _finding(answers: list[str]) -> str:
    counts, total = Counter(answers).most_common(), len(answers)
    if total == 1:
        return f"The one estimate gives this answer: {answers[0]}."
    if len(counts) == 1:
        every = _COUNTS[total - 2] if total - 2 < len(_COUNTS) else f"all {total}"
        return f"{every.capitalize()} estimates give the same answer: {answers[0]}."
    sides = [f"{count} {'favours' if count == 1 else 'favour'} {answer}" for answer, count in counts]
    return f"The disagreement matters: {listed(sides)}."


def _flip_words(flip: Crossing, unit: str) -> str:
    return f"It flips at about {show(rounded(flip.value), unit)}: {flip.below} below that, and {flip.above} above."
