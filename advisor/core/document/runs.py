"""Measured runs: the numbers that a log leaves, and the form in which a decision file holds them."""

import re
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from advisor.core.cached import cached_property
from advisor.core.document.paths import NOT_KNOWN, Paths

MAX_CALLS = 5_000_000
MAX_CALL_TOKENS = 1_000_000_000

Whole = NDArray[np.int64]
SAMPLE_CALLS = 15_000
_CALL_COLUMNS = ("input_tokens", "output_tokens", "cache_read_tokens", "cache_write_tokens")
_HOUR_WRITES = "cache_write_1h_tokens"
_OF_PATHS = ("tools", "paths", "path", "tool_turns")
# In their written order.
INLINE_KEYS = ("turns", *_CALL_COLUMNS, _HOUR_WRITES, "success", "models", "spread", *_OF_PATHS)


@dataclass(frozen=True, eq=False)
class Runs:
    """`turns` and `success` have an entry for each run. The token columns have one for each call, run after run."""

    turns: Whole
    input_tokens: Whole  # cache reads and writes included
    output_tokens: Whole  # reasoning included
    cache_read_tokens: Whole
    cache_write_tokens: Whole
    success: Whole | None = None  # 1 succeeded, 0 failed, 2 not stated
    models: tuple[str, ...] = ()
    spread: bool = False  # the log had a row for each run, so its calls are estimates
    cache_write_1h_tokens: Whole | None = None  # the part of the writes that is kept for an hour
    paths: Paths | None = None  # None if the log names no tool

    @cached_property
    def has_hour_writes(self) -> bool:
        return self.cache_write_1h_tokens is not None and bool(self.cache_write_1h_tokens.any())

    @property
    def hour_writes(self) -> Whole:
        return np.zeros_like(self.input_tokens) if self.cache_write_1h_tokens is None else self.cache_write_1h_tokens

    def without_cache(self) -> "Runs":
        nothing = np.zeros_like(self.input_tokens)
        return replace(self, cache_read_tokens=nothing, cache_write_tokens=nothing, cache_write_1h_tokens=None)

    @cached_property
    def starts(self) -> Whole:
        """Where each run's first call stands in the token columns."""
        return np.cumsum(self.turns) - self.turns

    @cached_property
    def cache_share(self) -> float:
        """The share of the input that was read from the cache."""
        return float(self.cache_read_tokens.sum() / max(self.input_tokens.sum(), 1))

    @cached_property
    def cache_hit(self) -> float | None:
        """Of what each call after a run's first could have read from the one before. None if they read nothing."""
        is_later = np.ones(len(self.input_tokens), bool)
        is_later[self.starts] = False
        read = self.cache_read_tokens[is_later].sum()
        shared = np.minimum(self.input_tokens, np.roll(self.input_tokens, 1))[is_later].sum()
        return float(min(read / max(shared, 1), 1)) if read else None

    @property
    def counts_no_writes(self) -> bool:
        """Some logs count cache reads and no writes."""
        return bool(self.cache_read_tokens.any() and not self.cache_write_tokens.any())

    @cached_property
    def success_share(self) -> float | None:
        """Of the runs that state how they ended. None when none does."""
        stated = np.zeros(0) if self.success is None else self.success[self.success != 2]
        return float(stated.mean()) if len(stated) else None

    @cached_property
    def chances_of_success(self) -> NDArray[np.float64]:
        """For each run. One that doesn't say how it ended has the chance of those that do."""
        stated = np.full(len(self.turns), 2) if self.success is None else self.success
        return np.where(stated == 2, 1.0 if self.success_share is None else self.success_share, stated)

    @cached_property
    def sample(self) -> "Runs":
        """About SAMPLE_CALLS calls, in runs picked evenly from the smallest to the largest. A small log is its own."""
        count = max(len(self.turns) * SAMPLE_CALLS // len(self.input_tokens), 1)
        if count * 2 > len(self.turns):
            return self
        by_size = np.argsort(np.add.reduceat(self.input_tokens + self.output_tokens, self.starts), kind="stable")
        picked = np.zeros(len(self.turns), bool)
        picked[by_size[((np.arange(count) + 0.5) * len(by_size) / count).astype(int)]] = True
        return replace(self, paths=None).only(picked)  # it is picked to be priced, and would misstate the paths

    def only(self, picked: NDArray[np.bool_]) -> "Runs":
        calls = np.repeat(picked, self.turns)
        columns = {name: getattr(self, name)[calls] for name in _CALL_COLUMNS}
        columns[_HOUR_WRITES] = self.hour_writes[calls] if self.has_hour_writes else None
        success = None if self.success is None else self.success[picked]
        paths = self.paths.only(picked) if self.paths else None
        return replace(self, turns=self.turns[picked], success=success, paths=paths, **columns)

    @cached_property
    def exchanges(self) -> int | None:
        """In a typical run. A turn that calls no tool answers someone, which a workflow must do too."""
        if self.paths is None or self.spread:
            return None
        return round(float(np.maximum(self.turns - self.paths.tool_turns, 1)[self.paths.taken != NOT_KNOWN].mean()))

    def turns_percentile(self, share: float) -> int:
        """The smallest turn count whose cumulative share of the runs reaches `share`."""
        rank = int(np.ceil((share - 1e-9) * len(self.turns)))
        return int(np.sort(self.turns)[max(rank, 1) - 1])

    def to_inline(self) -> dict[str, Any]:
        """Each column is one string of numbers, which TOML reads a hundred times faster than an array."""
        columns = {name: getattr(self, name) for name in ("turns", *_CALL_COLUMNS, _HOUR_WRITES, "success")}
        inline: dict[str, Any] = {
            name: " ".join(map(str, column.tolist()))
            for name, column in columns.items()
            if column is not None and (column.any() or not name.startswith("cache"))
        }
        inline |= {"models": list(self.models), "spread": self.spread}
        return inline | (self.paths.to_inline() if self.paths else {})

    @classmethod
    def from_inline(cls, inline: dict[str, Any]) -> "Runs":
        """Raises ValueError, naming the column and the cause."""
        if unknown := [key for key in inline if key not in INLINE_KEYS]:
            raise ValueError(f"has the unknown key '{unknown[0]}'. The keys are {', '.join(INLINE_KEYS)}")
        turns = _column(inline, "turns", None)
        if not len(turns) or turns.min() < 1:
            raise ValueError("turns needs at least one run, and every run at least one turn")
        calls = int(turns.sum())
        if calls > MAX_CALLS:
            raise ValueError(f"holds {calls:,} calls, and the limit is {MAX_CALLS:,}")
        tokens = [
            _column(inline, name, calls) if name in inline or not name.startswith("cache") else np.zeros(calls, int)
            for name in _CALL_COLUMNS
        ]
        if (tokens[2] + tokens[3] > tokens[0]).any():
            raise ValueError("has a call whose cache reads and writes exceed input_tokens, which must include them")
        hour_writes = _column(inline, _HOUR_WRITES, calls) if _HOUR_WRITES in inline else None
        if hour_writes is not None and (hour_writes > tokens[3]).any():
            raise ValueError(f"has a call whose {_HOUR_WRITES} exceed cache_write_tokens, which must include them")
        success = _column(inline, "success", len(turns)) if "success" in inline else None
        if success is not None and success.max() > 2:
            raise ValueError("success takes 1 (succeeded), 0 (failed) or 2 (not stated) for each run")
        models, spread = inline.get("models", []), inline.get("spread", False)
        if not isinstance(models, list) or not all(isinstance(name, str) for name in models):
            raise ValueError("models must be a list of names")
        if not isinstance(spread, bool):
            raise ValueError("spread must be true or false")
        paths = None
        if any(key in inline for key in _OF_PATHS):
            taken, tool_turns = (_column(inline, name, len(turns)) for name in _OF_PATHS[2:])
            paths = Paths.from_inline(inline.get("tools"), inline.get("paths"), taken, tool_turns)
        inputs, outputs, read, written = tokens
        return cls(turns, inputs, outputs, read, written, success, tuple(models), spread, hour_writes, paths)


def _column(inline: dict[str, Any], name: str, length: int | None) -> Whole:
    given = inline.get(name)
    if isinstance(given, list) and all(type(number) is int for number in given):
        given = " ".join(map(str, given))
    if not isinstance(given, str) or re.search(r"[^0-9\s]|[0-9]{11}", given, re.ASCII):
        raise ValueError(f"{name} must hold whole numbers from 0 to {MAX_CALL_TOKENS:,}")
    column = np.fromstring(given, dtype=np.int64, sep=" ") if given.strip() else np.zeros(0, np.int64)
    if column.max(initial=0) > MAX_CALL_TOKENS:
        raise ValueError(f"{name} must hold whole numbers from 0 to {MAX_CALL_TOKENS:,}")
    if length is not None and len(column) != length:
        raise ValueError(f"{name} has {len(column):,} numbers where turns calls for {length:,}")
    return column
