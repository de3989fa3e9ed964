"""Reach into a JSON object whose shape can't be trusted."""

import ast
import json
import warnings
from itertools import count
from typing import Any

from advisor.runlogs import values
from advisor.runlogs.tool_names import called_in

RUN_KEYS = ("run_id", "runId", "trace_id", "traceId", "session_id", "sessionId", "conversation_id", "thread_id")
_LONGEST_LITERAL = 1_000_000  # characters. Python's parser needs a hundred times that in memory
_NUMBERS = count()


def first(row: dict[str, Any], *keys: str) -> Any:
    for key in keys:
        if key in row and (value := row[key]) is not None and value != "":
            return value
    return None


def table(value: Any) -> dict[str, Any]:
    """An inner object, which an export may have written out as text, even twice."""
    if type(value) is not dict:
        value = _written_out(value)
    return value if isinstance(value, dict) else {}


def is_unreadable(value: Any) -> bool:
    """Whether a cell that should hold an object holds some other text."""
    is_blank = not isinstance(value, str) or value.strip().lower() in ("", "null", "none", "nan", "\\n")
    return not is_blank and not isinstance(_written_out(value), dict)


def items(value: Any) -> list[Any]:
    value = _written_out(value)
    return value if isinstance(value, list) else []


def objects(value: Any) -> list[dict[str, Any]]:
    return [item for item in items(value) if isinstance(item, dict)]


def inner(row: dict[str, Any], *path: str) -> dict[str, Any]:
    for key in path:
        row = table(row.get(key))
    return row


def tools_in(reply: Any) -> tuple[str, ...]:
    """The tools that a reply calls. One that is written out as text is parsed only if it could hold a call."""
    if isinstance(reply, str):
        reply = _written_out(reply) if "tool" in reply or "function" in reply else None
    if isinstance(reply, list):  # perhaps of the calls themselves
        return tuple(name for part in objects(reply) for name in called_in(part, part.get("type") == "function"))
    return called_in(reply)


def whole(value: Any) -> int:
    """A count that only serves as a check, so 0 when it can't be read."""
    try:
        return values.count(value) or 0
    except ValueError:
        return 0


def new_id() -> str:
    """For a run or a row that has none."""
    return f"\0{next(_NUMBERS)}"


def _written_out(value: Any) -> Any:
    for _ in range(2):
        if isinstance(value, str) and value.lstrip().startswith(("{", "[", '"')):
            try:
                value = json.loads(value)
            except (ValueError, RecursionError):
                return _as_python_prints(value)
    return value


def _as_python_prints(text: str) -> Any:
    """As pandas writes a dict into a cell. It is parsed and never run."""
    if len(text) > _LONGEST_LITERAL:
        return None
    try:
        with warnings.catch_warnings(action="ignore"):
            return _plain(ast.parse(text.strip(), mode="eval").body)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None


def _plain(node: ast.expr | None) -> Any:
    match node:
        case ast.Constant(value=str() | int() | float() as value):
            return value
        case ast.Dict(keys, inside):
            return {str(_plain(key)): _plain(value) for key, value in zip(keys, inside, strict=True)}
        case ast.List(inside) | ast.Tuple(inside):
            return [_plain(value) for value in inside]
        case ast.Call(args=[only]):  # such as UUID('…') or Decimal('…')
            return _plain(only)
    return None
