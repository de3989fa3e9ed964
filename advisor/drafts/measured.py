"""Put what a record's actuals measured in place of a draft's forecasts."""

from collections.abc import Callable
from typing import Any

from advisor.core.document.like import SCALED, followed, taken_keys, with_taken_values
from advisor.core.document.runs import Runs
from advisor.core.document.schema import Document, Path
from advisor.core.document.shortlist import DECIDING, roles_of
from advisor.drafts import guesses
from advisor.drafts.draft import Draft, DraftTable, draft_tables
from advisor.drafts.operations import use_log
from advisor.drafts.pilots import retire_rows


def write_measured(
    draft: Draft, document: Document, measured: dict[Path, Any], keep_log: Callable[[Runs], str]
) -> None:
    """`document` is the draft, parsed, and `measured` a recheck's values."""
    tables = {found.path: found for found in draft_tables(draft)}
    chosen = _chosen_in(measured)
    own = tables[chosen] if chosen else None
    is_measured_anew = any(
        path[:2] == chosen and path[-1] in ("handoff_share", "run_cost", "runs") for path in measured
    )
    if own and is_measured_anew and (option := document.options[int(own.path[1])]).piloted:
        retire_rows(draft, own.table, with_taken_values(document, option))
    if own and measured.get((*own.path, "running")):
        _give_own_numbers(draft, document, own, tables)
        _follow(draft, document, own)
    for path, value in measured.items():
        found, key = tables[path[:-1]], str(path[-1])
        # The life is only what was left of the old decision's. A rival's guess, scaled by an overrun, is still a guess.
        is_a_rivals_guess = key in DECIDING and found != own and (*found.path, "running") not in measured
        if key == "life_months" or is_a_rivals_guess:
            continue
        if key == "runs":
            use_log(draft, found, keep_log(value), longest=int(value.turns.max()))
            if (*path[:2], "run_cost") not in measured:
                tables[path[:2]].table.pop("run_cost", None)  # the log is the newer measure
        else:
            found.table[key] = value if isinstance(value, bool) else _tidy(value, key)
        guesses.settle(draft, [found.path_of(key)])
    if own:  # fix its upkeep, or that guess would be recomputed from a build that is now sunk
        guesses.settle(draft, [own.path_of("upkeep_per_month")])


def _chosen_in(measured: dict[Path, Any]) -> Path | None:
    """The option that now runs. Until one does, the first build in a recheck's values is the chosen option's."""
    running = [path for path, value in measured.items() if path[-1] == "running" and value]
    builds = [path for path in measured if path[-1] == "build_hours" and (*path[:-1], "running") not in measured]
    return next((path[:-1] for path in running + builds), None)


def _tidy(value: float, key: str) -> float:
    tidied = max(float(f"{value:.6g}"), 0)
    return min(tidied, 1) if key == "handoff_share" else tidied


def _give_own_numbers(draft: Draft, document: Document, own: DraftTable, tables: dict[Path, DraftTable]) -> None:
    """Keep what it takes through `like`, since only an option with numbers of its own can be followed."""
    option = document.options[int(own.path[1])]
    if (source := followed(document, option)) is None:
        return
    theirs, in_use = tables["options", document.options.index(source)], with_taken_values(document, option)
    for key in taken_keys(option):
        if key in SCALED:
            own.table[key] = _tidy(getattr(in_use, key), key)
        elif key in theirs.table:
            own.table[key] = theirs.table[key]  # as it was typed, so that a range stays one
        if key in own.table and guesses.is_guess(draft, theirs.path_of(key)):
            guesses.mark(draft, [own.path_of(key)])
    del own.table["like"]


def _follow(draft: Draft, document: Document, running: DraftTable) -> None:
    """The references become like what now runs. So does whatever took its build from the system that it replaced."""
    leader = document.options[int(running.path[1])]
    if leader.is_quote:  # a vendor's numbers say nothing of what a shape would take to build
        return
    for table, option, role in zip(draft["options"], document.options, roles_of(document), strict=True):
        source = followed(document, option)
        if source is None or option is leader:
            continue
        if role.reference or (source.running and "build_hours" in taken_keys(option)):
            table["like"] = leader.name
