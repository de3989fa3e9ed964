"""The cells of the Costs sheet that lead to the Months sheet, or come back from it."""

import math
from collections.abc import Collection

from advisor.core.document.schema import FEES, Option, Task
from advisor.core.figure import known
from advisor.core.pricing.cash_flow import CashFlow
from advisor.core.report.result import OptionResult
from advisor.core.resolving.guesses import CONTRACT_MONTHS, usual_months
from advisor.exports.workbook.book import Cell, Cells, Value
from advisor.exports.workbook.lines import CALENDAR_FORMULAS

_OWN_OR = "IF(ISNUMBER({{{key}}}),{{{key}}},{otherwise})"
_AS_ITS_LENDER = (
    "IF(ISNUMBER({like_build_months}),"
    "{like_build_months}*IF({like_usual_months}>0,{usual_months}/{like_usual_months},1),{usual_months})"
)


def for_one_task(task: Task, flow: CashFlow) -> Cells:
    way = flow.money.way
    values = {"hours_each": way.hours, "others_each": way.other_costs}
    is_priced = known(flow.lifetime) is not None
    return _computed({key: (value if task.per_month else 0) if is_priced else None for key, value in values.items()})


def timing_cells(option: Option, flow: CashFlow, entry: OptionResult, columns: Collection[str]) -> Cells:
    """A blank follows our default, as in a decision file. `columns` are the names of the options that have one."""
    cells = {key: Cell(_stated(option, key, columns), look="input") for key in ("build_months", "rollout_months")}
    cells |= _computed({"usual_months": usual_months(option)})
    any_fee = "+".join(f"{{{key}}}" for key in FEES)
    cells["contract_months"] = (
        Cell(CONTRACT_MONTHS, look="fixed") if option.has_fees else Cell(0, f"IF({any_fee}>0,{CONTRACT_MONTHS},0)")
    )
    if option.running:
        return cells | dict.fromkeys(("starts", "rollout"), Cell(0, look="fixed"))
    usually = _AS_ITS_LENDER if option.like in columns else "{usual_months}"
    cells["starts"] = Cell(option.build_months, _OWN_OR.format(key="build_months", otherwise=usually))
    longest = "MAX({all_rollout_months})"
    cells["rollout"] = Cell(option.rollout_months, _OWN_OR.format(key="rollout_months", otherwise=longest))
    if not (calendar := entry.get("calendar")):
        return cells | _computed({"reached": None, "out_of_pocket": None})
    return cells | _computed({"reached": _reached(flow), "out_of_pocket": calendar["out_of_pocket"]})


def _computed(values: dict[str, Value]) -> Cells:
    return {key: Cell(value, CALENDAR_FORMULAS[key].formula) for key, value in values.items()}


def _stated(option: Option, key: str, columns: Collection[str]) -> Value:
    origin = option.origin(key)
    is_from_elsewhere = origin.kind == "taken" and origin.source not in columns
    return getattr(option, key) if origin.is_stored or is_from_elsewhere else ""


def _reached(flow: CashFlow) -> Value:
    """The payback, even where the option falls behind again."""
    months = flow.payback()
    if math.isnan(months):
        return next((month for month in repaid_at(flow, flow.life_in_months) if month != ""), "never")
    return months


def repaid_at(flow: CashFlow, count: int) -> list[Value]:
    """For each month that saves money and ends ahead, the time at which it got ahead, or else the month's start."""
    found: list[Value] = []
    for k, (saved, ahead) in enumerate(zip(flow.savings(count)[:, 0], flow.ahead(count)[:, 0], strict=True), 1):
        live = min(max(k - flow.build_months, 0), 1) or 1
        found.append(float(k - min(ahead / saved, 1) * live) if saved > 0 and ahead >= 0 else "")
    return found
