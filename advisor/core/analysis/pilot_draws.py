"""Seeded draws of what a pilot measured. Each case has one weight for every option, so a hard case is hard for all."""

import hashlib
from typing import Any

import numpy as np

from advisor.core.document.pilot import Measured
from advisor.core.document.pilot_cases import ENDINGS, OptionCases, PilotCases
from advisor.core.document.schema import Document, Path

DRAWS = 10_000
MOST_CASES_WEIGHED = 2_000  # with more, the weighted sums are as good as normal, and are drawn as that
_COSTED = "cases with a cost"


def pilot_values(document: Document) -> dict[Path, Measured]:
    """For `Comparison.with_values`: every measured option, in draws."""
    if document.pilot is None or not document.pilot.cases.options:
        return {}
    drawn = draws_of(document.pilot.cases)
    return {
        ("options", position, "measured"): drawn[option.measured.cases.name]
        for position, option in enumerate(document.options)
        if option.measured
    }


def draws_of(pilot: PilotCases) -> dict[str, Measured]:
    """By the options' names in the table."""
    if "draws" not in pilot.worked_out:
        columns = {name: _columns(option) for name, option in pilot.options.items()}
        sums = iter(_weighted_sums(pilot, columns))
        pilot.worked_out["draws"] = {
            name: _drawn(pilot, option, {key: next(sums) for key in columns[name]})
            for name, option in pilot.options.items()
        }
    return pilot.worked_out["draws"]


def _columns(option: OptionCases) -> dict[str, Any]:
    """What is summed under the weights, each with a value for every case of the option."""
    if option.is_check:
        groups, group_of_case = option.check_groups
        return {f"group {group}": group_of_case == group for group in range(len(groups))}
    columns: dict[str, Any] = {ending: option.by_case[ending] for ending in ENDINGS}
    for part in option.bill:
        columns[part] = np.nan_to_num(option.by_case[part])
        columns[_COSTED] = np.isfinite(option.by_case[part])
    return columns


def _weighted_sums(pilot: PilotCases, columns: dict[str, dict[str, Any]]) -> Any:
    """A row for each column, and in it an entry for each draw. A case's weight is drawn from Exp(1)."""
    listed = [(pilot.options[name].cases, values) for name, own in columns.items() for values in own.values()]
    table = np.zeros((len(listed), pilot.count), np.float32 if pilot.count > MOST_CASES_WEIGHED else float)
    for row, (cases, values) in enumerate(listed):
        table[row, cases] = values
    random = _random("cases")
    if pilot.count <= MOST_CASES_WEIGHED:
        blocks = (table[:, start : start + 100] for start in range(0, pilot.count, 100))
        return sum(block @ random.standard_exponential((block.shape[1], DRAWS)) for block in blocks)
    # Exp(1) has a mean and a variance of 1. Each column is scaled first, since tokens dwarf shares.
    totals, scale = table.sum(axis=1, dtype=float)[:, None], np.maximum(table.max(axis=1), 1e-30)[:, None]
    table /= scale
    variances, directions = np.linalg.eigh((table @ table.T).astype(float))
    root = directions * np.sqrt(np.maximum(variances, 0)) @ directions.T
    return np.maximum(totals + scale * (root @ random.standard_normal((len(listed), DRAWS))), totals * 1e-6)


def _drawn(pilot: PilotCases, option: OptionCases, sums: dict[str, Any]) -> Measured:
    if option.is_check:
        return Measured(option, option.means, check_weights=np.column_stack(list(sums.values())))
    # Each ending that occurs anywhere gets half an imaginary case, so that one which wasn't seen is still possible.
    random = _random(f"option {option.name}")
    weights = {ending: sums[ending] + random.standard_gamma(0.5, DRAWS) for ending in pilot.endings}
    whole = sum(weights.values())
    shares = {str(ending): weight / whole for ending, weight in weights.items()}
    costs = {part: sums[part] / sums[_COSTED] for part in option.bill}
    return Measured(option, option.means | shares | costs)


def _random(key: str) -> np.random.RandomState:
    """The legacy generator is the one that NumPy promises never to change."""
    return np.random.RandomState(np.frombuffer(hashlib.sha256(key.encode()).digest(), dtype="<u4"))
