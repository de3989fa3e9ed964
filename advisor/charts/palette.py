"""The charts' colours for a reader with no style sheet. They are held once, in the theme, and read from it here."""

import re
from functools import cache
from pathlib import Path
from typing import Any

_PACKAGE = Path(__file__).parents[1]
_COLOUR = re.compile(r"var\(--([\w-]+)")


@cache
def light_colours() -> dict[str, str]:
    static = _PACKAGE / "static" if (_PACKAGE / "static").is_dir() else _PACKAGE.parent / "static"  # in a checkout
    theme = (static / "css/base.css").read_text(encoding="utf-8")
    return dict(re.findall(r"--([\w-]+): light-dark\((#\w+),", theme))


def in_light_colours(node: Any, key: str = "") -> Any:
    """A copy of a figure. Only a colour's own key is looked at, since a name is users' text."""
    if isinstance(node, dict):
        return {name: in_light_colours(value, name) for name, value in node.items()}
    if isinstance(node, list | tuple):
        return [in_light_colours(item, key) for item in node]
    if key.endswith("color") and isinstance(node, str) and (named := _COLOUR.match(node)):
        return light_colours().get(named[1], light_colours()["accent"])
    return float(node) if isinstance(node, float) else node  # Plotly copies it, which a range's median won't allow
