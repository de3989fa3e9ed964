"""A draft: a decision document whose tables carry keys, so that a page can name one for good.

An option's name and position can both change while someone else has its page open. Its key can't.
"""

import secrets
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from advisor.core.document.input_path import InputPath
from advisor.core.document.inputs import Table
from advisor.core.document.pilot import Batch, Pilot
from advisor.core.document.prices import LongContext, Model
from advisor.core.document.schema import Document, Option, Path, Start, Task
from advisor.core.document.shapes import STEP_CLASSES, Route

KEY = "_key"
SHELF = "_shelf"  # see marks.py
PAGE_STATE = "_memo"  # see page_state.py
OPEN_TO_GUESSES = "_open"  # see opening.py
Draft = dict[str, Any]


@dataclass(frozen=True)
class DraftTable:
    """One table of a draft."""

    key: str
    kind: type[Table]
    table: Draft
    path: Path
    option_name: str = ""  # of the option that it is, or is within

    def path_of(self, key: str) -> str:
        """One of its inputs, as `guesses` names it."""
        parts = ("options", self.option_name, *self.path[2:]) if self.path[:1] == ("options",) else self.path
        return str(InputPath(parts) / key)

    def is_within(self, other: "DraftTable") -> bool:
        return self.path[: len(other.path)] == other.path


class TableRemoved(LookupError):
    """A page names a table that the draft no longer has."""

    def __init__(self) -> None:
        super().__init__("That part of the decision has been removed.")


def draft_tables(draft: Draft) -> Iterator[DraftTable]:
    """Every table that holds inputs. One that the document leaves out is a new, detached, empty table."""
    yield DraftTable("decision", Document, draft, ())
    yield DraftTable("task", Task, draft.get("task", {}), ("task",))
    yield DraftTable("start", Start, draft.get("start", {}), ("start",))
    if "pilot" in draft:
        yield DraftTable("pilot", Pilot, draft["pilot"], ("pilot",))
        for position, batch in enumerate(draft["pilot"].get("batches") or []):
            yield DraftTable(batch.get(KEY), Batch, batch, ("pilot", "batches", position))
    for name, model in draft.get("models", {}).items():
        key = model.get(KEY)
        yield DraftTable(key, Model, model, ("models", name))
        yield DraftTable(f"{key}_tier", LongContext, model.get("long_context", {}), ("models", name, "long_context"))
    for index, option in enumerate(draft.get("options", [])):
        yield from _option_tables(option, ("options", index))


def _option_tables(option: Any, path: Path) -> Iterator[DraftTable]:
    name = option["name"]
    yield DraftTable(option.get(KEY), Option, option, path, name)
    for position, step in enumerate(option.get("steps", [])):
        at = (*path, "steps", position)
        yield DraftTable(step.get(KEY), STEP_CLASSES[step["shape"]], step, at, name)
        for number, route in enumerate(step.get("routes", [])):
            yield DraftTable(route.get(KEY), Route, route, (*at, "routes", number), name)


def tables_of_kind(draft: Draft, kind: type[Table], within: DraftTable | None = None) -> list[DraftTable]:
    tables = [found for found in draft_tables(draft) if issubclass(found.kind, kind)]
    return [found for found in tables if found.is_within(within)] if within else tables


def find_table(draft: Draft, key: str) -> DraftTable | None:
    return next((found for found in draft_tables(draft) if found.key == key), None)


def require_table(draft: Draft, key: str, kind: type[Table] = Table) -> DraftTable:
    found = find_table(draft, key)
    if found is None or not issubclass(found.kind, kind):
        raise TableRemoved
    return found


def is_open_to_guesses(draft: Draft) -> bool:
    """Until its first edit, one that came from a file is read as that file."""
    return bool(draft.get(OPEN_TO_GUESSES))


def add_keys(draft: Draft) -> None:
    for found in draft_tables(draft):
        if found.key is None:
            found.table[KEY] = f"k{secrets.token_hex(4)}"


def without_keys(node: Any) -> Any:
    """A deep copy that is a plain decision document. A null in JSON means the same as a key left out."""
    if isinstance(node, dict):
        return {
            key: without_keys(value) for key, value in node.items() if value is not None and not _is_ours(node, key)
        }
    return [without_keys(item) for item in node] if isinstance(node, list) else node


def _is_ours(table: Draft, key: str) -> bool:
    """A model may be called anything, so the name alone doesn't tell."""
    if key in (KEY, SHELF):
        return isinstance(table.get(KEY), str)
    return key in (PAGE_STATE, OPEN_TO_GUESSES) and isinstance(table.get("format"), int)


def attach(draft: Draft, found: DraftTable) -> None:
    """After a change to a table that a draft may leave out. An empty long-context tier must be."""
    if found.kind in (Task, Start, LongContext):
        parent, name = parent_of(draft, found), found.path[-1]
        if found.table:
            parent[name] = found.table
        elif found.kind is LongContext:
            parent.pop(name, None)


def parent_of(draft: Draft, found: DraftTable) -> Any:
    """The table or list that holds a table."""
    node: Any = draft
    for step in found.path[:-1]:
        node = node[step]
    return node
