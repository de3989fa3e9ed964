"""Which column is which, from a table's header and first rows. What those leave open becomes a question."""

import math
import re
from collections.abc import Sequence
from typing import Any

from advisor.core.display import listed
from advisor.files.mapping import FileMapping, Question
from advisor.files.records import OUTSIDE
from advisor.files.tables import Row
from advisor.runlogs import columns, cost_columns, values
from advisor.runlogs.columns import COLUMNS, is_count, last_word
from advisor.runlogs.outcomes import MOST_WORDS, USUAL, word_of

MANY_REPEATS = 0.2  # of the rows. When more share a run and a turn, the run's column is in doubt
MOST_TURNS = 100  # on average, for a task's name to pass as a run's id
_ANY_WILL_DO = ("model", "time", "day", "status", "tier", "currency", "response_id", "span_id", "parent_id", "tools")
_NUMBER = re.compile(r"[^\d]{0,5}\d[\d\s.,'’_eE+-]*[^\d]{0,5}")
_NO_NAME = re.compile(r"[\d.,\s]+|true|false|yes|no|y|n", re.IGNORECASE)
_DEFINITION = re.compile(r"""["'](parameters|input_schema|inputSchema)["']: *\{ *["'](type|properties)""")
_RESPONSE_ID = re.compile(r"(msg|chatcmpl|resp|gen)[-_]")
_SPANS_OF_TIME = re.compile("period|bucket|window|interval|startingat")


