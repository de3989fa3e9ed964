"""The sentence that names the best option, what that option spends and frees, and why the verdict's own lost."""

from advisor.core.display import about, about_hours, listed, payback, show
from advisor.core.document.schema import TODAY
from advisor.core.report.notes import too_close_to_call
from advisor.core.report.objections import exclusions
from advisor.core.report.reading import baseline, candidates, is_new
from advisor.core.report.result import Findings, OptionResult, option_named
from advisor.core.report.saving_parts import is_all_time


def recommendation(result: Findings) -> str:
    entry, running = option_named(result, result["best"]), option_named(result, baseline(result)["name"])
    if entry is None:
        return _for_no_system(result, running)
    if entry is running:
        others = [other for other in result["options"] if other["in_field"] and other is not entry]
        why = (
            f"nothing else {_among(result)} saves enough to be worth its build"
            if others
            else "it has no priced rival on the shortlist yet"
        )
        return f"Keep {entry['name']}: {why}."
    saved = entry["saving"]
    if running and (saved is None or saved <= 0):
        return f"Go with {entry['name']}: what runs today is excluded ({listed(exclusions(running))})."
    amount = about(saved or 0, result["currency"])
    if running:
        gain = (
            f"saves about {amount} a month{' in staff time' if is_all_time(result, entry) else ''} on what runs today"
        )
    elif is_new(result):
        gain = f"earns about {amount} a month after its costs"
    else:
        gain = f"saves about {amount} a month{' in staff time' if is_all_time(result, entry) else ' after its costs'}"
    needs_more_cases = "pilot" in result and result["pilot"].get("more_cases")
    advice = "Lean towards" if too_close_to_call(result) or needs_more_cases else "Go with"
    return f"{advice} {entry['name']}: it {gain}, and {_repaying(result, entry)}."


def _for_no_system(result: Findings, running: OptionResult | None) -> str:
    if running is None:
        advice, gains = ("Don't build it", "earns") if is_new(result) else ("Keep doing it by hand", "saves")
        if all(entry["excluded"] for entry in candidates(result)):
            return f"{advice}: everything on the shortlist is excluded."
        return f"{advice}: nothing {_among(result)} {gains} enough to be worth its build."
    advice = "Switch it off" if is_new(result) else "Go back to doing it by hand"
    if running["excluded"]:
        return f"{advice}: what runs today is excluded ({listed(exclusions(running))}), and nothing else pays."
    saved = (running["monthly"]["total"] or 0) - result["today"]["monthly"]
    if saved <= 0:
        return f"{advice}: what runs today saves nothing."
    return f"{advice}: that saves about {about(saved, result['currency'])} a month on what runs today."


def _among(result: Findings) -> str:
    """Claim nothing of a candidate that was left out."""
    return (
        "on the shortlist" if all(entry["in_field"] for entry in candidates(result)) else "that can be compared so far"
    )


def _repaying(result: Findings, entry: OptionResult) -> str:
    months = entry["payback_months"]
    return f"repays its build in {_payback(months, result['life_months'])}" if months else "has no build to repay"


def _payback(months: float, life: float) -> str:
    """Whole months in a sentence, unless rounding would blur which side of the life it falls on."""
    return show(round(months), "months") if 10 <= months <= 1200 and abs(months - life) >= 1 else payback(months)


def spending(result: Findings, entry: OptionResult) -> str | None:
    """Cash and hours are different things, so they are never added up here."""
    monthly, freed = entry["monthly"], entry["hours_freed"]
    if monthly["cash"] is None or freed is None:
        return None
    currency = result["currency"]
    cash = f"spends about {about(monthly['cash'], currency)} a month in cash" if monthly["cash"] else "spends no cash"
    if monthly["upkeep"]:
        cash += f", plus {about(monthly['upkeep'], currency)} of upkeep"
    if freed > 0:
        return f"It {cash}, and frees about {about_hours(freed)} of people's time a month."
    if freed < 0:
        more = "" if is_new(result) and baseline(result)["name"] == TODAY else " more"
        return f"It {cash}, and takes about {about_hours(-freed)}{more} of people's time a month."
    return f"It {cash}."


def why_not_the_verdict(result: Findings, own: OptionResult | None) -> str:
    """One line, for when the money names another option than the answers do."""
    points = f"Your answers point to {result['verdict']['name']}"
    if own is None:
        return f"{points}, which isn't on the shortlist."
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
        return f"{points}, but it would {worse}, mostly in {_largest_gap(own, best, life)}."
    if own["payback_months"] is None:
        gains = "costs more each month than it earns" if is_new(result) else "saves nothing each month"
        return f"{points}, but it {gains}."
    if own["payback_months"] <= life:  # it beats what runs today, and loses to having no system
        return f"{points}, but it would {worse}."
    takes = _payback(own["payback_months"], life)
    return f"{points}, but it would take {takes} to repay its build, and its life is {show(life, 'months')}."


def _largest_gap(dearer: OptionResult, best: OptionResult, life: float) -> str:
    def parts(entry: OptionResult) -> dict[str, float]:
        monthly = entry["monthly"]
        each_month = {
            "model bills": monthly["model"],
            "people's time": monthly["people"],
            "errors": monthly["errors"],
            "fees": monthly["fees"],
            "upkeep": monthly["upkeep"],
            "results that it doesn't deliver": monthly["lost"],
        }
        return {"building": entry["build"], **{part: (amount or 0) * life for part, amount in each_month.items()}}

    theirs, ours = parts(dearer), parts(best)
    return max(theirs, key=lambda part: theirs[part] - ours[part])
