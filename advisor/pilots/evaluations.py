"""The results of promptfoo and Inspect AI, as tables. Tokens are read as a log's are, without those of any grader."""

import json
import re
from collections.abc import Hashable, Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from advisor.core.document.pilot_rows import MAX_ROWS
from advisor.files.errors import FileError
from advisor.files.paths import as_cell, flattened, plain_path, value_at
from advisor.pilots import cells
from advisor.pilots.case_ids import digest
from advisor.pilots.table import Source, Table, shortened
from advisor.pilots.vocabulary import TOKENS
from advisor.runlogs import values
from advisor.runlogs.count_rules import CACHE_BESIDE
from advisor.runlogs.entry import NO_CALL, Entry
from advisor.runlogs.formats import inspect_ai, promptfoo
from advisor.runlogs.formats.fields import first, new_id, objects, table
from advisor.runlogs.log import Notes

NO_OUTCOME = "it ended in an error, which is no outcome"
GRADER_FAILED = "its grader failed, which is no outcome"
_PROVIDER_ERROR = 2  # promptfoo's failureReason. A failed assertion is 1
_GRADERS_TROUBLE = re.compile(r"API (call )?error|Could not extract JSON|Grade not found in model output")
_INSPECT_GRADES = {"C": "1", "P": "0.5", "I": "0", "N": "0"}  # as Inspect's own metrics count them
_INSPECT_SETUP = ("task_args", "solver_args", "model_args", "model_generate_config", "task_version")
_NO_PART_OF_A_DESIGN = re.compile(r"seed|epochs|limit|shuffle|cache|timeout|max_(retries|connections)|.*(key|url)")
_OURS = ("case", "option", "outcome", "score", "try", *TOKENS, "cost", "seconds", "turns")
_MOST_PATHS = 200
_LONGEST_NAME = 60  # of a prompt or a setting. A longer one is the team's own text, which is not to be kept


@dataclass
class _Result:
    source: Source
    cells: dict[str, str]
    model: str
    task: str  # or the prompt
    setup: dict[str, str]  # whatever else sets one design apart from another


