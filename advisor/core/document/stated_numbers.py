"""Walk a document's numbers, and copy it with other values in their place."""

import copy
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

from advisor.core.display import percent, show
from advisor.core.document.counted_share import CountedShare
from advisor.core.document.counts import Counts
from advisor.core.document.input_path import InputPath
from advisor.core.document.inputs import Input, Table, inputs_of
from advisor.core.document.prices import Model
from advisor.core.document.schema import Document, Path
from advisor.core.document.steps import SIZE_KEYS
from advisor.core.document.typed_numbers import Range
from advisor.core.figure import Figure

_NESTED = ("long_context", "steps", "routes")


@dataclass(frozen=True)
class Stated:
    """A number that the document states."""

    path: Path
    key: str  # such as options.Agent.steps.0.max_turns
    input: Input
    value: Any
    owner: str  # the option or model that it belongs to, in words; empty for the task

    @property
    def label(self) -> str:
        return f"{self.input.label} ({self.owner})" if self.owner else self.input.label


def stated_numbers(document: Document) -> Iterator[Stated]:
    yield from _stated(document.task, ("task",), InputPath.task(), "")
    for name, model in document.models.items():
        yield from _stated(model, ("models", name), InputPath.model(name), f"model {name}")
    for index, option in enumerate(document.options):
        yield from _stated(option, ("options", index), InputPath.option(option.name), option.name)


def _stated(table: Table, path: Path, key: InputPath, owner: str) -> Iterator[Stated]:
    for name, described in inputs_of(type(table)).items():
        if described.is_number and table.states(name):
            value = getattr(table, name)
            if described.many:
                for index, item in enumerate(value):
                    yield Stated((*path, name, index), str(key / name / index), described, item, owner)
            else:
                yield Stated((*path, name), str(key / name), described, value, owner)
    for name in _NESTED:
        inner = table.__dict__.get(name)
        if isinstance(inner, list):
            for index, item in enumerate(inner):
                within = f"{owner}, {name[:-1]} {index + 1}" if len(inner) > 1 else owner
                yield from _stated(item, (*path, name, index), key / name / index, within)
        elif inner is not None:
            yield from _stated(inner, (*path, name), key / name, owner)


def with_value(node: Any, path: Path, value: Any) -> Any:
    """A copy with one value changed, unchecked. It shares every table that the path doesn't pass through."""
    if not path:
        return value
    changed, step = copy.copy(node), path[0]
    if isinstance(node, Table):
        changed.__dict__[step] = with_value(getattr(node, str(step)), path[1:], value)
        changed.__pydantic_fields_set__.add(step)
    else:
        changed[step] = with_value(node[step], path[1:], value)
    return changed


def traced(document: Document) -> Document:
    """A copy whose numbers are Figures, so that pricing it leaves the working."""
    guesses, currency = set(document.guesses), document.task.currency

    def figure(value: Any, described: Input, key: InputPath, source: str) -> Any:
        source = "guess" if str(key) in guesses else source
        made = Figure(0, described.label, described.unit, path=str(key), source=source)
        if isinstance(value, Counts):
            made.value, made.text = value.percentile(0.5), value.text
            return replace(value, figure=made)
        made.value = float(value)
        if isinstance(value, CountedShare):
            made.note = (
                f"Counted: {value.text}. It is 90% likely to be {percent(value.low, 2)} to {percent(value.high, 2)}."
            )
        elif isinstance(value, Range):
            low, high = (show(end, described.unit, currency, 6) for end in (value.low, value.high))
            made.note = f"The median of the range {low} to {high}."
            if value.low and not value.is_share:
                made.note += " It is the root of their product, since an amount overruns further than it falls short."
        return made

    def trace(table: Any, key: InputPath, unstated: str = "default") -> Any:
        changed = copy.copy(table)
        listed = table.listing.prices if isinstance(table, Model) and table.listing else {}
        for name, described in inputs_of(type(table)).items():
            value, stated = getattr(table, name), table.states(name)
            inherited = name in SIZE_KEYS and key != InputPath.task()
            if not described.is_number or value is None or (not stated and (described.quiet or inherited)):
                continue
            source = "typed" if stated else "catalogue" if name in listed else unstated
            if described.many:
                changed.__dict__[name] = [figure(item, described, key / name, source) for item in value]
            else:
                changed.__dict__[name] = figure(value, described, key / name, source)
        if runs := table.__dict__.get("runs"):
            text = f"{len(runs.turns):,} runs, {len(runs.input_tokens):,} calls"
            log = Figure(len(runs.turns), "Run log", "count", path=str(key / "runs"), source="measured", text=text)
            changed.__dict__["turns"] = replace(table.turns, figure=log)
        if measured := table.__dict__.get("measured"):
            changed.__dict__["measured"] = measured.traced()
        for name in _NESTED:
            inner = table.__dict__.get(name)
            if isinstance(inner, list):
                changed.__dict__[name] = [trace(item, key / name / index) for index, item in enumerate(inner)]
            elif inner is not None:
                changed.__dict__[name] = trace(inner, key / name, "catalogue")
        return changed

    return document.model_copy(
        update={
            "pilot": document.pilot and trace(document.pilot, InputPath(("pilot",))),
            "task": trace(document.task, InputPath.task()),
            "models": {name: trace(model, InputPath.model(name)) for name, model in document.models.items()},
            "options": [trace(option, InputPath.option(option.name)) for option in document.options],
        }
    )
