"""A revision as a Markdown Architectural Decision Record, MADR 4."""

import json
import re
from collections.abc import Iterable, Iterator
from typing import Any

from advisor.core.display import listed, number, payback, percent, show
from advisor.core.document.schema import TODAY, UNTITLED
from advisor.core.questions.wording import BY_HAND_NAME, SHAPE_WORDS, shapes_name
from advisor.core.report.objections import objections
from advisor.drafts.descriptions import answered, price_source, price_words, stated_inputs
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
    deciders = f"decision-makers: {names}\n" * bool(data.deciders)
    return f"---\nstatus: {data.status}\ndate: {data.saved_at.date()}\n{deciders}---"


def madr(record: RecordFile) -> str:
    return "\n\n".join(filter(None, _blocks(record))) + "\n"


def _blocks(record: RecordFile) -> Iterator[str]:
    data = record.latest
    result, verdict = data.results, data.results["verdict"]

    def amount(value: float | None) -> str:
        return show(value, "money", result["currency"])

    yield _front_matter(data)
    yield f"# {inline(data.title or UNTITLED)}"
    yield _bullets(_about(record))
    yield "## Context and Problem Statement"
    yield prose(data.context)
    yield (
        f"The task comes up {number(result['per_month'])} times a month, and costs "
        f"{amount(result['today']['monthly'])} "
        f"a month by hand. Which shape fits it, and which option pays within {show(result['life_months'], 'months')}?"
    )
    if answers := answered(data.document):
        yield "## Decision Drivers"
        yield _bullets(inline(f"{question} {answer.capitalize()}. {note}") for question, answer, note in answers)
    yield "## Considered Options"
    yield _bullets([BY_HAND_NAME, *(inline(entry["name"]) for entry in result["options"])])
    yield "## Decision Outcome"
    yield f'Chosen option: "{inline(data.chosen_name)}", because {_because(data)}'
    yield inline(" ".join([result["headline"]["fits"], result["headline"]["pays"]]))
    yield inline(" ".join([*verdict["reasons"], *verdict["advice"]]))
    yield _bullets(inline(f"Unsure: {d['text']} {d['gives']} To settle it: {d['measure']}") for d in verdict["unsure"])
    today = [BY_HAND_NAME, "", amount(result["today"]["monthly"]), "", "", amount(result["today"]["lifetime"])]
    rows = [
        [
            entry["name"],
            *map(amount, (entry["run"]["cost"], entry["monthly"]["total"], entry["build"])),
            "no price" if entry["lifetime"] is None else payback(entry["payback_months"]),
            amount(entry["lifetime"]),
        ]
        for entry in result["options"]
    ]
    yield _table(["Option", "A run", "A month", "Build", "Payback", "Lifetime"], [today, *rows])
    yield "### Consequences"
    yield prose(data.consequences)
    yield _bullets(
        _merits(data.entry, result) if data.entry else ["Neutral, because nothing is built and nothing is saved."]
    )
    yield "### Confirmation"
    yield _bullets(f"[{'x' if each.ticked else ' '}] {inline(each.text)}" for each in data.safeguards)
    yield f"Look again on {data.review_on}." if data.review_on else "Look again when the volume or the prices change."
    yield "## Pros and Cons of the Options" if result["options"] else ""
    for entry in result["options"]:
        yield f"### {inline(entry['name'])}"
        yield "A vendor's quote." if entry["quote"] else f"Shape: {shapes_name(entry['shapes']).lower()}."
        yield _bullets(_merits(entry, result))
    yield from _more_information(data)


def _about(record: RecordFile) -> Iterator[str]:
    data = record.latest
    yield f"Status: {data.status}"
    yield f"Date: {data.saved_at.date()}" + f" (record {record.number}, revision {data.number})" * bool(record.number)
    if data.deciders:
        yield f"Deciders: {inline(', '.join(data.deciders))}"
    if data.cost_accepted_by:
        yield f"Open-ended bill accepted by: {inline(data.cost_accepted_by)}"
    for words, other in (("Supersedes", record.supersedes), ("Superseded by", record.superseded_by)):
        yield from [f"{words}: record {other.number}, {inline(other.title)}"] if other else []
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


def _merits(entry: dict[str, Any], result: dict[str, Any]) -> Iterator[str]:
    def amount(value: float | None, unit: str = "money") -> str:
        return show(value, unit, result["currency"])

    if entry["lifetime"] is not None:
        months, saving, run = entry["payback_months"], entry["saving"], entry["run"]
        if months is None:
            yield f"Bad, because it costs {amount(-saving)} a month more than today, and never pays back."
        else:
            side = "Good" if months <= result["life_months"] else "Bad"
            yield (
                f"{side}, because it saves {amount(saving)} a month, for a build of {amount(entry['build'])} "
                f"(payback: {payback(months)})."
            )
        yield f"Neutral, because {percent(run['handoff_share'])} of tasks go to a person."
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
        yield from [f"### {heading}", _bullets(map(inline, sentences))] if sentences else []
    yield "### Assumptions"
    rows = [
        [row.owner or "The task", row.label, row.text + " (a guess)" * row.is_guess]
        for row in stated_inputs(data.document)
    ]
    yield _table(["Of", "Input", "Value"], rows, "---")
    yield f"Anything not listed has its default, under version {data.method_version} of Shape Advisor's method."
    if data.prices:
        yield "### Prices"
        keys = ("input", "output", "cache_read", "cache_write")
        yield _table(
            ["Model, in dollars for a million tokens", "Input", "Output", "Cache read", "Cache write", "Source"],
            (
                [name, *(price_words(model, key) for key in keys), price_source(model)]
                for name, model in data.prices.items()
            ),
        )
