"""The Months sheet: a row for each month, and a block of columns for today and for each priced candidate."""

import math
from collections.abc import Mapping

import numpy as np
from xlsxwriter.utility import xl_col_to_name, xl_range_abs, xl_rowcol_to_cell

from advisor.core.document.schema import TODAY
from advisor.core.figure import known
from advisor.core.pricing.cash_flow import PAYBACK_MONTHS, CashFlow
from advisor.exports.workbook.book import Book
from advisor.exports.workbook.month_columns import Column, block, shared_columns, without_old_fees

LEGEND = (
    "Change the growth, the months or the rate on the Costs sheet, and these follow. An option's costs include what "
    "the old way still does. Grey months are past the life. The + signs above the columns unfold the working."
)
_NAME_ROW, _GAIN_ROW, _HEADING_ROW, _FIRST_ROW = 2, 3, 4, 5
_SHARED = ""  # the name of the block that the others share, which no option can have


class MonthsSheet:
    def __init__(self, flows: Mapping[str, CashFlow], baseline: str) -> None:
        """`flows` are by the name of their column on the Costs sheet."""
        today, self.baseline = flows[TODAY], baseline
        self.longest_life = max(PAYBACK_MONTHS, 12 * math.ceil(today.life_in_months / 12))
        self.count = self.longest_life + 11  # a contract's last year runs on past the life
        k = np.arange(1, self.count + 1)[:, None]
        self.blocks = {_SHARED: shared_columns(today.horizon, k)}
        for name, flow in flows.items():
            if known(flow.lifetime) is not None:
                columns = block(flow, k, has_fees=name != TODAY)
                self.blocks[name] = without_old_fees(columns) if baseline == TODAY else columns
        self.places: dict[str, dict[str, int]] = {}  # of each block's columns, the working last
        for name, columns in self.blocks.items():
            first = sum(map(len, self.places.values()))
            in_order = sorted(columns, key=[key for key in columns if columns[key].is_working].__contains__)
            self.places[name] = {key: at for at, key in enumerate(in_order, first)}

    def ranges(self, name: str) -> dict[str, str]:
        """What the Costs sheet's formulas call this block's columns."""
        found = {f"months_{key}": f"Months!{self._whole(at)}" for key, at in self.places.get(name, {}).items()}
        return found | {"longest_life": str(self.longest_life)}

    def write(
        self, book: Book, names: Mapping[str, str], costs: Mapping[str, Mapping[str, str]], gains: Mapping[str, float]
    ) -> None:
        """Each is by a block's name: what it is shown as, its cells on the Costs sheet by key, and its gain."""
        self.book, self.sheet = book, book.book.add_worksheet("Months")
        book.text(self.sheet, 0, 0, "Month by month", "title")
        book.text(self.sheet, 1, 0, LEGEND, "formula")
        for name, columns in self.blocks.items():
            first, addresses = min(self.places[name].values()), self._addresses(name, costs)
            if name != _SHARED:
                book.text(self.sheet, _NAME_ROW, first, names[name], "result")
            if name in gains and name != self.baseline:
                book.text(self.sheet, _GAIN_ROW, first, "Gain over the life", "formula")
                look = book.look("result", "whole")
                self.sheet.write_formula(_GAIN_ROW, first + 2, f"={costs[name]['gain']}", look, gains[name])
            for key, column in columns.items():
                self._write_column(self.places[name][key], column, addresses)
        self._set_up_page()

    def _whole(self, column: int) -> str:
        return xl_range_abs(_FIRST_ROW, column, _FIRST_ROW + self.count - 1, column)

    def _addresses(self, name: str, costs: Mapping[str, Mapping[str, str]]) -> dict[str, str]:
        """What each name in braces stands for. The row is left to be filled in."""
        found = {"position_before": "{before}"}
        for prefix, owner in (("", _SHARED), ("", name), ("baseline_", self.baseline)):
            found |= {prefix + key: cell for key, cell in costs.get(owner, {}).items()}
            for key, at in self.places[owner].items():
                found[prefix + key] = f"{xl_col_to_name(at)}{{row}}"
                found[f"all_{prefix}{key}"] = self._whole(at)
        return found

    def _write_column(self, at: int, column: Column, addresses: dict[str, str]) -> None:
        self.sheet.set_column(at, at, 13, options={"level": 1, "hidden": True} if column.is_working else {})
        self.book.text(self.sheet, _HEADING_ROW, at, column.heading, "heading", "name")
        look, formula = self.book.look("formula", column.unit), column.formula.format(**addresses)
        values = np.broadcast_to(np.ravel(column.values), self.count).tolist()
        for row, value in enumerate(values, _FIRST_ROW):
            if not formula:
                self.sheet.write_number(row, at, value, look)
                continue
            before = xl_rowcol_to_cell(row - 1, at) if row > _FIRST_ROW else f"-{addresses.get('build')}"
            self.sheet.write_formula(row, at, f"={formula.format(row=row + 1, before=before)}", look, value)

    def _set_up_page(self) -> None:
        last_row, last_column = _FIRST_ROW + self.count - 1, sum(map(len, self.places.values())) - 1
        past_the_life = {
            "type": "formula",
            "criteria": f"=$A{_FIRST_ROW + 1}-1>=life_months",
            "format": self.book.book.add_format({"font_color": "#999999"}),
        }
        self.sheet.conditional_format(_FIRST_ROW, 0, last_row, last_column, past_the_life)
        self.sheet.set_row(_HEADING_ROW, 46)
        self.sheet.freeze_panes(_FIRST_ROW, 1)
        self.sheet.repeat_rows(_NAME_ROW, _HEADING_ROW)
        self.sheet.set_landscape()
        self.sheet.fit_to_pages(1, 0)
