"""The lines of the Costs sheet. The formulas are core/pricing/money.py and outcomes.py in a spreadsheet's language.

In a formula, a name in braces is that option's cell, and a bare name is an input of the task. One that starts
with `today_` or `baseline_` is a cell of that column, and one that starts with `months_` is a column of the
Months sheet.
"""

from typing import NamedTuple

from advisor.core.document.inputs import Input, inputs_of
from advisor.core.document.schema import Document, Option, Task
from advisor.core.pricing.cash_flow import PAYBACK_MONTHS
from advisor.core.resolving.guesses import HOURS_A_MONTH
from advisor.records.basis import FEE_TERMS


class Line(NamedTuple):
    label: str
    unit: str


class Formula(NamedTuple):
    label: str
    unit: str
    formula: str


TASK_INPUTS = (
    *("per_month", "growth", "growth_per", "life_months", "discount_rate", "minutes_by_hand", "hourly_rate"),
    *("freed_time_used", "builder_rate", "error_cost", "error_share_by_hand", "flaw_share"),
)
_OF_THE_CALENDAR = ("growth", "growth_per", "discount_rate", "committed_months")
TIMING = {
    "build_months": Line("Months until it is live (blank: from its build hours)", "months"),
    "rollout_months": Line("Months of rollout (blank: the longest that is stated)", "months"),
    "starts": Line("Months until it is live, as priced", "months"),
    "rollout": Line("Months of rollout, as priced", "months"),
}
# Each cell holds the value in use, with any track record in it already.
OPTION_INPUTS = [
    key
    for key, described in inputs_of(Option).items()
    if described.is_number and not described.fixed and key not in ("run_cost", *TIMING)
]
INCLUDES_CAPS = Line("Its hand-offs include capped runs (1 or 0)", "number")
KNOWN_COST = Line("Known cost of a run, if there is one", "run_money")
# Priced call by call, which no formula can do. A conversation's are over all its exchanges.
FIXED = {
    "run_cost": Line("Mean cost of a run, from its steps", "run_money"),
    "uncapped": Line("Runs that hit no cap, of those that a log doesn't hand off as failed", "share"),
    "flaws_passing": Line("Flaws that pass its steps' checks", "share"),
    "sound_passing": Line("Sound tasks that pass its steps' checks", "share"),
}
RATIO = Line("Starting hours, over those of the option that it is like", "number")
AFTER_REVIEW = "(1-{review_share}*{review_catch_share})"
FORMULAS = {
    "finished": Formula(
        "Tasks that it finishes",
        "share",
        "IF({handoff_includes_caps}=1,MIN(1-{handoff_share},{uncapped}),(1-{handoff_share})*{uncapped})",
    ),
    "missed": Formula("Flawed tasks that pass", "share", "{finished}*flaw_share*{flaws_passing}*(1-{catch_share})"),
    "sound": Formula(
        "Sound tasks that pass", "share", "{finished}*(1-flaw_share)*{sound_passing}*(1-{false_flag_share})"
    ),
    "handed": Formula("Tasks that go to a person", "share", "MAX(1-{missed}-{sound},0)"),
    "wrong": Formula(
        "Wrong results that get through",
        "share",
        "({missed}+{sound}*{error_share})*" + AFTER_REVIEW,
    ),
    "cost": Formula("Mean cost of a run", "run_money", "IF(ISNUMBER({known_cost}),{known_cost},{run_cost})"),
    "model": Formula("Model bill a month", "money", "per_month*{cost}"),
    "fees": Formula(
        "Fees a month",
        "money",
        "MAX({fee_minimum},{fee_minimum_per_year}/12,{fee_per_month}+{seats}*{fee_per_seat}+per_month*{fee_per_attempt}"
        "+MAX(per_month*(1-{handed})-{included_tasks},0)*{fee_per_task})",
    ),
    "cash": Formula("Cash a month", "money", "{model}+{fees}"),
    "hours": Formula(
        "People's hours a month",
        "tasks",
        "per_month*({handed}*{handoff_minutes}+(1-{handed})*{review_share}*{review_minutes})/60",
    ),
    "people": Formula("People a month", "money", "{hours}*hourly_rate"),
    "errors": Formula("Errors a month", "money", "per_month*({wrong}+{handed}*error_share_by_hand)*error_cost"),
    "unused": Formula(
        "Freed time not used a month", "money", "(1-freed_time_used)*MAX({baseline_hours}-{hours},0)*hourly_rate"
    ),
    "total": Formula("Total a month", "money", "{model}+{people}+{errors}+{fees}+{upkeep_per_month}+{unused}"),
    "saving": Formula("Saving a month", "money", "{baseline_total}-{total}"),
    "build": Formula("Build cost", "money", "{build_hours}*builder_rate"),
    "gain": Formula("Gain over the life (net present value)", "money", "{baseline_lifetime}-{lifetime}"),
}
# Before the third method, every month was the same.
FLAT_FORMULAS = {
    "payback": Formula("Payback, in months", "months", 'IF({saving}>{baseline_total}/10^12,{build}/{saving},"never")'),
    "lifetime": Formula("Lifetime cost", "money", "{build}+life_months*{total}"),
}
_LAST_SEEN = f"MAX({PAYBACK_MONTHS},12*ROUNDUP(life_months/12,0))"  # after which that month repeats
_LAST_SAVING, _LAST_AHEAD = (f"INDEX({{months_{key}}},{_LAST_SEEN})" for key in ("saving", "ahead"))
_LAST_OF_THE_LIFE = "ROUNDUP(life_months,0)"
_BEHIND_AGAIN = f"AND({{reached}}<=life_months,INDEX({{months_ahead}},{_LAST_OF_THE_LIFE})<-{{build}}/10^9)"
CALENDAR_FORMULAS = {
    "usual_months": Formula(
        "Months that such a build usually takes",
        "months",
        f"MAX(MIN({{build_hours}}/{HOURS_A_MONTH},SQRT({{build_hours}}/{HOURS_A_MONTH})),{{contract_months}})",
    ),
    "hours_each": Formula("People's hours for one task", "run_money", "IF(per_month>0,{hours}/per_month,0)"),
    "others_each": Formula(
        "All but cash and upkeep, for one task",
        "run_money",
        "IF(per_month>0,({total}-{cash}-{upkeep_per_month})/per_month,0)",
    ),
    "reached": Formula(
        "Months until its savings first reach its build",
        "months",
        f"IF(MIN({{months_repaid}},{_LAST_SEEN}+1)<={_LAST_SEEN},MIN({{months_repaid}}),"
        f'IF({_LAST_SAVING}>0,{_LAST_SEEN}-{_LAST_AHEAD}/{_LAST_SAVING},"never"))',
    ),
    "payback": FLAT_FORMULAS["payback"]._replace(
        formula=f'IF(ISNUMBER({{reached}}),IF({_BEHIND_AGAIN},"never",{{reached}}),"never")'
    ),
    "out_of_pocket": Formula(
        "Most that it is ever out of pocket",
        "money",
        f"MAX({{build}},-MIN(INDEX({{months_ahead}},1):INDEX({{months_ahead}},{_LAST_OF_THE_LIFE})))",
    ),
    "lifetime": FLAT_FORMULAS["lifetime"]._replace(
        formula="IF(life_months>{longest_life},NA(),{build}+SUM({months_present}))"
    ),
}
CONTRACT = Line("Months that a contract takes", "months")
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
    "net_earned": Formula("Earns a month, after costs", "money", "{today_total}-{total}"),
    "lifetime_earned": Formula("Earns over its life, net", "money", "{today_lifetime}-{lifetime}"),
}
# On a board, these are for an option that takes the whole job. A pipeline's come from the Board sheet.
NOT_FOR_PEOPLE = "minutes_by_hand-minutes_for_people"
BOARD_FORMULAS = {
    "handed": FORMULAS["handed"]._replace(label="Tasks on which it interrupts someone"),
    "to_people": Formula(
        "Share of the job that people do",
        "share",
        f"IF(minutes_by_hand>0,(minutes_for_people+{{handed}}*({NOT_FOR_PEOPLE}))/minutes_by_hand,0)",
    ),
    "hours": FORMULAS["hours"]._replace(formula=FORMULAS["hours"].formula + "+per_month*minutes_for_people/60"),
    "errors": NEW_PRODUCT_FORMULAS["errors"],
}
TODAY_FORMULAS = {
    "hours": "per_month*minutes_by_hand/60",
    "total": "per_month*(minutes_by_hand/60*hourly_rate+error_share_by_hand*error_cost)+{unused}",
}
NOT_BUILT_FORMULAS = {"total": "per_month*value_per_task+{unused}"}
WORTH_FROM_REVENUE = "IF(per_month>0,revenue_per_month/per_month,0)"
HEADLINE_LINES = ("gain", "payback", "out_of_pocket", "build", "cash", "hours", "total", "saving", "lifetime")
NEW_PRODUCT_HEADLINE_LINES = (*HEADLINE_LINES[:6], "net_earned", "lifetime_earned")
REMARKS, ORIGINS = "remarks", "origins"


