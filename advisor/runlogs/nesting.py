"""A table of spans, where a parent may repeat or sum up the counts of those beneath it."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from advisor.runlogs.deduplicate import REPEAT
from advisor.runlogs.table_cells import Causes
from advisor.runlogs.totals_rows import SUMS_UP


class Nesting:
    def __init__(self) -> None:
        self.parents: dict[int, int] = {}  # of every row, since one with no counts may stand between two that have

    def add(self, runs: Sequence[str], spans: Sequence[str], parents: Sequence[str]) -> Any:
        """Each row's key, which is 0 if it has no id."""
        keys = [hash((run, span)) if span else 0 for run, span in zip(runs, spans, strict=True)]
        for key, run, parent in zip(keys, runs, parents, strict=True):
            if key and parent:
                self.parents[key] = hash((run, parent))
        return np.array(keys, np.int64)

    def left_out(self, keys: list[int]) -> Causes:
        """Of the rows that have counts, those that are not the innermost, or that came before."""
        above: set[int] = set()
        for key in keys:
            while (key := self.parents.get(key, 0)) and key not in above:
                above.add(key)
        seen: set[int] = set()
        causes = {}
        for index, key in enumerate(keys):
            if key in above or (key and key in seen):
                causes[index] = SUMS_UP if key in above else REPEAT
            seen.add(key)
        return causes
