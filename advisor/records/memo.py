"""The lines of a memo for whoever signs: what a revision says, short enough for one page."""

from dataclasses import dataclass

from advisor.core.display import about, about_hours, number, payback, percent, show
from advisor.core.report.reading import is_new
from advisor.core.report.result import OptionResult
from advisor.records import result_tables
from advisor.records.data import RevisionData
from advisor.records.evidence import with_interval
from advisor.records.holding import forecast

MOST_FLIPS = 3


@dataclass(frozen=True)
class Memo:
    asked: str
    figures: list[tuple[str, str, str]]  # each a label, an amount and a remark
    evidence: str
    flips: list[str]


def memo(data: RevisionData) -> Memo:
    flips = [flip["sentence"] for flip in result_tables.flips_to_show(data.results)[:MOST_FLIPS]]
    figures = _figures(data, data.entry) if data.entry and data.entry["lifetime"] is not None else []
    return Memo(_asked(data), figures, _evidence(data), flips)


def _asked(data: RevisionData) -> str:
    result, entry = data.results, data.entry
    volume = f"{number(result['per_month'])} {result.get('counted_as', 'tasks')} a month"
    if entry is None:
        no_system = "go without it" if is_new(result) else f"do {volume} by hand"
        return f"To build nothing, and {no_system}."
    if entry.get("running"):
        return f"To keep {entry['name']} running, for {volume}."
    does = "set up" if entry["quote"] else "build"
    life = show(result["life_months"], "months")
    build = about(entry["build"], data.currency)
    return f"To spend about {build} to {does} {entry['name']}, and run it for {life} on {volume}."


def _figures(data: RevisionData, entry: OptionResult) -> list[tuple[str, str, str]]:
    listed, currency = forecast(data), data.currency
    upkeep = entry["monthly"]["upkeep"]
    figures = [
        (
            "Cash spent a month",
            about(listed["cash"], currency),
            f"and {about(upkeep, currency)} of upkeep" if upkeep else "",
        )
    ]
    if hours := listed["hours_freed"]:
        label = "Time freed a month" if hours > 0 else "Time taken a month"
        figures.append(
            (label, about_hours(abs(hours)), "It is money only once it is put to other use" if hours > 0 else "")
        )
    if not entry.get("running") and entry["saving"] is not None:
        figures.append(("Pays back in", payback(entry["payback_months"]), _payback_remark(data, entry)))
    return [*figures, ("The worst month", *_worst_month(data, entry, listed["ceiling"]))]


def _payback_remark(data: RevisionData, entry: OptionResult) -> str:
    against = f"against {result_tables.baseline_words(data.results)}"
    if ends := entry.get("payback_range"):
        return f"{payback(ends[0])} to {payback(ends[1])}, 9 times in 10, {against}"
    return f"{against}; it has no range"


def _worst_month(data: RevisionData, entry: OptionResult, ceiling: float | None) -> tuple[str, str]:
    """In cash. A busier month can cost more than the ceiling at the forecast volume does."""
    high = (entry["monthly"].get("model_range") or [0, 0])[1] + (entry["monthly"]["fees"] or 0)
    accepted = f". {data.cost_accepted_by} accepts it" if data.cost_accepted_by else ""
    if not entry["bounded"]:
        return "No ceiling", f"19 months in 20 stay under {about(high, data.currency)}{accepted}"
    if ceiling is None or high > ceiling:
        return about(high, data.currency), f"19 months in 20 stay under this, across the ranges{accepted}"
    if entry["quote"]:
        return about(ceiling, data.currency), "if it charged for every task, at the forecast volume"
    return about(ceiling, data.currency), f"if every run cost its most, at the forecast volume{accepted}"


def _evidence(data: RevisionData) -> str:
    entry, pilot = data.entry, data.results.get("pilot")
    if data.waits_for:
        return f"It waits for a pilot of {data.waits_for.plan['cases']:,} cases, which {data.waits_for.owner} runs."
    if entry and pilot and "measured" in entry:
        option = next(option for option in pilot["options"] if option["name"] == entry["measured"]["name"])
        found = f"A pilot of {option['cases']:,} cases measured its check."
        if "votes" not in option:
            right, handed = (
                with_interval(option["right_share"], option["right_range"]),
                percent(option["handed_share"], 2),
            )
            found = f"In a pilot of {option['cases']:,} cases it got {right} right, and handed off {handed}."
        return " ".join(filter(None, [found, pilot.get("sentence"), pilot["note"]]))
    if entry is None:
        return f"A pilot of {pilot['cases']:,} cases measured the options." if pilot else "The team's estimates."
    whose = "the team's estimate" if entry["confirmed"] else "a guess that the team has not confirmed"
    told = f"No pilot measured it. That it hands off {percent(entry['run']['handoff_share'] or 0, 2)} is {whose}."
    if runs := sum(step.get("measured_runs", 0) for step in entry["steps"]):
        told += f" Its cost is from {runs:,} logged runs."
    return told
