"""What the commands share: numbers as arguments, and tables and lists for a terminal."""

import argparse
from collections.abc import Callable
from typing import Any

from advisor.charts.style import letters_wide
from advisor.core.document.inputs import Input


def read_as(described: Input) -> Callable[[str], Any]:
    """The `type` of an argument that is checked as a decision's inputs are."""

    def read(text: str) -> Any:
        try:
            return described.check(text)
        except ValueError as error:
            raise argparse.ArgumentTypeError(str(error)) from None

    return read


def bulleted(heading: str, items: list[str]) -> list[str]:
    return ["", f"{heading}:", *(f"- {item}" for item in items)] if items else []


def aligned(rows: list[list[str]]) -> list[str]:
    """Each row is a name, its numbers, and a remark."""
    widths = [max(map(letters_wide, column)) for column in zip(*rows, strict=True)]
    lines = []
    for name, *numbers, remarks in rows:
        cells = [
            " " * (room - letters_wide(number)) + number for number, room in zip(numbers, widths[1:], strict=False)
        ]
        lines.append("  ".join([name + " " * (widths[0] - letters_wide(name)), *cells, remarks]).rstrip())
    return lines
