"""Put what a record's actuals measured in place of a draft's forecasts."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from advisor.core.document.runs import Runs
from advisor.core.document.schema import Document, Option, Path
from advisor.core.document.shortlist import DECIDING, roles_of
from advisor.core.resolving.like import TAKEN, taken_keys
from advisor.drafts import lenders, marks
from advisor.drafts.draft import Draft, draft_tables
from advisor.drafts.operations import use_log
from advisor.drafts.pilots import retire_rows
from advisor.drafts.resolved import resolved


def write_measured(draft: Draft, chosen: str, measured: dict[Path, Any], keep_log: Callable[[Runs], str]) -> None:
    """`chosen` is the name of what the record chose, and `measured` its recheck's values."""
    document, tables = resolved(draft), {found.path: found for found in draft_tables(draft)}
    for position, option in enumerate(document.options):
        if option.name == chosen:
            _ready_the_choice(draft, document, position, measured)
    for path, value in measured.items():
        found, key = tables[path[:-1]], str(path[-1])
        # The life is only what was left of the old decision's. A rival's guess, scaled by an overrun, is still a guess.
        is_a_rivals_guess = key in DECIDING and found.option_name != chosen and (*path[:2], "running") not in measured
        if key == "life_months" or is_a_rivals_guess:
            continue
        if key == "runs":
            use_log(draft, found, keep_log(value))
            if (*path[:2], "run_cost") not in measured:
                marks.keep_at_its_default(tables[path[:2]].table, "run_cost")  # the log is the newer measure
        elif value is None:
            marks.leave_to_us(found.table, key)
        elif isinstance(value, bool):
            found.table[key] = value
        else:
            marks.state(found.table, key, _tidy(value, key), "measured from the actuals")


def _tidy(value: float, key: str) -> float:
    tidied = max(float(f"{value:.6g}"), 0)
    return min(tidied, 1) if key == "handoff_share" else tidied


def _ready_the_choice(draft: Draft, document: Document, position: int, measured: dict[Path, Any]) -> None:
    table, option = draft["options"][position], document.options[position]
    keys = {path[-1] for path in measured if path[:2] == ("options", position)}
    if measured.get(("options", position, "running")):
        _give_own_numbers(draft, table, option)
        _follow(draft, document, option)
    # Hold its upkeep, or our guess would be made again from a build that is spent.
    if option.states("upkeep_per_month") and "upkeep_per_month" not in table:
        lenders.keep(table, "upkeep_per_month", option.own("upkeep_per_month"), str(option.like))
    if option.piloted and keys & {"handoff_share", "run_cost", "runs"}:
        retire_rows(draft, table, option)


def _give_own_numbers(draft: Draft, table: Draft, option: Option) -> None:
    """Only an option with numbers of its own can be followed. It was built on those that it took, so they stand."""
    lenders.detach(draft, table)
    for key in TAKEN:
        if key in table and (origin := marks.origin_of(table, key)).kind == "taken":
            marks.state(table, key, table[key], replace(origin, kind="copied").mark)
    if option.is_guess("build_hours"):  # we guess no build for what runs today, and those that are like it need one
        lenders.keep(table, "build_hours", option.own("build_hours"), option.name)


def _follow(draft: Draft, document: Document, leader: Option) -> None:
    """The references become like what now runs. So does whatever took its build from the system that it replaced."""
    if leader.is_quote or leader.is_pipeline:  # their numbers say nothing of what one shape would take to build
        return
    for table, option, role in zip(draft["options"], document.options, roles_of(document), strict=True):
        lender = document.lender_of(option)
        if lender is None or option is leader:
            continue
        if role.reference or (lender.running and "build_hours" in taken_keys(option)):
            table["like"] = leader.name
