"""The lines of the Costs sheet. The formulas are core/pricing/money.py and outcomes.py in a spreadsheet's language.

In a formula, a name in braces is that option's cell, and a bare name is an input of the task. `{today}` and
`{baseline}` are the totals a month of those two columns.
"""

from typing import NamedTuple

from advisor.core.document.inputs import Input, inputs_of
from advisor.core.document.schema import Option, Task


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
# Each cell holds the value in use, with any track record in it already.
OPTION_INPUTS = [
    key
    for key, described in inputs_of(Option).items()
    if described.is_number and not described.fixed and key != "run_cost"
]
KNOWN_COST = Line("Known cost of a run, if there is one", "run_money")
# Priced call by call, which no formula can do. A conversation's are over all its exchanges.
FIXED = {
    "run_cost": Line("Mean cost of a run, from its steps", "run_money"),
    "uncapped": Line("Runs that hit no cap", "share"),
    "flaws_passing": Line("Flaws that pass every check", "share"),
    "sound_passing": Line("Sound tasks that pass every check", "share"),
}
RATIO = Line("Starting hours, over those of the option that it is like", "number")
FORMULAS = {
    "finished": Formula("Tasks that it finishes", "share", "(1-{handoff_share})*{uncapped}"),
    "missed": Formula("Flawed tasks that pass", "share", "{finished}*flaw_share*{flaws_passing}"),
    "sound": Formula("Sound tasks that pass", "share", "{finished}*(1-flaw_share)*{sound_passing}"),
    "handed": Formula("Tasks that go to a person", "share", "MAX(1-{missed}-{sound},0)"),
    "wrong": Formula(
        "Wrong results that get through",
        "share",
        "({missed}+{sound}*{error_share})*(1-{review_share}*{review_catch_share})",
    ),
    "cost": Formula("Mean cost of a run", "run_money", "IF(ISNUMBER({known_cost}),{known_cost},{run_cost})"),
    "model": Formula("Model bill a month", "money", "per_month*{cost}"),
    "fees": Formula("Fees a month", "money", "MAX({fee_minimum},per_month*(1-{handed})*{fee_per_task})"),
    "cash": Formula("Cash a month", "money", "{model}+{fees}"),
    "hours": Formula(
        "People's hours a month",
        "tasks",
        "per_month*({handed}*{handoff_minutes}+(1-{handed})*{review_share}*{review_minutes})/60",
    ),
    "people": Formula("People a month", "money", "{hours}*hourly_rate"),
    "errors": Formula("Errors a month", "money", "per_month*({wrong}+{handed}*error_share_by_hand)*error_cost"),
    "total": Formula("Total a month", "money", "{model}+{people}+{errors}+{fees}+{upkeep_per_month}"),
    "saving": Formula("Saving a month", "money", "{baseline}-{total}"),
    "build": Formula("Build cost", "money", "{build_hours}*builder_rate"),
    "payback": Formula("Payback, in months", "months", 'IF({saving}>{baseline}/10^12,{build}/{saving},"never")'),
    "lifetime": Formula("Lifetime cost", "money", "{build}+life_months*{total}"),
}
# Where nobody does the task today, these are added or take the others' place.
NEW_PRODUCT_FORMULAS = {
    "handed": FORMULAS["handed"]._replace(label="Tasks that it doesn't finish"),
    "to_people": Formula("Tasks that go to a person", "share", "IF(ISNUMBER({handoff_minutes}),{handed},0)"),
    "hours": FORMULAS["hours"]._replace(
        formula="per_month*({to_people}*N({handoff_minutes})+(1-{handed})*{review_share}*{review_minutes})/60"
    ),
    "errors": FORMULAS["errors"]._replace(formula="per_month*({wrong}+{to_people}*error_share_by_hand)*error_cost"),
    "good": Formula("Good results", "share", "MAX(1-{wrong}-{to_people}*error_share_by_hand-({handed}-{to_people}),0)"),
    "lost": Formula("Value not earned a month", "money", "per_month*(1-{good})*value_per_task"),
    "total": FORMULAS["total"]._replace(formula=FORMULAS["total"].formula + "+{lost}"),
    "saving": FORMULAS["saving"]._replace(label="Gain a month, on today"),
    "net_earned": Formula("Earns a month, after costs", "money", "{today}-{total}"),
    "lifetime_earned": Formula("Earns over its life, net", "money", "life_months*{today}-{lifetime}"),
}
TODAY_FORMULAS = {
    "hours": "per_month*minutes_by_hand/60",
    "total": "per_month*(minutes_by_hand/60*hourly_rate+error_share_by_hand*error_cost)",
    "lifetime": "life_months*{today}",
}
NOT_BUILT_FORMULAS = {"total": "per_month*value_per_task", "lifetime": "life_months*{today}"}
HEADLINE_LINES = ("cash", "hours", "total", "saving", "build", "payback", "lifetime")
NEW_PRODUCT_HEADLINE_LINES = ("cash", "hours", "net_earned", "build", "payback", "lifetime_earned")
REMARKS = "remarks"


