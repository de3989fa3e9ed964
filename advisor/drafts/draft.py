"""A draft: a decision document whose tables carry keys, so that a page can name one for good.

An option's name and position can both change while someone else has its page open. Its key can't.
"""

import secrets
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from advisor.core.document.input_path import InputPath
from advisor.core.document.inputs import Table
from advisor.core.document.pilot import Pilot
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
    prefix: str  # how the paths of its inputs start, such as "options.Agent.steps.0."

    def path_of(self, key: str) -> str:
        """One of its inputs, as `guesses` names it."""
        return self.prefix + key

    def is_within(self, other: "DraftTable") -> bool:
        return self.path[: len(other.path)] == other.path


class TableRemoved(LookupError):
    """A page names a table that the draft no longer has."""

    def __init__(self) -> None:
        super().__init__("That part of the decision has been removed.")


def draft_tables(draft: Draft) -> Iterator[DraftTable]:
    """Every table that holds inputs. One that the document leaves out is a new, detached, empty table."""
    yield DraftTable("decision", Document, draft, (), "")
    yield DraftTable("task", Task, draft.get("task", {}), ("task",), _prefix(InputPath.task()))
    yield DraftTable("start", Start, draft.get("start", {}), ("start",), _prefix(InputPath() / "start"))
    if "pilot" in draft:
        yield DraftTable("pilot", Pilot, draft["pilot"], ("pilot",), _prefix(InputPath() / "pilot"))
    for name, model in draft.get("models", {}).items():
        key, named = model.get(KEY), InputPath.model(name)
        yield DraftTable(key, Model, model, named.parts, _prefix(named))
        tier = named / "long_context"
        yield DraftTable(f"{key}_tier", LongContext, model.get("long_context", {}), tier.parts, _prefix(tier))
    for index, option in enumerate(draft.get("options", [])):
        yield from _option_tables(option, ("options", index))


def _option_tables(option: Any, path: Path) -> Iterator[DraftTable]:
    name = option["name"]
    yield DraftTable(option.get(KEY), Option, option, path, _option_prefix(name))
    for position, step in enumerate(option.get("steps", [])):
        at = ("steps", position)
        yield DraftTable(step.get(KEY), STEP_CLASSES[step["shape"]], step, (*path, *at), _option_prefix(name, at))
        for number, route in enumerate(step.get("routes", [])):
            route_at = (*at, "routes", number)
            yield DraftTable(route.get(KEY), Route, route, (*path, *route_at), _option_prefix(name, route_at))


@lru_cache(maxsize=4096)  # one keystroke walks the draft many times
def _option_prefix(name: str, within: Path = ()) -> str:
    return _prefix(InputPath(InputPath.option(name).parts + within))


def _prefix(path: InputPath) -> str:
    return str(path / "")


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


def with_title(draft: Draft, title: str) -> Draft:
    return draft | {"title": title}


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
