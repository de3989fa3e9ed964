"""The cells of each column of the Costs sheet: a formula, and what it comes to until a spreadsheet recomputes it.

Previews never recompute. The money is as the revision stored it, and the core gives the shares that weren't stored.
"""

import math
from collections.abc import Sequence

from advisor.core.document.schema import Document, Option, Task
from advisor.core.document.starting import UPKEEP_SHARE_A_YEAR
from advisor.core.document.stated_numbers import with_value
from advisor.core.figure import known
from advisor.core.pricing.comparison import Comparison, Priced
from advisor.core.pricing.later_prices import mean_over_life
from advisor.core.pricing.money import ending_of, handoff_minutes
from advisor.core.pricing.outcomes import Gate, finished_share, outcomes
from advisor.core.pricing.run import PricedStep
from advisor.core.report.reading import gain_of, has_calendar
from advisor.core.report.result import OptionResult, Result
from advisor.core.resolving.like import SCALED, taken_keys
from advisor.exports.workbook import lines
from advisor.exports.workbook.book import Cell, Cells, Value


def todays_cells(comparison: Comparison, result: Result) -> Cells:
    task, today, money = comparison.document.task, result["today"], comparison.today
    values = {
        "hours": money.hours,
        "unused": money.unused,
        "total": today["monthly"],
        "lifetime": today["lifetime"],
        "gain": gain_of(result, today),
    }
    shared = lines.formulas(task, has_calendar(result))
    formulas = {key: shared[key].formula for key in ("unused", "lifetime", "gain")}
    formulas |= lines.NOT_BUILT_FORMULAS if task.is_new else lines.TODAY_FORMULAS
    return {key: Cell(values[key], formula) for key, formula in formulas.items()}


def options_cells(
    document: Document, source: Option | None, priced: Priced, entry: OptionResult, result: Result
) -> Cells:
    """`source` is the option that it is like, when that one has a column too."""
    task, stated = document.task, priced.option
    values = _computed_values(document, priced, entry) | {"gain": gain_of(result, entry)}
    formulas = lines.formulas(task, has_calendar(result), bool(document.board))
    cells = {key: Cell(value, formulas[key].formula) for key, value in values.items() if key in formulas}
    cells |= _inputs(document, stated) | _fixed(task, priced, entry)
    if source and (like := entry.get("like")):
        cells["ratio"] = Cell(like["ratio"], look="fixed")
        for key in taken_keys(stated):
            if formula := _taken_formula(task, key, source):
                cells[key] = Cell(cells[key].value, formula)
    upkeep = stated.origin("upkeep_per_month")
    if upkeep.kind == "guess" and not upkeep.is_stored and stated.states("build_hours") and not stated.based_on:
        formula = f"ROUND({{build_hours}}*builder_rate*{UPKEEP_SHARE_A_YEAR}/12,2)"
        cells["upkeep_per_month"] = Cell(stated.upkeep_per_month, formula)
    if stated.piloted:
        cells |= _with_a_pilot(priced, values)
    elif stated.has_fallback:
        cells |= _with_fallbacks(priced, values)
    if priced.run.later:
        cells |= _with_price_changes(task, priced, values)
    if stated.running:
        cells |= {"build": Cell(0, look="fixed"), "unused": Cell(0, look="fixed"), "payback": Cell("runs today")}
    return cells


def _computed_values(document: Document, priced: Priced, entry: OptionResult) -> dict[str, Value]:
    monthly, (shares, _) = entry["monthly"], ending_of(document.task, document.board, priced.option, priced.run)
    never_pays_back = entry["saving"] is not None and entry["payback_months"] is None
    fees = None if known(shares.handed) is None else monthly["fees"]  # its formula needs the hand-offs
    return {
        "finished": known(_finished(priced.option, priced.run.gates)),
        "missed": known(shares.missed),
        "sound": known(shares.sound),
        "handed": entry["run"]["handoff_share"],
        "to_people": known(shares.to_people),
        "wrong": known(shares.wrong),
        "good": known(shares.good),
        "cost": entry["run"]["cost"],
        "model": monthly["model"],
        "fees": fees,
        "cash": monthly.get("cash", known(priced.money.cash)),
        "hours": monthly.get("hours", known(priced.money.hours)),
        "people": monthly["people"],
        "errors": monthly["errors"],
        "lost": monthly.get("lost"),
        "unused": None if known(priced.money.hours) is None else monthly.get("unused", 0),
        "total": monthly["total"],
        "saving": entry["saving"],
        "net_earned": monthly.get("net_earned"),
        "build": entry["build"],
        "payback": "never" if never_pays_back else entry["payback_months"],
        "lifetime": entry["lifetime"],
        "lifetime_earned": entry.get("lifetime_earned"),
    }


def _finished(option: Option, gates: Sequence[Gate]) -> float:
    return finished_share(option.handoff_share, gates, option.caps_are_inside)


