"""Make a trial a batch of its decision's pilot, and keep that batch true to the trial's grades."""

import copy
from functools import cache

from django.utils import timezone

from advisor.core.document.pilot import Design
from advisor.core.document.shapes import Agent
from advisor.core.document.stated_numbers import table_at
from advisor.drafts import batches, marks, pilots, shortlist
from advisor.drafts.draft import KEY, Draft, find_table, tables_of_kind
from advisor.drafts.inputs import write_inputs
from advisor.drafts.resolved import parse_draft, resolved
from advisor.models import Decision, Edit, PilotNumbers, Trial
from advisor.services.pilots import PILOT_CHANGED, batches_of, change_pilot, is_awaited, stamp_of
from advisor.services.refusals import NotSaved, refuse_if_changed
from advisor.services.trial_setup import step_table
from advisor.trials.batch import CASE_SET, batch_rows, designs_run
from advisor.trials.graders import MODEL_LABELLED
from advisor.trials.measured_inputs import Measurement, measurements
from advisor.trials.results import TrialResults


def offers(trial: Trial, results: TrialResults) -> dict[str, Measurement]:
    """What it measured of the decision's own inputs, by their fields' names."""

    def table_key(found: Measurement) -> str:
        if found.model:
            return trial.document["models"][found.model][KEY]
        return step_table(trial.document, *found.step)[KEY] if found.step else "task"

    return {f"{table_key(found)}-{found.key}": found for found in measurements(results)}


def _identity(trial: Trial) -> str:
    """Its number alone could be that of another server's trial, in a file from there."""
    return f"{trial.pk} at {trial.started_at.isoformat()}"


def _note(trial: Trial) -> str:
    return f"Trial {trial.pk}, run here on {timezone.localdate(trial.started_at)}"


def _is_of(trial: Trial, table: Draft) -> bool:
    """A pilot from before there were batches names its latest trial only in its note."""
    return table["trial"] == _identity(trial) if "trial" in table else _note(trial) in table.get("note", "")


def is_in_the_pilot(trial: Trial) -> bool:
    return any(_is_of(trial, table) for table in batches.tables_of(trial.decision.draft))


def trial_of(decision: Decision, table: Draft) -> Trial | None:
    """The one whose grades a batch follows."""
    return next((trial for trial in decision.trials.for_listing() if table.get("trial") == _identity(trial)), None)


def has_other_batches(trial: Trial) -> bool:
    return any(not _is_of(trial, table) and not is_awaited(table) for table in batches_of(trial.decision))


def use_trial(trial: Trial, results: TrialResults, seen: str, replaces: bool, taken: list[str], actor: str) -> None:
    """Used again, it takes its own place. `taken` names the offers that replace the team's values. Raises NotSaved."""
    decision, rows = trial.decision, batch_rows(results)
    if rows is None:
        raise NotSaved("No case has been finished by every option and graded, so there is no pilot yet.")
    stored = PilotNumbers.named(rows.to_inline())
    values = {name: found.value for name, found in offers(trial, results).items() if name in taken}

    def edit(draft: Draft) -> None:
        refuse_if_changed(seen, stamp_of(decision), PILOT_CHANGED)
        tables = [table for table in batches.tables_of(draft) if not is_awaited(table)]
        own = next((table for table in tables if _is_of(trial, table)), None)
        if own and "with earlier cases" in own.get("note", "") and not replaces:
            raise NotSaved(
                "This trial is in the pilot already, mixed with earlier cases. Replace the pilot to part them."
            )
        batch = _new_batch(trial, results, draft) | {"results": stored}
        if own and "trial" in own:  # what the team has said of it stands
            batch |= {key: own[key] for key in (KEY, "corrected") if key in own}
            batch["designs"] |= own["designs"]
        tables = [batch if table is own else table for table in tables] if own else [*tables, batch]
        batches.store(draft, [batch] if replaces else tables)
        _take(draft, values)
        pilots.forget_retyping(draft)

    change_pilot(decision, f"Using trial {trial.pk} as a pilot", actor, edit)


