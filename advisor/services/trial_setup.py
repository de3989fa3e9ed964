"""Set a trial up: its cases, which stay out of the draft, and its instructions and prompts, which are in it."""

import copy
import hashlib
import io
from dataclasses import asdict, dataclass
from typing import Any

import orjson
from django.db import connection, transaction

from advisor.core.document.prices import Model
from advisor.core.document.schema import DocumentError
from advisor.core.document.steps import Step
from advisor.core.document.trial import MAX_TABLES, Trial
from advisor.drafts.draft import KEY, Draft, require_table, tables_of_kind
from advisor.drafts.resolved import parse_draft
from advisor.examples import example, example_cases
from advisor.models import Decision, TrialCases
from advisor.models.trials import CasesAndTables, TrialRun
from advisor.services.decisions import begin_decision
from advisor.services.editing import change_draft
from advisor.services.refusals import NotSaved, refuse_if_changed
from advisor.trials.cases import NO_CASES_YET, Case, read_cases
from advisor.trials.plan import TrialPlan, outline
from advisor.trials.search_tool import Table

SETTINGS = ("instructions", "grader", "bar", "grader_model", "tries", "max_output_tokens", "timeout_seconds")


def begin_example(name: str, actor: str) -> Decision:
    with transaction.atomic():
        decision = begin_decision(example(name), actor)
        if content := example_cases(name):
            cases = read_cases(name, io.BytesIO(content))
            TrialCases.objects.create(decision=decision, cases=[asdict(case) for case in cases])
    return decision


def material_of(decision: Decision) -> TrialCases:
    return TrialCases.objects.filter(decision=decision).first() or TrialCases(decision=decision)


def digest_of(material: TrialCases) -> str:
    return hashlib.sha256(orjson.dumps([material.cases, material.tables], option=orjson.OPT_SORT_KEYS)).hexdigest()


def outline_of(draft: Draft, material: CasesAndTables) -> TrialPlan:
    """Raises DocumentError."""
    cases, tables = material.read()
    return outline(parse_draft({key: draft[key] for key in draft.keys() - {"pilot"}}), cases or NO_CASES_YET, tables)


def step_table(draft: Draft, option_name: str, position: int) -> Draft:
    return next(option for option in draft["options"] if option["name"] == option_name)["steps"][position]


def draft_to_run(draft: Draft, plan: TrialPlan) -> Draft:
    """Without its pilot, and without prompts for links or routes that a step no longer has."""
    ready = copy.deepcopy({key: value for key, value in draft.items() if key != "pilot"})
    for option in plan.options:
        for planned in option.steps:
            table = step_table(ready, option.name, planned.position)
            table["prompts"] = {name: text for name, text in planned.step.prompts.items() if name in planned.defaults}
    return ready


def stated(draft: Draft, plan: TrialPlan) -> dict[str, Any]:
    """Each value that the page edits, by the name of its field."""
    values = {key: getattr(plan.settings, key) for key in SETTINGS} | {"grader": plan.settings.grader or ""}
    if (seconds := plan.settings.timeout_seconds) and seconds == int(seconds):
        values["timeout_seconds"] = int(seconds)  # so that it is not shown as 60.0
    values |= {f"served_as-{model.key}": model.table.get("served_as", "") for model in tables_of_kind(draft, Model)}
    for option in plan.options:
        for planned in option.steps:
            key = step_table(draft, option.name, planned.position)[KEY]
            values |= {f"prompt-{key}-{name}": text for name, text in planned.prompts.items()}
    return values


