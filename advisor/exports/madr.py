"""A revision as a Markdown Architectural Decision Record, MADR 4."""

import json
import re
from collections.abc import Iterable, Iterator

from advisor.charts.flow import flow_of
from advisor.core.display import listed, number, payback, percent, show
from advisor.core.document.board import in_quotes
from advisor.core.document.schema import TODAY, UNTITLED
from advisor.core.questions.wording import SHAPE_WORDS, shapes_name
from advisor.core.report.objections import objections
from advisor.core.report.reading import (
    baseline,
    candidates,
    has_calendar,
    is_in_field,
    is_new,
    is_pipeline,
    lacks_a_fee,
    today_name,
)
from advisor.core.report.result import OptionResult, Result
from advisor.core.report.unsure_answers import evidence_on
from advisor.drafts.answers import answered
from advisor.drafts.price_words import price_source, price_words
from advisor.exports.assumptions import PRICE_KEYS, assumptions
from advisor.exports.mermaid import mermaid
from advisor.records import polls, result_tables
from advisor.records.data import RecordFile, RevisionData
from advisor.records.evidence import LIKENESS, evidence_tables, pilot_title
from advisor.records.job import Job
from advisor.records.still_standing import links_to_others, status_of

_HALF_A_CENT = 0.005  # less than this a month is the rounding of two equal costs


def inline(text: str) -> str:
    """Text that stays text, on one line."""
    escaped = re.sub(r"[\\`*\[\]<>|~#]|&(?=#?\w+;)|(?<![^\W_])_|_(?![^\W_])", r"\\\g<0>", " ".join(text.split()))
    return re.sub(r"^(\d+(?=[.)](?: |$))|(?=[-+=]))", r"\1\\", escaped)


def prose(text: str) -> str:
    paragraphs = (filter(None, map(inline, part.splitlines())) for part in re.split(r"\n\s*\n", text.strip()))
    return "\n\n".join("\\\n".join(lines) for lines in paragraphs)


def _bullets(items: Iterable[str]) -> str:
    return "\n".join(f"* {item}" for item in items)


def _table(header: list[str], rows: Iterable[Iterable[str]], align: str = "--:") -> str:
    rule = ["---", *[align] * (len(header) - 1)]
    return "\n".join(f"| {' | '.join(cells)} |" for cells in (header, rule, *(map(inline, row) for row in rows)))


def _front_matter(data: RevisionData, status: str) -> str:
    # A JSON string is a YAML string, once YAML's own line breaks and unprintables are escaped too.
    names = re.sub(
        "[\x7f-\x9f\u2028\u2029\ufeff]", lambda c: f"\\u{ord(c[0]):04x}", json.dumps(data.deciders, ensure_ascii=False)
    )
    lines = [f"status: {status}", f"date: {data.saved_at.date()}"]
    if data.deciders:
        lines.append(f"decision-makers: {names}")
    return "\n".join(["---", *lines, "---"])


def madr(record: RecordFile) -> str:
    return "\n\n".join(filter(None, _blocks(record))) + "\n"


def _blocks(record: RecordFile) -> Iterator[str]:
    """The headings, paragraphs, lists and tables, in order. An empty one is dropped."""
    data = record.latest
    yield _front_matter(data, status_of(record).status)
    yield f"# {inline(data.title or UNTITLED)}"
    yield _bullets(_about(record))
    yield from _context(data)
    yield from _outcome(data)
    yield from _the_room(data)
    yield from _evidence(data)
    yield from _pros_and_cons(data.results)
    yield from _more_information(data)


def _amount(value: float | None, result: Result) -> str:
    return show(value, "money", result["currency"])


def _context(data: RevisionData) -> Iterator[str]:
    result = data.results
    yield "## Context and Problem Statement"
    yield prose(data.context)
    yield inline(
        f"The task comes up {number(result['per_month'])} times a month, and {_as_it_is_today(result)}. "
        f"Which shape fits it, and which option pays within {show(result['life_months'], 'months')}?"
    )
    if answers := answered(data.document):
        yield "## Decision Drivers"
        yield _bullets(inline(f"{question} {answer.capitalize()}. {note}") for question, answer, note in answers)
    yield "## Considered Options"
    yield _bullets([today_name(result), *(inline(entry["name"]) for entry in candidates(result))])


def _as_it_is_today(result: Result) -> str:
    today = baseline(result)
    if is_new(result):
        return "nobody does it today" if today["name"] == TODAY else f"{today['name']} does it today"
    how = "by hand" if today["name"] == TODAY else f"with {today['name']}, which runs today"
    return f"costs {_amount(today['monthly'], result)} a month {how}"


