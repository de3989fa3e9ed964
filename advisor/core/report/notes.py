"""The lines under the recommendation. Each function gives none when it has nothing to say."""

import math

from advisor.core.display import about, about_hours, number, percent, rounded, show
from advisor.core.questions.wording import SHAPE_WORDS
from advisor.core.report.reading import has_a_pilot, is_new, name_in_a_sentence
from advisor.core.report.result import Findings, FlipResult, OptionResult, option_named

HOURS_A_PERSON = 160  # in a month
MOST_PEOPLE_UNASKED = 10
NOTABLE_CHANCE = 0.05


def close_call(result: Findings) -> list[str]:
    """When the margin decides: the money forgone, and the ways of failing that are avoided."""
    decided = result["close_call"]
    lowest = option_named(result, decided["lowest"]) if decided else None
    if not decided or not lowest:
        return []
    best, currency = option_named(result, result["best"]), result["currency"]
    forgone, avoided = about(decided["forgone"], currency), about(decided["build_avoided"], currency)
    gain = f"earn about {forgone} more" if is_new(result) else f"cost about {forgone} less in all"
    lead = (
        f"It is a close call, so the smaller build wins: {lowest['name']} would {gain} over "
        f"{show(result['life_months'], 'months')}, but needs {avoided} more up front."
    )
    rule = f"The figure for {lowest['name']} has its build in it already."
    if not is_new(result):  # whose margin is a share of costs and unearned value, which no page shows
        of_costs = f"{percent(result['tie_margin'])} of the {about(lowest['lifetime'] or 0, currency)}"
        rule = f"A call is close within {of_costs} that {lowest['name']} would cost in all, its build included."
    added = [shape for shape in dict.fromkeys(lowest["shapes"]) if not best or shape not in best["shapes"]]
    if failures := " ".join(SHAPE_WORDS[shape].fails for shape in added if not lowest["quote"]):
        return [lead, f"{rule} The simpler choice also avoids how it can fail: {failures[0].lower()}{failures[1:]}"]
    return [lead, rule]


def crossover(result: Findings) -> list[str]:
    """The change of lead that is nearest to the end of the life, which is often just our default."""
    life = result["life_months"]
    changes = [change for change in result["crossovers"] if result["best"] in (change["before"], change["after"])]
    nearest = min(changes, key=lambda change: abs(change["month"] - life), default=None)
    if nearest is None or result["close_call"]:
        return []
    before, after, month = nearest["before"], nearest["after"], math.ceil(nearest["month"])
    if nearest["month"] <= life:
        return [f"{before} is ahead until month {month - 1}, and {after} after it."]
    gain = "earn more" if is_new(result) else "cost less"
    return [f"{after} would {gain} over {show(month, 'months')} or more, though not over {number(life)}."]


def chances(result: Findings) -> dict[str, float]:
    """Empty until the ranges have been drawn."""
    if not result.get("has_ranges"):
        return {}
    return {
        "today": result["today"]["chance_best"] or 0,
        **{entry["name"]: entry["chance_best"] or 0 for entry in result["options"]},
    }


def helped_by_the_margin(result: Findings) -> list[str]:
    """Its chance counts each close call as a win, which could pass a near tie off as a lead."""
    chance, cheapest = chances(result).get(result["best"], 0), result.get("chance_cheapest", 1)
    if chance - cheapest < NOTABLE_CHANCE:
        return []
    name = name_in_a_sentence(result, result["best"])
    return [
        f"Across {doubts(result)} {name} is the cheapest {percent(cheapest, 2)} of the time. Another "
        f"{percent(chance - cheapest, 2)} of the time it is near enough to win as the smaller build."
    ]


def sureness(result: Findings) -> str | None:
    if "has_ranges" not in result or "ranges" in result["left_out"]:
        return None
    if not result["has_ranges"]:
        return "No number is given as a range, so this doesn't say how sure it is."
    chance = chances(result)[result["best"]]
    if chance == 1 and not has_a_pilot(result):
        return "It is best wherever your ranges fall."
    return f"Across {doubts(result)} it is best {percent(min(chance, 0.9999), 2)} of the time."


def doubts(result: Findings) -> str:
    return "what the pilot and any ranges allow," if has_a_pilot(result) else "your ranges"


def likeliest_flip(result: Findings) -> FlipResult | None:
    """The one number most likely to change the answer."""
    return next(iter(plausible_flips(result)), None)


def plausible_flips(result: Findings) -> list[FlipResult]:
    """Likeliest first. Equals keep their order, as do those of the first method, which weren't judged."""
    plausible = [flip for flip in result.get("flips", []) if flip.get("plausible", True)]
    return sorted(plausible, key=lambda flip: round(flip.get("surprise") or 0, 5))


def many_people(entry: OptionResult) -> list[str]:
    freed = entry["hours_freed"] or 0
    if freed <= MOST_PEOPLE_UNASKED * HOURS_A_PERSON:
        return []
    people = number(rounded(freed / HOURS_A_PERSON, 2))
    return [
        f"Freeing {about_hours(freed)} a month is the full-time work of about {people} people. "
        "Do that many really do this today? If not, correct the volume or the minutes."
    ]
