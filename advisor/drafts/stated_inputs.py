"""Every input that a decision document states, in words: for records, exports and differences."""

import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from advisor.core.display import number, show
from advisor.core.document.board import Row, in_quotes
from advisor.core.document.counted_share import CountedShare
from advisor.core.document.inputs import Input, inputs_of
from advisor.core.document.pilot import Batch, Pilot
from advisor.core.document.schema import Document, Option, Start, stated_currency
from advisor.core.document.shapes import Route
from advisor.core.document.typed_numbers import Range
from advisor.core.questions.wording import SHAPE_WORDS
from advisor.drafts.draft import Draft, DraftTable, draft_tables
from advisor.drafts.inputs import handoff_label
from advisor.drafts.lenders import is_pipeline
from advisor.drafts.marks import origin_of

_CHOICE_WORDS = {"by_hand": "people do it", "nothing": "nobody does it", "handed": "handed off"}
_CHOICE_WORDS |= {"judgment": "judgment on text", "open": "open-ended digging", "person": "a person"}


@dataclass(frozen=True)
class StatedInput:
    owner: str  # such as "Agent, step 2"; empty for the task
    option: str
    label: str
    text: str
    is_guess: bool
    key: str = ""
    origin: str = ""  # in words, when it was neither typed for this input nor guessed
    row: str = ""  # of the board, for an input of that row or of a step that does it

    @property
    def source(self) -> str:
        """Empty when it was typed."""
        return "a guess" if self.is_guess else self.origin

    @property
    def text_and_origin(self) -> str:
        return f"{self.text} ({self.source})" if self.source else self.text


def stated_inputs(given: Draft) -> Iterator[StatedInput]:
    """`given` is a decision document, whose marks say where each value came from."""
    guessed = set(given.get("guesses", ()))
    currency = stated_currency(given)
    for found in draft_tables(given):
        if found.kind in (Document, Start):  # neither holds anything that is priced
            continue
        option, owner = found.option_name, _owner(given, found)
        row = _row_of(given, found)
        for key, described in inputs_of(found.kind).items():
            names_its_owner = key == "does" or (found.kind in (Option, Row) and key == "name")
            if found.table.get(key) is not None and not names_its_owner:
                text = _in_words(described, found.table[key], currency)
                label = handoff_label(given) if key == "handoff_share" else described.label
                if key == "build_hours" and found.kind is Option and is_pipeline(found.table):
                    label = "Build, to join the steps"
                origin = origin_of(found.table, key)
                is_guess = found.path_of(key) in guessed and origin.kind != "taken"
                words = "our default" if origin.kind == "default" else origin.words
                if _is_left_to_a_log(found.table, key, is_own=origin.is_the_teams and not is_guess):
                    is_guess, words = False, "not in use: its log measured this"
                yield StatedInput(owner, option, label, text, is_guess, key, words, row)
        if "does" in found.table:
            yield StatedInput(owner, option, "Picker", SHAPE_WORDS[found.table["shape"]].name, False, "shape", row=row)
        if issubclass(found.kind, Batch) and found.table.get("results"):
            yield StatedInput(owner, "", "Results", _pilot_in_words(found.table["results"]), False)
        if option and (runs := found.table.get("runs")):
            yield StatedInput(owner, option, "Run log", _log_in_words(runs), False, row=row)


def _is_left_to_a_log(table: Draft, key: str, is_own: bool) -> bool:
    steps = (
        [table]
        if key == "rescues" or "does" in table
        else [step for step in table.get("steps") or () if "rescues" not in step]
    )
    said = {step.get("failures") for step in steps if isinstance(step.get("runs"), dict) and "success" in step["runs"]}
    meaning = {"handoff_share": "handed", "rescues": "handed", "error_share": "wrong"}.get(key)
    return meaning is not None and (meaning in said or (not is_own and any(said)))


def _row_of(given: Draft, found: DraftTable) -> str:
    if found.kind is Row:
        return str(found.table["name"])
    is_of_a_step = found.option_name and len(found.path) > 3
    return str(given["options"][found.path[1]]["steps"][found.path[3]].get("does", "")) if is_of_a_step else ""


def _owner(given: Draft, found: DraftTable) -> str:
    path, option = found.path, found.option_name
    if path[:1] == ("models",):
        return f"model {path[1]}"
    if found.kind is Row:
        return in_quotes(found.table["name"])
    if found.kind is Pilot:
        return "the pilot"
    if found.kind is Batch:
        return f"the pilot, batch {int(path[-1]) + (2 if given['pilot'].get('results') else 1)}"
    if len(path) <= 2:
        return option
    steps, position = given["options"][path[1]]["steps"], int(path[3])
    parts = [option]
    if does := steps[position].get("does"):
        parts.append(in_quotes(does))
    elif len(steps) > 1:
        parts.append(f"step {position + 1}: {SHAPE_WORDS[steps[position]['shape']].name.lower()}")
    if found.kind is Route:
        parts.append(f"route {int(path[-1]) + 1}")
    return ", ".join(parts)


def _in_words(described: Input, stored: Any, currency: str) -> str:
    def amount(value: float) -> str:
        if isinstance(value, CountedShare):
            return f"{value.text} ({show(value, 'share')})"
        ends = (value.low, value.high) if isinstance(value, Range) else (value,)
        words = " to ".join(show(end, described.unit, currency, 7) for end in ends)
        is_lopsided = isinstance(value, Range) and value.low and not value.is_share
        return f"{words} (median {number(value)})" if is_lopsided else words

    value = described.check(stored, currency)
    if described.unit == "counts":
        return f"{value.text} (mean {sum(map(float, stored)) / len(stored):.4g})" if _all_whole(stored) else value.text
    if described.unit == "flag":
        return "yes" if value else "no"
    if not described.is_number:
        return _CHOICE_WORDS.get(value, value) if described.unit == "choice" else str(value)
    return ", ".join(map(amount, value)) if described.many else amount(value)


def _all_whole(stored: Any) -> bool:
    return isinstance(stored, list) and all(isinstance(count, int) for count in stored)


def _log_in_words(runs: Any) -> str:
    """With a checksum, so that two logs of one size are told apart."""
    if isinstance(runs, str):
        return f"log {runs.removeprefix('stored:')[:8]}" if runs.startswith("stored:") else runs
    turns = runs["turns"].split() if isinstance(runs["turns"], str) else runs["turns"]
    return f"{len(turns):,} measured runs (checksum {zlib.crc32(str(runs['input_tokens']).encode()):08x})"


def _pilot_in_words(results: Any) -> str:
    if isinstance(results, str):
        return f"pilot {results.removeprefix('stored:')[:8]}" if results.startswith("stored:") else results
    checksum = zlib.crc32(repr(sorted(item for item in results.items() if item[0] != "billed")).encode())
    return f"{len(set(results['case'].split())):,} cases (checksum {checksum:08x})"