def save_setup(
    decision: Decision,
    changed: dict[str, tuple[Any, Any]],
    cases: list[Case] | None,
    tables: list[Table] | None,
    actor: str,
    seen_material: str | None = None,
) -> None:
    """`changed` has each field's value before and after. `seen_material` is from `digest_of`. Raises NotSaved."""
    if len(tables or ()) > MAX_TABLES:
        raise NotSaved(f"There are too many tables: the limit is {MAX_TABLES}.")

    def edit(draft: Draft) -> None:
        material = material_of(decision)
        now = stated(draft, outline_of(draft, material))
        for name, (before, after) in changed.items():
            refuse_if_changed(before, now.get(name))
            _write(draft, name, after)
        _drop_default_prompts(draft, outline_of(draft, material))
        if cases is not None or tables is not None:
            if seen_material is not None:
                refuse_if_changed(seen_material, digest_of(material))
            material.cases = material.cases if cases is None else [asdict(case) for case in cases]
            material.tables = material.tables if tables is None else [asdict(table) for table in tables]
            material.save()

    try:
        change_draft(decision, "Setting up a trial", actor, edit)
    except DocumentError as error:
        raise NotSaved(f"Nothing was stored: {error.problems[0]}") from None


def _drop_default_prompts(draft: Draft, plan: TrialPlan) -> None:
    """A prompt that is typed back to ours is the same design as before."""
    for option in plan.options:
        for planned in option.steps:
            prompts = step_table(draft, option.name, planned.position).get("prompts", {})
            for name in [name for name, text in prompts.items() if text == planned.defaults.get(name)]:
                del prompts[name]


def _write(draft: Draft, name: str, value: Any) -> None:
    """A blank takes the key out, so that its default applies."""
    kind, *rest = name.split("-")
    if kind == "prompt":
        table, key = require_table(draft, rest[0], Step).table.setdefault("prompts", {}), rest[1]
    elif kind == "served_as":
        table, key = require_table(draft, rest[0], Model).table, kind
    else:
        table, key = draft.setdefault("trial", {}), name
    if value in (None, "") or (key in SETTINGS and value == Trial.model_fields[key].default):
        table.pop(key, None)
    else:
        table[key] = value


@dataclass(frozen=True)
class Holdings:
    """What deleting a decision's cases and answers would lose."""

    cases: int
    tables: int
    trials: int
    answers: int
    graded_by_hand: int
    is_running: bool

    @property
    def stamp(self) -> str:
        """Leaves out the answers, which a running trial adds to."""
        return f"{self.cases} {self.tables} {self.trials} {self.graded_by_hand}"


def holdings_of(decision: Decision) -> Holdings:
    material, runs = material_of(decision), TrialRun.objects.filter(trial__decision=decision, data__isnull=False)
    by_hand = runs.filter(data__graded_by="by_hand").exclude(data__outcome="")
    trials = decision.trials.filter(is_sample=False).count()
    is_running = decision.trials.active().exists()
    return Holdings(len(material.cases), len(material.tables), trials, runs.count(), by_hand.count(), is_running)


def delete_cases_and_answers(decision: Decision, seen: str | None = None) -> None:
    """Of every trial of the decision. One that is running stops. What they spent still counts for the month.

    `seen` is the stamp of the holdings that were confirmed. Raises NotSaved.
    """
    with decision.locked():
        if seen is not None:
            refuse_if_changed(seen, holdings_of(decision).stamp, "There is more here than you saw. Look again.")
        list(decision.trials.select_for_update().values_list("pk"))  # a job that is writing ends first
        decision.trials.all().delete()
        TrialCases.objects.filter(decision=decision).delete()
    if connection.vendor == "sqlite":
        transaction.on_commit(_empty_the_write_ahead_log)


def _empty_the_write_ahead_log() -> None:
    """It still holds the deleted text. Writers wait while this does, so it gives up on a long reader."""
    with connection.cursor() as cursor:
        (patience,) = cursor.execute("PRAGMA busy_timeout").fetchone()
        cursor.execute("PRAGMA busy_timeout=1000")
        try:
            cursor.execute("PRAGMA wal_checkpoint(TRUNCATE)")
        finally:
            cursor.execute(f"PRAGMA busy_timeout={patience}")
