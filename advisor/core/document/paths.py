"""The path of each logged run: its tools, in the order of their first use."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal, TypedDict

import numpy as np
from numpy.typing import NDArray

from advisor.core.cached import cached_property

MOST_TOOLS, LONGEST_NAME, OTHER = 200, 80, "other"
NOT_KNOWN = 0  # in place of a path's number, for a run from a file that names no tool
MOST_COMMON = 10
FEWEST_RUNS, FEWEST_TOOLS = 30, 5  # for a reading
DRAWABLE_FROM, OPEN_UP_TO, OPEN_UNSEEN_FROM = 0.8, 0.3, 0.05

Path = tuple[str, ...]
Reading = Literal["drawable", "partly", "open"]


class CommonPath(TypedDict):
    tools: list[str]
    runs: int


class PathsSummary(TypedDict):
    distinct: int
    unseen_share: float
    common_share: float
    top: list[CommonPath]
    reading: Reading | None


@dataclass(frozen=True, eq=False)
class Paths:
    tools: tuple[str, ...]
    distinct: tuple[bytes, ...]  # each path, with a byte for each tool's position in `tools`
    taken: NDArray[np.int64]  # for each run, its path's number in `distinct`, counted from 1
    tool_turns: NDArray[np.int64]  # for each run, how many of its turns call a tool

    @classmethod
    def numbered(cls, tools: Sequence[str], paths: Sequence[bytes | None], tool_turns: Any) -> "Paths | None":
        """From each run's path, or None where that isn't known. None if no run calls a tool."""
        numbers: dict[bytes | None, int] = {None: NOT_KNOWN}
        taken = np.array([numbers.setdefault(path, len(numbers)) for path in paths], np.int64)
        distinct = tuple(path for path in numbers if path is not None)
        return cls(tuple(tools), distinct, taken, tool_turns) if any(distinct) else None

    def of_each_run(self) -> list[bytes | None]:
        paths = (None, *self.distinct)
        return [paths[number] for number in self.taken.tolist()]

    def only(self, picked: NDArray[np.bool_]) -> "Paths | None":
        paths = replace(self, taken=self.taken[picked]).of_each_run()
        return Paths.numbered(self.tools, paths, self.tool_turns[picked])

    def names_on(self, number: int) -> Path:
        return tuple(self.tools[position] for position in self.distinct[number - 1])

    @cached_property
    def counts(self) -> NDArray[np.int64]:
        """The runs on each path, by its number."""
        counts = np.bincount(self.taken, minlength=len(self.distinct) + 1)
        counts[NOT_KNOWN] = 0
        return counts

    @property
    def known_runs(self) -> int:
        return int(self.counts.sum())

    @cached_property
    def tool_count(self) -> int:
        return len(set(b"".join(self.distinct)))

    @cached_property
    def common(self) -> list[int]:
        """The numbers of the commonest paths that occur more than once."""
        least = max(np.sort(self.counts)[-MOST_COMMON:][0], 2)
        numbers = np.flatnonzero(self.counts >= least).tolist()
        return sorted(numbers, key=lambda number: (-self.counts[number], self.names_on(number)))[:MOST_COMMON]

    def summary(self) -> PathsSummary:
        unseen = int(np.count_nonzero(self.counts == 1)) / self.known_runs
        common = int(self.counts[self.common].sum()) / self.known_runs
        return {
            "distinct": len(self.distinct),
            "unseen_share": unseen,
            "common_share": common,
            "top": [{"tools": list(self.names_on(number)), "runs": int(self.counts[number])} for number in self.common],
            "reading": self._reading(common, unseen),
        }

    def _reading(self, common: float, unseen: float) -> Reading | None:
        if self.known_runs < FEWEST_RUNS or self.tool_count < FEWEST_TOOLS:
            return None
        if common >= DRAWABLE_FROM:
            return "drawable"
        return "open" if common <= OPEN_UP_TO and unseen >= OPEN_UNSEEN_FROM else "partly"

    def to_inline(self) -> dict[str, Any]:
        return {
            "tools": list(self.tools),
            "paths": ";".join(" ".join(map(str, path)) for path in self.distinct),
            "path": " ".join(map(str, self.taken.tolist())),
            "tool_turns": " ".join(map(str, self.tool_turns.tolist())),
        }

    @classmethod
    def from_inline(
        cls, tools: Any, paths: Any, taken: NDArray[np.int64], tool_turns: NDArray[np.int64]
    ) -> "Paths | None":
        """Raises ValueError, naming the key and the cause."""
        is_a_list = isinstance(tools, list) and len(tools) <= MOST_TOOLS + 1
        if not is_a_list or not all(_is_a_name(name) for name in tools) or len(set(tools)) < len(tools):
            raise ValueError(f"tools must list up to {MOST_TOOLS} different names, of up to {LONGEST_NAME} characters")
        if not isinstance(paths, str) or re.search(r"[^0-9; ]|[0-9]{4}", paths):
            raise ValueError("paths must hold positions in tools, with a semicolon between one path and the next")
        distinct = [list(map(int, path.split())) for path in paths.split(";")]
        if any(max(path, default=-1) >= len(tools) or len(set(path)) < len(path) for path in distinct):
            raise ValueError("paths has a path that repeats a tool, or that has one which tools doesn't list")
        if taken.max() > len(distinct):
            raise ValueError(f"path must hold a number from 0 to {len(distinct):,} for each run")
        as_written = cls(tuple(tools), tuple(map(bytes, distinct)), taken, tool_turns)
        return cls.numbered(tools, as_written.of_each_run(), tool_turns)


def _is_a_name(name: Any) -> bool:
    return isinstance(name, str) and 0 < len(name) <= LONGEST_NAME and name.isprintable()
