"""A revision as a Markdown Architectural Decision Record, MADR 4."""

import json
import re
from collections.abc import Iterable, Iterator

from advisor.core.display import listed, number, payback, percent, show
from advisor.core.document.schema import TODAY, UNTITLED
from advisor.core.questions.wording import BY_HAND_NAME, SHAPE_WORDS, shapes_name
from advisor.core.report.objections import objections
from advisor.core.report.result import OptionResult, Result
from advisor.drafts.answers import answered
from advisor.drafts.price_words import price_source, price_words
from advisor.exports.assumptions import PRICE_KEYS, assumptions
from advisor.records.data import RecordFile, RevisionData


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


def _front_matter(data: RevisionData) -> str:
    # A JSON string is a YAML string, once YAML's own line breaks and unprintables are escaped too.
    names = re.sub(
        "[\x7f-\x9f\u2028\u2029\ufeff]", lambda c: f"\\u{ord(c[0]):04x}", json.dumps(data.deciders, ensure_ascii=False)
    )
    lines = [f"status: {data.status}", f"date: {data.saved_at.date()}"]
    if data.deciders:
        lines.append(f"decision-makers: {names}")
    return "\n".join(["---", *lines, "---"])


def madr(record: RecordFile) -> str:
    return "\n\n".join(filter(None, _blocks(record))) + "\n"


def _blocks(record: RecordFile) -> Iterator[str]:
    """The headings, paragraphs, lists and tables, in order. An empty one is dropped."""
    data = record.latest
    yield _front_matter(data)
    yield f"# {inline(data.title or UNTITLED)}"
    yield _bullets(_about(record))
    yield from _context(data)
    yield from _outcome(data)
    yield from _pros_and_cons(data.results)
    yield from _more_information(data)


def _amount(value: float | None, result: Result) -> str:
    return show(value, "money", result["currency"])


def _context(data: RevisionData) -> Iterator[str]:
    result = data.results
    yield "## Context and Problem Statement"
    yield prose(data.context)
    yield (
        f"The task comes up {number(result['per_month'])} times a month, and costs "
        f"{_amount(result['today']['monthly'], result)} "
        f"a month by hand. Which shape fits it, and which option pays within {show(result['life_months'], 'months')}?"
    )
    if answers := answered(data.document):
        yield "## Decision Drivers"
        yield _bullets(inline(f"{question} {answer.capitalize()}. {note}") for question, answer, note in answers)
    yield "## Considered Options"
    yield _bullets([BY_HAND_NAME, *(inline(entry["name"]) for entry in result["options"])])


def _outcome(data: RevisionData) -> Iterator[str]:
    result, verdict = data.results, data.results["verdict"]
    yield "## Decision Outcome"
    yield f'Chosen option: "{inline(data.chosen_name)}", because {_because(data)}'
    yield inline(" ".join([result["headline"]["fits"], result["headline"]["pays"]]))
    yield inline(" ".join([*verdict["reasons"], *verdict["advice"]]))
    yield _bullets(
        inline(f"Unsure: {doubt['text']} {doubt['gives']} To settle it: {doubt['measure']}")
        for doubt in verdict["unsure"]
    )
    yield _money_table(result)
    yield "### Consequences"
    yield prose(data.consequences)
    if data.entry:
        yield _bullets(_merits(data.entry, result))
    else:
        yield _bullets(["Neutral, because nothing is built and nothing is saved."])
    yield "### Confirmation"
    yield _bullets(f"[{'x' if each.ticked else ' '}] {inline(each.text)}" for each in data.safeguards)
    yield f"Look again on {data.review_on}." if data.review_on else "Look again when the volume or the prices change."


def _money_table(result: Result) -> str:
    today = result["today"]
    rows = [[BY_HAND_NAME, "", _amount(today["monthly"], result), "", "", _amount(today["lifetime"], result)]]
    for entry in result["options"]:
        rows.append(
            [
                entry["name"],
                _amount(entry["run"]["cost"], result),
                _amount(entry["monthly"]["total"], result),
                _amount(entry["build"], result),
                "no price" if entry["lifetime"] is None else payback(entry["payback_months"]),
                _amount(entry["lifetime"], result),
            ]
        )
    return _table(["Option", "A run", "A month", "Build", "Payback", "Lifetime"], rows)


