"""What differs between two states of a decision, and what that does to the verdict and the money."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from advisor.core.display import money, payback, show
from advisor.core.document.inputs import inputs_of
from advisor.core.document.prices import LongContext, Model
from advisor.core.document.schema import TODAY
from advisor.core.questions.wording import BY_HAND_NAME, QUESTION_WORDS, shapes_name
from advisor.core.report.result import Result
from advisor.drafts.draft import Draft
from advisor.drafts.stated_inputs import stated_inputs


@dataclass(frozen=True)
class Change:
    what: str
    before: str
    after: str
    by: str = ""


def _changes(before: dict[str, str], after: dict[str, str], missing: str = "not set") -> list[Change]:
    every = dict.fromkeys([*before, *after])
    return [
        Change(what, before.get(what, missing), after.get(what, missing))
        for what in every
        if before.get(what) != after.get(what)
    ]


def document_changes(before: Draft, after: Draft) -> list[Change]:
    """Of two decision documents. An option that was added or removed is one line."""

    def answers(given: Draft) -> dict[str, str]:
        told = {QUESTION_WORDS[key].text: str(answer) for key, answer in given.get("answers", {}).items()}
        return told | {f"Note on “{QUESTION_WORDS[key].short}”": note for key, note in given.get("notes", {}).items()}

    def options(given: Draft) -> dict[str, str]:
        steps = {
            option["name"]: [step["shape"] for step in option.get("steps", [])] for option in given.get("options", [])
        }
        return {f"Option {name}": shapes_name(shapes) or "A quote" for name, shapes in steps.items()}

    def inputs(given: Draft) -> dict[str, str]:
        texts = {}
        for row in stated_inputs(given):
            if not row.option or f"Option {row.option}" in shared:
                what = f"{row.label} ({row.owner})" if row.owner else row.label
                texts[what] = f"{row.text} (a guess)" if row.is_guess else row.text
        return texts

    shared = options(before).keys() & options(after).keys()
    return [
        *_changes(answers(before), answers(after), "none"),
        *_changes(options(before), options(after), "none"),
        *_changes(inputs(before), inputs(after)),
    ]


def price_changes(before: dict[str, Any], after: dict[str, Any]) -> list[Change]:
    """Of two revisions' prices as resolved."""

    def prices(models: dict[str, Any]) -> dict[str, str]:
        return {
            f"{described.label} (model {name})": show(table[key], described.unit, digits=7)
            for name, model in models.items()
            for kind, table in ((Model, model), (LongContext, model.get("long_context", {})))
            for key, described in inputs_of(kind).items()
            if described.unit in ("price", "tokens") and table.get(key) is not None
        }

    return _changes(prices(before), prices(after))


def result_changes(before: Result, after: Result) -> list[Change]:
    def outcome(result: Result) -> dict[str, str]:
        best = BY_HAND_NAME if result["best"] == TODAY else result["best"]
        return {"What fits": result["verdict"]["name"] or "open", "Lowest lifetime cost": best}

    changes = _changes(outcome(before), outcome(after))
    earlier, same_currency = dict(_figures(before)), before["currency"] == after["currency"]
    for what, value in _figures(after):
        old = earlier.get(what, value)
        if what.endswith("payback"):
            change = Change(what, payback(old), payback(value))
        else:
            by = ""
            if same_currency and old is not None and value is not None:
                sign = "+" if value > old else ""
                by = sign + money(value - old, after["currency"])
            change = Change(what, show(old, "money", before["currency"]), show(value, "money", after["currency"]), by)
        if what in earlier and change.before != change.after:
            changes.append(change)
    return changes


def _figures(result: Result) -> Iterator[tuple[str, Any]]:
    yield f"{BY_HAND_NAME}: a month", result["today"]["monthly"]
    yield f"{BY_HAND_NAME}: lifetime", result["today"]["lifetime"]
    leading = (result["best"], result["headline"]["verdict_option"])
    for entry in sorted(result["options"], key=lambda entry: entry["name"] not in leading):
        yield f"{entry['name']}: a month", entry["monthly"]["total"]
        if entry["lifetime"] is not None:
            yield f"{entry['name']}: payback", entry["payback_months"]
        yield f"{entry['name']}: lifetime", entry["lifetime"]