def input_line(described: Input) -> Line:
    if described.unit in ("hours", "months") and not described.label.startswith("Months"):
        return Line(f"{described.label}, in {described.unit}", described.unit)
    return Line(described.label, described.unit)


def task_inputs(task: Task, has_calendar: bool) -> list[str]:
    """Those that the formulas use."""
    keys = [key for key in TASK_INPUTS if has_calendar or key not in _OF_THE_CALENDAR]
    if task.is_new:
        at = keys.index("minutes_by_hand")
        keys[at : at + 1] = [*([] if task.revenue_per_month is None else ["revenue_per_month"]), "value_per_task"]
    return keys


def task_line(task: Task, key: str) -> Line:
    if task.is_new and key == "error_share_by_hand":
        return Line("Errors in the tasks that people finish", "share")
    return input_line(inputs_of(Task)[key])


def formulas(task: Task, has_calendar: bool, has_a_board: bool = False) -> dict[str, Formula]:
    over_the_life = CALENDAR_FORMULAS if has_calendar else FLAT_FORMULAS
    return FORMULAS | over_the_life | (NEW_PRODUCT_FORMULAS if task.is_new else BOARD_FORMULAS if has_a_board else {})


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


def sections(
    document: Document, options: list[Option], price_changes: int, has_calendar: bool
) -> dict[str, dict[str, Line]]:
    """The lines that have a cell for each option, by heading and then by key, from the top down."""
    task = document.task
    computed = {
        key: Line(line.label, line.unit) for key, line in formulas(task, has_calendar, bool(document.board)).items()
    }
    leading = [key for key in headline_lines(task) if key in computed]
    inputs = {key: input_line(inputs_of(Option)[key]) for key in OPTION_INPUTS}
    fees = {key: inputs.pop(key) for key in FEE_TERMS}
    inputs |= {"handoff_includes_caps": INCLUDES_CAPS, "known_cost": KNOWN_COST}
    most_fallbacks = max((sum(step.is_fallback for step in option.steps) for option in options), default=0)
    every = {
        "Results": {key: computed[key] for key in leading} | {REMARKS: Line("Remarks", "")},
        "Timing": TIMING if has_calendar else {},
        "Each option's inputs": inputs | {ORIGINS: Line("Inputs that the team didn't type", "")},
        "Fees": {key: line for key, line in fees.items() if has_calendar or key not in _OF_THE_CALENDAR},
        "Fixed values": FIXED | ({"ratio": RATIO} if any(option.like for option in options) else {}),
        "Fallbacks": _fallback_lines(most_fallbacks),
        "Listed prices that are to change": _price_change_lines(price_changes),
        "Working": {key: line for key, line in computed.items() if key not in leading}
        | ({"contract_months": CONTRACT} if has_calendar else {}),
    }
    return {heading: section for heading, section in every.items() if section}
