"""The results of promptfoo and Inspect AI. Their tokens are read as a log's are, without those of any grader."""

import json
import math
from collections.abc import Iterable
from typing import Any

from advisor.core.document.pilot_rows import MAX_ROWS, Outcome
from advisor.files.errors import FileError
from advisor.pilots import cells
from advisor.pilots.case_ids import Case, digest
from advisor.pilots.gathering import Gathering, Try
from advisor.runlogs import values
from advisor.runlogs.count_rules import CACHE_BESIDE
from advisor.runlogs.entry import NO_CALL, Entry
from advisor.runlogs.formats import inspect_ai, promptfoo
from advisor.runlogs.formats.fields import first, inner, new_id, table
from advisor.runlogs.formats.inspect_ai import inspect_samples
from advisor.runlogs.formats.promptfoo import promptfoo_results

_PROVIDER_ERROR = 2  # promptfoo's failureReason. A failed assertion is 1
_INSPECT_GRADES = {"C": "1", "P": "0.5", "I": "0", "N": "0"}  # as Inspect's own metrics count them
NO_OUTCOME = "it ended in an error, which is no outcome"

Variant = tuple[str, str]  # a model, and the prompt or task that it was given


class EvaluationReader:
    """An option is named for its model, and for its prompt or task where the files hold several."""

    def __init__(self, gathering: Gathering) -> None:
        self.gathering = gathering
        self.found: list[tuple[Variant, Try | tuple[str, int]]] = []  # a try, or where an ungraded one stands
        self.prompts: dict[str, str] = {}

    def read(self, file: str, line: int, value: Any) -> bool:
        """False when the value is from neither tool."""
        if (results := promptfoo_results(value)) is not None:
            self.gathering.notes.formats[promptfoo.NAME] = None
            for result in results:
                self._add_result(file, line, result)
        elif (samples := inspect_samples(value)) is not None:
            if not samples:
                raise FileError("is an Inspect log with no samples. Run the evaluation with --log-samples.")
            self.gathering.notes.formats[inspect_ai.NAME] = None
            for sample in samples:
                self._add_sample(file, line, value["eval"], sample)
        else:
            return False
        if len(self.found) > MAX_ROWS:
            raise FileError(f"has more than {MAX_ROWS:,} results, which is the limit.")
        return True

    def finish(self) -> None:
        models, tasks = ({variant[part] for variant, _ in self.found} for part in (0, 1))
        for (model, task), found in self.found:
            name = cells.name(model if len(tasks) == 1 else task if len(models) == 1 else f"{model}, {task}")
            if isinstance(found, Try):
                found.option = name
                self.gathering.add(found)
            else:
                self.gathering.not_graded(name, *found)

    def _add_result(self, file: str, line: int, result: dict[str, Any]) -> None:
        grading, response = table(result.get("gradingResult")), table(result.get("response"))
        provider = first(table(result.get("provider")), "label", "id") or result.get("provider")
        variant = (str(provider or ""), self._prompt_name(result))
        case = self.gathering.case(_promptfoo_case(result))
        if result.get("id") and self.gathering.is_a_repeat(("promptfoo", str(result["id"])), file, line):
            return
        if result.get("failureReason") == _PROVIDER_ERROR or (first(result | response, "error") and not grading):
            self.gathering.notes.skip(file, line, NO_OUTCOME)
        elif grading.get("reason") == "No assertions" or not isinstance(result.get("success"), bool):
            self.found.append((variant, (file, line)))  # promptfoo passes whatever it isn't asked to check
        else:
            outcome = Outcome.RIGHT if result["success"] else Outcome.FAILED
            found = Try("", case, outcome, _number(result.get("score")))
            calls = [entry for entry in promptfoo.read(result | {"testIdx": 0}) or () if not entry.left_out]
            _add_usage(found, calls)
            if calls:  # an answer from its own cache took no time
                found.seconds = _number(result.get("latencyMs")) / 1000
            self.found.append((variant, found))

    def _prompt_name(self, result: dict[str, Any]) -> str:
        """Unless the team gave it a label, a prompt's label is its whole text, which is not to be kept."""
        prompt = table(result.get("prompt"))
        label = str(prompt.get("label") or "")
        is_a_name = 0 < len(label) <= 60 and label != prompt.get("raw") and "{{" not in label
        identity = label or str(first(result, "promptId", "promptIdx"))
        return self.prompts.setdefault(identity, label if is_a_name else f"prompt {len(self.prompts) + 1}")

    def _add_sample(self, file: str, line: int, evaluation: dict[str, Any], sample: dict[str, Any]) -> None:
        task = ", ".join(str(evaluation[key]) for key in ("task", "solver") if evaluation.get(key))
        variant, scores = (str(evaluation.get("model") or ""), task), table(sample.get("scores"))
        run = (str(first(evaluation, "eval_id", "task_id", "run_id")), variant, str(sample.get("id")))
        if self.gathering.is_a_repeat((*run, str(sample.get("epoch"))), file, line):
            return
        case = self.gathering.case(Case(str(sample.get("id")), str(table(evaluation.get("dataset")).get("name"))))
        grade = str(next((table(score).get("value") for score in scores.values()), inner(sample, "score").get("value")))
        several = f"{file} has several scorers, and the first, {cells.name(str(next(iter(scores), '')))}, was read."
        if len(scores) > 1 and several not in self.gathering.notes.warnings:
            self.gathering.notes.warnings.append(several)
        if sample.get("error") or sample.get("invalidation"):
            self.gathering.notes.skip(file, line, NO_OUTCOME if sample.get("error") else "it was marked invalid")
        elif cells.is_blank(grade):
            self.found.append((variant, (file, line)))
        elif read := cells.outcome(_INSPECT_GRADES.get(grade, grade)):
            found = Try("", case, *read)
            total, *events = inspect_ai.read({"eval": evaluation, "samples": [sample]}) or [NO_CALL]
            calls = [entry for entry in events if not entry.left_out]
            _add_usage(found, calls if events else [total])
            found.turns = len(calls) or math.nan
            if not events:
                found.cost = _dollars(
                    table(used).get("total_cost") for used in table(sample.get("model_usage")).values()
                )
            found.seconds = _number(first(sample, "working_time", "total_time"))
            self.found.append((variant, found))
        else:
            self.gathering.notes.skip(file, line, "its score is not one grade or number")