class EvaluationReader:
    """An option is named for whatever differs among the results: the model, the prompt or task, and the settings."""

    def __init__(self, notes: Notes, paths: Iterable[str]) -> None:
        self.notes, self.paths = notes, [plain_path(path) for path in paths if path]
        self.results: dict[str, list[_Result]] = {promptfoo.NAME: [], inspect_ai.NAME: []}
        self.prompts: dict[str, str] = {}
        self.setups: dict[tuple[str, str, str], dict[str, int]] = {}  # by file, provider and prompt
        self.seen: set[Hashable] = set()

    def read(self, file: str, line: int, value: Any) -> bool:
        """False when the value is from neither tool."""
        if (results := promptfoo.promptfoo_results(value)) is not None:
            for result in results:
                self._add_result(Source(file, line), result)
        elif (samples := inspect_ai.inspect_samples(value)) is not None:
            if not samples:
                raise FileError("is an Inspect log with no samples. Run the evaluation with --log-samples.")
            for sample in samples:
                self._add_sample(Source(file, line), value["eval"], sample)
        else:
            return False
        if sum(map(len, self.results.values())) > MAX_ROWS:
            raise FileError(f"has more than {MAX_ROWS:,} results, which is the limit.")
        return True

    def tables(self) -> Iterator[Table]:
        _name_options([result for results in self.results.values() for result in results])
        _join_sole_scorers(self.results[inspect_ai.NAME])
        for tool, results in self.results.items():
            if results:
                found = dict.fromkeys(title for result in results for title in result.cells)
                known = {ours: ours for ours in _OURS if ours in found}
                titles = [*known, *(title for title in found if title not in known)][:_MOST_PATHS]
                columns = {title: [shortened(result.cells.get(title, "")) for result in results] for title in titles}
                yield Table(tool, [result.source for result in results], columns, known)

    def _is_a_repeat(self, identity: Hashable, source: Source) -> bool:
        if identity in self.seen:
            self.notes.skip(source.file, source.line, "it repeats an earlier row exactly")
            return True
        self.seen.add(identity)
        return False

    def _other_cells(self, record: dict[str, Any], offered: tuple[str, ...]) -> dict[str, str]:
        """What a team may choose in place of the tool's own columns."""
        named = {path: as_cell(value) for path in self.paths if (value := value_at(record, path)) is not None}
        return named | flattened({key: record[key] for key in offered if record.get(key)})

    def _add_result(self, source: Source, result: dict[str, Any]) -> None:
        grading, response = table(result.get("gradingResult")), table(result.get("response"))
        provider = table(result.get("provider"))
        model, prompt = str(first(provider, "label", "id") or result.get("provider") or ""), self._prompt_name(result)
        # One provider may be listed twice with different settings, which only its place in the list shows.
        places = self.setups.setdefault((source.file, model, prompt), {})
        place = places.setdefault(str(result.get("promptIdx")), len(places) + 1)
        if result.get("id") and self._is_a_repeat(("promptfoo", str(result["id"])), source):
            return
        found = self._other_cells(result, ("namedScores", "vars", "metadata"))
        found |= {"case": _promptfoo_case(result), "model": model, "outcome": "", "score": as_cell(result.get("score"))}
        source.asked = found["case"] if result.get("testCase") or result.get("vars") else ""
        if result.get("failureReason") == _PROVIDER_ERROR or (first(result | response, "error") and not grading):
            source.left_out = NO_OUTCOME
        elif _grader_failed(grading) and not result.get("success"):
            source.left_out = GRADER_FAILED
        elif grading.get("reason") != "No assertions" and isinstance(result.get("success"), bool):
            found["outcome"] = "pass" if result["success"] else "fail"
        else:  # promptfoo passes whatever it isn't asked to check
            found["score"] = ""
        calls = promptfoo.read(result | {"testIdx": 0, "error": None}) or []
        if calls := [entry for entry in calls if not entry.left_out]:  # an answer from its own cache took no time
            found |= _usage(source, calls) | {"seconds": _number(result.get("latencyMs"), 1000)}
        setup = _settings(provider.get("config")) | {"setup": str(place)}
        self.results[promptfoo.NAME].append(_Result(source, found, model, prompt, setup))

    def _prompt_name(self, result: dict[str, Any]) -> str:
        """Unless the team gave it a label, a prompt's label is its whole text."""
        prompt = table(result.get("prompt"))
        label = str(prompt.get("label") or "")
        is_a_name = 0 < len(label) <= _LONGEST_NAME and label != prompt.get("raw") and "{{" not in label
        identity = label or str(first(result, "promptId", "promptIdx"))
        return self.prompts.setdefault(identity, label if is_a_name else f"prompt {len(self.prompts) + 1}")

    def _add_sample(self, source: Source, evaluation: dict[str, Any], sample: dict[str, Any]) -> None:
        task = ", ".join(str(evaluation[key]) for key in ("task", "solver") if evaluation.get(key))
        model = str(evaluation.get("model") or "")
        setup: dict[str, str] = {}
        for key in _INSPECT_SETUP:
            given = evaluation.get(key)
            setup |= _settings(given if isinstance(given, dict) else {key: given})
        run = (str(first(evaluation, "eval_id", "task_id", "run_id")), model, task, str(setup))
        if self._is_a_repeat((*run, str(sample.get("id")), str(sample.get("epoch"))), source):
            return
        scores = {name: table(score) for name, score in table(sample.get("scores")).items()}
        scores = scores or {"score": table(sample.get("score"))}
        grades = flattened({"scores": {name: score.get("value") for name, score in scores.items()}})
        found = self._other_cells(sample, ("metadata",)) | {"case": str(sample.get("id")), "model": model}
        found |= {title: _INSPECT_GRADES.get(grade, grade) for title, grade in grades.items()}
        source.dataset = str(table(evaluation.get("dataset")).get("name"))
        source.asked = digest(_text_of(sample.get("input")))
        if sample.get("error") or sample.get("invalidation"):
            source.left_out = NO_OUTCOME if sample.get("error") else "it was marked invalid"
        elif any(_GRADERS_TROUBLE.match(str(score.get("explanation"))) for score in scores.values()):
            source.left_out = GRADER_FAILED
        total, *events = inspect_ai.read({"eval": evaluation, "samples": [sample]}) or [NO_CALL]
        calls = [entry for entry in events if not entry.left_out]
        found |= _usage(source, calls if events else [total])
        if not found["cost"] and len(calls) == len(events):
            found["cost"] = _dollars(
                table(used).get("total_cost") for used in table(sample.get("model_usage")).values()
            )
        found |= {"turns": str(len(calls) or ""), "seconds": _number(first(sample, "working_time", "total_time"))}
        self.results[inspect_ai.NAME].append(_Result(source, found, model, task, setup))


