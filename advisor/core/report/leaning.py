"""Whether "Go with" is earned. If not, the headline only leans, and says what would settle it."""

from typing import NamedTuple

from advisor.core.analysis.near_misses import NearMiss, best_with_instant_builds, nearest_miss
from advisor.core.display import percent, show
from advisor.core.document.input_path import InputPath
from advisor.core.pricing.comparison import Comparison
from advisor.core.report.batches import outdated_and_ahead
from advisor.core.report.notes import chances, doubts
from advisor.core.report.reading import has_a_pilot, name_in_a_sentence
from advisor.core.report.result import Findings, Wanted

SURE_ENOUGH = 0.8  # of the draws
_WORDS = {
    "per_month": "the volume",
    "minutes_by_hand": "the time by hand",
    "error_share_by_hand": "people's share of errors",
    "handoff_minutes": "the time for a hand-off from {}",
    "review_minutes": "the time to review a result of {}",
    "build_hours": "the build of {}",
    "handoff_share": "the hand-off share of {}",
    "error_share": "the share of errors of {}",
}
_A_PILOT_MEASURES = ("handoff_share", "error_share")


class Leaning(NamedTuple):
    notes: list[str]  # none where the pilot's own sentence says why
    to_settle: Wanted | None = None


def leaning(comparison: Comparison, result: Findings) -> Leaning | None:
    """It gives one reason. Those from the draws come only once the result has been explored."""
    unsure, of_one_number = _across_the_draws(result), None
    if (otherwise := best_with_instant_builds(comparison)) != comparison.best:
        of_one_number = _on_our_build_months(comparison, result, otherwise)
    elif miss := nearest_miss(comparison):
        of_one_number = _on_a_typed_number(comparison, result, miss)
    if unsure:
        return Leaning(unsure, of_one_number.to_settle if of_one_number else None)
    wants_more_cases = "pilot" in result and result["pilot"].get("more_cases")
    if of_one_number is None and (wants_more_cases or outdated_and_ahead(comparison)):
        return Leaning([])
    return of_one_number


def _across_the_draws(result: Findings) -> list[str]:
    others = chances(result)
    own = others.pop(result["best"], 1)
    if own >= SURE_ENOUGH:
        return []
    rival = max(others, key=others.__getitem__)
    lead = "This is too close to call" if own < 0.5 else "It only leans"
    told = (
        f"{lead}: across {doubts(result)} it is best {percent(own, 2)} of the time, against "
        f"{percent(others[rival], 2)} for {name_in_a_sentence(result, rival)}."
    )
    return [told if has_a_pilot(result) else f"{told} Narrow the ranges before you commit."]


def _on_our_build_months(comparison: Comparison, result: Findings, otherwise: int) -> Leaning:
    options = comparison.document.options
    ours = [at for at in comparison.candidates if options[at].origin("build_months").kind == "default"]
    option = options[otherwise if otherwise in ours else max(ours, key=lambda at: options[at].build_months)]
    rival = name_in_a_sentence(result, comparison.name(otherwise))
    months = show(option.build_months, "months", digits=2)
    note = (
        f"It only leans: {rival} would win if builds took no time, and the {months} "
        f"for {option.name} is our default. Say when it would be live."
    )
    key = InputPath.option(option.name) / "build_months"
    return Leaning([note], {"input": str(key), "words": f"the months until {option.name} is live"})


def _on_a_typed_number(comparison: Comparison, result: Findings, miss: NearMiss) -> Leaning:
    stated, key = miss.stated, str(miss.stated.path[-1])
    words = _WORDS[key].format(stated.owner)
    tried, typed = (show(value, stated.input.unit) for value in (miss.value, stated.value))
    rival = name_in_a_sentence(result, comparison.name(miss.best))
    ask = "Measure that in a pilot." if key in _A_PILOT_MEASURES else "Check that number."
    return Leaning(
        [f"It only leans: were {words} {tried} and not {typed}, {rival} would win. {ask}"],
        {"input": stated.key, "words": words},
    )
