"""For each stated number, the nearest value at which another option becomes best."""

import math
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import accumulate, pairwise
from typing import Any, NamedTuple

import numpy as np

from advisor.core.analysis.bearing import could_have_a_flip, is_too_slow_for_more
from advisor.core.display import rounded
from advisor.core.document import counts
from advisor.core.document.counts import Counts
from advisor.core.document.runs import Runs
from advisor.core.document.schema import FEES, Path
from advisor.core.document.shapes import Agent
from advisor.core.document.shortlist import DECIDING
from advisor.core.document.stated_numbers import Stated
from advisor.core.document.steps import OF_A_ROW
from advisor.core.pricing.comparison import Comparison
from advisor.core.pricing.time_limit import stop_if_out_of_time
from advisor.core.resolving.resolve import as_typed

REACH = 100
_POINTS = 120  # on each side of the value, and again in each of the two refinements
_STEPS = np.linspace(0, 1, _POINTS + 1)[1:]
# More of these can help and then hurt, so the nearer whole steps are all tried.
_EVERY_STEP = {"votes": 24, "flags_needed": 200, "max_rounds": 24, "max_workers": 24}
_MOVE_A_CUT = ("max_spend", "tool_cost", "dollar_rate", "replay_cache_hit", "trim_tokens", "summary_tokens")
_MATTER_ONCE_TYPED = (*DECIDING, *FEES, "rescues", "error_share", "upkeep_per_month")
_MATTER_ON_A_BOARD = (*_MATTER_ONCE_TYPED, "context_tokens", "answer_tokens")


@dataclass(frozen=True)
class Flip:
    stated: Stated
    value: float
    best: int

    @property
    def distance(self) -> float:
        """How many times larger or smaller the value is. A share that starts at 0 goes by the difference."""
        if self.stated.input.unit == "growth":  # which may be negative, so it goes by the factor
            return max((1 + self.value) / (1 + self.stated.value), (1 + self.stated.value) / (1 + self.value))
        if not self.stated.value:
            return 1 + self.value * REACH
        return max(self.value / self.stated.value, self.stated.value / self.value) if self.value else math.inf


class _Search(NamedTuple):
    stated: Stated
    near: float  # the answer holds as far as this
    values: Any  # to try, nearest first


def nearest_first(found: Iterable[Flip]) -> list[Flip]:
    """Inputs that multiply each other are equally near but for rounding, so those go by name."""
    return sorted(
        found, key=lambda flip: (rounded(flip.distance, 6) if flip.distance < math.inf else math.inf, flip.stated.key)
    )


def each_flip(comparison: Comparison) -> Iterator[Flip]:
    """Those of the task and of the options' own numbers come first: they matter most, and are the quickest to find."""
    batches: dict[object, list[Stated]] = {}
    for stated in sorted(comparison.stated_numbers, key=_is_metered):
        if could_have_a_flip(comparison, stated):
            batches.setdefault(_batch_of(comparison, stated), []).append(stated)
    for batch in batches.values():
        stop_if_out_of_time()
        typed = _once_typed(comparison, batch[0])
        if typed.best != comparison.best:  # then it is the confirming that changes the answer, at any value
            continue
        if len(batch) > 1:
            found: Iterable[list[Flip]] = _searched_together(typed, batch)
        else:
            found = (
                _counts_flips(typed, batch[0]) if isinstance(batch[0].value, Counts) else [flips_of(typed, batch[0])]
            )
        yield from (min(sides, key=_distance) for sides in found if sides)


def _batch_of(comparison: Comparison, stated: Stated) -> object:
    """Pricing costs much the same for one value or a thousand, so the numbers that move the same options share a pass.

    A number goes alone if it follows others, or if trying it would slow the rest, or would coarsen a log's cuts.
    """
    is_its_own = (
        stated.origin.is_the_teams and stated.origin.is_stored and (stated.value or stated.path[0] == "options")
    )
    is_slow = stated.input.unit in ("count", "counts", "months", "growth", "seconds") or stated.input.many
    cuts_a_log = _is_metered(stated) or stated.path[-1] == "dollar_rate"
    if not is_its_own or is_slow or stated.path[0] == "start" or (cuts_a_log and _logs(comparison)):
        return stated.path
    return stated.path[:2] if stated.path[0] in ("options", "models") else stated.path[0], _is_metered(stated)


def _logs(comparison: Comparison) -> list[Runs]:
    steps = (step for at in comparison.candidates for step in comparison.options[at].option.steps)
    return [runs for step in steps if (runs := getattr(step, "runs", None))]


