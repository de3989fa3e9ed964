"""The columns of the Months sheet. They are core/pricing/months.py and cash_flow.py in a spreadsheet's language.

A name in braces is a column of this option's block, in the same row, or else the option's cell on the Costs sheet.
`baseline_` before either makes it the baseline's, and `all_` makes it the whole column. The core gives the values
that a preview shows.
"""

from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from advisor.core.pricing.cash_flow import CashFlow
from advisor.core.pricing.months import Horizon, Month, Stint
from advisor.exports.workbook.lines import change_key
from advisor.exports.workbook.timing import repaid_at


class Column(NamedTuple):
    heading: str
    unit: str
    formula: str
    values: Any  # a number for all the months, or one for each
    is_working: bool = True  # folded away


Columns = dict[str, Column]


def shared_columns(horizon: Horizon, k: Any) -> Columns:
    """`k` is a column of the months' numbers."""
    grown = '(1+growth)^(({k}-1)/IF(growth_per="month",1,12))'
    return {
        "k": Column("Month", "number", "", k, False),
        "volume": Column("Tasks", "whole", "per_month*{grown}", horizon.per_month * horizon.grown_by(k), False),
        "grown": Column("Volume, over today's", "run_money", grown, horizon.grown_by(k)),
        "inside": Column("Part inside the life", "share", "MEDIAN(0,life_months-{k}+1,1)", _inside(horizon, k)),
        "discount": Column("Worth today", "share", "1/(1+discount_rate)^({k}/12)", horizon.discount(k)),
    }


def _inside(horizon: Horizon, k: Any) -> Any:
    return np.clip(horizon.life - k + 1, 0, 1)


def block(flow: CashFlow, k: Any, has_fees: bool) -> Columns:
    """Of today, or of an option. Any option `has_fees`, since one can be typed in."""
    own = Month(Stint(flow.horizon, flow.money.way, flow.build_months, flow.rollout_months), k)
    columns = _own_work(own, has_fees)
    cash = "{tasks}*{run}" + ("+{fees_paid}" if has_fees else "")
    others = "{tasks}*{others_each}+{live}*{upkeep_per_month}"
    if flow.baseline is None:
        spent = flow.costs(len(k)).own
        present = spent * _inside(flow.horizon, k) * flow.horizon.discount(k)
        return columns | {
            "spent": Column("Model bills and fees", "whole", cash, own.cash, False),
            "in_all": Column("All costs", "whole", f"{{spent}}+{others}", spent, False),
            "present": Column("Cost in the life, as of today", "whole", "{in_all}*{inside}*{discount}", present),
        }
    old = Month(Stint(flow.horizon, flow.baseline.way, flow.build_months, flow.rollout_months, is_outgoing=True), k)
    columns |= _left_to_the_baseline(old)
    cash += "+{old_tasks}*{baseline_run}+{old_fees}"
    others += "+{old_tasks}*{baseline_others_each}+{old}*{baseline_upkeep_per_month}"
    return columns | _against_the_baseline(flow, k, cash, others)


def _own_work(month: Month, has_fees: bool) -> Columns:
    def taken_by(since_live: str) -> str:
        rising = f"IF({{rollout}}>0,MEDIAN(0,{since_live},{{rollout}}+0)^2/(2*{{rollout}}),0)"
        return f"({rising}+MAX({since_live}-{{rollout}},0))"

    taken = f"IF({{k}}-1>={{starts}}+{{rollout}},1,{taken_by('{k}-{starts}')}-{taken_by('{k}-1-{starts}')})"
    columns = {
        "live": Column("Part after its build", "share", "MEDIAN(0,{k}-{starts},1)", month.part),
        "tasks": Column("Tasks that it takes", "whole", f"{{volume}}*{taken}", month.tasks, False),
        "run": _cost_of_a_run(month),
    }
    if not has_fees:
        return columns
    year = (month.k - 1 - int(month.stint.starts)) // 12 + 1
    return columns | {
        "year": Column("Year of its contract", "number", "INT(({k}-1-INT({starts}))/12)+1", year),
        "due": Column("Fees before a yearly commitment", "whole", _due("", "live", "tasks"), _fees_due(month)),
        "fees_paid": Column("Its fees", "whole", _with_a_shortfall("", "live", "due"), month.fees),
    }


