"""Put what a record's actuals measured in place of a draft's forecasts."""

from collections.abc import Callable
from typing import Any

from advisor.core.document.runs import Runs
from advisor.core.document.schema import Path
from advisor.drafts import guesses
from advisor.drafts.draft import Draft, draft_tables
from advisor.drafts.operations import use_log


def write_measured(draft: Draft, measured: dict[Path, Any], keep_log: Callable[[Runs], str]) -> None:
    """`measured` is a recheck's values. Its life is only what was left of the old decision's, and is not taken."""
    tables = {found.path: found for found in draft_tables(draft)}
    settled = []
    for path, value in measured.items():
        found, key = tables[path[:-1]], str(path[-1])
        if key == "runs":
            use_log(draft, found, keep_log(value), longest=int(value.turns.max()))
        elif key != "life_months":
            found.table[key] = max(float(f"{value:.6g}"), 0)
        settled.append(found.path_of(key))
    # The first build is the chosen option's, and is now sunk. Fix its upkeep, or that guess would be recomputed as 0.
    built = next((tables[path[:-1]] for path in measured if path[-1] == "build_hours"), None)
    if built:
        settled.append(built.path_of("upkeep_per_month"))
    guesses.settle(draft, settled)
