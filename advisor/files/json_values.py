"""JSON values from a text: one to a line as a stream, or whole documents."""

import json
import re
from collections.abc import Callable, Iterator
from itertools import chain
from typing import IO, Any

import orjson

from advisor.files.errors import FileError
from advisor.files.unpacking import MAX_PIECE, too_large

MAX_DEPTH = 200
_LONG_INTEGER = re.compile(r":\s*\d{20}")  # orjson would turn a 128-bit id into a float
_SPACE = re.compile(r"[\s,]*")


def depth(data: Any) -> int:
    """How deeply plain data is nested, found without recursion."""
    levels, level = 0, [data]
    while level := [node for node in level if isinstance(node, dict | list)]:
        levels += 1
        level = [item for node in level for item in (node.values() if isinstance(node, dict) else node)]
    return levels


def _too_deep(line: int) -> FileError:
    return FileError(f"is nested too deeply at line {line}: the limit is {MAX_DEPTH} levels.")


def loads(text: str, line: int) -> Any:
    try:
        try:
            value = json.loads(text) if _LONG_INTEGER.search(text) else orjson.loads(text)
        except orjson.JSONDecodeError:  # Python's own writer allows NaN and half a surrogate pair
            value = json.loads(text)
    except RecursionError:
        raise _too_deep(line) from None
    if len(text) > 2 * MAX_DEPTH and text.count("{") + text.count("[") > MAX_DEPTH and depth(value) > MAX_DEPTH:
        raise _too_deep(line)
    return value


def documents(text: IO[str], skip: Callable[[int, str], None]) -> Iterator[tuple[int, Any]]:
    """Each value, with the line on which it starts."""
    lines = ((number, line) for number, line in enumerate(text, 1) if not line.isspace())
    first_number, first = next(lines)
    try:
        value = loads(first, first_number)
    except FileError:
        raise
    except ValueError:
        second = next(lines, (first_number, ""))
        if not (len(first.strip()) > 1 and _is_an_object(second[1]) and first.lstrip().startswith("{")):
            yield from _whole(
                "\n" * (first_number - 1) + first + "\n" * (second[0] - first_number - 1) + second[1], text
            )
            return
        lines, broken = chain([second], lines), first_number  # type: ignore[assignment]
    else:
        broken = 0
        yield first_number, value
    for number, line in lines:
        if broken:
            skip(broken, "it is not valid JSON")
        try:
            value, broken = loads(line.rstrip().removesuffix(","), number), 0
        except FileError:
            raise
        except ValueError:
            broken = number
        else:
            yield number, value
    if broken:
        raise FileError(f"is cut off or damaged: line {broken}, its last, is not whole JSON.")


def server_events(text: IO[str], skip: Callable[[int, str], None]) -> Iterator[tuple[int, Any]]:
    """Lines with a label before their JSON: a raw stream's `data:`, or the time in an export from CloudWatch."""
    for number, line in enumerate(text, 1):
        if line.isspace() or line.startswith(("event:", "id:", ":")) or line.rstrip().endswith("[DONE]"):
            continue
        try:
            yield number, loads(line[line.index("{") :], number)
        except FileError:
            raise
        except ValueError:
            skip(number, "it is not valid JSON")


def _is_an_object(line: str) -> bool:
    try:
        return line.startswith("{") and isinstance(orjson.loads(line), dict)
    except ValueError:
        return False


def _whole(start: str, rest: IO[str]) -> Iterator[tuple[int, Any]]:
    """One document, or several in a row, as a console exporter prints them."""
    text = start + rest.read(MAX_PIECE)
    if len(text) > MAX_PIECE:
        raise too_large("is one JSON document that is too large", MAX_PIECE)
    decoder, at, line = json.JSONDecoder(), 0, 1
    counted_to = 0
    while (at := _SPACE.match(text, at).end()) < len(text):  # type: ignore[union-attr]
        line, counted_to = line + text.count("\n", counted_to, at), at
        try:
            value, at = decoder.raw_decode(text, at)
        except RecursionError:
            raise _too_deep(line) from None
        except json.JSONDecodeError as error:
            is_cut = error.msg.startswith("Unterminated") or re.fullmatch(r"[^\]}]{0,20}\s*", text[error.pos :])
            raise FileError(f"is {'cut off' if is_cut else 'not valid JSON'} at line {error.lineno}.") from None
        except ValueError:
            raise FileError(f"has a number that is too long, after line {line}.") from None
        if depth(value) > MAX_DEPTH:
            raise _too_deep(line)
        yield line, value
