"""What is asked for, and what that buys."""

import datetime
import math

from advisor.core.display import about_hours, counted, listed, number, payback, percent, show
from advisor.core.questions.wording import QUOTE_NAME
from advisor.core.report.levers import WORDS
from advisor.core.report.reading import baseline, has_calendar, is_new, is_pipeline
from advisor.core.report.result import OptionResult, option_named
from advisor.records.basis import FEE_TERMS
from advisor.records.memo.choice import Choice
from advisor.records.memo.fitting import Part
from advisor.records.sentences import sentences, short_name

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
_FEE_WORDS = {
    "fee_per_task": "{} for each task that it finishes",
    "included_tasks": "nothing for the first {} a month",
    "fee_per_attempt": "{} for each task that it tries",
    "fee_per_month": "{} a month",
    "fee_per_seat": "{} a month for each of {seats} seats",
}
_MINIMUM_WORDS = {"fee_minimum": "{} a month", "fee_minimum_per_year": "{} a year"}


def parts(choice: Choice, starts: datetime.date) -> list[Part]:
    asked = [_asked(choice, starts), _timing(choice), _commitment(choice), _the_old_contract(choice)]
    bought = []
    if entry := choice.entry:
        bought = [
            _what_changes(choice, entry) if "lever" in entry else _what_it_is(entry),
            _fees(choice),
            _the_work(choice),
        ]
    return [
        Part("What is asked", asked),
        Part("What it buys", bought, _peoples_part(choice)),
        Part("Background", may=sentences(choice.data.context), rank=2),
    ]


def _asked(choice: Choice, starts: datetime.date) -> str:
    entry, result = choice.entry, choice.result
    if entry is None:
        no_system = "go without it" if is_new(result) else f"do {_volume(choice)} by hand"
        first = f"switch off {short_name(baseline(result)['name'])}" if choice.replaces_a_system else "build nothing"
        return f"To {first}, and {no_system}."
    name = "the vendor's product" if entry["name"] == QUOTE_NAME else short_name(entry["name"])
    years, month = divmod(starts.month - 2 + math.ceil(result["life_months"]), 12)
    until = f"for the {choice.life} from {starts:%B %Y} to {datetime.date(starts.year + years, month + 1, 1):%B %Y}"
    sums = choice.case.in_all if choice.case else None
    paid = ("fees" if entry["quote"] else "bills") + (" and upkeep" if sums and sums.upkeep else "")
    running = f"about {choice.about(sums.bills + sums.upkeep)} in {paid}" if sums else "an amount that is not known yet"
    if entry.get("running"):
        return f"To spend {running} to keep {name} running {until}."
    hours = choice.option.build_hours if choice.option else 0
    build = f"about {choice.about(entry['build'])}" + (f" ({about_hours(hours)} of work)" if hours else "")
    does = f"{'set up' if entry['quote'] else 'build'} {name}"
    if "lever" in entry and entry["lever"]["of_what_runs"]:
        does = f"change {short_name(entry['lever']['of'])}"
    elif choice.replaces_a_system:
        does += f" in place of {short_name(baseline(result)['name'])}"
    return f"To spend {build} to {does}, and {running} to run the work {until}."


def _timing(choice: Choice) -> str:
    if not has_calendar(choice.result):
        method = choice.data.method_version
        return f"It was priced by method {method}, which counts no time for a build, no growth and no discount."
    calendar = choice.figures["calendar"]
    if not calendar or not choice.entry or choice.changes_nothing:
        return ""
    build, rollout = calendar["build_months"], calendar["rollout_months"]
    live = f"after {payback(build)}" if build else "at once"
    if build and choice.option and not choice.option.origin("build_months").is_the_teams:
        live += " (a default, which the team has not confirmed)"
    later = f", and fully rolled out {show(rollout, 'months')} later" if rollout else ""
    return f"It is live {live}{later}."