def _once_typed(comparison: Comparison, stated: Stated) -> Comparison:
    """Typing over some guesses brings an option into the field, or changes what we guess of the others."""
    matter = _MATTER_ON_A_BOARD if comparison.document.board else _MATTER_ONCE_TYPED
    if stated.origin.is_the_teams or stated.path[-1] not in matter:
        return comparison
    return Comparison.of(as_typed(comparison.document, stated.path))


def _is_metered(stated: Stated) -> bool:
    is_of_a_step = "steps" in stated.path[2:3] and stated.path[-1] not in OF_A_ROW
    return stated.path[0] == "models" or is_of_a_step or stated.input.unit in ("tokens", "count")


def _distance(flip: Flip) -> float:
    return flip.distance


def flips_of(comparison: Comparison, stated: Stated) -> list[Flip]:
    """The nearest flip below the value and the nearest above, where they exist."""
    if stated.input.unit == "count" and stated.path[-1] != "max_turns":
        step = _step_at(comparison, stated)
        low, high = step.count_limits(stated.path[-1]) if step else (stated.input.low, stated.input.highest)
        high = min(high, _most_measured(comparison, stated), _cap_on(comparison, stated))
        if is_too_slow_for_more(comparison, stated):
            high = stated.value
        return _whole_flips(comparison, stated, lambda count: count, low, high)
    (found,) = _searched_together(comparison, [stated])
    if found and _is_searched_on_a_sample(comparison, stated):
        return list(filter(None, (_on_the_whole_log(comparison, flip) for flip in found)))
    return found


def _searched_together(comparison: Comparison, batch: list[Stated]) -> list[list[Flip]]:
    """The flips of each. A side on which the answer changes is searched twice more, each time more finely."""
    found: dict[Path, list[Flip]] = {stated.path: [] for stated in batch}
    searches = [_Search(stated, float(stated.value), side) for stated in batch for side in _sides(stated)]
    for is_the_last in (False, False, True):
        finer = []
        for (stated, near, values), winners in zip(searches, _best_at(comparison, searches), strict=True):
            changed = np.flatnonzero(winners != comparison.best)
            if not len(changed):
                continue
            first = changed[0]
            near, far = values[first - 1] if first else near, values[first]
            if is_the_last or stated.input.unit == "count":
                found[stated.path].append(Flip(stated, float(far), int(winners[first])))
            else:
                finer.append(_Search(stated, near, np.append(near + (far - near) * _STEPS[:-1], far)))
        searches = finer
    return list(found.values())


def _most_measured(comparison: Comparison, stated: Stated) -> float:
    """Past a pilot's tries, a vote goes back to its typed rates, and would seem to win by that alone."""
    measured = comparison.document.options[int(stated.path[1])].measured if stated.path[-1] == "votes" else None
    is_in_use = measured and measured.cases.is_check and stated.value <= measured.cases.fewest_tries
    return measured.cases.fewest_tries if measured and is_in_use else math.inf


def _is_searched_on_a_sample(comparison: Comparison, stated: Stated) -> bool:
    """A number that moves where a large log's runs are cut is tried on a sample of that log."""
    has_large_log = any(runs.sample is not runs for runs in _logs(comparison))
    return has_large_log and (stated.path[0] == "models" or stated.path[-1] in _MOVE_A_CUT)


def _on_the_whole_log(comparison: Comparison, flip: Flip) -> Flip | None:
    """Step out from the sample's flip until the whole log's is bracketed, and halve to a part in a thousand."""
    stated, start = flip.stated, float(flip.stated.value)

    def best_at(value: float) -> int:
        return int(comparison.with_values({stated.path: value}).best)

    near, far, best = start, None, flip.best
    outwards = 1.02 if flip.value > start else 1 / 1.02
    for value in (flip.value * outwards**power for power in (-1, 1, 4, 16)):
        if (value - start) * (outwards - 1) <= 0 or value > stated.input.highest:
            continue
        if (best := best_at(value)) != comparison.best:
            far = value
            break
        near = value
    while far is not None and abs(far - near) > far / 1000:
        middle = (near + far) / 2
        if (there := best_at(middle)) == comparison.best:
            near = middle
        else:
            far, best = middle, there
    return None if far is None else Flip(stated, far, best)


