"""The Pilot sheet: the evidence behind the shares that the Costs sheet has as fixed values."""

from advisor.core.report.result import Result
from advisor.exports.workbook.book import Book
from advisor.records.evidence import LIKENESS, evidence_tables, pilot_title


def write_pilot_sheet(book: Book, results: Result) -> None:
    if "pilot" not in results:
        return
    pilot, sheet = results["pilot"], book.book.add_worksheet("Pilot")
    sheet.set_column(0, 5, 28)
    sheet.set_landscape()
    sheet.fit_to_pages(1, 0)
    book.text(sheet, 0, 0, pilot_title(pilot), "title")
    book.text(sheet, 1, 0, " ".join(filter(None, [pilot.get("sentence"), LIKENESS, pilot["note"]])), "formula")
    at = 3
    for table in evidence_tables(pilot, results):
        book.text(sheet, at, 0, table.title, "result")
        for number, row in enumerate([table.headings, *table.rows]):
            for column, cell in enumerate(row):
                book.text(sheet, at + 1 + number, column, cell, "text" if number else "heading")
        at += len(table.rows) + 2
        book.text(sheet, at, 0, table.note, "formula")
        at += 2
