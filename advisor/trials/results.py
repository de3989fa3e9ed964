"""A trial's runs, summed up for each option and written as a pilot."""

import csv
import io
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from statistics import fmean
from typing import Any

from advisor.core.cached import cached_property
from advisor.core.display import listed, percent
from advisor.exports.pilot_sheets import as_text
from advisor.trials.graders import MODEL_LABELLED
from advisor.trials.journal import GRADER, Call, History, Run
from advisor.trials.plan import PlannedRun, TrialPlan
from advisor.trials.replies import CANNOT, DECLINED, has_words, plain
from advisor.trials.verdicts import passes

MEANS = ("calls", "input_tokens", "output_tokens", "cost", "wait_seconds", "summed_seconds")
COLUMNS = {  # of the table that the command and the page both show: each one's heading and unit
    "right_share": ("Right", "share"),
    "handed_share": ("Handed", "share"),
    "calls": ("Calls", "number"),
    "input_tokens": ("Tokens in", "number"),
    "output_tokens": ("Tokens out", "number"),
    "cost": ("Cost", "run_money"),
    "summed_seconds": ("Summed time", "seconds"),
    "wait_seconds": ("Wait", "seconds"),
}
_MEASURES = ("input_tokens", "output_tokens", "cached_tokens", "cost", "seconds", "turns")
_CALL_COLUMNS = (
    "run_id turn input_tokens output_tokens cached_tokens cache_write_tokens cost model option start_seconds "
    "end_seconds case purpose cache_write_1h_tokens"
)
MOST_CAUSES = 4
Ended = tuple[PlannedRun, Run]


