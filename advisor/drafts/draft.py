"""A draft: a decision document whose tables carry keys, so that a page can name one for good.

An option's name and position can both change while someone else has its page open. Its key can't.
"""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from advisor.core.document.inputs import Table
from advisor.core.document.prices import LongContext, Model
from advisor.core.document.schema import Document, Option, Path, Start, Task
from advisor.core.document.shapes import STEP_CLASSES, Route

KEY = "_key"
Draft = dict[str, Any]


@dataclass(frozen=True)
class DraftTable:
    """One table of a draft."""

    key: str
    kind: type[Table]
    table: Draft
    path: Path
    prefix: str  # how `guesses` names it, such as "options.Agent.steps.0."


def draft_tables(draft: Draft) -> Iterator[DraftTable]:
    """Every table that holds inputs. One that the document leaves out is a new, detached, empty table."""
    yield DraftTable("decision", Document, draft, (), "")
    yield DraftTable("task", Task, draft.get("task", {}), ("task",), "task.")
    yield DraftTable("start", Start, draft.get("start", {}), ("start",), "start.")
    for name, model in draft.get("models", {}).items():
        key, prefix = model.get(KEY), f"models.{name}."
        yield DraftTable(key, Model, model, ("models", name), prefix)
        tier = model.get("long_context", {})
        yield DraftTable(f"{key}_tier", LongContext, tier, ("models", name, "long_context"), f"{prefix}long_context.")
    for index, option in enumerate(draft.get("options", [])):
        prefix = f"options.{option['name']}."
        yield DraftTable(option.get(KEY), Option, option, ("options", index), prefix)
        for position, step in enumerate(option.get("steps", [])):
            path, within = ("options", index, "steps", position), f"{prefix}steps.{position}."
            yield DraftTable(step.get(KEY), STEP_CLASSES[step["shape"]], step, path, within)
            for number, route in enumerate(step.get("routes", [])):
                yield DraftTable(route.get(KEY), Route, route, (*path, "routes", number), f"{within}routes.{number}.")


def find_table(draft: Draft, key: str) -> DraftTable | None:
    return next((found for found in draft_tables(draft) if found.key == key), None)


def add_keys(draft: Draft) -> None:
    for found in draft_tables(draft):
        if found.key is None:
            found.table[KEY] = f"k{secrets.token_hex(4)}"


def without_keys(node: Any) -> Any:
    """A deep copy that is a plain decision document. A null in JSON means the same as a key left out."""
    if isinstance(node, dict):
        return {
            key: without_keys(value) for key, value in node.items() if value is not None and not _is_key(key, value)
        }
    return [without_keys(item) for item in node] if isinstance(node, list) else node


def _is_key(key: str, value: Any) -> bool:
    return key == KEY and isinstance(value, str)  # a model may be called anything


def parent_of(draft: Draft, found: DraftTable) -> Any:
    """The table or list that holds a table."""
    node: Any = draft
    for step in found.path[:-1]:
        node = node[step]
    return node


@contextmanager
def keeping_guesses(draft: Draft) -> Iterator[set[tuple[str, str]]]:
    """Keep each guess with its input while names and positions change. Yields them, by table key and input."""
    paths = set(draft.get("guesses", []))
    guessed = {
        (found.key, name) for found in draft_tables(draft) for name in found.table if found.prefix + name in paths
    }
    yield guessed
    if "guesses" in draft:
        draft["guesses"] = [
            found.prefix + name for found in draft_tables(draft) for name in found.table if (found.key, name) in guessed
        ]
