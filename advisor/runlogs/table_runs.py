"""A table's usable rows to runs, and what is in doubt about them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from advisor.core.document.paths import Paths
from advisor.core.document.runs import Runs
from advisor.files.mapping import Question
from advisor.runlogs import doubts, stated_cost
from advisor.runlogs.assemble import as_runs, shared_out
from advisor.runlogs.count_rules import TOTAL_UNCLEAR, Counts, hides_no_reasoning, make_inclusive
from advisor.runlogs.layout import MANY_REPEATS
from advisor.runlogs.log import Notes
from advisor.runlogs.tool_uses import ToolNames

Columns = dict[str, Any]  # NumPy arrays of one length, with an item for each row
_COUNTS = (
    *("input_tokens", "output_tokens", "cached_tokens", "cache_write_tokens", "cache_write_1h_tokens"),
    *("reasoning_tokens", "total_tokens"),
)


@dataclass
class TableRuns:
    name: str  # of the file
    columns: Columns
    row_is: str  # a call, a run, a period, or a group of one run's requests
    models: Sequence[str]  # by the numbers in the column of models
    notes: Notes
    may_be_periods: bool = False
    run_question: Question | None = None  # to ask if its runs prove to hold several

    def runs(self, tools: ToolNames, lost_tools: Columns) -> Runs:
        """`lost_tools` has the rows that name a tool and are no calls."""
        columns, size = self.columns, len(self.columns["line"])
        states_cache = any(columns[key].max() >= 0 for key in _COUNTS[2:5] if key in columns)
        tokens, success = self._tokens(), columns.get("success")
        if not states_cache and tokens[0].max() >= doubts.LEAST_CACHED:
            self._doubt(doubts.NO_CACHE_COUNTS, tokens[0])
        model = columns.get("model", np.zeros(size, np.int8))
        numbers = np.flatnonzero(np.bincount(model)).tolist()
        used = tuple(filter(None, dict.fromkeys(self.models[number] for number in numbers)))
        if used:
            self.notes.count_models(self.models, model, tokens[0])
        origin: Any = slice(None)
        paths = None
        if self.may_be_periods:
            self._doubt(doubts.MAY_BE_DAYS, tokens[0] + tokens[1])
        if self.row_is == "group" and (columns["turns"] == 1).all():
            self.row_is = "call"
        if self.row_is == "call":
            run, order = self._runs_of_calls(tokens[0])
            if "tools" in columns:
                paths = self._paths_of_calls(tools, run, lost_tools)
        else:
            self._say_what_rows_are(tokens[0] + tokens[1])
            turns = np.maximum(columns.get("turns", np.ones(size)), 1).astype(np.int64)
            tokens, origin = shared_out(turns, tokens, evenly=self.row_is == "period")
            run, order = origin if self.row_is == "run" else np.arange(len(origin)), None
            if self.row_is == "group":
                run = columns["run"][origin] if "run" in columns else origin
            if "tools" in columns and self.row_is != "period":
                rows = np.arange(size)
                own = columns.get("run", rows) if self.row_is == "group" else rows
                paths = tools.paths(np.unique(own), own, rows, columns["tools"], is_in_order=True)
        if "cost" in columns:
            self._doubt(doubts.COST_UNREADABLE, np.flatnonzero(np.isnan(columns["cost"])))
            stated_cost.compare(
                self.notes.money, tokens, model[origin], self.models, np.arange(size)[origin], columns["cost"]
            )
        success = None if success is None else success[origin]
        return replace(as_runs(run, order, tokens, success, used, spread=self.row_is != "call"), paths=paths)

    def _paths_of_calls(self, tools: ToolNames, run: Any, lost: Columns) -> Paths | None:
        named: Columns = {key: self.columns[key] for key in ("turn", "time", "line") if key in self.columns}
        named |= {"run": run, "tools": self.columns.pop("tools")}
        if lost and len(lost["run"]) and "run" in self.columns:
            named = {key: np.concatenate([column, lost[key]]) for key, column in named.items() if key in lost}
        if "turn" in named and (named["turn"] >= 0).all():
            turn = named["turn"]
        else:
            is_timed = "time" in named and (named["time"] >= 0).all()
            turn = np.argsort(np.lexsort((named["line"], named["time"]) if is_timed else (named["line"],)))
        return tools.paths(np.unique(run), named["run"], turn, named["tools"])

    def _tokens(self) -> list[Any]:
        def take(key: str) -> Any:
            return np.maximum(self.columns.pop(key), 0) if key in self.columns else np.zeros(size, np.int32)

        size = len(self.columns["line"])
        counts = Counts(*map(take, _COUNTS))
        counts.inputs += take("tool_tokens")
        counts.written = np.maximum(counts.written, take("cache_write_5m_tokens") + counts.hour)
        habits, model = self.columns.pop("habits"), self.columns.get("model", 0)
        if counts.total.any():
            is_unclear = np.array([hides_no_reasoning(name) for name in self.models])[model]
            for key in [key for key in self.columns if "{" in key and self.columns[key].dtype != bool]:
                is_unclear = is_unclear | (self.columns[key] > 0)
            habits = habits | (is_unclear * TOTAL_UNCLEAR).astype(np.int8)
        adjustments = make_inclusive(counts, habits, model)
        self.notes.warnings += [f"{self.name}: {words}" for words in doubts.about_counts(counts, adjustments)]
        is_only_assumed = (counts.reasoning > 0) & (counts.total == 0) & ~adjustments.reasoning_added
        self._doubt(doubts.REASONING_ASSUMED, counts.reasoning[is_only_assumed])
        for key in [key for key in self.columns if "{" in key]:  # the key of a doubtful column is its warning
            column = self.columns.pop(key)
            self._doubt(key, (counts.inputs + counts.outputs if column.dtype == bool else column)[column > 0])
        return counts.billed()

    def _say_what_rows_are(self, tokens: Any) -> None:
        if self.row_is != "run":
            self._doubt(doubts.PERIODS if self.row_is == "period" else doubts.SEVERAL_CALLS, tokens)
            return
        self._warn("it has a row for each run, so each run's tokens are spread over its calls as a rising line")
        if "run" in self.columns and len(np.unique(self.columns["run"])) < len(tokens):
            self._warn("some rows share a run id. Each row is taken as a run of its own")

    def _runs_of_calls(self, inputs: Any) -> tuple[Any, Any]:
        """Each call's run, and what puts a run's calls in order."""
        columns = self.columns
        order = columns.get("turn", columns.get("time"))
        if order is not None and not (order >= 0).all():
            self._warn("some rows have no turn or time that can be read, so calls keep the order of the rows")
            order = None
        if "run" in columns:
            run = columns["run"]
            if "turn" in columns and order is not None and (share := _share_of_repeats(run, order)):
                copies = _share_of_repeats(run, (order.astype(np.int64) * 1_000_003 + inputs) % 2**32)
                if self.run_question and share - copies > MANY_REPEATS:
                    self.notes.questions.append(self.run_question)
                self._warn("some rows share a run and a turn. They are all counted, so check for repeated rows")
            if "turn" not in columns and len(run) > 1 and np.bincount(run).max() == 1:
                self._doubt(doubts.ONE_TURN_EACH, inputs)
            return run, order
        if "turn" in columns and order is not None:
            self._warn("it has no run id, so a new run is taken to start wherever the turn stops rising")
            return np.cumsum(np.diff(order, prepend=order[0]) <= 0), order
        self._doubt(doubts.NO_RUN_ID, inputs)
        return np.arange(len(inputs)), order

    def _doubt(self, doubt: str, at_stake: Any) -> None:
        self.notes.warnings += [f"{self.name}: {words}" for words in doubts.about(doubt, at_stake)]

    def _warn(self, words: str) -> None:
        self.notes.warnings.append(f"{self.name}: {words}.")


def _share_of_repeats(run: Any, turn: Any) -> float:
    pairs = np.sort((run.astype(np.int64) << 32) | turn)  # two 32-bit numbers as one, which sorts quickly
    return np.count_nonzero(pairs[1:] == pairs[:-1]) / len(pairs)