def _sides(stated: Stated) -> list[Any]:
    """The values to try on each side, nearest first."""
    value, described = float(stated.value), stated.input
    if described.unit == "count":
        low, high = max(math.ceil(value / REACH), 1), min(value * REACH, described.highest)
        return [side for side in (np.arange(value - 1, low - 1, -1), np.arange(value + 1, high + 1)) if len(side)]
    if described.unit == "growth":
        steps = _STEPS**3  # finest near the value
        return [value + (end - value) * steps for end in (described.low, described.highest) if end != value]
    if described.unit == "share":
        up = _by_equal_factors(value or 1e-7, 1)
        down = np.append(value * (1 - np.linspace(0, 1, _POINTS)[1:]) ** 2, 0)
        return [side for side, possible in ((down, value > 0), (up, value < 1)) if possible]
    ends = (max(value / REACH, described.low), min(value * REACH, described.highest))
    return [_by_equal_factors(value, end) for end in ends if value and end != value]


def _by_equal_factors(start: float, end: float) -> Any:
    return np.append(start * (end / start) ** _STEPS[:-1], end)


def _best_at(comparison: Comparison, searches: list[_Search]) -> list[Any]:
    """For each search, the best option at each of its values. Each has its own stretch of one array of draws."""
    if not searches:
        return []
    ends = list(accumulate(len(search.values) for search in searches))
    stretches = [slice(start, end) for start, end in pairwise([0, *ends])]
    tried: dict[Path, Any] = {}
    for (stated, _, values), stretch in zip(searches, stretches, strict=True):
        if stated.path not in tried:
            tried[stated.path] = np.full(ends[-1], stated.value, values.dtype)
        tried[stated.path][stretch] = values
    varied = comparison.with_values(tried)
    best = np.full(ends[-1], varied.best)
    if searches[0].stated.path[0] == "start":  # any option's check may follow it
        steps = [step for option in varied.document.options for step in option.steps]
    else:
        steps = list(filter(None, (_step_at(varied, search.stated) for search in searches)))
    for step in steps:
        best = np.where(step.is_possible(), best, comparison.best)
    return [best[stretch] for stretch in stretches]


def _step_at(comparison: Comparison, stated: Stated) -> Any:
    if stated.path[0] != "options" or stated.path[2] != "steps":
        return None
    return comparison.document.options[int(stated.path[1])].steps[int(stated.path[3])]


def _counts_flips(comparison: Comparison, stated: Stated) -> Iterator[list[Flip]]:
    numbers, most = stated.value.stated, _cap_on(comparison, stated)
    if "" in numbers:
        yield _whole_flips(comparison, replace(stated, value=numbers[""]), counts.always, 1, min(most, counts.MOST))
    elif numbers:
        median, p95 = numbers["median"], numbers["p95"]

        def part(key: str) -> Stated:
            described = replace(stated.input, label=f"{stated.input.label}, {key}")
            return replace(stated, key=f"{stated.key}.{key}", value=numbers[key], input=described)

        yield _whole_flips(comparison, part("median"), lambda n: counts.spread(n, p95), 1, min(p95, most, counts.MOST))
        yield _whole_flips(comparison, part("p95"), lambda n: counts.spread(median, n), median, most)


def _cap_on(comparison: Comparison, stated: Stated) -> float:
    """No run goes past its cap, so a count beyond that is none that the team could ever see."""
    if stated.path == ("start", "typical_turns"):
        steps = (step for at in comparison.candidates for step in comparison.options[at].option.steps)
        following = (step for step in steps if isinstance(step, Agent) and step.is_guess("turns"))
        return max((_stated_cap(step) for step in following), default=math.inf)
    caps = {"workers": "max_workers", "turns": "max_turns"}
    return getattr(_step_at(comparison, stated), caps.get(str(stated.path[-1]), ""), None) or math.inf


def _stated_cap(agent: Agent) -> float:
    """Our guess at a cap rises with the turns."""
    return math.inf if agent.is_guess("max_turns") else agent.max_turns or math.inf


def _whole_flips(
    comparison: Comparison, stated: Stated, setting: Callable[[int], Any], low: float, high: float
) -> list[Flip]:
    """Whole counts change which calls are made, so each is priced on its own: in growing strides, then by halving."""

    def best_at(count: int) -> int:
        return int(comparison.with_values({stated.path: setting(count)}).best)

    value, found = stated.value, []
    ends = {-1: math.ceil(max(value / REACH, low)), 1: math.floor(min(value * REACH, high))}
    for sign, end in ends.items():
        near = start = math.ceil(value) if sign < 0 else math.floor(value)
        while (end - near) * sign > 0:
            gone = abs(near - start)
            far = near + sign * min(1 if gone < _EVERY_STEP.get(str(stated.path[-1]), 1) else 2 * gone, abs(end - near))
            if (best := best_at(far)) != comparison.best:
                while abs(far - near) > 1:
                    middle = (near + far) // 2
                    if (there := best_at(middle)) == comparison.best:
                        near = middle
                    else:
                        far, best = middle, there
                found.append(Flip(stated, far, best))
                break
            near = far
    return found