def _inputs(document: Document, option: Option) -> Cells:
    cells = {key: Cell(getattr(option, key), look="input") for key in lines.OPTION_INPUTS}
    cells["handoff_includes_caps"] = Cell(int(option.caps_are_inside), look="input")
    cells["known_cost"] = Cell("" if option.run_cost is None else option.run_cost, look="input")
    if option.handoff_minutes is None:
        task, board = document.task, document.board
        by_hand = Cell(handoff_minutes(task, option, board), lines.NOT_FOR_PEOPLE if board else "minutes_by_hand")
        cells["handoff_minutes"] = Cell("", look="input") if task.is_new else by_hand
    return cells


def _taken_formula(task: Task, key: str, source: Option) -> str:
    """A name that starts with `like_` is a cell of the source's column."""
    theirs = f"{{like_{key}}}"
    if key == "build_hours" and not source.states(key):
        return ""  # it has its own starting hours
    if key == "handoff_minutes" and task.is_new:
        return f'IF(ISNUMBER({theirs}),{theirs},"")'  # a blank drops the tasks, where 0 would finish them for free
    return f"{theirs}*{{ratio}}" if key in SCALED else theirs


def _cost_of(step: PricedStep) -> float:
    return float(sum(bill.cost for bill in step.bills))


def _fixed(task: Task, priced: Priced, entry: OptionResult) -> Cells:
    ordinary = [step for step in priced.run.steps if not step.step.is_fallback]
    unchecked = with_value(with_value(priced.option, ("catch_share",), 0), ("false_flag_share",), 0)
    shares = outcomes(task, unchecked, priced.run.gates)
    is_as_stored = priced.option.run_cost is None and not priced.option.has_fallback
    metered = known(math.fsum(step.share * _cost_of(step) for step in ordinary))
    values = {
        "run_cost": entry["run"]["cost"] if is_as_stored else metered,
        "uncapped": known(finished_share(0, [gate for step in ordinary for gate in step.gates])),
        "flaws_passing": known(shares.flaws_passing),
        "sound_passing": known(shares.sound_passing),
    }
    return {key: Cell(value, look="fixed") for key, value in values.items()}


def _with_a_pilot(priced: Priced, values: dict[str, Value]) -> Cells:
    """Its shares have caps, checks, fallbacks and flaws inside them already."""
    finished = known(1 - priced.option.handoff_share)
    return {
        "run_cost": Cell(known(priced.run.metered_cost), look="fixed"),
        "uncapped": Cell(1, look="fixed"),
        "finished": Cell(finished, lines.FORMULAS["finished"].formula),
        "missed": Cell(0, look="fixed"),
        "sound": Cell(values["sound"], "{finished}"),
    }


def _with_fallbacks(priced: Priced, values: dict[str, Value]) -> Cells:
    """Each fallback is billed on the tasks that are left, and leaves fewer to the next."""
    cells: Cells = {}
    left, bills = f"1-{lines.FORMULAS['finished'].formula}", ["{run_cost}"]
    fallbacks = [position for position, step in enumerate(priced.run.steps) if step.step.is_fallback]
    for number, position in enumerate(fallbacks, 1):
        step, gates_before = priced.run.steps[position], [g for each in priced.run.steps[:position] for g in each.gates]
        own = {
            "left": Cell(known(1 - _finished(priced.option, gates_before)), left),
            "share": Cell(step.step.share, look="input"),
            "rescues": Cell(step.step.rescues, look="input"),
            "capped": Cell(known(step.gates[-1].capped_share or 0), look="fixed"),
            "cost": Cell(known(_cost_of(step)), look="fixed"),
        }
        cells |= {lines.fallback_key(number, what): cell for what, cell in own.items()}
        at = {what: f"{{{lines.fallback_key(number, what)}}}" for what in own}
        bills.append(f"{at['left']}*{at['share']}*{at['cost']}")
        left = f"{at['left']}*(1-{at['share']}*{at['rescues']}*(1-{at['capped']}))"
    cells["finished"] = Cell(values["finished"], f"1-{left}")
    cells["cost"] = Cell(values["cost"], lines.FORMULAS["cost"].formula.replace("{run_cost}", "+".join(bills)))
    return cells


def _with_price_changes(task: Task, priced: Priced, values: dict[str, Value]) -> Cells:
    """Each change adds its rise in the cost of a run, times the share of the life that comes after it."""
    cells: Cells = {}
    run, before, terms = priced.run, "{cost}", ["{cost}"]
    for number, change in enumerate(run.later, 1):
        own = {"months": Cell(change.months_away, look="fixed"), "cost": Cell(known(change.cost), look="fixed")}
        months, scale, cost = (f"{{{lines.change_key(number, what)}}}" for what in ("months", "scale", "cost"))
        if run.cost > 0:
            own["scale"] = Cell(known(change.cost / run.cost), look="fixed")
            own["cost"] = Cell(known(change.cost), f"{{cost}}*{scale}")
        cells |= {lines.change_key(number, what): cell for what, cell in own.items()}
        terms.append(f"({cost}-{before})*MAX(1-{months}/life_months,0)")
        before = cost
    cells["cost_over_life"] = Cell(known(mean_over_life(run.cost, run.later, task.life_months)), "+".join(terms))
    cells["model"] = Cell(values["model"], "per_month*{cost_over_life}")
    return cells
