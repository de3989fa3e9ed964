"""Inspect AI, where a run is one epoch of one sample."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

from advisor.runlogs.entry import FAILED, NO_CALL, Entry
from advisor.runlogs.formats.fields import first, inner, new_id, objects, table, whole
from advisor.runlogs.formats.usage import usage_entry
from advisor.runlogs.tool_names import called_in

NAME = "Inspect AI"
MARKS = frozenset({"eval"})
_GRADES = {"C": True, "I": False}


def inspect_samples(log: Any) -> list[dict[str, Any]] | None:
    """None when the value is not an Inspect log."""
    if isinstance(log, dict) and isinstance(log.get("eval"), dict) and ("samples" in log or "stats" in log):
        return objects(log.get("samples"))
    return None


def read(log: dict[str, Any]) -> list[Entry] | None:
    samples = inspect_samples(log)
    if samples is None:
        return None
    if not samples:
        total = _total(inner(log, "stats", "model_usage"))
        total.is_run, total.left_out = False, "it has the evaluation's totals and no samples: run it with --log-samples"
        return [total]
    evaluation = first(log["eval"], "eval_id", "task_id") or new_id()
    return [entry for sample in samples for entry in _of_sample(sample, evaluation)] or [NO_CALL]


def _outcome(scores: dict[str, Any]) -> Any:
    """Where its scorers disagree, their grades together are a word whose meaning is asked."""
    grades = {name: table(score).get("value") for name, score in scores.items()}
    said = [_GRADES.get(str(grade), grade) for grade in grades.values()]
    if all(each == said[0] for each in said):
        return said[0] if said else None
    return ", ".join(f"{name} {grade}" for name, grade in grades.items())


def _of_sample(sample: dict[str, Any], evaluation: Any) -> Iterator[Entry]:
    run = sample.get("uuid") or (evaluation, sample.get("id", new_id()), sample.get("epoch"))
    success = _outcome(table(sample.get("scores")))
    total = _total(table(sample.get("model_usage")))
    total.run, total.id, total.success = run, "sample", success
    yield total
    events = sample.get("events") or table(sample.get("transcript")).get("events")
    scorers: set[str] = set()  # those that are at work. Older logs mark them as steps, and newer ones as spans
    for position, event in enumerate(_in_order(events)):
        kind, name = event.get("event"), str(first(event, "id", "name"))
        if kind == "span_end" or (kind == "step" and event.get("action") == "end"):
            scorers.discard(name)
        elif kind in ("span_begin", "step") and event.get("type") in ("scorers", "scorer"):
            scorers.add(name)
        elif kind == "model":
            entry = _call(event, event["origin"] == "scorer" if event.get("origin") else bool(scorers))
            entry.run, entry.id, entry.parent, entry.success = run, position, total.id, success
            yield entry


def _in_order(events: Any) -> Iterator[dict[str, Any]]:
    for event in objects(events):
        yield event
        yield from _in_order(event.get("events"))  # older logs nest the events of a tool or a subtask


def _call(event: dict[str, Any], is_scoring: bool) -> Entry:
    # Older versions put OpenAI's cache inside the input, which the total shows.
    entry = usage_entry(NAME, inner(event, "output", "usage"), cache_is_apart=True)
    entry.model, entry.is_call = event.get("model"), True
    entry.tools = called_in(inner(event, "output").get("choices"))
    as_sent = usage_entry(NAME, inner(event, "call", "response", "usage"))
    entry.written_1h = min(as_sent.written_1h, entry.written or 0)
    if event.get("cache") == "read":
        entry.left_out = "Inspect answered it from its own cache"
    elif is_scoring or event.get("role") == "grader":
        entry.left_out = "it is a scorer's call, which is no part of the run"
    elif event.get("error") and not entry.tokens:
        entry.left_out = FAILED
    return entry


def _total(by_model: dict[str, Any]) -> Entry:
    counts: Counter[str] = Counter()
    for usage in by_model.values():
        counts.update({key: whole(value) for key, value in table(usage).items() if "tokens" in key})
    entry = usage_entry(NAME, dict(counts), cache_is_apart=True)
    entry.model, entry.is_run = next(iter(by_model), None), True
    return entry
