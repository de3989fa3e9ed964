"""A revision as a workbook for finance: inputs in cells, and the money as live formulas over them."""

import io
from typing import Any

from xlsxwriter import Workbook
from xlsxwriter.utility import xl_col_to_name

from advisor.core.document.inputs import inputs_of
from advisor.core.document.schema import Option, Task
from advisor.core.questions.wording import BY_HAND_NAME
from advisor.core.report.objections import objections
from advisor.drafts.descriptions import answered, price_source, price_words, stated_inputs
from advisor.records.data import RecordFile, RevisionData

TASK_INPUTS = (
    *("per_month", "minutes_by_hand", "hourly_rate", "builder_rate", "life_months"),
    *("error_cost", "error_share_by_hand", "flaw_share"),
)
OPTION_INPUTS = [key for key, described in inputs_of(Option).items() if described.is_number]
FIXED = {
    "run_cost": ("Mean cost of a run", "run_money"),
    "uncapped": ("Runs that hit no cap", "share"),
    "flaws_passing": ("Flaws that pass every check", "share"),
    "sound_passing": ("Sound tasks that pass every check", "share"),
}
# Each line's label, unit and formula. A name in braces is that option's cell, and a bare one is an input of the task.
FORMULAS = {
    "missed": ("Flawed tasks that pass", "share", "(1-{handoff_share})*{uncapped}*flaw_share*{flaws_passing}"),
    "sound": ("Sound tasks that pass", "share", "(1-{handoff_share})*{uncapped}*(1-flaw_share)*{sound_passing}"),
    "handed": ("Tasks that go to a person", "share", "MAX(1-{missed}-{sound},0)"),
    "wrong": (
        "Wrong results that get through",
        "share",
        "({missed}+{sound}*{error_share})*(1-{review_share}*{review_catch_share})",
    ),
    "model": ("Model bill a month", "money", "per_month*{run_cost}"),
    "people": (
        "People a month",
        "money",
        "per_month*({handed}*{handoff_minutes}+(1-{handed})*{review_share}*{review_minutes})/60*hourly_rate",
    ),
    "errors": ("Errors a month", "money", "per_month*({wrong}+{handed}*error_share_by_hand)*error_cost"),
    "fees": ("Fees a month", "money", "MAX({fee_minimum},per_month*(1-{handed})*{fee_per_task})"),
    "total": ("Total a month", "money", "{model}+{people}+{errors}+{fees}+{upkeep_per_month}"),
    "saving": ("Saving a month", "money", "{today}-{total}"),
    "build": ("Build cost", "money", "{build_hours}*builder_rate"),
    "payback": ("Payback, in months", "months", 'IF({saving}>{today}/10^12,{build}/{saving},"never")'),
    "lifetime": ("Lifetime cost", "money", "{build}+life_months*{total}"),
}
TEXT_WIDTH = 50
HEADLINE_LINES = ("total", "saving", "build", "payback", "lifetime")
LEGEND = (
    "Blue cells are inputs: change them, and the black formulas follow. Grey cells are fixed values, priced call by "
    "call by Shape Advisor from the token sizes, turns and prices on the other sheet. They and the exclusions don't "
    "follow a change made here. A range stands at its median."
)
_NUMBER_FORMATS = {"share": "0.00%", "money": "#,##0.00", "run_money": "0.00####", "months": "0.0", "tasks": "#,##0.0"}
_LOOKS = {
    "input": {"font_color": "#1546B0", "bg_color": "#EEF4FF"},
    "fixed": {"font_color": "#444444", "bg_color": "#E6E6E6"},
    "formula": {},
    "result": {"bold": True},
    "heading": {"bold": True, "bottom": 1, "text_wrap": True, "valign": "bottom"},
    "title": {"bold": True, "font_size": 15},
    "text": {"text_wrap": True, "valign": "top"},
}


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


