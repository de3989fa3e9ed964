"""Reach into a JSON object whose shape can't be trusted."""

import json
from typing import Any


def first(row: dict[str, Any], *keys: str) -> Any:
    for key in keys:
        if (value := row.get(key)) is not None and value != "":
            return value
    return None


def table(value: Any) -> dict[str, Any]:
    """An inner object, which an export may have written out as text, even twice."""
    for _ in range(2):
        if isinstance(value, str) and value.lstrip().startswith(("{", '"')):
            try:
                value = json.loads(value)
            except (ValueError, RecursionError):
                return {}
    return value if isinstance(value, dict) else {}
