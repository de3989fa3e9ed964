"""A trial in a folder: its journal, and the three files that are written from it."""

import csv
import io
import json
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import asdict, replace
from itertools import count
from pathlib import Path
from typing import IO, Any

from advisor.core.document.pilot_rows import Outcome
from advisor.files.errors import FileError
from advisor.files.verbatim_rows import read_rows
from advisor.pilots import cells
from advisor.trials.journal import Call, History, Run
from advisor.trials.plan import TrialPlan
from advisor.trials.refusal import TrialRefused
from advisor.trials.results import TrialResults

JOURNAL, PILOT, CALLS, ANSWERS = "journal.jsonl", "pilot.csv", "calls.csv", "answers.jsonl"
_GRADES = {Outcome.RIGHT: "right", Outcome.WRONG: "wrong", Outcome.FAILED: "wrong", Outcome.HANDED: "handed"}


class Folder:
    """A Journal. Each entry reaches the system before the trial goes on, so a kill loses none."""

    def __init__(self, path: Path, file: IO[bytes], history: History, set_aside: Path | None) -> None:
        self.path, self.file, self.history, self.set_aside = path, file, history, set_aside

    async def started(self, attempt: str, dearest: float) -> None:
        self.write({"started": attempt, "dearest": dearest})

    async def settled(self, attempt: str, cost: float, call: Call | None) -> None:
        self.write({"settled": attempt, "cost": cost, "call": call and asdict(call)})

    async def ended(self, run: Run) -> None:
        self.write({"run": asdict(run)})

    async def failed(self, key: str, why: str) -> None:
        self.write({"failed": key, "why": why})

    def write(self, entry: dict[str, Any]) -> None:
        self.file.write(f"{json.dumps(entry)}\n".encode())
        self.file.flush()
        _take_in(self.history, entry)

    def keep_grades(self, plan: TrialPlan) -> None:
        """Outcomes that someone has typed into the pilot since it was written, which is about to be written again."""
        try:
            with (self.path / PILOT).open("rb") as file:
                header, rows = read_rows(file, lambda row: "outcome" in row, 10**6)
        except (FileNotFoundError, FileError):
            return
        written = _outcomes(csv.DictReader(io.StringIO(TrialResults(plan, self.history).pilot_csv())))
        typed = _outcomes(dict(zip(header, row, strict=False)) for _, row in rows)
        for planned in plan.runs:
            key = (cells.case_id(planned.case.id), cells.name(planned.option.name), str(planned.attempt))
            run = self.history.runs.get(planned.key)
            if run and key in written and typed.get(key) not in (None, run.outcome):
                self.write({"run": asdict(replace(run, outcome=str(typed[key]), graded_by="by_hand"))})

    def write_results(self, results: TrialResults) -> None:
        answers = "".join(f"{json.dumps(answer)}\n" for answer in results.answers())
        for name, text in ((PILOT, results.pilot_csv()), (CALLS, results.calls_csv()), (ANSWERS, answers)):
            part = self.path / f".{name}.part"
            part.write_bytes(text.encode(errors="replace"))
            part.replace(self.path / name)


def _outcomes(rows: Any) -> dict[tuple[str, str, str], str | None]:
    def grade(cell: str) -> str | None:
        read = cells.outcome(cell)
        return _GRADES.get(read[0]) or {1.0: "right", 0.0: "wrong"}.get(read[1]) if read else None

    def key(row: dict[str, str]) -> tuple[str, str, str]:
        case, option, attempt = (cells.name(row.get(column, "")) for column in ("case", "option", "try"))
        return cells.case_id(case), option, attempt

    return {key(row): grade(row.get("outcome", "")) for row in rows}


def _take_in(history: History, entry: dict[str, Any]) -> None:
    if "started" in entry:
        history.charges[entry["started"]] = float(entry["dearest"])
        history.doubtful.add(entry["started"])
    elif "settled" in entry:
        history.charges[entry["settled"]] = float(entry["cost"])
        history.doubtful.discard(entry["settled"])
        if entry["call"]:
            history.calls.append(Call.from_data(entry["call"]))
    elif "run" in entry:
        history.runs[entry["run"]["key"]] = Run(**entry["run"])
    elif "failed" in entry:
        history.failures[entry["failed"]] = entry["why"]


@contextmanager
def opened_folder(path: Path, plan: TrialPlan) -> Iterator[Folder]:
    """The files of another trial are moved aside, and never written over. Raises TrialRefused or OSError."""
    path.mkdir(parents=True, exist_ok=True)
    with _locked(path):
        content = (path / JOURNAL).read_bytes() if (path / JOURNAL).exists() else b""
        whole = content[: content.rfind(b"\n") + 1]  # a kill may have cut the last line
        opening = {"trial": plan.fingerprint}
        goes_on = whole.startswith(json.dumps(opening).encode())
        history = _history(path, whole) if goes_on else History()
        set_aside = None if goes_on else _set_aside(path)
        with (path / JOURNAL).open("ab") as file:
            file.truncate(len(whole) if goes_on else 0)
            folder = Folder(path, file, history, set_aside)
            if goes_on:
                folder.keep_grades(plan)
            else:
                folder.write(opening)
            yield folder


def _history(path: Path, journal: bytes) -> History:
    history = History()
    for number, line in enumerate(journal.splitlines(), 1):
        try:
            _take_in(history, json.loads(line))
        except (ValueError, KeyError, TypeError):
            cause = f"{path / JOURNAL} is damaged at line {number}, so what was spent is unknown. Use another folder."
            raise TrialRefused(cause) from None
    return history


def _set_aside(path: Path) -> Path | None:
    found = [path / name for name in (PILOT, CALLS, ANSWERS, JOURNAL) if (path / name).exists()]
    if not found:
        return None
    aside = next(place for number in count(1) if not (place := path / f"earlier-{number}").exists())
    aside.mkdir()
    for file in found:
        file.rename(aside / file.name)
    return aside


@contextmanager
def _locked(path: Path) -> Iterator[None]:
    """Two commands at once would each spend the budget. SQLite's lock works on every system, and ends with a kill."""
    (path / ".lock").touch()
    with closing(sqlite3.connect(path / ".lock", timeout=0, isolation_level=None)) as lock:
        try:
            lock.execute("PRAGMA journal_mode=OFF")
            lock.execute("BEGIN EXCLUSIVE")
        except sqlite3.OperationalError:
            raise TrialRefused(f"Another trial is running in {path}. Wait for it, or use another folder.") from None
        yield