def _join_sole_scorers(results: list[_Result]) -> None:
    """Tasks that each have one scorer, under different names, have one column of grades."""
    graded_in = [
        [key for key, cell in result.cells.items() if cell and key.startswith("scores.")] for result in results
    ]
    titles = dict.fromkeys(title for titles in graded_in for title in titles)
    if len(titles) > 1 and max(map(len, graded_in)) == 1:
        joined = " or ".join(titles)
        for result, own in zip(results, graded_in, strict=True):
            result.cells[joined] = result.cells.pop(own[0]) if own else ""


def _name_options(results: list[_Result]) -> None:
    models, tasks = {result.model for result in results}, {result.task for result in results}
    groups: dict[tuple[str, str], list[_Result]] = {}
    for result in results:
        groups.setdefault((result.model, result.task), []).append(result)
    for (model, task), group in groups.items():
        name = model if len(tasks) == 1 else task if len(models) == 1 else f"{model}, {task}"
        keys = dict.fromkeys(key for result in group for key in result.setup)
        differing = [key for key in keys if len({result.setup.get(key) for result in group}) > 1]
        numbers: dict[str, int] = {}
        for result in group:
            settings = ", ".join(f"{key} {result.setup.get(key, 'unset')}" for key in differing)
            if len(settings) > _LONGEST_NAME:
                settings = f"setup {numbers.setdefault(settings, len(numbers) + 1)}"
            result.cells["option"] = cells.name(", ".join(filter(None, (name, settings))))


def _settings(given: Any) -> dict[str, str]:
    stated = {key: value for key, value in table(given).items() if value is not None}
    designed = {key: value for key, value in stated.items() if not _NO_PART_OF_A_DESIGN.fullmatch(key.lower())}
    return {
        key: value if isinstance(value, str) else json.dumps(value, sort_keys=True) for key, value in designed.items()
    }


def _text_of(request: Any) -> str:
    """Inspect gives each message a new id in every run."""
    return request if isinstance(request, str) else str([message.get("content") for message in objects(request)])


def _grader_failed(grading: dict[str, Any]) -> bool:
    """Older versions of promptfoo say so only in the reason."""
    if table(grading.get("metadata")).get("graderError") or _GRADERS_TROUBLE.match(str(grading.get("reason"))):
        return True
    return any(map(_grader_failed, objects(grading.get("componentResults"))))


def _promptfoo_case(result: dict[str, Any]) -> str:
    """Each repeat of a test has a testIdx of its own, so a case is known by what it asks and checks."""
    test = table(result.get("testCase"))
    given = table(test.get("vars") or result.get("vars"))
    asked = {key: value for key, value in given.items() if not key.startswith("_") and key != "sessionId"}
    if not (asked or test):
        return str(result.get("testIdx", new_id()))
    return digest(json.dumps([asked, test.get("assert"), test.get("description")], sort_keys=True, default=str))


def _usage(source: Source, calls: list[Entry]) -> dict[str, str]:
    found = {"cost": _dollars(call.cost for call in calls)}
    if not any(call.tokens for call in calls):
        return found
    source.habits = calls[0].habits | (CACHE_BESIDE if calls[0].cache_is_apart else 0)
    counts = {
        "input_tokens": sum(sum(filter(None, call.input)) for call in calls),
        "output_tokens": sum(sum(filter(None, call.output)) for call in calls),
        "cached_tokens": sum(call.read or 0 for call in calls),
        "cache_write_tokens": sum(call.written or 0 for call in calls),
        "reasoning_tokens": sum(call.reasoning for call in calls),
        "total_tokens": sum(call.total for call in calls),
    }
    return found | {key: str(count) for key, count in counts.items()}


def _dollars(costs: Iterable[Any]) -> str:
    """Both tools write 0, or nothing, for a model whose price they don't know."""
    amounts = [values.dollars(cost) for cost in costs]
    return as_cell(sum(amounts)) if amounts and all(amounts) else ""


def _number(value: Any, per: int = 1) -> str:
    return as_cell(value / per) if isinstance(value, int | float) and 0 <= value < 1e12 else ""
