"""What would change the answer, what it rests on, what money doesn't show, and when to look again."""

from advisor.core.display import listed, number, percent, rounded
from advisor.core.document.input_path import InputPath
from advisor.core.document.schema import TODAY
from advisor.core.pricing.months import Horizon
from advisor.core.report.batches import out_of_date
from advisor.core.report.levers import WORDS
from advisor.core.report.reading import is_new, margin_matters
from advisor.core.report.result import OptionResult, PilotOption
from advisor.drafts.stated_inputs import StatedInput
from advisor.records.basis import FEE_TERMS, RUN_COST, TIMING
from advisor.records.data import RevisionData
from advisor.records.evidence import name_of, with_interval
from advisor.records.memo.choice import Choice
from advisor.records.memo.fitting import Part
from advisor.records.polls import dissent
from advisor.records.result_tables import awaits_a_winner, flips_to_show
from advisor.records.sentences import sentences, short_name

MOST_FLIPS = 3
_LONGEST_DECIDERS = 160
_TOLD_ABOVE = ("per_month", "growth", "life_months", "discount_rate", "build_hours", *TIMING, *FEE_TERMS)


def parts(choice: Choice) -> list[Part]:
    data, shown = choice.data, sentences(_evidence(choice))
    heard = dissent(data)
    inputs = [row for row in choice.inputs if row.key not in _TOLD_ABOVE or row.is_guess]
    rivals = {name: rows for name, rows in choice.basis.items() if name not in ("The task", data.chosen)}
    return [
        Part("Consequences", may=sentences(data.consequences), rank=0),
        _what_would_change_it(choice),
        Part("Growth", may=_growth(choice), rank=0),
        Part("The evidence", shown[:1], [*shown[1:], *_paths(data), *_guessed_bills(choice)]),
        _inputs("It rests on", inputs),
        *(_inputs(f"For {short_name(name)}", rows) for name, rows in rivals.items()),
        Part("What money doesn't show", [data.leak_warning], [] if data.leak_warning else data.risk_words),
        _safeguards(data),
        Part("Dissent", heard[:1], heard[1:]),
        Part("Look again", [_when(data), _deciders(data)]),
    ]


def _inputs(label: str, rows: list[StatedInput]) -> Part:
    return Part(label, may=[f"{row.label}: {row.text_and_origin}." for row in rows], rank=2)


def _what_would_change_it(choice: Choice) -> Part:
    """The likeliest, and always one on the volume and one on the choice itself: whoever signs will ask."""
    data = choice.data
    flips = flips_to_show(data.results)
    if data.overrules:
        told = [flip["sentence"] for flip in flips if flip["best"] == data.chosen][:MOST_FLIPS]
        return Part("What would make it the best", told[:1] or ["No one number is likely to."], told[1:])
    on_volume = [flip for flip in flips if flip["input"] == "task.per_month"]
    on_volume = sorted(on_volume, key=lambda flip: flip["best"] != TODAY)[:1]
    on_itself = [flip for flip in flips if flip["input"].startswith(f"{InputPath.option(data.chosen)}.")][:1]
    asked_for = on_volume + on_itself
    others = [flip for flip in flips if flip not in asked_for][: MOST_FLIPS - len(asked_for)]
    told = [flip["sentence"] for flip in flips if flip in others or flip in asked_for]
    none = "There was no recommendation to change." if awaits_a_winner(data.results) else "No one number is likely to."
    if "flips" in data.results.get("left_out", []):
        none = "The decision was too large to search in time."
    return Part("What would change the answer", told[:1] or [none], told[1:] + (_the_margin(choice) if told else []))


def _the_margin(choice: Choice) -> list[str]:
    """Or else those figures would be read as break-evens."""
    result = choice.result
    if not (margin_matters(result) or result.get("close_call")):
        return []
    most = choice.about(result["tie_margin"] * (choice.figures["lifetime"] or 0))
    return [f"These are not break-evens: a smaller build still wins when it is behind by up to {most}."]


