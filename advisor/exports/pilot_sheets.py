"""The sheet on which a team fills in a pilot's results, as a workbook and as CSV."""

import csv
import io
from collections.abc import Iterator

from advisor.core.report.pilot_plan import Plan
from advisor.exports.workbook.book import Book

_MEASURES = ["input_tokens", "output_tokens", "cached_tokens", "cost", "seconds"]
_CHOICES = {"outcome": ["right", "wrong", "handed"], "flawed": ["yes", "no"], "flagged": ["yes", "no"]}
_HINTS = {
    "outcome": "Wrong: it would have gone out, and shouldn't. Handed: it gave up, or you would have noticed.",
    "cached_tokens": "Of the input tokens.",
    "cost": "Of the whole run, in US dollars. Optional.",
}


def _header(plan: Plan) -> list[str]:
    kinds = {option["is_check"] for option in plan["options"]}
    graded = [*(["outcome"] if False in kinds else []), *(["flawed", "flagged"] if True in kinds else [])]
    return ["case", "option", *(["try"] if True in kinds else []), *graded, *_MEASURES]


def _rows(plan: Plan, first: int) -> Iterator[dict[str, int | str]]:
    for case in range(first, first + plan["cases"]):
        for option in plan["options"]:
            for number in range(1, option["tries"] + 1):
                yield {"case": case, "option": option["name"], "try": number}


def sheet_as_csv(plan: Plan, first: int = 1) -> str:
    """`first` is the id of its first case."""
    text = io.StringIO()
    writer = csv.DictWriter(text, _header(plan), extrasaction="ignore")
    writer.writeheader()
    writer.writerows(row | {"option": as_text(str(row["option"]))} for row in _rows(plan, first))
    return f"\ufeff{text.getvalue()}"  # without the mark, Excel misreads all but ASCII


def as_text(cell: str) -> str:
    """A spreadsheet would run a CSV's cell that starts as a formula does."""
    return f"'{cell}" if cell.startswith(("=", "+", "-", "@", "\t", "\r")) else cell


def sheet_as_workbook(plan: Plan, first: int = 1) -> bytes:
    target = io.BytesIO()
    book, header, rows = Book(target), _header(plan), list(_rows(plan, first))
    sheet = book.book.add_worksheet("Results")
    sheet.freeze_panes(1, 0)
    for column, title in enumerate(header):
        book.text(sheet, 0, column, title, "heading")
        sheet.set_column(column, column, 28 if title == "option" else 14)
        rule = {"validate": "list", "source": _CHOICES[title]} if title in _CHOICES else {"validate": "any"}
        if title in _CHOICES or title in _HINTS:
            sheet.data_validation(1, column, len(rows), column, rule | {"input_message": _HINTS.get(title, "")})
        for at, row in enumerate(rows, 1):
            if title == "option":
                book.text(sheet, at, column, str(row[title]), "formula")
            elif title in row:
                sheet.write_number(at, column, row[title])
    book.book.close()
    return target.getvalue()
