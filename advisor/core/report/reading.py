"""Reading a result of any method. The first had no shortlist, and compared everything with doing it by hand."""

from typing import cast

from advisor.core.document.schema import TODAY
from advisor.core.questions.wording import BY_HAND_NAME, NOT_BUILT_NAME
from advisor.core.report.result import Baseline, Findings, Interval, OptionResult, TodayResult, option_named


def is_new(result: Findings) -> bool:
    """Whether nobody does the task today."""
    return result["today"].get("kind") == "nothing"


def today_name(result: Findings) -> str:
    """What to call having no system."""
    if is_new(result):
        return NOT_BUILT_NAME
    return BY_HAND_NAME if baseline(result)["name"] == TODAY else "By hand"


def shown_name(result: Findings, name: str) -> str:
    """For a name as `best` gives it."""
    return today_name(result) if name == TODAY else name


def name_in_a_sentence(result: Findings, name: str) -> str:
    if name != TODAY:
        return name
    return "not building it" if is_new(result) else "doing it by hand"


def baseline(result: Findings) -> Baseline:
    if "baseline" in result:
        return result["baseline"]
    return {"name": TODAY, "monthly": result["today"]["monthly"], "lifetime": result["today"]["lifetime"]}


def has_calendar(result: Findings) -> bool:
    """Before the third method, a build took no time and every month was the same."""
    return result["method_version"] >= 3


def gain_of(result: Findings, figures: OptionResult | TodayResult) -> float | None:
    """Over the life, against the baseline. None while either has no price."""
    if "gain" in figures:
        return figures["gain"]
    before, after = baseline(result)["lifetime"], figures["lifetime"]
    return None if before is None or after is None else before - after


def candidates(result: Findings) -> list[OptionResult]:
    return [entry for entry in result["options"] if not entry.get("reference")]


def references(result: Findings) -> list[OptionResult]:
    return [entry for entry in result["options"] if entry.get("reference")]


def is_in_field(entry: OptionResult) -> bool:
    """Whether the best was chosen from among it."""
    return entry.get("in_field", not entry["excluded"])


def is_paid_for(entry: OptionResult) -> bool:
    """It runs today, or a lever made it of what does, so nobody need accept its bill."""
    return bool(entry.get("running")) or ("lever" in entry and entry["lever"]["of_what_runs"])


def lacks_a_fee(entry: OptionResult) -> bool:
    """An empty quote, whose figures would make it look free."""
    return entry["quote"] and "fee_per_task" in entry.get("unconfirmed", [])


def has_rivals(result: Findings) -> bool:
    """Whether the best was chosen from more than one option, beside today."""
    return sum(is_in_field(entry) for entry in result["options"]) > 1


def has_a_pilot(result: Findings) -> bool:
    """One that has only measured earlier designs doesn't count."""
    return "pilot" in result and result["pilot"]["cases"] > 0


def is_worth_a_pilot(result: Findings) -> bool:
    """It has none yet, and the choice rests on an unsure answer, a guess, or ranges that could change it."""
    best = option_named(result, result["best"]) or result["today"]
    is_in_doubt = result.get("has_ranges") and (best.get("chance_best") or 0) < 0.95
    has_guesses = not all(entry["confirmed"] for entry in candidates(result))
    if any(map(is_pipeline, candidates(result))):
        return False  # a pilot measures a whole task
    return not has_a_pilot(result) and bool(result["verdict"]["provisional"] or is_in_doubt or has_guesses)


def margin_matters(result: Findings) -> bool:
    """Whether a rival with another build is near enough for the margin of a close call to move its flips much."""
    best = option_named(result, result["best"])
    if best is None or not result.get("tie_margin") or result.get("close_call"):
        return False
    reach = (best["lifetime"] or 0) * (1 + 3 * result["tie_margin"])
    rivals = (entry for entry in result["options"] if is_in_field(entry) and entry["build"] != best["build"])
    return any((entry["lifetime"] or 0) <= reach for entry in rivals)


def loses_by_the_margin(entry: OptionResult, result: Findings) -> bool:
    """It costs less than the best, which has the smaller build."""
    best = option_named(result, result["best"]) or result["today"]
    is_cheaper = entry["lifetime"] is not None and entry["lifetime"] < (best["lifetime"] or 0)
    return bool(result.get("close_call")) and is_in_field(entry) and is_cheaper


def lifetime_ends(figures: OptionResult | TodayResult, result: Findings) -> Interval:
    """The 90% interval of a lifetime cost, or for a new product of its earnings. Not building it earns nothing."""
    if not is_new(result):
        return figures.get("lifetime_range")
    if figures is result["today"]:
        return [0.0, 0.0]
    return cast(OptionResult, figures).get("lifetime_earned_range")


def is_pipeline(entry: OptionResult) -> bool:
    return any("does" in step for step in entry["steps"])


def stops_of_its_own(entry: OptionResult) -> bool:
    """Whether a cap or a check hands off further tasks, on top of the share that the team stated."""
    is_piloted = "measured" in entry and not entry["measured"]["is_check"]
    stops = (step.get("capped_share") or step.get("flagged_share") for step in entry["steps"])
    return not (is_piloted or is_pipeline(entry)) and any(share and share >= 0.0005 for share in stops)