def workbook(record: RecordFile) -> bytes:
    target = io.BytesIO()
    book = Book(target)
    _costs(book, record.latest)
    _record(book, record.latest)
    book.book.close()
    return target.getvalue()


def _costs(book: Book, data: RevisionData) -> None:
    sheet, document, result = book.book.add_worksheet("Costs"), data.as_saved(), data.results
    sheet.set_column(0, 0, 38)
    sheet.set_column(1, len(document.options) + 1, 17)
    sheet.freeze_panes(0, 1)
    sheet.set_landscape()
    sheet.fit_to_pages(1, 1)
    book.text(sheet, 0, 0, data.title, "title")
    about = (
        f"{data.status.title()}, {data.saved_at.date()}. Chosen: {data.chosen_name}. Amounts are in "
        f"{result['currency']}."
    )
    book.text(sheet, 1, 0, about, "formula")
    sheet.merge_range(2, 0, 2, 4, LEGEND, book.look("text"))
    sheet.set_row(2, 48)
    book.text(sheet, 4, 0, "The task", "heading")
    book.text(sheet, 4, 1, "", "heading")
    for row, key in enumerate(TASK_INPUTS, 5):
        described = inputs_of(Task)[key]
        book.text(sheet, row, 0, _label(described))
        sheet.write_number(row, 1, getattr(document.task, key), book.look("input", described.unit))
        book.book.define_name(key, f"=Costs!$B${row + 1}")

    sections = {
        "Results": {key: FORMULAS[key][:2] for key in HEADLINE_LINES} | {"remarks": ("Remarks", "")},
        "Working": {key: line[:2] for key, line in FORMULAS.items() if key not in HEADLINE_LINES},
        "Each option's inputs": {
            key: (_label(each), each.unit) for key in OPTION_INPUTS if (each := inputs_of(Option)[key])
        },
        "Fixed values": FIXED,
    }
    rows, units, row = {}, {}, 5 + len(TASK_INPUTS)
    for heading, lines in sections.items():
        row += 1
        for column, name in enumerate([heading, BY_HAND_NAME, *(option.name for option in document.options)]):
            book.text(sheet, row, column, name, "heading", "name" * bool(column))
        sheet.set_row(row, 32)
        for key, (label, units[key]) in lines.items():
            rows[key] = row = row + 1
            book.text(sheet, row, 0, label)
        row += 1
    sheet.set_row(rows["remarks"], 46)

    today = f"$B${rows['total'] + 1}"
    by_hand = "=per_month*(minutes_by_hand/60*hourly_rate+error_share_by_hand*error_cost)"
    sheet.write_formula(rows["total"], 1, by_hand, book.look("result", "money"), result["today"]["monthly"])
    sheet.write_formula(
        rows["lifetime"], 1, f"=life_months*{today}", book.look("result", "money"), result["today"]["lifetime"]
    )
    for column, (option, entry) in enumerate(zip(document.options, result["options"], strict=True), 2):
        cells = {key: f"{xl_col_to_name(column)}{row + 1}" for key, row in rows.items()} | {"today": today}
        values = _values(document.task, option, entry)
        for key, row in rows.items():
            kind = (
                "result"
                if key in HEADLINE_LINES
                else "formula"
                if key in FORMULAS
                else "fixed"
                if key in FIXED
                else "input"
            )
            look = book.look(kind, units[key])
            if key == "remarks":
                remarks = objections(entry)
                book.text(
                    sheet,
                    row,
                    column,
                    "; ".join(remarks + ["on guessed figures"] * (not entry["confirmed"])),
                    "text",
                    "name",
                )
            elif values[key] is None:
                book.text(sheet, row, column, "no price", kind, units[key])
            elif key in FORMULAS:
                sheet.write_formula(row, column, f"={FORMULAS[key][2].format(**cells)}", look, values[key])
            elif key == "handoff_minutes" and option.handoff_minutes is None:
                sheet.write_formula(row, column, "=minutes_by_hand", book.look("formula", units[key]), values[key])
            else:
                sheet.write_number(row, column, values[key], look)


