"""Tables for a terminal."""

import unicodedata


def aligned(rows: list[list[str]]) -> list[str]:
    """Each row is a name, its numbers, and a remark."""

    def width(text: str) -> int:
        return sum(2 if unicodedata.east_asian_width(character) in "WF" else 1 for character in text)

    widths = [max(map(width, column)) for column in zip(*rows, strict=True)]
    lines = []
    for name, *numbers, remarks in rows:
        cells = [" " * (room - width(number)) + number for number, room in zip(numbers, widths[1:], strict=False)]
        lines.append("  ".join([name + " " * (widths[0] - width(name)), *cells, remarks]).rstrip())
    return lines
