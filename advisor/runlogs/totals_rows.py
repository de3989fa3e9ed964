"""Tell a table's rows that sum up others from a run that happens to be called "total"."""

import re
from collections.abc import Container
from typing import Any

import numpy as np

SUMS_UP = "it sums up other rows"
_PARTIAL = re.compile(r"sub|average|avg|mean|median", re.IGNORECASE)
_SUMMARY = re.compile(
    r"\W*(?:(?:grand |sub-? ?)?totals?(?: général| general| geral)?|sums?|overall|all(?: runs)?|average|avg|mean|median"
    r"|summe|gesamt(?:ergebnis|summe)?|totaal|totale|totalt|suma|somme|итого|合計|合计|総計)(?: ?\(.*\))?\W*|\S+ total",
    re.IGNORECASE,
)


def is_summary_label(label: str) -> bool:
    return not label.isdigit() and bool(_SUMMARY.fullmatch(label[:60]))


def is_a_real_run(label: str, labels: Container[str], inputs: Any, turns: Any, others: Any) -> bool:
    """Of the rows under a summary's label. `inputs` is their input, and `others` that of all the unlabelled rows."""
    if label.lower().endswith(" total") and label[: -len(" total")] in labels:  # a spreadsheet's subtotal
        return False
    if len(inputs) == 1 and len(others) and (inputs[0] == others.sum() or abs(inputs[0] - others.mean()) < 1):
        return not _PARTIAL.search(label) and inputs[0] != others.sum()
    if turns is not None:
        return bool(0 <= turns.min() <= 1 and (np.diff(np.sort(turns)) == 1).all())
    if _PARTIAL.search(label) or _are_subtotals(inputs, others):
        return False
    # A total stays above the largest row even when some of the rows that it sums up were left out.
    names_a_task = label.lower().endswith(" total") and not label.lower().startswith("grand")
    return bool(names_a_task or inputs.max() < others.max(initial=0))


def _are_subtotals(inputs: Any, others: Any) -> bool:
    return bool(len(inputs) > 1 and inputs.sum() in (others.sum(), 2 * others.sum()))