class Layout:
    """`at` has the position of each of our columns."""

    def __init__(self, header: Row, rows: list[Row], mapping: FileMapping) -> None:
        self.header, self.mapping = header, mapping
        self.rows = [row for row in rows if any(row) and row != header]
        self.questions: list[Question] = []
        self.twins: list[tuple[str, int]] = []  # columns that so far say nothing but what one of ours does
        self.explained: set[int] = set()  # unused, and no loss
        self.named = columns.named_positions(header, mapping.columns)
        self.at = dict(self.named)
        self.candidates = {
            ours: free
            for ours, positions in columns.candidates(header).items()
            if self._is_open(ours) and (free := [at for at in positions if at not in self.named.values()])
        }
        for ours in sorted(self.candidates, key=lambda ours: ours == "run_id"):  # the turns help to tell the run
            self._choose(ours, self.candidates[ours])
        self._look_further()
        self._ask_for_counts()
        self.may_be_periods = self._look_for_periods()
        self.unit = self._cost_unit()

    @property
    def row_is(self) -> str:
        """A call, a run, a period, or a group of one run's requests."""
        if "turn" not in self.at and "turns" in self.at:
            return "run"
        if "turn" not in self.at and "requests" in self.at:
            return "group" if "run_id" in self.at else "period"
        return "call"

    def in_force(self) -> dict[str, str]:
        return {ours: self.header[self.at[ours]] for ours in COLUMNS if ours in self.at}

    def has_counts(self) -> bool:
        """Whether any column could be the input, and has something in it."""
        named = [at for ours, at in self.at.items() if ours == "input_tokens"]
        return any(self._has_numbers(at) for at in named or self.candidates.get("input_tokens", []))

    def cells(self, at: int) -> list[str]:
        return [row[at].strip() if at < len(row) else "" for row in self.rows]

    def filled(self, at: int) -> list[str]:
        return [cell for cell in self.cells(at) if not values.is_blank(cell)]

    def _is_open(self, ours: str) -> bool:
        return ours not in self.at and self.mapping.columns.get(ours) != ""

    def _choose(self, ours: str, positions: list[int]) -> None:
        fitting = [at for at in positions if self._could_hold(ours, at)]
        filled = [at for at in fitting if self.filled(at)]
        blank = [at for at in fitting if at not in filled]
        inside = [at for at in filled if not self.header[at].startswith(f"{OUTSIDE}.")]
        likely = [at for at in filled if "." not in self.header[at]] or inside or filled or blank[:1]
        if not likely:
            return
        if ours in _ANY_WILL_DO:
            self.at[ours] = likely[0]
            return
        if ours == "run_id":
            self._choose_run(likely)
            return
        if ours in ("turn", "turns"):  # the template's own name is meant as it says
            likely = [at for at in likely if self.header[at] == ours] or likely
        likely = [at for at in likely if not any(self._runs_on(at, other) for other in likely if other != at)] or likely
        likely.sort(key=lambda at: (-len(self.filled(at)), ours == "cost" and self._unit_at(at) != "USD"))
        first, *others = likely
        if ours == "cost" and self._unit_at(first) == "USD":  # the same cost may stand in another currency too
            others = [at for at in others if self._unit_at(at) == "USD"]
        if any(_differ(ours, self.cells(first), self.cells(at)) for at in others):
            self.questions.append(self._which(ours, sorted(likely)))
            return
        self.at[ours] = first
        self.twins += [(ours, at) for at in others + blank if at != first]
        self.explained.update(fitting)

    def _could_hold(self, ours: str, at: int) -> bool:
        cells = self.filled(at)
        if is_count(ours) or ours in ("cost", "further_cost"):
            is_ours = self.header[at] == ours and ours != "turn"  # then the rows that can't be read are listed
            return is_ours or 2 * sum(bool(_NUMBER.fullmatch(cell[:40])) for cell in cells) >= len(cells)
        if ours == "tools":  # under that name may also stand a count, a yes or no, or the tools' definitions
            are_names = not all(_NO_NAME.fullmatch(cell[:40]) for cell in cells)
            return not cells or (are_names and not any(_DEFINITION.search(cell) for cell in cells[:20]))
        if ours == "time":  # a small number under that name is a duration
            return not any(0 <= _number(cell) < 1e8 for cell in cells[:20])
        return not any(cell.startswith(("{", "[")) for cell in cells[:20])

    def _runs_on(self, total: int, part: int) -> bool:
        """Whether one column is the running sum of another, which may start again with each run."""
        so_far, grew = 0.0, False
        for whole, one in zip(*(map(_number, self.cells(at)) for at in (total, part)), strict=True):
            if math.isnan(whole) or math.isnan(one):
                continue
            if not math.isclose(whole, one, rel_tol=1e-3):
                if not math.isclose(whole, so_far + one, rel_tol=1e-3):
                    return False
                grew = True
            so_far = whole
        return grew

    def _which(self, ours: str, positions: Sequence[int]) -> Question:
        names = [self.header[at] for at in positions]
        what = {"run_id": "the run's id", "success": "the outcome", "cost": "the cost"}.get(ours)
        what = what or f"the {ours.replace('_', ' ')}"
        asks = f"{listed([f'{name!r}' for name in names])} could each be {what}, and they differ. Which is it?"
        return Question(f"columns.{ours}", asks, tuple(names))

    def late_questions(self, cells: Sequence[Sequence[str]]) -> list[Question]:
        """About the columns that agreed in the first rows, and part in this batch."""
        parted = [(ours, at) for ours, at in self.twins if _differ(ours, cells[self.at[ours]], cells[at])]
        self.twins = [twin for twin in self.twins if twin not in parted]
        return [self._which(ours, sorted((self.at[ours], at))) for ours, at in parted]

    def _choose_run(self, likely: list[int]) -> None:
        if self.row_is == "run":  # then the id changes nothing
            self.at["run_id"] = likely[0]
            return
        groups = {at: _grouping(self.cells(at)) for at in likely}
        likely = [at for at in likely if groups[at] not in map(groups.get, likely[: likely.index(at)])]
        first, sizes = likely[0], {at: len(set(groups[at])) for at in likely}
        confirmed = [at for at in likely if self._turns_confirm(at)]
        is_finest = all(sizes[at] <= sizes[first] for at in likely if self._is_a_subject(at))
        if confirmed:
            likely = confirmed[:1]
        elif last_word(self.header[first]) in ("runid", "run") and is_finest:
            likely = [first]
        if len(likely) > 1:
            self.questions.append(self._which("run_id", likely))
        elif confirmed or not self._may_hold_several_runs(first):
            self.at["run_id"] = likely[0]
        else:
            self.questions.append(self._about_run(first))

    def _is_a_subject(self, at: int) -> bool:
        return last_word(self.header[at]) in (*columns.SUBJECTS.split(), "id")

    def _pairs(self, *positions: int) -> list[tuple[str, ...]]:
        return [pair for pair in zip(*map(self.cells, positions), strict=True) if all(pair)]

    def _turns_confirm(self, at: int) -> bool:
        """Whether the turns start once in each run, and never repeat in one."""
        pairs = self._pairs(at, self.at["turn"]) if "turn" in self.at else []
        started = {run for run, turn in pairs if _number(turn) in (0, 1)}
        return bool(pairs) and len(set(pairs)) == len(pairs) and len(started) >= 0.9 * len(dict(pairs))  # type: ignore[arg-type]

    def _may_hold_several_runs(self, at: int) -> bool:
        ids = self.filled(at)
        if not ids:
            return False
        if "turn" in self.at and "input_tokens" in self.at:
            calls = set(self._pairs(at, self.at["turn"], self.at["input_tokens"]))
            if len(calls) - len({call[:2] for call in calls}) > MANY_REPEATS * len(calls):
                return True
        if not self._is_a_subject(at) or len(set(ids)) == len(ids):
            return False
        are_ids = self.header[at].lower().endswith("id") or all(re.search(r"\d", each) for each in ids)
        return not are_ids or len(ids) > MOST_TURNS * len(set(ids))

    def _about_run(self, at: int) -> Question:
        name = self.header[at]
        asks = (
            f"Rows with the same {name!r} seem to be of several runs, as if it named a kind of task. Which column, if "
            "any, is the run's id?"
        )
        return Question("columns.run_id", asks, (*self._unused(), *([name] if at in self.at.values() else []), ""))

    def run_question(self) -> Question | None:
        """For when the whole table shows what its first rows did not."""
        return self._about_run(self.at["run_id"]) if "run_id" in self.at and "run_id" not in self.named else None

    def _unused(self) -> list[str]:
        return [name for at, name in enumerate(self.header) if name and at not in self.at.values()]

    def _is_asked(self, ours: str) -> bool:
        return any(question.setting == f"columns.{ours}" for question in self.questions)

    def _look_further(self) -> None:
        """For columns whose names mean little until their values are seen."""
        if self._is_open("cost") and not self._is_asked("cost"):
            found = cost_columns.costs_under_other_names(self.header)
            self.at |= {ours: at for ours, at in found.items() if self._is_open(ours) and self._could_hold(ours, at)}
        if self._is_open("success") and not self._is_asked("success"):
            loose = [
                at for at, name in enumerate(self.header) if columns.squeezed(name) in columns.LOOSE_OUTCOMES.split()
            ]
            self._choose("success", [at for at in loose if at not in self.named.values() and self._has_outcomes(at)])
            if self.at.get("success", -1) == self.at.get("status"):
                del self.at["status"]
        for at, name in enumerate(self.header):
            if name in ("id", "message.id", "response.id") and self._is_open("response_id"):
                ids = self.filled(at)
                self.at |= {"response_id": at} if ids and all(map(_RESPONSE_ID.match, ids)) else {}
        if {"span_id", "parent_id"} <= self.at.keys() - self.named.keys():
            own, parents = (self.header[self.at[ours]].removesuffix(".0") for ours in ("span_id", "parent_id"))
            if own.count(".") > 1 and own.rpartition(".")[0] != parents.rpartition(".")[0]:
                del self.at["parent_id"]  # they are of two different spans inside the row
        for one, needs in (("span_id", "parent_id"), ("parent_id", "span_id"), ("currency", "cost")):
            if needs not in self.at and one not in self.named:
                self.at.pop(one, None)

    def _has_outcomes(self, at: int) -> bool:
        words = set(map(word_of, self.filled(at)))
        if self.row_is == "call" and at == self.at.get("status"):  # a call's own status is no run's outcome
            return bool(words & {"resolved", "unresolved", "solved", "passed", "correct"})
        return len(words) <= MOST_WORDS and any(word in USUAL and len(word) > 1 and word.isalpha() for word in words)

    def _ask_for_counts(self) -> None:
        numbers = [name for at, name in enumerate(self.header) if name in self._unused() and self._has_numbers(at)]
        numbers.sort(key=lambda name: "tok" not in name.lower())
        for ours in ("input_tokens", "output_tokens"):
            if ours not in self.at and not self._is_asked(ours):
                asks = f"No column is known as {ours}. Which holds the {COLUMNS[ours].lower()}?"
                self.questions.append(Question(f"columns.{ours}", asks, tuple(numbers)))

    def _has_numbers(self, at: int) -> bool:
        cell = next((row[at] for row in self.rows if at < len(row) and not values.is_blank(row[at][:20])), "")
        return not math.isnan(_number(cell))

    def unread_costs(self) -> list[str]:
        """The columns that may hold a cost, where none is taken as one."""
        unread = cost_columns.about_money(self.header) if self._is_open("cost") else []
        return [self.header[at] for at in unread if at not in self.at.values() and self._has_numbers(at)]

    def _look_for_periods(self) -> bool:
        """Whether a row that is read as a call or a run may be the sum of an hour or a day."""
        if {"run_id", "turn", "requests"} & self.at.keys() or self._is_asked("run_id"):
            return False
        if "turns" in self.at and ("turns" in self.named or "call" not in self.header[self.at["turns"]].lower()):
            return False
        found = columns.candidates(self.header)
        times = [at for at in (*found.get("day", ()), *found.get("time", ())) if self.filled(at)]
        times = [at for at in times if at in found.get("day", ()) or self._could_hold("time", at)]
        names_a_span = any(_SPANS_OF_TIME.search(last_word(self.header[at])) for at in times)
        are_round = all(values.is_on_the_hour(cell) for at in times for cell in self.filled(at))
        if not times or not (are_round or (names_a_span and len(times) == 1)):
            return False
        if self._is_open("requests"):
            asks = (
                f"By {self.header[times[0]]!r}, each row seems to sum an hour, a day or another period, so it is no "
                "one call or run. Which column counts its requests? With none, each row is priced as one run."
            )
            counts = [name for at, name in enumerate(self.header) if self._has_numbers(at) and at not in times]
            self.questions.append(
                Question("columns.requests", asks, (*(n for n in counts if "tok" not in n.lower()), ""))
            )
        return True

    def _unit_at(self, at: int) -> str | Question:
        named = self.filled(self.at["currency"]) if "currency" in self.at else []
        return cost_columns.unit_of(self.header[at], [*self.filled(at), *set(named)])

    def _cost_unit(self) -> str:
        if "cost" not in self.at or not self.filled(self.at["cost"]):
            return self.mapping.units.get("cost", "USD")
        unit = self.mapping.units.get("cost") or self._unit_at(self.at["cost"])
        if isinstance(unit, Question):
            self.questions.append(unit)
            return ""
        self.questions += cost_columns.rate_question(unit, self.mapping.dollar_rate)
        return unit


def _number(cell: str) -> float:
    """NaN for a blank, or for anything but a number."""
    return math.nan if values.is_blank(cell) else values.stated_cost(cell[:100])


def _differ(ours: str, first: Sequence[str], other: Sequence[str]) -> bool:
    """Whether the other column ever says something that the first does not."""

    def meaning(cell: str) -> Any:
        return USUAL.get(word_of(cell), word_of(cell)) if ours == "success" else _number(cell)

    pairs = () if first == other else set(zip(first, other, strict=True))
    return any(one != two and not values.is_blank(two) and meaning(one) != meaning(two) for one, two in pairs)


def _grouping(cells: list[str]) -> list[int]:
    numbers: dict[str, int] = {}
    return [numbers.setdefault(cell, len(numbers)) for cell in cells]
