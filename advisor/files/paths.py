"""Nested values as cells under dotted paths, such as `usage.input_tokens` or `choices.0.text`."""

import json
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any

from advisor.files.json_values import loads
from advisor.files.tables import MAX_COLUMNS, Batch, Row, Sheet, cell_text

DEEPEST = 12
FIRST_ITEMS = 3  # of a list, that are offered. Any other can be named
_MOST_NAMED_ITEMS = 200
_LOOKED_AT = 200  # rows, to find the columns that hold JSON


def plain_path(path: str) -> str:
    """`a[0].b` is `a.0.b`."""
    return re.sub(r"\[(-?\d+)\]", r".\1", path.strip()).removeprefix("$.")


def opened_up(value: Any) -> Any:
    """Exports often hold an inner object or list as its JSON."""
    if isinstance(value, str) and value.startswith(("{", "[")) and value.rstrip().endswith(("}", "]")):
        try:
            return loads(value, 0)
        except ValueError:
            pass
    return value


def as_cell(value: Any) -> str:
    if isinstance(value, dict | list | bool):
        return json.dumps(value, ensure_ascii=False)
    return cell_text(value)


def flattened(value: Any, path: str = "", into: dict[str, str] | None = None, depth: int = 0) -> dict[str, str]:
    """The cell of each value that holds no other, by its path. Text that holds JSON has both its cell and its parts."""
    into = {} if into is None else into
    inner = opened_up(value)
    is_plain_list = isinstance(value, list) and not any(isinstance(item, dict | list) for item in value)
    if path and (is_plain_list or not isinstance(value, dict | list)):
        into[path] = "" if value == [] else as_cell(value)
    if depth < DEEPEST and isinstance(inner, dict | list):
        if isinstance(inner, list):
            inner = _by_name(inner) or {str(at): item for at, item in enumerate(inner[:FIRST_ITEMS])}
        for key, part in inner.items():
            flattened(part, f"{path}.{key}" if path else str(key), into, depth + 1)
    return into


def _by_name(items: list[Any]) -> dict[str, Any]:
    """Attributes and scores are often a list of named objects, in no fixed order. Empty for any other list."""
    if len(items) <= _MOST_NAMED_ITEMS and all(isinstance(item, dict) for item in items):
        for label in ("key", "name", "assessment_name"):
            named = {item[label]: item for item in items if isinstance(item.get(label), str) and item[label]}
            if len(named) == len(items):
                return named
    return {}


def value_at(value: Any, path: str) -> Any:
    """None where there is nothing. A key may have dots of its own, and -1 is a list's last item."""
    value = opened_up(value)
    if isinstance(value, list):
        position, _, rest = path.partition(".")
        if re.fullmatch(r"-?\d{1,9}", position) and -len(value) <= int(position) < len(value):
            return value_at(value[int(position)], rest) if rest else value[int(position)]
        value = _by_name(value)
    if not isinstance(value, dict):
        return None
    if path in value:
        return value[path]
    for dot in re.finditer(r"\.", path):
        key = path[: dot.start()]
        if key in value and (found := value_at(value[key], path[dot.end() :])) is not None:
            return found
    return None


def with_inner_paths(sheet: Sheet, named: Iterable[str] = ()) -> Sheet:
    """With a further column for each path into the JSON that its cells hold. `named` paths are looked for too."""
    rows = [row for row in sheet.first_rows() if len(row) <= len(sheet.header)]
    width = len(sheet.header)
    inner: dict[str, tuple[int, str]] = {}  # each new header, to its cell's position and the path inside that
    for at, name in enumerate(sheet.header):
        cells = [row[at] for row in rows if at < len(row) and row[at].startswith(("{", "["))]
        if name and cells:
            found = [path for cell in cells[:_LOOKED_AT] for path in flattened(cell, name)]
            asked = [path for path in map(plain_path, named) if path.startswith(f"{name}.")]
            found += [path for path in asked if any(value_at({name: cell}, path) is not None for cell in cells)]
            inner |= {path: (at, path[len(name) + 1 :]) for path in found if path not in sheet.header}
    places = list(inner.values())[: MAX_COLUMNS - width]
    if not places:
        return sheet
    holders = {at for at, _ in places}

    def widened(row: Row) -> Row:
        if any(row[width:]):
            return row + [""] * len(places)  # it stays too long, for its reader to say so
        row = row[:width] + [""] * (width - len(row))
        values = {at: opened_up(row[at]) for at in holders}
        return row + [as_cell(value_at(values[at], path)) for at, path in places]

    def batches() -> Iterator[Batch]:
        for lines, some in sheet.batches:
            yield lines, [widened(row) for row in some]

    return replace(sheet, header=sheet.header + list(inner)[: len(places)], batches=batches())