def input_line(described: Input) -> Line:
    if described.unit in ("hours", "months"):
        return Line(f"{described.label}, in {described.unit}", described.unit)
    return Line(described.label, described.unit)


def task_inputs(task: Task) -> list[str]:
    """Those that the formulas use."""
    if task.is_new:
        return ["value_per_task" if key == "minutes_by_hand" else key for key in TASK_INPUTS]
    return list(TASK_INPUTS)


def task_line(task: Task, key: str) -> Line:
    if task.is_new and key == "error_share_by_hand":
        return Line("Errors in the tasks that people finish", "share")
    return input_line(inputs_of(Task)[key])


def formulas(task: Task) -> dict[str, Formula]:
    return FORMULAS | NEW_PRODUCT_FORMULAS if task.is_new else FORMULAS


def headline_lines(task: Task) -> tuple[str, ...]:
    return NEW_PRODUCT_HEADLINE_LINES if task.is_new else HEADLINE_LINES


def fallback_key(number: int, what: str) -> str:
    return f"fallback_{number}_{what}"


def _fallback_lines(count: int) -> dict[str, Line]:
    each = {
        "left": Line("tasks left for it", "share"),
        "share": Line("share of those that it runs on", "share"),
        "rescues": Line("share of those that it finishes", "share"),
        "capped": Line("runs that hit a cap", "share"),
        "cost": Line("cost of a run, on top of the steps'", "run_money"),
    }
    return {
        fallback_key(number, what): Line(f"Fallback {number}: {line.label}", line.unit)
        for number in range(1, count + 1)
        for what, line in each.items()
    }


def change_key(number: int, what: str) -> str:
    return f"change_{number}_{what}"


def _price_change_lines(count: int) -> dict[str, Line]:
    each = {
        "months": Line("months until it", "months"),
        "scale": Line("cost of a run, over today's", "number"),
        "cost": Line("cost of a run from then", "run_money"),
    }
    changes = {
        change_key(number, what): Line(f"Price change {number}: {line.label}", line.unit)
        for number in range(1, count + 1)
        for what, line in each.items()
    }
    return changes and changes | {"cost_over_life": Line("Mean cost of a run, over the life", "run_money")}


def sections(task: Task, options: list[Option], price_changes: int = 0) -> dict[str, dict[str, Line]]:
    """The lines that have a cell for each option, by heading and then by key, from the top down."""
    computed = {key: Line(line.label, line.unit) for key, line in formulas(task).items()}
    leading = headline_lines(task)
    inputs = {key: input_line(inputs_of(Option)[key]) for key in OPTION_INPUTS}
    most_fallbacks = max((sum(step.is_fallback for step in option.steps) for option in options), default=0)
    every = {
        "Results": {key: computed[key] for key in leading} | {REMARKS: Line("Remarks", "")},
        "Each option's inputs": inputs | {"known_cost": KNOWN_COST},
        "Fixed values": FIXED | ({"ratio": RATIO} if any(option.like for option in options) else {}),
        "Fallbacks": _fallback_lines(most_fallbacks),
        "Listed prices that are to change": _price_change_lines(price_changes),
        "Working": {key: line for key, line in computed.items() if key not in leading},
    }
    return {heading: section for heading, section in every.items() if section}