def _new_batch(trial: Trial, results: TrialResults, draft: Draft) -> Draft:
    present = {option[KEY]: option for option in draft.get("options", [])}
    keys = {option["name"]: option[KEY] for option in trial.document["options"]}
    options = {name: present.get(keys[name]) for name in results.plan.option_names}
    if not any(options.values()):
        raise NotSaved("Every option that this trial ran has since been removed.")
    for option in filter(None, options.values()):
        shortlist.shortlist(draft, option)
    return {
        "source": f"Trial {trial.pk}",
        "date": str(timezone.localdate(trial.started_at)),
        "note": _note(trial) + (f". Grades are {MODEL_LABELLED}" if results.is_model_labelled else ""),
        "names": {name: option["name"] if option else "" for name, option in options.items()},
        "designs": designs_of(trial, draft),
        "case_set": CASE_SET,
        "trial": _identity(trial),
    }


def designs_of(trial: Trial, draft: Draft) -> dict[str, Design]:
    """What it ran, by its own names for the options, in the terms in which `draft` would describe that."""
    plan, ran = trial.plan(), copy.deepcopy(trial.document)
    for option in plan.options:
        for planned in option.steps:  # a draft keeps prompts for links that it no longer has, and a trial doesn't
            table = step_table(ran, option.name, planned.position)
            kept = found.table.get("prompts", {}) if (found := find_table(draft, table[KEY])) else {}
            unused = {name: text for name, text in kept.items() if name not in planned.defaults}
            table["prompts"] = unused | table.get("prompts", {})
    names = {model[KEY]: name for name, model in draft.get("models", {}).items()}
    designs = designs_run(plan, parse_draft(ran))
    for design in designs.values():
        batches.rename_a_model(design, {old: names.get(model[KEY], old) for old, model in ran["models"].items()})
    return designs


def _take(draft: Draft, values: dict[str, object]) -> None:
    """Hold a guessed cap at the one that ran. It would follow the measured turns, and so outdate the trial."""
    caps = {found.key: _cap_of(draft, found.key) for found in tables_of_kind(draft, Agent)}
    write_inputs(draft, values)
    for found in tables_of_kind(draft, Agent):
        if _cap_of(draft, found.key) != caps[found.key]:
            marks.state(found.table, "max_turns", caps[found.key], "measured from the trial")


def _cap_of(draft: Draft, key: str) -> object:
    found = find_table(draft, key)
    assert found
    return table_at(resolved(draft), found.path).max_turns


def follow_the_grades(trial: Trial) -> None:
    """Inside `locked`. A grade is no edit of the decision, so no undo or what-if may bring an earlier one back."""
    decision: Decision = trial.decision
    edits = list(decision.edits.all())
    holders: list[tuple[Decision | Edit, str]] = [(decision, "draft"), (decision, "draft_before_what_if")]
    holders += [(edit, state) for edit in edits for state in ("before", "after")]

    def own_batches(holder: object, state: str) -> list[Draft]:
        tables = batches.tables_of(getattr(holder, state) or {})
        return [table for table in tables if table.get("trial") == _identity(trial)]

    holders = [(holder, state) for holder, state in holders if own_batches(holder, state)]
    if not holders:
        return
    results = TrialResults(trial.plan(), trial.history())
    results.history.calls = trial.calls_of()
    rows = batch_rows(results)
    if rows is None:
        raise NotSaved(
            "That is the last graded case of a trial that the pilot has used. Give it another grade instead."
        )
    stored = cache(lambda names: PilotNumbers.named(rows.only(names).to_inline()))
    for holder, state in holders:
        for table in own_batches(holder, state):
            table["results"] = stored(frozenset(table["names"]))  # an upload may have replaced some of its options
        holder.save(update_fields=[state])
