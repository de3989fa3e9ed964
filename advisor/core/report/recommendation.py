"""The sentence that names the best option, what that option spends and frees, and why the verdict's own lost."""

import math

from advisor.core.display import about, about_hours, listed, payback, show
from advisor.core.document.schema import TODAY
from advisor.core.pricing.comparison import Comparison
from advisor.core.report.objections import exclusions
from advisor.core.report.reading import baseline, candidates, is_new, name_in_a_sentence
from advisor.core.report.result import Findings, OptionResult, option_named
from advisor.core.report.saving_parts import is_all_time, is_mostly_time

_PARTS_OF_A_TASK = {
    "model": "model bills",
    "people": "people's time",
    "errors": "errors",
    "lost": "results that it doesn't deliver",
}


def recommendation(result: Findings, leans: bool) -> str:
    entry, running = option_named(result, result["best"]), option_named(result, baseline(result)["name"])
    if entry is None:
        return _for_no_system(result, running, leans)
    if entry is running:
        others = [other for other in result["options"] if other["in_field"] and other is not entry]
        why = (
            f"nothing else {_among(result)} saves enough to be worth its build"
            if others
            else "no rival on the shortlist can be compared with it yet"
            if len(candidates(result)) > 1
            else "it has no priced rival on the shortlist yet"
        )
        return f"{'Lean towards keeping' if leans else 'Keep'} {entry['name']}: {why}."
    advice, gain = "Lean towards" if leans else "Go with", entry["gain"]
    if running and running["excluded"] and (gain is None or gain <= 0):
        return f"{advice} {entry['name']}: what runs today is excluded ({listed(exclusions(running))})."
    amount, over = about(gain or 0, result["currency"]), f"over {show(result['life_months'], 'months')}"
    if is_new(result):
        gains = f"earns about {amount}{' more than what runs today' if running else ''} {over}"
    else:
        in_what = " in staff time" if is_all_time(result, entry) else ""
        in_what = in_what or (" (mostly staff time)" if is_mostly_time(result, entry) else "")
        gains = f"saves about {amount}{in_what}{' on what runs today' if running else ''} {over}"
    today = ", in today's money" if result["discount_rate"] else ""
    return f"{advice} {entry['name']}: after its build it {gains}{today}, and {_repaying(entry)}."


def _for_no_system(result: Findings, running: OptionResult | None, leans: bool) -> str:
    if running is None:
        advice, gains = ("Don't build it", "earns") if is_new(result) else ("Keep doing it by hand", "saves")
        if leans:
            advice = f"Lean towards {name_in_a_sentence(result, TODAY)}"
        if all(entry["excluded"] for entry in candidates(result)):
            return f"{advice}: everything on the shortlist is excluded."
        if result["close_call"]:
            return f"{advice}: the most that can be gained is small beside what it takes to build."
        return f"{advice}: nothing {_among(result)} {gains} enough to be worth its build."
    advice = "Switch it off" if is_new(result) else "Go back to doing it by hand"
    if leans:
        advice = "Lean towards switching it off" if is_new(result) else "Lean towards going back to doing it by hand"
    if running["excluded"]:
        return f"{advice}: what runs today is excluded ({listed(exclusions(running))}), and nothing else pays."
    if not (saved := result["today"]["gain"]) or saved < 0:
        return f"{advice}: what runs today saves nothing."
    over = show(result["life_months"], "months")
    return f"{advice}: that saves about {about(saved, result['currency'])} on what runs today, over {over}."


def _among(result: Findings) -> str:
    """Claim nothing of a candidate that was left out."""
    return (
        "on the shortlist" if all(entry["in_field"] for entry in candidates(result)) else "that can be compared so far"
    )


def _repaying(entry: OptionResult) -> str:
    months = entry["payback_months"]
    if months is None or not entry["build"]:
        return "is ahead by then" if entry["build"] else "has no build cost to repay"
    return f"pays back in month {max(math.ceil(round(months, 9)), 1):,}"


def _payback(months: float, life: float) -> str:
    """Whole months in a sentence, unless rounding would blur which side of the life it falls on."""
    return show(round(months), "months") if 10 <= months <= 1200 and abs(months - life) >= 1 else payback(months)


