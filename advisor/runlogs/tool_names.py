"""The names of the tools that a reply or a cell says were called. Nothing here looks inside a call's arguments."""

import ast
import json
import re
from typing import Any

from advisor.core.document.paths import LONGEST_NAME, OTHER
from advisor.runlogs import values

# Where a reply keeps its parts. A request's `tools` and `messages` are not among them: those were only offered or sent.
_CALL_LISTS = frozenset({"tool_calls", "toolCalls", "function_call", "functionCall", "toolUse", "message.tool_calls"})
HOLDERS = _CALL_LISTS | {"choices", "candidates", "generations", "output", "message", "delta", "content", "parts"}
_INSIDE = HOLDERS | {"kwargs", "additional_kwargs", "tool_call"}
_CALL_TYPES = {
    *("tool_use", "server_tool_use", "mcp_tool_use", "tool_call", "tool-call"),
    *("function_call", "custom_tool_call", "mcp_call"),
}
_NAMES = ("name", "function_name", "toolName", "tool_name", "tool_call.function.name")
_DEEPEST = 10
_COLOUR = re.compile(r"\x1b\[[\d;]*m")  # a terminal's, which may hold a semicolon
_WITH_ARGUMENTS = re.compile(r"(?:^|;)\s*[\w.-]+(?:\(|:?\s*\{)")


def tool_name(value: Any) -> str:
    """On one line and within the limit. Empty for anything but text."""
    name = " ".join(value[: 4 * LONGEST_NAME].split()) if isinstance(value, str) else ""
    return (name if name.isprintable() else "".join(filter(str.isprintable, name)))[:LONGEST_NAME].strip()


def called_in(reply: Any, is_a_call: bool = False, depth: int = 0) -> tuple[str, ...]:
    """Of a response or message in any provider's shape."""
    if depth > _DEEPEST:
        return ()
    if isinstance(reply, list):
        return tuple(name for part in reply for name in called_in(part, is_a_call, depth + 1))
    if not isinstance(reply, dict):
        return ()
    kind = str(reply.get("type"))
    if (is_a_call or kind in _CALL_TYPES) and "tool_call" not in reply:
        function = reply.get("function") or reply.get("custom")
        named = function.get("name") if isinstance(function, dict) else function
        name = tool_name(named or next((reply[key] for key in _NAMES if key in reply), None))
        return (name,) if name else ()
    if kind.endswith("_call") and kind not in _CALL_TYPES:  # a tool of OpenAI's own, such as web_search_call
        return (tool_name(kind.removesuffix("_call")) or OTHER,)
    inner = (key for key in reply if key in _INSIDE)
    return tuple(name for key in inner for name in called_in(reply[key], is_a_call or key in _CALL_LISTS, depth + 1))


def listed_in(cell: str) -> tuple[str, ...]:
    """Of a table's cell: names between semicolons, or a list of names or of calls."""
    cell = _COLOUR.sub("", cell).strip()
    if cell.startswith(("[", "{")):
        found = _parsed(cell)
        if found is None:  # perhaps cut short, with arguments that can't be told from names
            return (OTHER,)
        parts = found if isinstance(found, list) else [found]
        return tuple(name for part in parts for name in _of_a_part(part))
    if _WITH_ARGUMENTS.search(cell):
        cell = _without_arguments(cell)
    return tuple(name for name in map(tool_name, cell.split(";")) if not values.is_blank(name))


def _of_a_part(part: Any) -> tuple[str, ...]:
    if isinstance(part, str):
        name = tool_name(_without_arguments(part) if _WITH_ARGUMENTS.match(part) else part)
        return (name,) if name else ()
    return called_in(part) or called_in(part, is_a_call=True)


def _parsed(cell: str) -> Any:
    """As JSON, or as pandas writes a list."""
    for parse in (json.loads, ast.literal_eval) if len(cell) < 100_000 else (json.loads,):
        try:
            return parse(cell)
        except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
            continue
    return None


def _without_arguments(cell: str) -> str:
    """`search(q="a;b"); read` is `search; read`."""
    kept, depth = [], 0
    for piece in re.findall(r""""(?:[^"\\]|\\.)*"?|[(){}]|[^"(){}]+""", cell):
        if piece in ("(", "{"):
            depth += 1
        elif piece in (")", "}"):
            depth = max(depth - 1, 0)
        elif not depth:
            kept.append(piece.rstrip(": "))
    return "".join(kept)
