"""A document whose numbers are Figures, so that pricing it leaves the working."""

import copy
from dataclasses import replace
from typing import Any

from advisor.core.display import percent, show
from advisor.core.document.counted_share import CountedShare
from advisor.core.document.counts import Counts
from advisor.core.document.input_path import InputPath
from advisor.core.document.inputs import Input, inputs_of
from advisor.core.document.origins import Origin, Resolved
from advisor.core.document.prices import Model
from advisor.core.document.schema import Document
from advisor.core.document.stated_numbers import input_tables, table_at, with_value
from advisor.core.document.steps import SIZE_KEYS
from advisor.core.document.typed_numbers import Range
from advisor.core.figure import Figure
from advisor.core.resolving.evidence import OVERRUNS
from advisor.core.resolving.resolve import with_guesses_held


def traced(document: Document) -> Document:
    """A guess is a line of its own, with a note. What is taken, scaled or measured opens to what it comes from."""
    return with_guesses_held(document, _with_figures)


def _with_figures(document: Document) -> Document:
    traced_document = document
    for path, name, _ in input_tables(document):
        table = _traced_table(table_at(traced_document, path), name, document)
        traced_document = with_value(traced_document, path, table)
    return traced_document


def _traced_table(table: Any, name: InputPath, document: Document) -> Any:
    changed, currency = copy.copy(table), document.task.currency
    for key, described in inputs_of(type(table)).items():
        is_inherited = key in SIZE_KEYS and name != InputPath.task() and not isinstance(table, Model)
        is_left_out = not table.states(key) and (described.quiet or is_inherited)
        if not described.is_number or getattr(table, key) is None or is_left_out:
            continue
        origin = Origin("track_record") if key in OVERRUNS.values() else table.origin(key)
        if origin.kind == "pilot":  # in a working, that source is for the pilot itself, whose value is its size
            origin = replace(origin, kind="measured")
        changed.__dict__[key] = _figure(Resolved(getattr(table, key), origin), described, name / key, currency)
        if (own := table.displaced.get(key)) and own.value is not None:
            traced_own = Resolved(_figure(own, described, name / key, currency), own.origin)
            changed.__dict__["displaced"] = changed.displaced | {key: traced_own}
    if runs := table.__dict__.get("runs"):
        text = f"{len(runs.turns):,} runs, {len(runs.input_tokens):,} calls"
        log = Figure(len(runs.turns), "Run log", "count", path=str(name / "runs"), source="measured", text=text)
        changed.__dict__["turns"] = replace(table.turns, figure=log)
    if measured := table.__dict__.get("measured"):
        changed.__dict__["measured"] = measured.traced()
    return changed


def _figure(resolved: Resolved, described: Input, name: InputPath, currency: str) -> Any:
    value, origin = resolved
    if isinstance(value, list):
        return [_figure(Resolved(item, origin), described, name, currency) for item in value]
    said = origin.note or (f"{origin.words[0].upper()}{origin.words[1:]}." if origin.source else "")
    made = Figure(0, described.label, described.unit, note=said, path=str(name), source=origin.kind)
    if isinstance(value, Counts):
        made.value, made.text = value.percentile(0.5), value.text
        return replace(value, figure=made)
    made.value, made.note = float(value), f"{said} {_about_a_range(value, described, currency)}".strip()
    return made


def _about_a_range(value: float, described: Input, currency: str) -> str:
    if isinstance(value, CountedShare):
        return f"Counted: {value.text}. It is 90% likely to be {percent(value.low, 2)} to {percent(value.high, 2)}."
    if not isinstance(value, Range):
        return ""
    low, high = (show(end, described.unit, currency, 6) for end in (value.low, value.high))
    note = f"The median of the range {low} to {high}."
    if value.low and not value.is_share:
        note += " It is the root of their product, since an amount overruns further than it falls short."
    return note