def spending(result: Findings, entry: OptionResult, grows: bool) -> str | None:
    """Cash and hours are different things, so they are never added up here."""
    monthly, freed = entry["monthly"], entry["hours_freed"]
    if monthly["cash"] is None or freed is None:
        return None
    currency = result["currency"]
    cash = f"spends about {about(monthly['cash'], currency)} a month in cash" if monthly["cash"] else "spends no cash"
    if monthly["upkeep"]:
        cash += f", plus {about(monthly['upkeep'], currency)} of upkeep"
    when = "At today's volume it" if grows else "It" if entry["running"] else "Once live it"
    told = f"{when} {cash}"
    if freed > 0:
        told += f", and frees about {about_hours(freed)} of people's time a month"
    elif freed < 0:
        more = "" if is_new(result) and baseline(result)["name"] == TODAY else " more"
        told += f", and takes about {about_hours(-freed)}{more} of people's time a month"
    calendar = entry.get("calendar")
    if calendar and grows and monthly["cash"]:
        told += f". In month {len(calendar['cash']):,} it spends about {about(calendar['cash'][-1], currency)} in cash"
    if calendar and calendar["out_of_pocket"]:
        told += f". At worst it is about {about(calendar['out_of_pocket'], currency)} out of pocket"
        told += ", if freed time counts as money" if freed > 0 else ""
    return f"{told}."


def why_not_the_verdict(result: Findings, comparison: Comparison, position: int | None) -> str:
    """One line, for when the money names another option than the answers do."""
    name = str(result["verdict"]["name"])
    points = (
        f"Your board points to {name[0].lower()}{name[1:]}" if "board" in result else f"Your answers point to {name}"
    )
    if position is None:
        return f"{points}, which isn't on the shortlist."
    own = result["options"][position]
    if own["excluded"]:
        return f"{points}, but it is excluded: {listed(exclusions(own))}."
    if not own["in_field"]:
        return f"{points}, which can't win until it has numbers of its own."
    best, life = option_named(result, result["best"]), result["life_months"]
    dearer = (own["lifetime"] or 0) - ((best["lifetime"] or 0) if best else result["today"]["lifetime"])
    if dearer <= 0:
        return f"{points}, but its lead is too small for its larger build."
    gap = about(dearer, result["currency"])
    worse = f"earn about {gap} less" if is_new(result) else f"cost about {gap} more"
    worse += f" over {show(life, 'months')}"
    if best and best["name"] != baseline(result)["name"]:
        return f"{points}, but it would {worse}, mostly in {largest_gap(comparison, position)}."
    if own["payback_months"] is None:
        if (own["saving"] or 0) > 0:
            return f"{points}, but its savings would never repay its build."
        gains = "costs more each month than it earns" if is_new(result) else "saves nothing each month"
        return f"{points}, but it {gains}."
    if own["payback_months"] <= life:  # it beats what runs today, and loses to having no system
        return f"{points}, but it would {worse}."
    takes = _payback(own["payback_months"], life)
    return f"{points}, but it would take {takes} to repay its build, and the comparison is over {show(life, 'months')}."


def largest_gap(comparison: Comparison, position: int) -> str:
    """What most of an option's extra cost over the best's is in, in words."""
    dearer, best = comparison.flow(position), comparison.flow(comparison.best)
    volume = comparison.document.task.per_month
    months = dearer.over_the_life(lambda money: 1 / volume if money is dearer.money and volume else 0)  # of full use
    gaps = {"building": dearer.money.build - best.money.build}
    gaps |= {part: dearer.discounted(part) - best.discounted(part) for part in ("fees", "upkeep")}
    for part, words in _PARTS_OF_A_TASK.items():
        gaps[words] = (getattr(dearer.money, part) - getattr(best.money, part)) * months
    starts_later = dearer.build_months + dearer.rollout_months > best.build_months + best.rollout_months
    if starts_later:  # it accounts for the rest
        gaps["a later start"] = dearer.lifetime - best.lifetime - sum(gaps.values())
    return max(gaps, key=gaps.__getitem__)
