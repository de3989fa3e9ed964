"""What reading logs gives. No message holds a line's contents."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from advisor.core.document.runs import Runs
from advisor.files.mapping import Question, Reading
from advisor.files.tables import SAMPLE_LENGTH
from advisor.runlogs.dates import Dates
from advisor.runlogs.outcomes import Outcomes
from advisor.runlogs.stated_cost import CostComparison

MOST_LISTED = 100_000
MOST_FILES_NAMED = 3  # for one cause


@dataclass(frozen=True)
class Skipped:
    file: str
    line: int
    cause: str

    def __str__(self) -> str:
        return f"{self.file}, line {self.line}: {self.cause}"


@dataclass
class Notes:
    """What the readers have to say about the files."""

    formats: dict[str, None] = field(default_factory=dict)
    warnings: list[str] = field(default_factory=list)
    skipped: list[Skipped] = field(default_factory=list)
    causes: Counter[tuple[str, str]] = field(default_factory=Counter)
    money: CostComparison = field(default_factory=CostComparison)
    outcomes: Outcomes = field(default_factory=Outcomes)
    questions: list[Question] = field(default_factory=list)
    first_rows: list[dict[str, str]] = field(default_factory=list)
    dates: Dates = field(default_factory=Dates)
    inputs_by_model: Counter[str] = field(default_factory=Counter)

    def count_models(self, names: Sequence[str], model: Any, inputs: Any) -> None:
        for name, tokens in zip(names, np.bincount(model, inputs).tolist(), strict=False):
            if name and tokens:
                self.inputs_by_model[name] += int(tokens)

    def show(self, row: dict[str, Any]) -> None:
        """One of the first rows, by our columns, as it was understood."""
        self.first_rows.append({ours: str(cell)[:SAMPLE_LENGTH] for ours, cell in row.items() if cell is not None})

    def skip(self, file: str, line: int, cause: str) -> None:
        self.causes[file, cause] += 1
        if len(self.skipped) < MOST_LISTED:
            self.skipped.append(Skipped(file, line, cause))

    def about_skipped(self) -> list[str]:
        lines: dict[tuple[str, str], list[int]] = {}
        for row in self.skipped:
            lines.setdefault((row.file, row.cause), []).append(row.line)
        files = Counter(cause for _, cause in self.causes)
        widespread: Counter[str] = Counter()
        told = []
        for (file, cause), count in self.causes.items():
            if files[cause] > MOST_FILES_NAMED:
                widespread[cause] += count
                continue
            rows_were = "row was" if count == 1 else "rows were"
            where = _on_lines(sorted(set(lines.get((file, cause), []))))
            told.append(f"{file}: {count:,} {rows_were} left out{where}: {cause}.")
        for cause, count in widespread.items():
            told.append(f"{count:,} rows of {files[cause]:,} files were left out: {cause}.")
        return told


def _on_lines(lines: list[int]) -> str:
    if not lines:
        return ""
    if len(lines) == 1:
        return f" (line {lines[0]})"
    shown = [str(line) for line in lines[:5]]
    if len(lines) > 5:
        shown.append("…")
    return f" (lines {', '.join(shown)})"


@dataclass(frozen=True)
class Log:
    runs: Runs
    formats: list[str]
    warnings: list[str]
    skipped: list[Skipped]
    skipped_count: int
    money: CostComparison
    reading: Reading
    dates: Dates
    main_model: str  # the one that took in the most tokens. Empty if the log names none

    def summary(self) -> dict[str, Any]:
        runs = self.runs
        tokens = ("input_tokens", "output_tokens", "cache_read_tokens", "cache_write_tokens")
        return {
            "runs": len(runs.turns),
            "calls": len(runs.input_tokens),
            **{key: int(getattr(runs, key).sum()) for key in tokens},
            "cache_write_1h_tokens": int(runs.hour_writes.sum()),
            "cost": self.money.summary(),
            "turns": {
                "median": runs.turns_percentile(0.5),
                "p95": runs.turns_percentile(0.95),
                "max": int(runs.turns.max()),
            },
            "cache_share": runs.cache_share,
            "success_share": runs.success_share,
            "paths": runs.paths.summary() if runs.paths else None,
            "formats": self.formats,
            "models": list(runs.models),
            "skipped_rows": self.skipped_count,
            "warnings": self.warnings,
        }
