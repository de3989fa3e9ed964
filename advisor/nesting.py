"""How deeply plain data is nested, found without recursion."""

from typing import Any


def depth(data: Any) -> int:
    levels, level = 0, [data]
    while level := [node for node in level if isinstance(node, dict | list)]:
        levels += 1
        level = [item for node in level for item in (node.values() if isinstance(node, dict) else node)]
    return levels
