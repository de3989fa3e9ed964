"""The working document: a decision document whose tables carry keys, so that a page can name one for good.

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
Plain = dict[str, Any]


@dataclass(frozen=True)
class Place:
    """One table of a working document."""

    key: str
    kind: type[Table]
    table: Plain
    path: Path
    prefix: str  # how `guesses` names it, such as "options.Agent.steps.0."


def places(working: Plain) -> Iterator[Place]:
    """Every table that holds inputs. One that the document leaves out is a new, detached, empty table."""
    yield Place("decision", Document, working, (), "")
    yield Place("task", Task, working.get("task", {}), ("task",), "task.")
    yield Place("start", Start, working.get("start", {}), ("start",), "start.")
    for name, model in working.get("models", {}).items():
        key, prefix = model.get(KEY), f"models.{name}."
        yield Place(key, Model, model, ("models", name), prefix)
        tier = model.get("long_context", {})
        yield Place(f"{key}_tier", LongContext, tier, ("models", name, "long_context"), f"{prefix}long_context.")
    for index, option in enumerate(working.get("options", [])):
        prefix = f"options.{option['name']}."
        yield Place(option.get(KEY), Option, option, ("options", index), prefix)
        for position, step in enumerate(option.get("steps", [])):
            path, within = ("options", index, "steps", position), f"{prefix}steps.{position}."
            yield Place(step.get(KEY), STEP_CLASSES[step["shape"]], step, path, within)
            for number, route in enumerate(step.get("routes", [])):
                yield Place(route.get(KEY), Route, route, (*path, "routes", number), f"{within}routes.{number}.")


def place(working: Plain, key: str) -> Place | None:
    return next((found for found in places(working) if found.key == key), None)


def add_keys(working: Plain) -> None:
    for found in places(working):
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


def parent_of(working: Plain, found: Place) -> Any:
    """The table or list that holds a table."""
    node: Any = working
    for step in found.path[:-1]:
        node = node[step]
    return node


@contextmanager
def keeping_guesses(working: Plain) -> Iterator[set[tuple[str, str]]]:
    """Keep each guess with its input while names and positions change. Yields them, by table key and input."""
    paths = set(working.get("guesses", []))
    guessed = {(found.key, name) for found in places(working) for name in found.table if found.prefix + name in paths}
    yield guessed
    if "guesses" in working:
        working["guesses"] = [
            found.prefix + name for found in places(working) for name in found.table if (found.key, name) in guessed
        ]
