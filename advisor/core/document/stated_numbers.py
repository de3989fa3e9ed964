"""Walk a document's tables and numbers, and copy it with other values in their place."""

import copy
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from advisor.core.document.board import in_quotes
from advisor.core.document.input_path import InputPath
from advisor.core.document.inputs import Input, Table, inputs_of
from advisor.core.document.origins import STARTING, InputTable, Origin
from advisor.core.document.schema import Document, Path


def input_tables(document: Document) -> Iterator[tuple[Path, InputPath, InputTable]]:
    """Each with its path, by positions and as people read it. A table comes before those within it."""
    for index, row in enumerate(document.board):
        yield ("board", index), InputPath.row(row.name), row
    yield ("task",), InputPath.task(), document.task
    yield ("start",), InputPath(("start",)), document.start
    if document.pilot:
        yield ("pilot",), InputPath(("pilot",)), document.pilot
    for name, model in document.models.items():
        yield ("models", name), InputPath.model(name), model
        if model.long_context:
            yield ("models", name, "long_context"), InputPath.model(name) / "long_context", model.long_context
    for index, option in enumerate(document.options):
        within: list[tuple[Path, InputTable]] = [((), option)]
        for position, step in enumerate(option.steps):
            within.append((("steps", position), step))
            for number, route in enumerate(step.__dict__.get("routes", ())):
                within.append((("steps", position, "routes", number), route))
        for path, table in within:
            yield ("options", index, *path), InputPath(("options", option.name, *path)), table


def table_at(document: Document, path: Path) -> Any:
    node: Any = document
    for step in path:
        node = getattr(node, str(step)) if isinstance(node, Table) else node[step]
    return node


@dataclass(frozen=True)
class Stated:
    """A number that the team typed, or could type over."""

    path: Path
    key: str  # such as options.Agent.steps.0.max_turns
    input: Input
    value: Any  # its own, where the track record or a pilot puts another in use
    owner: str  # the option or model that it belongs to, in words; empty for the task
    origin: Origin

    @property
    def label(self) -> str:
        return f"{self.input.label} ({self.owner})" if self.owner else self.input.label


def stated_numbers(document: Document) -> Iterator[Stated]:
    """All but the defaults, the catalogue's, and those that follow another option's.

    Of `[start]`, only those that something else follows.
    """
    tables = [found for found in input_tables(document) if found[0] != ("pilot",)]
    asked = {origin.asked_as for _, _, table in tables for origin in table.origins.values() if not origin.is_stored}
    for path, name, table in tables:
        for key, described in inputs_of(type(table)).items():
            if not described.is_number or not (key in asked if path == ("start",) else table.states(key)):
                continue
            value, origin = table.own(key)
            is_lent = origin.kind == "taken" and not origin.is_stored and not origin.asked_as
            is_beneath_a_pilot = key in table.displaced and origin.kind == "default"
            if is_lent or is_beneath_a_pilot or table.origin(key) is STARTING or value is None:
                continue
            owner = _owner(document, path)
            if key == "build_hours" and getattr(table, "is_pipeline", False):
                owner = f"what joins the steps of {owner}"
            if described.many:
                for index, item in enumerate(value):
                    yield Stated((*path, key, index), str(name / key / index), described, item, owner, origin)
            else:
                yield Stated((*path, key), str(name / key), described, value, owner, origin)


def _owner(document: Document, path: Path) -> str:
    if path[0] == "board":
        return in_quotes(document.board[int(path[1])].name)
    if path[0] != "options":
        return f"model {path[1]}" if path[0] == "models" else ""
    option = document.options[int(path[1])]
    if option.is_pipeline and len(path) > 3:
        step = f"{in_quotes(str(option.steps[int(path[3])].does))} in {option.name}"
        return f"{step}, route {int(path[5]) + 1}" if len(path) > 5 else step
    parts = [option.name]
    for end in range(3, len(path), 2):  # its step, and then its route
        if len(table_at(document, path[:end])) > 1:
            parts.append(f"{str(path[end - 1])[:-1]} {int(path[end]) + 1}")
    return ", ".join(parts)


def with_value(node: Any, path: Path, value: Any) -> Any:
    """A copy with one value changed, unchecked and unresolved. It shares every table that the path doesn't cross."""
    if not path:
        return value
    step = path[0]
    if isinstance(node, InputTable) and len(path) == 1 and step in node.origins and step not in node.displaced:
        return node.holding(str(step), value)
    changed = copy.copy(node)
    if isinstance(node, Table):
        changed.__dict__[step] = with_value(getattr(node, str(step)), path[1:], value)
        changed.__pydantic_fields_set__.add(step)
    else:
        changed[step] = with_value(node[step], path[1:], value)
    return changed
