"""The lines of a memo for whoever signs: what a revision says, short enough for one page."""

from dataclasses import dataclass

from advisor.core.display import about, about_hours, number, payback, percent, show
from advisor.core.document.schema import TODAY
from advisor.core.questions.wording import QUOTE_NAME
from advisor.core.report.notes import close_call
from advisor.core.report.reading import baseline, candidates, is_in_field, is_new, lifetime_ends, today_name
from advisor.core.report.result import OptionResult, PilotOption, Result, TodayResult
from advisor.records import result_tables
from advisor.records.data import RevisionData
from advisor.records.evidence import Evidence, name_of, with_interval
from advisor.records.portfolio_columns import forecast_columns

MOST_FLIPS, MOST_COMPARED = 3, 4
MOST_CHARACTERS_OF_CAVEATS = 480
_IN_PLAIN_WORDS = {
    "script": "ordinary code, with no AI model",
    "single_call": "one request to an AI model",
    "chaining": "a fixed series of requests to an AI model",
    "routing": "an AI model that sorts each task and sends it down a fixed path",
    "sectioning": "several requests to an AI model at once, each for one part",
    "voting": "a vote among several answers of an AI model",
    "evaluator": "an AI model's draft, checked and redrafted",
    "orchestrator": "an AI model that splits each task among others",
    "agent": "an AI model that picks its own steps",
}


@dataclass(frozen=True)
class Memo:
    asked: str
    what_it_is: str  # for a reader who has never heard of the shape
    caveats: list[str]
    figures: list[tuple[str, str, str]]  # each a label, an amount and a remark
    evidence: str
    flips: list[str]
    compared: Evidence


def memo(data: RevisionData) -> Memo:
    figures = _figures(data, data.entry) if data.entry and data.entry["lifetime"] is not None else []
    return Memo(
        _asked(data),
        _what_it_is(data.entry),
        _caveats(data),
        figures,
        _evidence(data),
        _flips(data.results),
        _compared(data),
    )


def _caveats(data: RevisionData) -> list[str]:
    """Whole sentences, as many as fit. How a shape fails is for engineers, and stays in the record."""
    result, pilot = data.results, data.results.get("pilot")
    advice = pilot.get("sentence") if pilot else None
    if pilot and advice and pilot.get("more_cases") and data.status == "accepted":
        advice = f"It was accepted without the {pilot['more_cases']:,} further cases that were worth testing."
    for_engineers = close_call(result)[1:] if result.get("close_call") else []
    told: list[str] = []
    for sentence in filter(None, [advice, *result["headline"].get("notes", [])]):
        if sentence not in for_engineers and len(" ".join([*told, sentence])) <= MOST_CHARACTERS_OF_CAVEATS:
            told.append(sentence)
    return told


def _flips(result: Result) -> list[str]:
    """The likeliest, and always a volume at which the answer changes: whoever signs will ask."""
    flips = result_tables.flips_to_show(result)
    on_volume = [flip for flip in flips if flip["input"] == "task.per_month"]
    on_volume = sorted(on_volume, key=lambda flip: flip["best"] != TODAY)[:1]
    others = [flip for flip in flips if flip not in on_volume][: MOST_FLIPS - len(on_volume)]
    return [flip["sentence"] for flip in flips if flip in others or flip in on_volume]


def _compared(data: RevisionData) -> Evidence:
    """Today and the field, the chosen one first. It has no rows while the task lacks a number."""
    result = data.results
    life = show(result["life_months"], "months")
    headings = ["Option", "Build", "Unfinished" if is_new(result) else "To a person"]
    headings.append(f"Earns in {life}, net" if is_new(result) else f"Costs in {life}, in all")
    if result_tables.lacks_task_numbers(result):
        return Evidence("", headings, [])
    leading = (data.chosen, data.advised, baseline(result)["name"])
    field = [entry for entry in candidates(result) if is_in_field(entry) or entry is data.entry]
    field.sort(key=lambda entry: (entry is not data.entry, entry["name"] not in leading, entry["lifetime"] or 0))
    rows = [
        [
            entry["name"],
            about(entry["build"], data.currency),
            percent(entry["run"]["handoff_share"] or 0),
            _over_its_life(result, entry, entry.get("lifetime_earned", entry["lifetime"])),
        ]
        for entry in field[: MOST_COMPARED - 1]
    ]
    todays = _over_its_life(result, result["today"], 0 if is_new(result) else result["today"]["lifetime"])
    note = "In brackets: 9 times in 10." if result.get("has_ranges") else ""
    rivals = [entry for entry in field[: MOST_COMPARED - 1] if entry is not data.entry and len(entry["shapes"]) == 1]
    note = " ".join([note, *(_what_it_is(entry, entry["name"]) for entry in rivals)])
    return Evidence("", headings, [*rows, [today_name(result), "", "", todays]], note)


