"""The Other shapes sheet: the references, with a model bill each. Only those of a board have a lifetime, as saved."""

from xlsxwriter.utility import xl_rowcol_to_cell

from advisor.core.report.result import Result
from advisor.exports.workbook.book import Book, Cell
from advisor.records.result_tables import short_ladder


def write_references_sheet(book: Book, results: Result) -> None:
    ladder = short_ladder(results)
    if not ladder.rows:
        return
    sheet = book.book.add_worksheet("Other shapes")
    last = len(ladder.headings) + 1
    sheet.set_column(0, last - 1, 26)
    sheet.set_column(last, last, 110)
    sheet.set_landscape()
    sheet.fit_to_pages(1, 0)
    for column, heading in enumerate(["For reference only", *ladder.headings, "What it must buy, as saved"]):
        book.text(sheet, 0, column, heading, "heading", "name" if heading in ladder.headings else "")
    for at, row in enumerate(ladder.rows, 1):
        a_run, a_month, *as_saved = (cell.value for cell in row.cells)
        book.text(sheet, at, 0, row.name)
        if a_run is None:
            book.text(sheet, at, 1, "no price", "fixed", "run_money")
        else:
            sheet.write_number(at, 1, a_run, book.look("fixed", "run_money"))
            bill = f"=per_month*{xl_rowcol_to_cell(at, 1)}"
            sheet.write_formula(at, 2, bill, book.look("formula", "money"), a_month)
        for column, amount in enumerate(as_saved, 3):
            book.cell(sheet, at, column, Cell(amount, look="fixed"), "money")
        book.text(sheet, at, last, " ".join([*(f"{tag.words.capitalize()}." for tag in row.tags), *row.remarks]))
