"""Whether a room's disagreement about a number matters. Each estimate is tried as if it were typed in its field."""

import copy
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from advisor.charts.options import name_in_a_sentence
from advisor.core.analysis.spread import REACH, Crossing, crossings
from advisor.core.display import listed, rounded, show
from advisor.core.document.schema import TODAY, DocumentError, Option
from advisor.core.document.shortlist import DECIDING, without_references
from advisor.core.pricing.comparison import BY_HAND, Comparison
from advisor.core.report.missing import missing_numbers
from advisor.deadline import deadline
from advisor.drafts.draft import Draft, draft_tables, tables_of_kind
from advisor.drafts.field_text import as_stored
from advisor.drafts.inputs import inputs_named, write_inputs
from advisor.models.decisions import parse_draft
from advisor.services.editing import follow_the_edit, ready_to_edit
from advisor.services.room.topics import is_measured

_COUNTS = ["both", "all three", "all four", "all five", "all six", "all seven", "all eight", "all nine", "all ten"]
_GUESSED = "That rests on build hours or hand-offs that are still our guess."


@dataclass
class Weighed:
    sentence: str
    answers: dict[float, str] = field(default_factory=dict)  # by estimate. Empty when they can't be priced
    flips: list[Crossing] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    needs_numbers: bool = False


class _CannotSay(Exception):
    """With the reason, worded to follow a colon."""


class _NeedsNumbers(_CannotSay):
    pass


class _Trials:
    def __init__(self, draft: Draft, name: str) -> None:
        self.draft, self.name, self.time_is_up = ready_to_edit(draft), name, deadline()
        self.tried: dict[float, str] = {}
        self.is_guessed, self.has_competed = False, False
        found = inputs_named(self.draft, [name]).get(name)
        if found is None:
            raise _CannotSay("its option has been removed")
        self.input, self.option = found.input, found.owner.option_name or None
        if is_measured(found):
            raise _CannotSay("a pilot's figure is used in their place")
        # An option with a guessed number is left out of the contest, where no estimate of its other one would matter.
        tables = [one for one in draft_tables(self.draft) if self.option and one.option_name == self.option]
        owners = [one for one in tables if "does" in one.table] or tables[:1]  # a pipeline's numbers are its steps'
        deciding = inputs_named(self.draft, [f"{owner.key}-{key}" for owner in owners for key in DECIDING])
        self.stand_ins = {
            key: as_stored(one.own.value) for key, one in deciding.items() if not one.own.origin.is_the_teams
        }

    def answer_at(self, value: float) -> str:
        if value not in self.tried:
            if self.time_is_up():
                raise _CannotSay("this decision takes too long to price at each of them")
            self.tried[value] = self._best(self._priced(value, {}), value)
        return self.tried[value]

    def _priced(self, value: float, confirmed: dict[str, Any]) -> Comparison:
        draft = copy.deepcopy(self.draft)
        try:
            write_inputs(draft, confirmed | {self.name: value})
            follow_the_edit(draft, self.draft)
            document = without_references(parse_draft(draft))
        except DocumentError:
            raise _CannotSay("the decision can't be priced at each of them") from None
        if missing := missing_numbers(document):
            raise _NeedsNumbers(f"the comparison still needs {listed([wanted['words'] for wanted in missing])}")
        if not document.options:
            raise _CannotSay("nothing is on the shortlist")
        return Comparison.of(document)

    def _best(self, comparison: Comparison, value: float) -> str:
        if any(
            comparison.name(at) == self.option and not comparison.roles[at].confirmed for at in comparison.candidates
        ):
            comparison, self.is_guessed = self._priced(value, self.stand_ins), True
        self.is_guessed |= any(not comparison.roles[at].confirmed for at in comparison.field)
        self.has_competed |= self.option in (None, *map(comparison.name, comparison.field))
        return name_in_a_sentence(comparison, comparison.best)


def weigh(draft: Draft, name: str, estimates: Sequence[float], with_flips: bool = True) -> Weighed:
    """`name` is the input's. The other numbers are held as they are."""
    try:
        trials = _Trials(draft, name)
        answers = {value: trials.answer_at(value) for value in estimates}
    except _CannotSay as reason:
        sentence = f"It can't be said yet whether these estimates change the answer: {reason}."
        return Weighed(sentence, needs_numbers=isinstance(reason, _NeedsNumbers))
    weighed = Weighed(_finding([answers[value] for value in estimates]), answers)
    if with_flips:
        try:
            weighed.flips = crossings(trials.answer_at, estimates, trials.input.highest)
            weighed.notes = [_flip_words(flip, trials.input.unit) for flip in weighed.flips]
            weighed.notes = weighed.notes or [
                f"It doesn't flip from a tenth of the lowest to {REACH} times the highest."
            ]
        except _CannotSay:
            weighed.notes = ["The value at which the answer flips couldn't be found."]
    if not trials.has_competed:
        weighed.notes.append(f"{trials.option} is left out of the comparison at each of them.")
    if trials.is_guessed:
        weighed.notes.append(_GUESSED)
    return weighed


def best_choice(draft: Draft) -> str | None:
    """The key of the option that is best as the numbers stand, or TODAY. None while nothing can be recommended."""
    try:
        document = without_references(parse_draft(ready_to_edit(draft)))
    except DocumentError:
        return None
    if missing_numbers(document) or not document.options:
        return None
    comparison = Comparison.of(document)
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
