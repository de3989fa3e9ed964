"""The Record sheet: what was decided, and on which answers, prices and inputs, as fixed text."""

from collections.abc import Sequence
from typing import Any

from advisor.drafts.answers import answered
from advisor.drafts.price_words import price_source, price_words
from advisor.exports.assumptions import PRICE_KEYS, assumptions
from advisor.exports.workbook.book import Book
from advisor.records.data import RecordFile
from advisor.records.details import details
from advisor.records.still_standing import links_to_others, status_of

TEXT_WIDTH = 50  # characters
_LINE_HEIGHT, _MOST_HEIGHT = 15, 400  # points

Row = Sequence[str]


def write_record_sheet(book: Book, record: RecordFile) -> None:
    sheet = book.book.add_worksheet("Record")
    sheet.set_column(0, 2, TEXT_WIDTH)
    sheet.fit_to_pages(1, 0)
    for row, (look, cells) in enumerate(_rows(record)):
        for column, text in enumerate(cells):
            book.text(sheet, row, column, text, look)
        sheet.set_row(row, _height(cells))


def _rows(record: RecordFile) -> list[tuple[str, Row]]:
    """Each row, after the name of its look."""
    data, now = record.latest, status_of(record)
    which = {"Record": str(record.number or ""), "Revision": str(data.number) if record.number else ""}
    standing = {"Status": now.status, "Standing": now.caveat} | links_to_others(record)
    told = which | standing | details(data, without=("Title", "Status", "Safeguards ticked"))
    sections: dict[Row, Sequence[Row]] = {
        ("The record (fixed text)", "", ""): [(label, text) for label, text in told.items() if text],
        ("Safeguard", "Committed to", ""): [(each.text, "yes" if each.ticked else "no") for each in data.safeguards],
        ("Question", "Answer", "Note"): answered(data.document),
        ("Model", "Dollars for a million tokens", "Source"): [
            (name, _prices(model), price_source(model)) for name, model in data.prices.items()
        ],
        ("Of", "Input", "Value as saved"): assumptions(data),
        ("Warnings", "", ""): [("", warning) for warning in data.results["warnings"]],
    }
    rows: list[tuple[str, Row]] = []
    for header, section in sections.items():
        if section:
            rows.append(("heading", header))
            rows += [("text", cells) for cells in section]
            rows.append(("text", ()))
    return rows


def _prices(model: dict[str, Any]) -> str:
    return "; ".join(f"{key.replace('_', ' ')} {price_words(model, key)}" for key in PRICE_KEYS)


def _height(cells: Row) -> int:
    """An estimate, since not every spreadsheet fits a row to its wrapped text on opening."""
    room = TEXT_WIDTH - 6  # lines break between words, so they are seldom full
    wrapped_lines = [sum(len(line) // room + 1 for line in text.split("\n")) for text in cells]
    return min(_LINE_HEIGHT * max(wrapped_lines, default=1) + 1, _MOST_HEIGHT)