def _label(described: Any) -> str:
    return f"{described.label}, in {described.unit}" if described.unit in ("hours", "months") else str(described.label)


def _values(task: Task, option: Option, entry: dict[str, Any]) -> dict[str, Any]:
    """What each cell holds before anything is recomputed. None is "no price"."""

    def passing(key: str) -> float | None:
        share = 1.0
        for step, figures in zip(option.steps, entry["steps"], strict=True):
            if figures.get(key, 0) is None:
                return None
            share *= 1 - step.share * figures.get(key, 0)
        return share

    values = {key: getattr(option, key) for key in OPTION_INPUTS} | entry["monthly"]
    values |= {key: entry[key] for key in ("saving", "build", "lifetime")}
    values |= {
        "run_cost": entry["run"]["cost"],
        "handed": entry["run"]["handoff_share"],
        "uncapped": passing("capped_share"),
    }
    values |= {"flaws_passing": passing("caught_share"), "sound_passing": passing("false_flagged_share")}
    values["handoff_minutes"] = task.minutes_by_hand if option.handoff_minutes is None else option.handoff_minutes
    values["payback"] = (
        entry["payback_months"] if entry["payback_months"] is not None or entry["lifetime"] is None else "never"
    )
    if None in (values["uncapped"], values["flaws_passing"], values["sound_passing"]):
        return values | dict.fromkeys(("missed", "sound", "wrong", "fees"))
    finished = (1 - option.handoff_share) * values["uncapped"]
    missed, sound = (
        finished * task.flaw_share * values["flaws_passing"],
        finished * (1 - task.flaw_share) * values["sound_passing"],
    )
    wrong = (missed + sound * option.error_share) * (1 - option.review_share * option.review_catch_share)
    return values | {"missed": missed, "sound": sound, "wrong": wrong}


def _record(book: Book, data: RevisionData) -> None:
    sheet, headline = book.book.add_worksheet("Record"), data.results["headline"]
    sheet.set_column(0, 2, TEXT_WIDTH)
    sheet.fit_to_pages(1, 0)
    details = {
        "Status": data.status,
        "Chosen": data.chosen_name,
        "Advice": f"{headline['fits']} {headline['pays']}",
        "Reason for overruling": data.reason,
        "Deciders": ", ".join(data.deciders),
        "Accepts the open-ended bill": data.cost_accepted_by,
        "Look again on": str(data.review_on or ""),
        "Context": data.context,
        "Consequences": data.consequences,
    }
    prices = [
        [
            name,
            "; ".join(
                f"{key.replace('_', ' ')} {price_words(model, key)}"
                for key in ("input", "output", "cache_read", "cache_write")
            ),
            price_source(model),
        ]
        for name, model in data.prices.items()
    ]
    sections: dict[tuple[str, ...], Any] = {
        ("The record (fixed text)", "", ""): [pair for pair in details.items() if pair[1]],
        ("Question", "Answer", "Note"): answered(data.document),
        ("Model", "Dollars for a million tokens", "Source"): prices,
        ("Of", "Input", "Value as saved"): [
            (row.owner or "The task", row.label, row.text + " (a guess)" * row.is_guess)
            for row in stated_inputs(data.document)
        ],
        ("Warnings", "", ""): [("", warning) for warning in data.results["warnings"]],
    }
    row = 0
    for header, lines in sections.items():
        for cells in [header, *lines, ()] if lines else ():
            for column, text in enumerate(cells):
                book.text(sheet, row, column, text, "heading" if cells is header else "text")
            high = (sum(len(line) // (TEXT_WIDTH - 6) + 1 for line in text.split("\n")) for text in cells)
            sheet.set_row(row, min(15 * max(high, default=1) + 1, 400))
            row += 1