def _over_its_life(result: Result, figures: OptionResult | TodayResult, amount: float | None) -> str:
    if amount is None:
        return "no price"
    low, high = (about(end, result["currency"]) for end in lifetime_ends(figures, result) or (amount, amount))
    return about(amount, result["currency"]) + (f" ({low} to {high})" if low != high else "")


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
    name = "the vendor's product" if entry["name"] == QUOTE_NAME else entry["name"]
    running = ""
    if (cash := forecast_columns(data)["cash"]) is not None:
        upkeep = entry["monthly"]["upkeep"] or 0
        amount = about((cash + upkeep) * result["life_months"], data.currency)
        running = f"about {amount} in cash{' and upkeep' if upkeep else ''} to "
    return f"To spend about {build} to {does} {name}, and {running}run it for {life} on {volume}."


def _what_it_is(entry: OptionResult | None, name: str = "It") -> str:
    parts = [_IN_PLAIN_WORDS[shape] for shape in entry["shapes"] if shape in _IN_PLAIN_WORDS] if entry else []
    return f"{name} is {', then '.join(parts)}." if 0 < len(parts) <= 2 else ""


def _figures(data: RevisionData, entry: OptionResult) -> list[tuple[str, str, str]]:
    listed, currency = forecast_columns(data), data.currency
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
    if (earned := entry["monthly"].get("earned")) is not None:
        figures.append(("Earns a month", about(earned, currency), "before its costs, if that many are wanted"))
    if not entry.get("running") and entry["saving"] is not None:
        figures.append(("Pays back in", payback(entry["payback_months"]), _payback_remark(data, entry)))
    label = "Cash in the worst month" + (", before upkeep" if upkeep else "")
    return [*figures, (label, *_worst_month(data, entry, listed["ceiling"]))]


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
    if about(ceiling, data.currency) == about(entry["monthly"].get("cash") or 0, data.currency):
        return about(
            ceiling, data.currency
        ), "as usual, since every task costs the same. More tasks or longer ones cost more"
    if entry["quote"]:
        return about(ceiling, data.currency), "if it charged for every task, at the forecast volume"
    return about(
        ceiling, data.currency
    ), f"if every run cost its most, at the forecast volume and token sizes{accepted}"


def _evidence(data: RevisionData) -> str:
    entry, pilot = data.entry, data.results.get("pilot")
    if data.waits_for:
        return f"It waits for a pilot of {data.waits_for.plan['cases']:,} cases, which {data.waits_for.owner} runs."
    if entry and pilot and "measured" in entry:
        return _measured(data, entry, pilot["options"]) + (
            f" About the cases: {pilot['note']}" if pilot["note"] else ""
        )
    if entry is None:
        return f"A pilot of {pilot['cases']:,} cases measured the options." if pilot else "The team's estimates."
    whose = "the team's estimate" if entry["confirmed"] else "a guess that the team has not confirmed"
    share = percent(entry["run"]["handoff_share"] or 0)
    fails = f"leaves {share} unfinished" if is_new(data.results) else f"hands off {share}"
    told = f"No pilot measured it. That it {fails} is {whose}."
    if runs := sum(step.get("measured_runs", 0) for step in entry["steps"]):
        told += f" Its cost is from {runs:,} logged runs."
    return told


def _measured(data: RevisionData, entry: OptionResult, options: list[PilotOption]) -> str:
    own = next(option for option in options if option["name"] == entry["measured"]["name"])
    if "votes" in own:
        return f"A pilot of {own['cases']:,} cases measured its check."
    right, wrong = with_interval(own["right_share"], own["right_range"]), percent(own["wrong_share"], 2)
    told = f"In a pilot of {own['cases']:,} cases it got {right} right, and {wrong} wrong."
    if is_new(data.results) and own["wrong_share"] and not data.document["task"].get("error_cost"):
        told += " A wrong result is counted as earning nothing, and as doing no harm."
    others = [option for option in options if option is not own and "votes" not in option]
    if rival := max(others, key=lambda option: option["right_share"], default=None):
        told += f" {name_of(rival['name'], data.results)} got {percent(rival['right_share'], 2)} right."
    return told
