"""A batch of a table's cells, a column at a time."""

import re
from collections.abc import Sequence
from typing import Any

import numpy as np

from advisor.core.document.runs import MAX_CALL_TOKENS
from advisor.files.currencies import currencies_in, without_currency
from advisor.runlogs import values

BLANK = -1  # in place of a count or a run's number
Causes = dict[int, str]  # why a row is left out, by its position in its batch

_FRACTION = re.compile(r"(?<![\d.,])\d+([.,])(?!0+\b)(?:\d{1,2}|\d{4,})(?![\d.,])")
_DECIMAL_COMMA = re.compile(r"(?<![\d.,])0,\d|\d,(?:\d{1,2}|\d{4,})(?![\d.,])")


def counts(cells: Sequence[str], key: str, causes: Causes) -> Any:
    """Plain digits are read all at once, and anything else a cell at a time."""
    joined = " ".join(cells)
    if joined.isspace() or not joined:
        return np.full(len(cells), BLANK, np.int32)
    if joined.isascii() and len(joined.encode().translate(None, b"0123456789")) == len(cells) - 1:  # only the spaces
        if "" in cells:
            joined = " ".join(cell or str(BLANK) for cell in cells)
        column = np.fromstring(joined, np.int64, sep=" ")
        if column.max() <= MAX_CALL_TOKENS:
            return column.astype(np.int32)
    column = np.full(len(cells), BLANK, np.int32)
    points = set(_FRACTION.findall(joined))  # beside 98.5, the point in 112.125 doesn't mark thousands
    for index, cell in enumerate(cells):
        try:
            is_fraction = points and cell[-4:-3] in points and cell[:-4].strip().isdigit()
            found = values.count(f"{cell}0" if is_fraction else cell)
            column[index] = BLANK if found is None else found
        except ValueError as error:
            causes.setdefault(index, f"its count of {key.replace('_', ' ')} {error}")
    return column


def amounts(cells: Sequence[str], currency: str = "USD") -> Any:
    """As `values.stated_cost` reads each. Plain numbers are read all at once. One in another currency is NaN."""
    try:
        column = np.array(cells, float)
    except ValueError:
        if currency != "USD":
            cells = [without_currency(cell) if is_in(currency, cell) else "?" for cell in cells]
        if _DECIMAL_COMMA.search(";".join(cells)):  # beside 0,25, the comma in 1,234 doesn't mark thousands
            cells = [cell if "." in cell else cell.replace(",", ".") for cell in cells]
        return np.array([values.stated_cost(cell) for cell in cells], float)
    return np.where((column < 0) | (column >= values.MOST_DOLLARS), np.nan, np.nan_to_num(column))


def is_in(currency: str, cell: str) -> bool:
    """Whether a cell has no mark of any other. A bare $ is any country's dollar."""
    marks = currencies_in([cell.replace("$", "", 1) if cell.lstrip()[:1] == "$" and currency[-1] == "D" else cell])
    return all(currency in mark for mark in marks)


def line_numbers(lines: Sequence[int]) -> Any:
    if isinstance(lines, range):  # the usual case, which NumPy fills much faster this way
        return np.arange(lines.start, lines.stop, dtype=np.int32)
    return np.array(lines, np.int32)