def _commitment(choice: Choice) -> str:
    yearly = choice.option.fee_minimum_per_year if choice.option else 0
    return f"Signing commits us to {choice.about(yearly)} a year, whether it is used or not." if yearly else ""


def _the_old_contract(choice: Choice) -> str:
    if not choice.replaces_a_system or not choice.committed_months:
        return ""
    return f"The old contract runs for {show(choice.committed_months, 'months')} more, and that sum includes its fees."


def _what_changes(choice: Choice, entry: OptionResult) -> str:
    """Of a candidate that a lever made. Finance asked about the bill, so that comes with it."""
    base = option_named(choice.result, entry["lever"]["of"])
    told = f"A change to {short_name(entry['lever']['of'])}: {WORDS[entry['lever']['name']].title.lower()}."
    before, after = base["monthly"]["model"] if base else None, entry["monthly"]["model"]
    if not before or after is None or after >= before:
        return told
    fall = percent(1 - after / before, 2)
    return f"{told} Its model bill falls by {fall}, from {choice.about(before)} to {choice.about(after)} a month."


def _what_it_is(entry: OptionResult) -> str:
    """For a reader who has never heard of the shape."""
    if entry["quote"]:
        return "A vendor's product, bought and not built."
    if is_pipeline(entry):
        count, on_a_model = len(entry["shapes"]), sum(shape != "script" for shape in entry["shapes"])
        where = "every step" if on_a_model == count else f"{counted(on_a_model)} of its {counted(count)} steps"
        return f"A system of our own, with {f'an AI model in {where}' if on_a_model else 'no AI model'}."
    steps = [_IN_PLAIN_WORDS[shape] for shape in entry["shapes"] if shape in _IN_PLAIN_WORDS]
    return f"A system of our own: {', then '.join(steps)}." if 0 < len(steps) <= 2 else "A system of our own."


def _fees(choice: Choice) -> str:
    terms = {row.key: row.text for row in choice.inputs if row.key in FEE_TERMS and getattr(choice.option, row.key)}
    told = [words.format(terms[key], seats=terms.get("seats", 0)) for key, words in _FEE_WORDS.items() if key in terms]
    least = [words.format(terms[key]) for key, words in _MINIMUM_WORDS.items() if key in terms]
    if not told:
        return f"The vendor charges {listed(least)}." if least else ""
    minimum = f", and in all no less than {listed(least)}" if least else ""
    more_seats = " The seats follow the volume." if "seats" in terms and choice.task.growth else ""
    return f"The vendor charges {listed(told)}{minimum}.{more_seats}"


def _volume(choice: Choice) -> str:
    volume = f"{number(choice.result['per_month'])} {short_name(choice.result.get('counted_as', 'tasks'))} a month"
    growth = next((row.text for row in choice.inputs if row.key == "growth" and choice.task.growth), None)
    return f"{volume} (growth: {growth})" if growth else volume


def _peoples_part(choice: Choice) -> list[str]:
    hours = choice.entry["monthly"].get("hours") if choice.entry else None
    what = (
        "Hand-offs, reviews and the steps that stay with people"
        if "board" in choice.result
        else "Hand-offs and reviews"
    )
    return [f"{what} take about {about_hours(hours)} a month, at that volume."] if hours else []


def _the_work(choice: Choice) -> str:
    share = choice.entry["run"]["handoff_share"] if choice.entry else None
    if share is None:
        return f"It takes on {_volume(choice)}."
    if choice.only_assists and choice.option:
        after, before = (show(each, "minutes") for each in (choice.option.review_minutes, choice.task.minutes_by_hand))
        return (
            f"It helps with {_volume(choice)}. A person still reads every one, in {after} where by hand it is {before}."
        )
    fate = f"leaves {percent(share)} unfinished" if is_new(choice.result) else f"hands {percent(share)} to a person"
    if choice.entry and is_pipeline(choice.entry):
        fate = f"interrupts someone on {percent(share)} of them"
    return f"It takes on {_volume(choice)}, and {fate}."
