"""Every input that a decision document states, in words: for records, exports and differences."""

import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from advisor.core.display import show
from advisor.core.document.inputs import Input, inputs_of
from advisor.core.document.schema import ANSWER, Document, Start, stated_currency
from advisor.core.document.typed_numbers import Range
from advisor.core.questions.rule import walk
from advisor.core.questions.wording import QUESTION_WORDS, SHAPE_WORDS
from advisor.drafts.draft import Draft, DraftTable, draft_tables


@dataclass(frozen=True)
class StatedInput:
    owner: str  # such as "Agent, step 2"; empty for the task
    option: str
    label: str
    text: str
    is_guess: bool


def stated_inputs(given: Draft) -> Iterator[StatedInput]:
    guesses = set(given.get("guesses", []))
    currency = stated_currency(given)
    for found in draft_tables(given):
        if found.kind in (Document, Start):  # neither holds anything that is priced
            continue
        option = given["options"][found.path[1]]["name"] if found.path[:1] == ("options",) else ""
        owner = _owner(given, found, option)
        for key, described in inputs_of(found.kind).items():
            if found.table.get(key) is not None and not (key == "name" and len(found.path) == 2):
                text = _in_words(described, found.table[key], currency)
                yield StatedInput(owner, option, described.label, text, found.prefix + key in guesses)
        if option and (runs := found.table.get("runs")):
            yield StatedInput(owner, option, "Run log", _log_in_words(runs), False)


def _owner(given: Draft, found: DraftTable, option: str) -> str:
    path = found.path
    if path[:1] == ("models",):
        return f"model {path[1]}"
    if len(path) <= 2:
        return option
    steps = given["options"][path[1]]["steps"]
    step = f", step {int(path[3]) + 1}: {SHAPE_WORDS[steps[path[3]]['shape']].name.lower()}" if len(steps) > 1 else ""
    return option + step + (f", route {int(path[5]) + 1}" if len(path) > 4 else "")


def _in_words(described: Input, stored: Any, currency: str) -> str:
    def amount(value: float) -> str:
        ends = (value.low, value.high) if isinstance(value, Range) else (value,)
        return " to ".join(show(end, described.unit, currency, 7) for end in ends)

    value = described.check(stored, currency)
    if described.unit == "counts":
        return f"{value.text} (mean {sum(map(float, stored)) / len(stored):.4g})" if _all_whole(stored) else value.text
    if described.unit == "flag":
        return "yes" if value else "no"
    if not described.is_number:
        return str(value)
    return ", ".join(map(amount, value)) if described.many else amount(value)


def _all_whole(stored: Any) -> bool:
    return isinstance(stored, list) and all(isinstance(count, int) for count in stored)


def _log_in_words(runs: Any) -> str:
    """With a checksum, so that two logs of one size are told apart."""
    if isinstance(runs, str):
        return f"log {runs.removeprefix('stored:')[:8]}" if runs.startswith("stored:") else runs
    turns = runs["turns"].split() if isinstance(runs["turns"], str) else runs["turns"]
    return f"{len(turns):,} measured runs (checksum {zlib.crc32(str(runs['input_tokens']).encode()):08x})"


def answered(given: Draft) -> list[tuple[str, str, str]]:
    """The questions on the path, each with its answer and note."""
    answers = {key: ANSWER.check(answer) for key, answer in (given.get("answers") or {}).items()}
    notes = given.get("notes") or {}
    return [(QUESTION_WORDS[key].text, answers[key], notes.get(key, "")) for key in walk(answers).taken]


def price_words(prices: dict[str, Any], key: str) -> str:
    """One of a model's prices as resolved."""
    if prices.get(key) is None and key.startswith("cache") and prices.get("input") is not None:
        return "as input"
    return show(prices.get(key), "price")


def price_source(model: dict[str, Any]) -> str:
    listing, tier = model.get("listing"), model.get("long_context")
    source = (
        f"{model['catalogue']}, {listing['source']}, as of {listing['as_of']}" if listing else "not from the catalogue"
    )
    if tier:
        source += (
            f"; {price_words(tier, 'input')} and {price_words(tier, 'output')} above {show(tier['above'], 'tokens')}"
        )
    return source