def _outcome(data: RevisionData) -> Iterator[str]:
    result, verdict, job = data.results, data.results["verdict"], Job.of(data)
    yield "## Decision Outcome"
    yield f'Chosen option: "{inline(data.chosen_name)}", because {_because(data)}'
    losing = job.losing_steps if job else ""
    yield losing and f"**{inline(losing)}**"
    advice = ["The advice read:"] if data.overrules or losing else []
    yield inline(" ".join([*advice, result["headline"]["fits"], result["headline"]["pays"]]))
    yield inline(" ".join([*verdict["reasons"], *verdict["advice"]]))
    yield _bullets(
        inline(
            f"Unsure: {doubt['text']} {doubt['gives']} "
            + (evidence_on(result, doubt["question"]) or f"To settle it: {doubt['measure']}")
        )
        for doubt in verdict["unsure"]
    )
    yield _figures_table(result_tables.shortlist(result), "Option")
    yield inline(f"Savings and payback are against {result_tables.baseline_words(result)}.")
    yield from _the_steps(job) if job else ()
    yield "### Consequences"
    yield prose(data.consequences)
    if data.entry:
        yield _bullets(_merits(data.entry, result))
    elif baseline(result)["name"] != TODAY:
        yield _bullets([inline(f"Neutral, because nothing is built, and {baseline(result)['name']} is switched off.")])
    else:
        yield _bullets(["Neutral, because nothing is built and nothing is saved."])
    yield "### Confirmation"
    yield " ".join(data.risk_words)
    yield data.leak_warning and f"**{data.leak_warning}**"
    yield _bullets(f"[{'x' if each.ticked else ' '}] {inline(each.text)}" for each in data.safeguards)
    yield "The team has not committed to those that are unticked." if data.not_committed_to else ""
    yield f"Look again on {data.review_on}." if data.review_on else "Look again when the volume or the prices change."


def _the_steps(job: Job) -> Iterator[str]:
    yield f"### {inline(job.title)}"
    yield mermaid(flow_of(job.result, job.pipeline))
    yield _figures_table(job.table, "Step")
    yield job.note
    yield inline(f"{job.build_first} {job.interruptions}")


def _the_room(data: RevisionData) -> Iterator[str]:
    if data.polls:
        yield "### What the room said"
        yield "Each guest answered without seeing the others. A name is as its guest gave it."
    lines = []
    for poll in data.polls:
        lines.append(f"* {inline(f'{poll.asked} {polls.split(poll)} {polls.aftermath(poll)}')}")
        lines += [f"  * {inline(f'{polls.author(each)} wrote: “{each.text}”')}" for each in poll.objections]
    yield "\n".join(lines)


def _evidence(data: RevisionData) -> Iterator[str]:
    pilot, waits = data.results.get("pilot"), data.waits_for
    paths = data.paths()
    if pilot or waits or paths:
        yield "## Evidence"
    if pilot:
        yield inline(f"{pilot_title(pilot)}. {pilot.get('sentence') or ''} {LIKENESS}")
        yield inline(pilot["note"])
        for table in evidence_tables(pilot, data.results):
            yield from (f"### {table.title}", _table(table.headings, table.rows), table.note)
    if waits:
        plan, names = waits.plan, listed([option["name"] for option in waits.plan["options"]])
        yield "### The pilot that it waits for"
        cost = _amount(plan["cost"], data.results)
        yield inline(f"{waits.owner} will run {names} on {plan['cases']:,} cases by {waits.due}, for {cost}.")
        yield _bullets(map(inline, [*plan["measure"], *(plan["changes"] or [])]))
    if paths:
        yield f"### The paths of {inline(paths.option)}"
        yield inline(f"Its log has {paths.runs:,} runs. {paths.sentence} {paths.caveats}")
        yield _table(["Path", "Runs", "Share"], paths.rows) if paths.rows else ""


def _figures_table(table: result_tables.Table, first_heading: str) -> str:
    def name(row: result_tables.Row) -> str:
        return f"{row.name} ({'; '.join(tag.words for tag in row.tags)})" if row.tags else row.name

    rows = ([name(row), *(cell.text for cell in row.cells)] for row in table.rows)
    return _table([first_heading, *table.headings], rows)


def _pros_and_cons(result: Result) -> Iterator[str]:
    if candidates(result):
        yield "## Pros and Cons of the Options"
    for entry in candidates(result):
        yield f"### {inline(entry['name'])}"
        yield inline(_what_it_is(entry))
        yield _bullets(_merits(entry, result))


