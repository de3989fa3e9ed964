"""The lines of the Costs sheet. The formulas are core/pricing/money.py in a spreadsheet's language.

In a formula, a name in braces is that option's cell, and a bare name is an input of the task.
"""

from typing import NamedTuple

from advisor.core.document.inputs import Input, inputs_of
from advisor.core.document.schema import Option


class Line(NamedTuple):
    label: str
    unit: str


class Formula(NamedTuple):
    label: str
    unit: str
    formula: str


TASK_INPUTS = (
    *("per_month", "minutes_by_hand", "hourly_rate", "builder_rate", "life_months"),
    *("error_cost", "error_share_by_hand", "flaw_share"),
)
OPTION_INPUTS = [key for key, described in inputs_of(Option).items() if described.is_number]
# Priced call by call, which no formula can do.
FIXED = {
    "run_cost": Line("Mean cost of a run", "run_money"),
    "uncapped": Line("Runs that hit no cap", "share"),
    "flaws_passing": Line("Flaws that pass every check", "share"),
    "sound_passing": Line("Sound tasks that pass every check", "share"),
}
FORMULAS = {
    "missed": Formula("Flawed tasks that pass", "share", "(1-{handoff_share})*{uncapped}*flaw_share*{flaws_passing}"),
    "sound": Formula("Sound tasks that pass", "share", "(1-{handoff_share})*{uncapped}*(1-flaw_share)*{sound_passing}"),
    "handed": Formula("Tasks that go to a person", "share", "MAX(1-{missed}-{sound},0)"),
    "wrong": Formula(
        "Wrong results that get through",
        "share",
        "({missed}+{sound}*{error_share})*(1-{review_share}*{review_catch_share})",
    ),
    "model": Formula("Model bill a month", "money", "per_month*{run_cost}"),
    "people": Formula(
        "People a month",
        "money",
        "per_month*({handed}*{handoff_minutes}+(1-{handed})*{review_share}*{review_minutes})/60*hourly_rate",
    ),
    "errors": Formula("Errors a month", "money", "per_month*({wrong}+{handed}*error_share_by_hand)*error_cost"),
    "fees": Formula("Fees a month", "money", "MAX({fee_minimum},per_month*(1-{handed})*{fee_per_task})"),
    "total": Formula("Total a month", "money", "{model}+{people}+{errors}+{fees}+{upkeep_per_month}"),
    "saving": Formula("Saving a month", "money", "{today}-{total}"),
    "build": Formula("Build cost", "money", "{build_hours}*builder_rate"),
    "payback": Formula("Payback, in months", "months", 'IF({saving}>{today}/10^12,{build}/{saving},"never")'),
    "lifetime": Formula("Lifetime cost", "money", "{build}+life_months*{total}"),
}
TODAY_FORMULAS = {
    "total": "per_month*(minutes_by_hand/60*hourly_rate+error_share_by_hand*error_cost)",
    "lifetime": "life_months*{today}",
}
HEADLINE_LINES = ("total", "saving", "build", "payback", "lifetime")
REMARKS = "remarks"


def input_line(described: Input) -> Line:
    if described.unit in ("hours", "months"):
        return Line(f"{described.label}, in {described.unit}", described.unit)
    return Line(described.label, described.unit)


def sections() -> dict[str, dict[str, Line]]:
    """The lines that have a cell for each option, by heading and then by key, from the top down."""
    computed = {key: Line(line.label, line.unit) for key, line in FORMULAS.items()}
    return {
        "Results": {key: computed[key] for key in HEADLINE_LINES} | {REMARKS: Line("Remarks", "")},
        "Working": {key: line for key, line in computed.items() if key not in HEADLINE_LINES},
        "Each option's inputs": {key: input_line(inputs_of(Option)[key]) for key in OPTION_INPUTS},
        "Fixed values": FIXED,
    }


def formula_of(option: Option, key: str) -> str | None:
    """An input has one too, when the option takes it from elsewhere. None for a plain number."""
    if key in FORMULAS:
        return FORMULAS[key].formula
    if key == "handoff_minutes" and option.handoff_minutes is None:
        return "minutes_by_hand"
    return None
