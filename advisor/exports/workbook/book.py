"""The workbook's file and its looks, and the one safe way to write text in it."""

import io
from typing import Any, NamedTuple

from xlsxwriter import Workbook

_NUMBER_FORMATS = {
    "share": "0.00%",
    "growth": "0.00%",
    "whole": "#,##0",
    "money": "#,##0.00",
    "run_money": "0.00####",
    "months": "0.0#",
    "tasks": "#,##0.0",
}
_LOOKS = {
    "input": {"font_color": "#1546B0", "bg_color": "#EEF4FF"},
    "fixed": {"font_color": "#444444", "bg_color": "#E6E6E6"},
    "formula": {},
    "aside": {"font_color": "#444444", "indent": 1},
    "result": {"bold": True},
    "heading": {"bold": True, "bottom": 1, "text_wrap": True, "valign": "bottom"},
    "title": {"bold": True, "font_size": 15},
    "text": {"text_wrap": True, "valign": "top"},
}


Value = float | str | None  # None is "no price", and "" an empty cell


class Cell(NamedTuple):
    value: Value
    formula: str = ""
    look: str = "formula"


Cells = dict[str, Cell]  # by each line's key


class Book:
    def __init__(self, target: io.BytesIO) -> None:
        self.book = Workbook(target, {"in_memory": True})
        self.formats: dict[tuple[str, str], Any] = {}

    def look(self, kind: str, unit: str = "") -> Any:
        if (kind, unit) not in self.formats:
            number = {"num_format": _NUMBER_FORMATS.get(unit, "General"), "align": "right"} if unit else {}
            self.formats[kind, unit] = self.book.add_format(_LOOKS[kind] | number)  # type: ignore[operator]
        return self.formats[kind, unit]

    def text(self, sheet: Any, row: int, column: int, text: str, kind: str = "text", unit: str = "") -> None:
        """Always as a string: `write` would turn text that starts with = into a formula."""
        # XlsxWriter takes a string in <r> tags for ready-made XML.
        sheet.write_string(row, column, f"{text} " if text.startswith("<r>") else text, self.look(kind, unit))

    def cell(self, sheet: Any, row: int, column: int, cell: Cell, unit: str) -> None:
        """Its formula has real addresses by now."""
        if cell.value is not None and cell.formula:
            sheet.write_formula(row, column, f"={cell.formula}", self.look(cell.look, unit), cell.value)
        elif cell.value == "":
            sheet.write_blank(row, column, None, self.look(cell.look, unit))
        elif cell.value is None or isinstance(cell.value, str):
            self.text(sheet, row, column, cell.value or "no price", cell.look, unit)
        else:
            sheet.write_number(row, column, cell.value, self.look(cell.look, unit))