def _what_it_is(entry: OptionResult) -> str:
    if is_pipeline(entry):
        steps = [f"{in_quotes(step['does'])} ({SHAPE_WORDS[step['shape']].name.lower()})" for step in entry["steps"]]
        return f"A pipeline that automates {listed(steps)}."
    return "A vendor's quote." if entry["quote"] else f"Shape: {shapes_name(entry['shapes']).lower()}."


def _about(record: RecordFile) -> Iterator[str]:
    data = record.latest
    now = status_of(record)
    yield f"Status: {now.status}"
    if now.caveat:
        yield inline(now.caveat)
    if record.number:
        yield f"Date: {data.saved_at.date()} (record {record.number}, revision {data.number})"
    else:
        yield f"Date: {data.saved_at.date()}"
    if data.deciders:
        yield f"Deciders: {inline(', '.join(data.deciders))}"
    if data.cost_accepted_by:
        yield f"{data.bill_accepted.capitalize()} accepted by: {inline(data.cost_accepted_by)}"
    for label, other in links_to_others(record).items():
        yield f"{label}: {inline(other)}"
    if data.document.get("example"):
        yield "The numbers are an example."
    yield from (
        f"Differs from a recomputation: {inline(words)}" for each in record.imports for words in each.differences
    )


def _because(data: RevisionData) -> str:
    if data.overrules:
        return f'the team overruled the advice ("{inline(data.advised_name)}"): {inline(data.reason)}'
    basis = (
        " Its build hours or hand-off share are still guesses." if data.entry and not data.entry["confirmed"] else ""
    )
    if not data.advised:
        return f"it was put forward while no option could be recommended.{basis} {inline(data.reason)}".rstrip()
    if not result_tables.is_first_method(data.results):
        return _why_recommended(data.results)
    if data.chosen == data.results["best"]:
        return f"it has the lowest lifetime cost of the options that are allowed.{basis}"
    if data.chosen == TODAY or data.chosen == data.results["headline"]["winner"]:
        return "no option with confirmed figures costs less over its life."
    return f"its shape fits the task.{basis}"


def _why_recommended(result: Result) -> str:
    if result["verdict"]["shapes"] == [] and not candidates(result):
        return "every step needs a person."
    if result.get("close_call"):
        return "it is the simplest of the options that come within the margin of the best figure."
    does = "earns the most over its life" if is_new(result) else "has the lowest lifetime cost"
    return f"it {does} of the options that could be compared."


def _merits(entry: OptionResult, result: Result) -> Iterator[str]:
    if lacks_a_fee(entry):
        yield "Neutral, because it has no fee yet, and so no figures."
        return
    if entry["lifetime"] is not None and not result_tables.lacks_task_numbers(result):
        yield from _gain(entry, result)
        yield from _running_costs(entry, result)
        yield from _spread(entry, result)
    if not entry["confirmed"]:
        yield "Neutral, because its figures rest on guesses that the team has not confirmed."
    if barred := objections(entry):
        yield f"Bad, because it is marked: {listed(barred)}."


def _gain(entry: OptionResult, result: Result) -> Iterator[str]:
    months, saving = entry["payback_months"], entry["saving"]
    earns = is_new(result) and baseline(result)["name"] == TODAY
    if entry.get("running"):
        yield "Good, because it runs today, and has no build to repay."
    elif saving is None:  # what runs today has no price
        return
    elif has_calendar(result):
        yield from _over_its_calendar(entry, result)
    elif months is not None and saving >= _HALF_A_CENT:
        side = "Good" if months <= result["life_months"] else "Bad"
        amount = _amount(saving, result)
        gain = f"earns {amount} a month after its costs" if earns else f"saves {amount} a month"
        build = _amount(entry["build"], result)
        yield f"{side}, because it {gain}, for a build of {build} (payback: {payback(months)})."
    elif saving <= -_HALF_A_CENT:
        than = "it earns" if earns else "today"
        yield f"Bad, because it costs {_amount(-saving, result)} a month more than {than}, and never pays back."
    else:
        yield f"Bad, because it {'earns' if earns else 'saves'} nothing, and never pays back."


