"""The decision log as one table, in CSV or a workbook."""

import csv
import datetime
import io
import json
from collections.abc import Iterable, Iterator
from typing import Any

from advisor.exports.pilot_sheets import as_text
from advisor.exports.workbook.book import Book
from advisor.records.portfolio import model_words

# By a record's column: its heading and its unit.
COLUMNS = {
    "id": ("Record", "number"),
    "title": ("Title", ""),
    "status": ("Status", ""),
    "chosen": ("Chosen", ""),
    "baseline": ("Savings are against", ""),
    "currency": ("Currency", ""),
    "cash": ("Cash a month", "money"),
    "actual_cash": ("Actual cash a month", "money"),
    "hours_freed": ("Hours freed a month", "tasks"),
    "actual_hours_freed": ("Actual hours freed a month", "tasks"),
    "handoffs": ("Hand-offs", "share"),
    "actual_handoffs": ("Actual hand-offs", "share"),
    "build_overrun": ("Build, over its estimate", "money"),
    "monthly_cost": ("All costs a month", "money"),
    "monthly_saving": ("Saves or earns a month", "money"),
    "ceiling": ("Ceiling of a month", "money"),
    "has_no_ceiling": ("Has no ceiling", ""),
    "accepted_by": ("Bill accepted by", ""),
    "model_shares": ("Models", ""),
    "owner": ("Owner", ""),
    "overturned": ("Overturned", ""),
    "reasons_to_look": ("Needs a look", ""),
    "review_on": ("Look again on", ""),
    "saved_at": ("Saved", ""),
    "earlier_saving": ("Saved a month by the records that it supersedes", "money"),
    "earlier_hours_freed": ("Hours freed a month by them", "tasks"),
}


def _cells(row: dict[str, Any]) -> Iterator[str | float]:
    for key in COLUMNS:
        value = row[key]
        if key == "model_shares":
            yield "; ".join(map(model_words, json.loads(value)))
        elif isinstance(value, bool):
            yield "yes" if value else "no"
        elif isinstance(value, datetime.date):
            yield value.isoformat()
        else:
            yield "" if value is None else value


def portfolio_as_csv(rows: Iterable[dict[str, Any]]) -> str:
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(heading for heading, _ in COLUMNS.values())
    for row in rows:
        writer.writerow(as_text(cell) if isinstance(cell, str) else f"{cell:.10g}" for cell in _cells(row))
    return f"\ufeff{text.getvalue()}"  # without the mark, Excel misreads all but ASCII


def portfolio_as_workbook(rows: Iterable[dict[str, Any]]) -> bytes:
    target, at = io.BytesIO(), 0
    book = Book(target)
    sheet, units = book.book.add_worksheet("Records"), [unit for _, unit in COLUMNS.values()]
    for column, (heading, unit) in enumerate(COLUMNS.values()):
        book.text(sheet, 0, column, heading, "heading", unit)
        sheet.set_column(column, column, 40 if heading == "Title" else 16)
    for at, row in enumerate(rows, 1):
        for column, cell in enumerate(_cells(row)):
            if not isinstance(cell, str):
                sheet.write_number(at, column, cell, book.look("formula", units[column]))
            elif cell:
                book.text(sheet, at, column, cell, "formula")
    sheet.freeze_panes(1, 2)
    sheet.autofilter(0, 0, at, len(COLUMNS) - 1)
    book.book.close()
    return target.getvalue()