def _cost_of_a_run(month: Month) -> Column:
    """At the mean of the prices in force during the month."""
    way, formula, values = month.way, "{cost}", month.way.run_cost
    names = ["cost", *(change_key(number, "cost") for number in range(1, len(way.later) + 1))]
    costs = [way.run_cost, *(change.cost for change in way.later)]
    for number, ((before, after), change) in enumerate(zip(pairwise(names), way.later, strict=True), 1):
        formula += f"+({{{after}}}-{{{before}}})*MEDIAN(0,{{k}}-{{{change_key(number, 'months')}}},1)"
        values = values + (costs[number] - costs[number - 1]) * np.clip(month.k - change.months_away, 0, 1)
    return Column("Cost of a run", "run_money", formula, values)


def _fees_due(month: Month) -> Any:
    return month.fees_due if month.way.fees else 0


def _due(whose: str, part: str, tasks: str) -> str:
    return (
        "MAX({PART}*{@fee_minimum},{PART}*({@fee_per_month}+{@seats}*{@fee_per_seat}*{grown})+{TASKS}*{@fee_per_attempt}"
        "+MAX({TASKS}*(1-{@handed})-{PART}*{@included_tasks},0)*{@fee_per_task})"
    ).replace("@", whose).replace("PART", part).replace("TASKS", tasks)  # fmt: skip


def _with_a_shortfall(whose: str, part: str, due: str) -> str:
    """What a contract's year falls short by is spread over its months."""
    months, paid = (f"SUMIF({{all_{whose}year}},{{{whose}year}},{{all_{key}}})" for key in (part, due))
    commitment = f"{{{whose}fee_minimum_per_year}}"
    return f"{{{due}}}+IF({commitment}*{{{part}}}>0,MAX({commitment}/12-{paid}/{months},0)*{{{part}}},0)"


def _left_to_the_baseline(month: Month) -> Columns:
    under_contract = month.part_under_contract if month.way.fees else month.part
    bound = "MAX({old},MEDIAN(0,{baseline_committed_months}-{k}+1,1))"
    due, fees = _due("baseline_", "bound", "old_tasks"), _with_a_shortfall("baseline_", "bound", "old_due")
    return {
        "old": Column("Part before its rollout ends", "share", "MEDIAN(0,{starts}+{rollout}-{k}+1,1)", month.part),
        "old_tasks": Column("Tasks left to the old way", "whole", "{volume}-{tasks}", month.tasks),
        "bound": Column("Part under the old contract", "share", bound, under_contract),
        "old_due": Column("Old fees before a yearly commitment", "whole", due, _fees_due(month)),
        "old_fees": Column("Old fees", "whole", fees, month.fees),
    }


def without_old_fees(columns: Columns) -> Columns:
    """People have no contract."""
    kept = {key: column for key, column in columns.items() if key not in ("bound", "old_due", "old_fees")}
    return kept | {"spent": kept["spent"]._replace(formula=kept["spent"].formula.removesuffix("+{old_fees}"))}


def _against_the_baseline(flow: CashFlow, k: Any, cash: str, others: str) -> Columns:
    count, hours = len(k), flow.month(k, "hours")
    costs = flow.costs(count)
    freed = "{tasks}*({baseline_hours_each}-{hours_each})"
    saved = "IF(ABS({baseline_in_all}-{in_all})>{baseline_in_all}/10^12,{baseline_in_all}-{in_all},0)"
    live_inside = "IF({live}>0,MAX({inside}-1+{live},0)/{live},0)"
    present = f"IF({{inside}}=1,{{in_all}},{{baseline_in_all}}*{{inside}}-{{saving}}*{live_inside})*{{discount}}"
    repaid = 'IF(AND({saving}>0,{ahead}>=0),{k}-MIN({ahead}/{saving},1)*IF({live}>0,{live},1),"")'
    return {
        "spent": Column("Model bills and fees", "whole", cash, flow.month(k, "cash").own, False),
        "freed": Column("Hours freed", "whole", freed, hours.baseline - hours.own, False),
        "in_all": Column("All costs", "whole", f"{{spent}}+{others}", costs.own, False),
        "saving": Column("Saving", "whole", saved, flow.savings(count), False),
        "ahead": Column("Position so far", "whole", "{position_before}+{saving}", flow.ahead(count), False),
        "present": Column("Cost in the life, as of today", "whole", present, flow.within_the_life(k, costs)),
        "repaid": Column("Ahead since", "months", repaid, np.array(repaid_at(flow, count), dtype=object)),
    }