def _growth(choice: Choice) -> list[str]:
    level = choice.entry.get("gain_without_growth") if choice.entry else None
    if level is None or not choice.case or choice.changes_nothing:
        return []
    volume = choice.task.per_month * Horizon.of(choice.task).grown_by(choice.case.count)
    return [
        f"Counted from today, the volume is about {number(round(rounded(volume)))} in month {choice.case.count}.",
        f"If it stayed as it is today, the net present value would be {choice.about(level)}.",
    ]


def _paths(data: RevisionData) -> list[str]:
    paths = data.paths()
    return [f"In the log of {short_name(paths.option)}: {sentences(paths.sentence)[0]}"] if paths else []


def _guessed_bills(choice: Choice) -> list[str]:
    names = [name for name, rows in choice.basis.items() if any(row.label == RUN_COST and row.is_guess for row in rows)]
    return [f"The model bills of {listed([short_name(name) for name in names])} rest on guesses."] if names else []


def _safeguards(data: RevisionData) -> Part:
    unticked = data.not_committed_to
    count = f"Not yet agreed: {len(unticked)} of {len(data.safeguards)}."
    return Part("Safeguards", [count] if unticked else [], unticked)


def _when(data: RevisionData) -> str:
    if data.review_on:
        return f"On {data.review_on.day} {data.review_on:%B %Y}."
    return "When the volume or the prices change. No date was set."


def _deciders(data: RevisionData) -> str:
    named = ", ".join(data.deciders)
    return f"Deciders: {named if len(named) <= _LONGEST_DECIDERS else 'see the record'}." if named else ""


def _evidence(choice: Choice) -> str:
    data, entry, pilot = choice.data, choice.data.entry, choice.result.get("pilot")
    if data.waits_for:
        return f"It waits for a pilot of {data.waits_for.plan['cases']:,} cases, which {data.waits_for.owner} runs."
    if entry and pilot and "measured" in entry:
        return _measured(data, entry, pilot["options"]) + (
            f" About the cases: {pilot['note']}" if pilot["note"] else ""
        )
    if entry is None:
        if pilot and not pilot["cases"]:
            return "The team's estimates. A pilot measured only earlier designs of the options."
        return f"A pilot of {pilot['cases']:,} cases measured the options." if pilot else "The team's estimates."
    if "outdated" in entry:
        return out_of_date(entry)
    whose = "the team's estimate" if entry["confirmed"] else "a guess that the team has not confirmed"
    what = "the time that it saves" if choice.only_assists else "the share that it finishes"
    told = f"No pilot measured it, so {what} is {whose}."
    if runs := sum(step.get("measured_runs", 0) for step in entry["steps"]):
        told += f" Its cost is from {runs:,} logged runs{', replayed with the change' if 'lever' in entry else ''}."
    if "lever" in entry:
        told += f" {WORDS[entry['lever']['name']].assumes}"
    return told


def _measured(data: RevisionData, entry: OptionResult, options: list[PilotOption]) -> str:
    own = next(option for option in options if option["name"] == entry["measured"]["name"])
    if "votes" in own:
        return f"A pilot of {own['cases']:,} cases measured its check."
    right, wrong = with_interval(own["right_share"], own["right_range"]), percent(own["wrong_share"], 2)
    told = f"In a pilot of {own['cases']:,} cases it got {right} right, and {wrong} wrong."
    if is_new(data.results) and own["wrong_share"] and not data.document["task"].get("error_cost"):
        told += " A wrong result is counted as earning nothing, and as doing no harm."
    batches = data.results["pilot"].get("batches", [])
    if any(rows["corrected"] for batch in batches for rows in batch["options"] if rows["name"] == entry["name"]):
        told += " Its description has changed since, and the team says that this design is the one that was measured."
    others = [option for option in options if option is not own and "votes" not in option]
    if rival := max(others, key=lambda option: option["right_share"], default=None):
        told += f" {name_of(rival['name'], data.results)} got {percent(rival['right_share'], 2)} right."
    return told