@dataclass(frozen=True)
class TrialResults:
    plan: TrialPlan
    history: History

    @cached_property
    def ended(self) -> list[Ended]:
        return [(run, self.history.runs[run.key]) for run in self.plan.runs if run.key in self.history.runs]

    @cached_property
    def counted(self) -> list[Ended]:
        """Of the cases that every option has finished. A stop cuts off long runs, which would flatter an option."""
        lacking = {(run.position, run.attempt) for run in self.plan.runs if run.key not in self.history.runs}
        return [(planned, run) for planned, run in self.ended if (planned.position, planned.attempt) not in lacking]

    @cached_property
    def awaiting_grades(self) -> set[int]:
        """Those cases stay out whole, or their handed runs, which need no grade, would look commoner than they are."""
        return {planned.position for planned, run in self.counted if not run.outcome}

    @property
    def graded(self) -> list[Ended]:
        return [(planned, run) for planned, run in self.counted if planned.position not in self.awaiting_grades]

    @property
    def is_model_labelled(self) -> bool:
        return any(run.graded_by == "model" and run.outcome for _, run in self.counted)

    @property
    def not_run(self) -> list[dict[str, Any]]:
        failed = self.history.failures.keys() - self.history.runs.keys()
        return [_named(run) | {"why": self.history.failures[run.key]} for run in self.plan.runs if run.key in failed]

    @property
    def ungraded(self) -> list[dict[str, Any]]:
        """The answers that are kept, though the grader's model gave them no grade."""
        return [_named(planned) | {"why": run.ungraded} for planned, run in self.ended if run.awaits_the_grader]

    def faults(self) -> list[str]:
        """Each cause of a missing result or grade, counted, with the commonest first."""
        lacking = [
            (self.not_run, "run has|runs have", "no result"),
            (self.ungraded, "answer is|answers are", "kept, but not graded"),
        ]
        return [
            f"{_count(count, things)} {what}. {why}".strip()
            for runs, things, what in lacking
            for why, count in Counter(run["why"] for run in runs).most_common(MOST_CAUSES)
        ]

    def why_unfinished(self, stopped: str | None) -> str | None:
        if len(self.ended) == len(self.plan.runs) and not self.ungraded:
            return None
        return stopped or next(iter(self.faults()), "It was stopped.")

    def options(self) -> list[dict[str, Any]]:
        """Means for a run, which are None while there is no run."""
        summaries, graded = [], self.graded
        for option in self.plan.options:
            runs = [run for planned, run in self.counted if planned.option is option]
            outcomes = [run.outcome for planned, run in graded if planned.option is option]
            means = {key: _mean(getattr(run, key) for run in runs) for key in MEANS}
            shares = {f"{word}_share": _mean(one == word for one in outcomes) for word in ("right", "wrong", "handed")}
            summaries.append({"name": option.name, "runs": len(runs), **means, "graded": len(outcomes), **shares})
        return summaries

    def headline(self) -> str:
        """It names no winner: that takes the cost of a failure, which the decision has."""
        options = [option for option in self.options() if option["graded"]]
        if not options:
            return "The answers await their grades" if self.counted else "No case has a result from every option yet"
        if all(option["handed_share"] == 1 for option in options):
            return "Every run was handed to a person"
        best = max(option["right_share"] for option in options)
        leaders = [option["name"] for option in options if option["right_share"] == best]
        cases = len({planned.position for planned, _ in self.graded})
        right = f"{percent(best)} of {_count(cases, 'case|cases')}"
        if len(leaders) == len(options):
            return f"{'Every option' if len(options) > 1 else leaders[0]} was right on {right}"
        return f"{listed(leaders)} {'was' if len(leaders) == 1 else 'were'} right most often: {right}"

    def notes(self) -> list[str]:
        notes = self.plan.notes
        if self.is_model_labelled:
            notes.append(f"The grades are {MODEL_LABELLED}. Check a sample of them.")
        if self.counted and (left_out := len({run["case"] for run in self.not_run})):
            notes.append(
                f"The figures leave out {_count(left_out, 'case|cases')} for which an option has no result. Those may "
                "be the harder ones, so finish them before you rely on this."
            )
        handed = Counter(run.handed for _, run in self.counted if run.handed).most_common(MOST_CAUSES)
        notes += [f"{_count(count, 'run was|runs were')} handed to a person. {why}" for why, count in handed]
        notes += self._notes_on_calls()
        declined = sum(run.handed == DECLINED and CANNOT in run.answer for _, run in self.counted)
        if declined > len(self.counted) / 3:
            notes.append(
                f"The model replied {CANNOT} in {declined:,} of the runs. A small model may only be repeating its "
                "prompt, so try the prompts without that line."
            )
        if hedged := self._hedged():
            notes.append(f"{hedged:,} of the right answers also name another case's expected answer. Look at those.")
        if any(run.tool_cost or run.tool_seconds for _, run in self.counted):
            notes.append("The pilot adds the tool costs and times that the decision states to those measured here.")
        return notes

    def _notes_on_calls(self) -> Iterator[str]:
        calls = [call for call in self.history.calls if call.counts and call.step != GRADER]
        if puzzling := sum(call.prompt == "critique" and passes(call.reply.text) is None for call in calls):
            yield f"A critic gave no verdict in {puzzling:,} of its replies, so those drafts went out unchecked."
        checks = {(run.key, step.position) for run in self.plan.runs for step in run.option.steps if step.is_check}
        sections = [call for call in calls if (call.run, call.step) in checks and call.prompt.startswith("section")]
        if missing := sum(passes(call.reply.text) is None for call in sections):
            yield f"A check's section gave no verdict in {missing:,} of its replies, each of which flags its case."
        if queued := sum(call.queued > 0 for call in calls):
            yield (
                f"{_count(queued, 'call|calls')} queued at the server, so fewer then ran at once. Their times are "
                "worked out from the calls that ran alone."
            )

    def _hedged(self) -> int:
        """An answer that lists every label contains the right one."""
        labels = {plain(case.expected) for case in self.plan.cases}
        if self.plan.grader != "contains" or len(labels) > min(30, len(self.plan.cases) / 2):
            return 0
        return sum(
            any(has_words(run.answer, label) for label in labels if label not in plain(planned.case.expected))
            for planned, run in self.counted
            if run.outcome == "right" and run.graded_by == "contains"
        )

    def pilot_csv(self) -> str:
        graded_as = ["flawed", "flagged"] if self.plan.is_check else ["outcome"]
        measures = _MEASURES if self.plan.document.task.exchanges == 1 else ()
        return _csv(["case", "option", "try", *graded_as, *measures, "note"], self._pilot_rows())

    def _pilot_rows(self) -> Iterator[dict[str, Any]]:
        tries: dict[tuple[int, str], int] = defaultdict(int)
        for planned, run in self.counted:
            row = _named(planned) | {key: getattr(run, key) for key in _MEASURES[:3]}
            row |= {
                "cost": run.cost + run.tool_cost,
                "seconds": run.wait_seconds + run.tool_seconds,
                "turns": run.calls,
            }
            if not self.plan.is_check:
                note = f"handed: {run.handed}" if run.handed else MODEL_LABELLED if run.graded_by == "model" else ""
                yield row | {"outcome": "" if planned.position in self.awaiting_grades else run.outcome, "note": note}
                continue
            # A vote has a row for each of its calls, from which a pilot works out any threshold.
            votes = self.calls_by_run[run.key][-len(run.votes) :] if run.votes else []
            for number, flagged in enumerate(run.votes or [bool(run.flagged)]):
                if run.votes:
                    row = _named(planned) | (_measures(votes[number]) if len(votes) == len(run.votes) else {})
                tries[planned.position, planned.option.name] += 1
                attempt = tries[planned.position, planned.option.name]
                yield row | {"try": attempt, "flawed": _yes(planned.case.flawed), "flagged": _yes(flagged)}

    @cached_property
    def calls_by_run(self) -> dict[str, list[Call]]:
        """In the order of their steps and branches, without the grader's."""
        found = defaultdict(list)
        own = (call for call in self.history.calls if call.counts and call.step != GRADER)
        for call in sorted(own, key=lambda call: [int(part) for part in call.place.split(".")]):
            found[call.run].append(call)
        return found

    def calls_csv(self) -> str:
        """A grader's call is a run of its own, so that no option's runs look dearer for it."""
        planned = {run.key: (number, run) for number, run in enumerate(self.plan.runs, 1)}
        turns: dict[str, int] = defaultdict(int)
        rows = []
        for call in sorted(self.history.calls, key=lambda call: call.start):
            number, run = planned.get(call.run, (call.run, None))  # its case may have been taken out since
            run_id = f"{'grade' if call.step == GRADER else 'run'}-{number}"
            turns[run_id] += 1
            row = (_named(run) if run else {}) | ({"option": "(grader)"} if call.step == GRADER else {})
            row |= {"run_id": run_id, "turn": turns[run_id], "model": call.model, "purpose": call.prompt}
            rows.append(row | _measures(call) | {"start_seconds": call.start, "end_seconds": call.start + call.seconds})
        return _csv(_CALL_COLUMNS.split(), rows)

    def answers(self) -> Iterator[dict[str, Any]]:
        for planned, run in self.ended:
            case = planned.case
            told = (
                {"flawed": case.flawed, "flagged": run.flagged} if self.plan.is_check else {"expected": case.expected}
            )
            grader = MODEL_LABELLED if run.graded_by == "model" else run.graded_by
            ending = {"answer": run.answer, "outcome": run.outcome or None, "handed_because": run.handed or None}
            yield _named(planned) | {"request": case.request} | told | ending | {"grader": grader or None}


def _named(run: PlannedRun) -> dict[str, Any]:
    return {"case": run.case.id, "option": run.option.name, "try": run.attempt}


def _measures(call: Call) -> dict[str, Any]:
    return vars(call.usage) | {"cost": call.reply.cost, "seconds": call.seconds, "turns": 1}


def _count(count: int, one_and_many: str) -> str:
    return f"{count:,} {one_and_many.split('|')[count != 1]}"


def _mean(values: Iterable[float]) -> float | None:
    found = list(values)
    return fmean(found) if found else None


def _yes(flag: bool | None) -> str:
    return "yes" if flag else "no"


def _csv(header: list[str], rows: Iterable[dict[str, Any]]) -> str:
    def cell(key: str, value: Any) -> Any:
        if isinstance(value, float):
            return f"{value:.{12 if key == 'cost' else 6}f}"
        return as_text(value) if isinstance(value, str) else value

    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(header)
    writer.writerows([cell(key, row.get(key, "")) for key in header] for row in rows)
    return text.getvalue()