def _pros_and_cons(result: Result) -> Iterator[str]:
    if result["options"]:
        yield "## Pros and Cons of the Options"
    for entry in result["options"]:
        yield f"### {inline(entry['name'])}"
        yield "A vendor's quote." if entry["quote"] else f"Shape: {shapes_name(entry['shapes']).lower()}."
        yield _bullets(_merits(entry, result))


def _about(record: RecordFile) -> Iterator[str]:
    data = record.latest
    yield f"Status: {data.status}"
    if record.number:
        yield f"Date: {data.saved_at.date()} (record {record.number}, revision {data.number})"
    else:
        yield f"Date: {data.saved_at.date()}"
    if data.deciders:
        yield f"Deciders: {inline(', '.join(data.deciders))}"
    if data.cost_accepted_by:
        yield f"Open-ended bill accepted by: {inline(data.cost_accepted_by)}"
    for words, other in (("Supersedes", record.supersedes), ("Superseded by", record.superseded_by)):
        if other:
            yield f"{words}: record {other.number}, {inline(other.title)}"
    if data.document.get("example"):
        yield "The numbers are an example."
    yield from (
        f"Differs from a recomputation: {inline(words)}" for each in record.imports for words in each.differences
    )


def _because(data: RevisionData) -> str:
    if data.chosen != data.advised:
        return f'the team overruled the advice ("{inline(data.advised_name)}"): {inline(data.reason)}'
    basis = (
        " Its build hours or hand-off share are still guesses." if data.entry and not data.entry["confirmed"] else ""
    )
    if data.chosen == data.results["best"]:
        return f"it has the lowest lifetime cost of the options that are allowed.{basis}"
    if data.chosen == TODAY or data.chosen == data.results["headline"]["winner"]:
        return "no option with confirmed figures costs less over its life."
    return f"its shape fits the task.{basis}"


def _merits(entry: OptionResult, result: Result) -> Iterator[str]:
    def amount(value: float | None) -> str:
        return _amount(value, result)

    months, saving, run = entry["payback_months"], entry["saving"], entry["run"]
    handed = run["handoff_share"]
    if entry["lifetime"] is not None and saving is not None and handed is not None:  # a price brings all three
        if months is None:
            yield f"Bad, because it costs {amount(-saving)} a month more than today, and never pays back."
        else:
            side = "Good" if months <= result["life_months"] else "Bad"
            yield (
                f"{side}, because it saves {amount(saving)} a month, for a build of {amount(entry['build'])} "
                f"(payback: {payback(months)})."
            )
        yield f"Neutral, because {percent(handed)} of tasks go to a person."
        if run["calls"]:
            ceiling = "it has no ceiling" if run["cost_max"] is None else f"its ceiling is {amount(run['cost_max'])}"
            yield (
                f"Neutral, because a typical run costs {amount(run['cost_p50'])}, a p95 run "
                f"{amount(run['cost_p95'])}, and {ceiling}."
            )
        if result["has_ranges"] and entry["lifetime_range"]:
            low, high = map(amount, entry["lifetime_range"])
            yield (
                f"Neutral, because its lifetime cost lies from {low} to {high} (90%), and it is best in "
                f"{percent(entry['chance_best'], 2)} of draws."
            )
    if barred := objections(entry):
        yield f"Bad, because it is marked: {listed(barred)}."


def _more_information(data: RevisionData) -> Iterator[str]:
    result = data.results
    yield "## More Information"
    if lost := result["verdict"]["lost"]:
        yield "### Why each other shape lost"
        yield _bullets(inline(f"{SHAPE_WORDS[shape].name}: {why}") for shape, why in lost.items())
    for heading, sentences in (
        ("What would change the answer", [f["sentence"] for f in result["flips"][:8]]),
        ("Warnings", result["warnings"]),
    ):
        if sentences:
            yield f"### {heading}"
            yield _bullets(map(inline, sentences))
    yield "### Assumptions"
    yield _table(["Of", "Input", "Value"], assumptions(data), "---")
    yield f"Anything not listed has its default, under version {data.method_version} of Shape Advisor's method."
    if data.prices:
        yield "### Prices"
        yield _table(
            ["Model, in dollars for a million tokens", "Input", "Output", "Cache read", "Cache write", "Source"],
            (
                [name, *(price_words(model, key) for key in PRICE_KEYS), price_source(model)]
                for name, model in data.prices.items()
            ),
        )