def _over_its_calendar(entry: OptionResult, result: Result) -> Iterator[str]:
    """With growth or a contract, a month at today's volume doesn't say whether it pays."""
    gain, saving, calendar = entry["gain"] or 0, entry["saving"] or 0, entry.get("calendar")
    rate = f", discounted at {percent(result['discount_rate'])} a year" if result["discount_rate"] else ""
    outcome = f"{'gains' if gain > 0 else 'loses'} {_amount(abs(gain), result)}" if gain else "gains nothing"
    yield (
        f"{'Good' if gain > 0 else 'Bad'}, because it {outcome} over {show(result['life_months'], 'months')}{rate}, "
        f"after a build of {_amount(entry['build'], result)} (payback: {payback(entry['payback_months'])})."
    )
    if calendar and (calendar["build_months"] or calendar["rollout_months"]):
        rollout = f", and rolled out {show(months, 'months')} later" if (months := calendar["rollout_months"]) else ""
        yield f"Neutral, because it is live after {show(calendar['build_months'], 'months')}{rollout}."
    earns, amount = is_new(result) and baseline(result)["name"] == TODAY, _amount(abs(saving), result)
    if saving >= _HALF_A_CENT:
        does = f"earns {amount} a month after its costs" if earns else f"saves {amount} a month"
        yield f"Good, because at today's volume, once rolled out, it {does}."
    elif saving <= -_HALF_A_CENT:
        yield f"Bad, because at today's volume it costs {amount} a month more than {'it earns' if earns else 'today'}."
    else:
        yield f"Bad, because at today's volume it {'earns' if earns else 'saves'} nothing."


def _running_costs(entry: OptionResult, result: Result) -> Iterator[str]:
    run, cash, hours = entry["run"], entry["monthly"].get("cash"), entry["monthly"].get("hours")
    if cash is not None and hours is not None:
        time = show(hours, "hours") if hours else "none"
        yield f"Neutral, because it spends {_amount(cash, result)} a month in cash, and takes {time} of people's time."
    if run["handoff_share"] is not None:
        fate = (
            "are not finished by it"
            if is_new(result)
            else "interrupt someone"
            if is_pipeline(entry)
            else "go to a person"
        )
        yield f"Neutral, because {percent(run['handoff_share'])} of tasks {fate}."
    if run["calls"] and run["cost_p50"] is not None:
        ceiling = f"its ceiling is {_amount(run['cost_max'], result)}" if entry["bounded"] else "it has no ceiling"
        yield (
            f"Neutral, because a typical run costs {_amount(run['cost_p50'], result)}, a p95 run "
            f"{_amount(run['cost_p95'], result)}, and {ceiling}."
        )


def _spread(entry: OptionResult, result: Result) -> Iterator[str]:
    competed = result_tables.is_first_method(result) or (
        is_in_field(entry) and not result_tables.awaits_a_winner(result)
    )
    if not (result["has_ranges"] and entry["lifetime_range"] and competed):
        return
    chance = f"it is best in {percent(entry['chance_best'] or 0, 2)} of draws"
    low, high = (_amount(end, result) for end in entry["lifetime_range"])
    interval = "" if is_new(result) else f"its lifetime cost lies from {low} to {high} (90%), and "
    if (ends := entry.get("gain_range")) and not entry["running"]:
        interval = f"its gain lies from {_amount(ends[0], result)} to {_amount(ends[1], result)} (90%), and "
    yield f"Neutral, because {interval}{chance}."


def _more_information(data: RevisionData) -> Iterator[str]:
    result = data.results
    yield "## More Information"
    if lost := result["verdict"]["lost"]:
        yield "### Why each other shape lost"
        yield _bullets(inline(f"{SHAPE_WORDS[shape].name}: {why}") for shape, why in lost.items())
    if (ladder := result_tables.short_ladder(result)).rows:
        yield f"### Other {'ways to build it' if 'board' in result else 'shapes'}, for reference only"
        yield _figures_table(ladder, "Way" if "board" in result else "Shape")
        yield _bullets(inline(sentence) for row in ladder.rows for sentence in row.remarks)
    for heading, sentences in (
        ("What would change the answer", [flip["sentence"] for flip in result_tables.flips_to_show(result)[:8]]),
        ("Warnings", result["warnings"]),
    ):
        if sentences:
            yield f"### {heading}"
            yield _bullets(map(inline, sentences))
    yield "### Assumptions"
    yield _table(["Of", "Input", "Value"], assumptions(data), "---")
    yield f"Their other inputs have the defaults of version {data.method_version} of Shape Advisor's method."
    if data.prices:
        yield "### Prices"
        yield _table(
            ["Model, in dollars for a million tokens", "Input", "Output", "Cache read", "Cache write", "Source"],
            (
                [name, *(price_words(model, key) for key in PRICE_KEYS), price_source(model)]
                for name, model in data.prices.items()
            ),
        )