def _promptfoo_case(result: dict[str, Any]) -> Case:
    """Each repeat of a test has a testIdx of its own, so a case is known by what it asks and checks."""
    test = table(result.get("testCase"))
    given = table(test.get("vars") or result.get("vars"))
    asked = {key: value for key, value in given.items() if not key.startswith("_") and key != "sessionId"}
    if not (asked or test):
        return Case(str(result.get("testIdx", new_id())), is_named="testIdx" in result)
    return Case(digest(json.dumps([asked, test.get("assert"), test.get("description")], sort_keys=True, default=str)))


def _add_usage(found: Try, calls: list[Entry]) -> None:
    found.cost = _dollars(call.cost for call in calls)
    if not any(call.tokens for call in calls):
        return
    found.input_tokens = sum(sum(filter(None, call.input)) for call in calls)
    found.output_tokens = sum(sum(filter(None, call.output)) for call in calls)
    found.cached_tokens = sum(call.read or 0 for call in calls)
    found.cache_write_tokens = sum(call.written or 0 for call in calls)
    found.reasoning_tokens, found.total_tokens = (
        sum(call.reasoning for call in calls),
        sum(call.total for call in calls),
    )
    found.habits = calls[0].habits | (CACHE_BESIDE if calls[0].cache_is_apart else 0)


def _dollars(costs: Iterable[Any]) -> float:
    """Both tools write 0, or nothing, for a model whose price they don't know."""
    amounts = [values.dollars(cost) for cost in costs]
    return sum(amounts) if amounts and all(amounts) else math.nan


def _number(value: Any) -> float:
    return float(value) if isinstance(value, int | float) and 0 <= value < 1e12 else math.nan
