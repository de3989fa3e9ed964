"""The values that a presenter can take from a room's estimates, and what each would lead to."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import median

from advisor.core.document.typed_numbers import Range, spell
from advisor.drafts.inputs import DraftInput
from advisor.records.data import Poll
from advisor.records.polls import amounts
from advisor.services.room.weighing import advice_with

_NEAR = 0.25  # of the median


@dataclass(frozen=True)
class Offer:
    text: str  # as it would be typed
    words: str
    leads_to: str  # empty while nothing could be advised
    is_used: bool
    middle: float | None = None  # of a range: what the headline's figures would use


def typed(ends: Sequence[float], unit: str) -> str:
    return " to ".join(spell(end, unit, percentages=True) for end in ends)


def offers_for(field: DraftInput, poll: Poll) -> list[Offer]:
    """The first is the one to suggest: the range, unless an outlier would pull the advice away from the others."""
    values, unit = poll.estimates, poll.unit
    low, high, centre = values[0], values[-1], median(values)

    def offer(words: str, *ends: float, middle: float | None = None) -> Offer:
        text = typed(ends, unit)
        (leads_to,) = advice_with(field.draft, field.name, [field.read(text)])
        is_used = field.holds(text) and not field.is_guess
        return Offer(text, words + " to ".join(amounts(ends, unit)), leads_to, is_used, middle)

    if low == high:
        return [offer("", low)]
    of_the_median = offer("the median, ", centre)
    try:
        middle = float(Range(low, high, unit == "share"))
        of_the_range = offer("the range ", low, high, middle=middle)
    except ValueError:  # its field takes no such range
        return [of_the_median]
    if of_the_range.leads_to == of_the_median.leads_to:
        is_fair = bool(of_the_range.leads_to) or abs(middle - centre) <= _NEAR * centre
    else:
        favoured = Counter(advice_with(field.draft, field.name, values))
        is_fair = favoured[of_the_range.leads_to] >= favoured[of_the_median.leads_to]
    return [of_the_range, of_the_median] if is_fair else [of_the_median, of_the_range]
