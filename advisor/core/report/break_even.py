"""While a deciding number is missing: the value of it at which an option would just pay."""

import math
from typing import Any

import numpy as np

from advisor.core.display import listed, money, rounded, show
from advisor.core.document.inputs import HIGHEST
from advisor.core.pricing.comparison import Comparison
from advisor.core.report.objections import exclusions
from advisor.core.report.reading import is_new, lacks_a_fee
from advisor.core.report.result import Findings, OptionResult

MOST_LIKELY_HOURS = 5000  # a limit above this, some three years of one person, tells a team nothing
_POINTS = 100


def value(entry: OptionResult, currency: str) -> tuple[float | None, list[str]]:
    """What a good result must be worth, and the note that says so."""
    least = entry["cost_per_good_result"]
    if least is None:
        return None, []
    basis = "" if entry["confirmed"] else "On our guesses, "
    amount = money(rounded(least, 3, math.ceil), currency)
    return least, [f"{basis}{entry['name']} pays if a good result is worth more than {amount}."]


def build_hours(comparison: Comparison, result: Findings, position: int) -> tuple[float | None, list[str]]:
    """The longest build that the option repays within its life, and the note that says so."""
    document, entry = comparison.document, result["options"][position]
    task, name = document.task, entry["name"]
    if entry["excluded"]:
        return None, [f"As it stands, {name} is excluded: {listed(exclusions(entry))}."]
    if entry["saving"] is None or lacks_a_fee(entry) or position == comparison.baseline:
        return None, []
    basis = f"On the numbers so far, {name}"

    def pays_at(hours: Any) -> Any:
        varied = comparison.with_values({("options", position, "build_hours"): hours})
        gain = varied.cost(varied.baseline).lifetime - varied.cost(position).lifetime
        return np.broadcast_to(gain > 0, hours.shape)

    tried = np.append(0, np.geomspace(0.01, HIGHEST["hours"], _POINTS))
    pays = pays_at(tried)
    if not pays[0]:
        loses = "costs more than it earns" if is_new(result) else "saves nothing"
        return None, [f"{basis} {loses}, however quick the build."]
    if not task.builder_rate:
        return None, [
            f"{basis} gains {money(rounded(entry['saving']), task.currency)} a month, and building costs nothing."
        ]
    for _ in range(3):  # each pass narrows it to the stretch in which it stops paying
        if pays.all():
            break
        stops = int(np.argmin(pays))
        tried = np.linspace(tried[stops - 1], tried[stops], _POINTS)
        pays = np.append(True, pays_at(tried[1:]))  # the first is known to, though rounding might now say otherwise
    hours = float(tried[pays][-1])
    if hours > MOST_LIKELY_HOURS:
        return hours, [f"{basis} would repay any likely build, so the share that it can't finish matters most."]
    shown, life = show(rounded(hours, 2, math.floor), "hours"), show(task.life_months, "months")
    return hours, [f"{basis} pays back within {life} if it takes under {shown} to build."]
