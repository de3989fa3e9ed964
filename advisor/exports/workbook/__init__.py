"""A revision as a workbook for finance: inputs in cells, and the money as live formulas over them.

`lines` says what the Costs sheet holds, `columns` what each cell comes to, `choice` how the best is picked, and
`costs_sheet` where it all stands. `month_columns` and `months_sheet` do as much for the Months sheet, and `timing`
joins the two. `board_sheet` has a board's rows, and the steps of its pipelines.
"""

import io

from advisor.exports.workbook.book import Book
from advisor.exports.workbook.costs_sheet import CostsSheet
from advisor.exports.workbook.pilot_sheet import write_pilot_sheet
from advisor.exports.workbook.record_sheet import write_record_sheet
from advisor.exports.workbook.references_sheet import write_references_sheet
from advisor.records.data import RecordFile
from advisor.records.still_standing import status_of


def workbook(record: RecordFile) -> bytes:
    target = io.BytesIO()
    book = Book(target)
    CostsSheet(book, record.latest).write(_about(record))
    write_references_sheet(book, record.latest.results)
    write_pilot_sheet(book, record.latest.results)
    write_record_sheet(book, record)
    book.book.close()
    return target.getvalue()


def _about(record: RecordFile) -> str:
    data, now = record.latest, status_of(record)
    which = f"Record {record.number}, revision {data.number}." if record.number else ""
    return " ".join(filter(None, [which, f"{now.status.title()}, {data.saved_at.date()}.", now.caveat]))
