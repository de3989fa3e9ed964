"""Bring a pilot's results into a decision, take them out, and save the plan of one as a proposed record."""

import datetime
import hashlib
from collections.abc import Callable, Collection
from dataclasses import dataclass
from typing import Any

import orjson
from django.utils import timezone

from advisor.core.assess import Assessment
from advisor.core.document.design import design_of
from advisor.core.document.pilot_rows import PilotRows
from advisor.core.document.schema import DocumentError
from advisor.core.report.pilot_plan import Plan
from advisor.drafts import batches, pilots
from advisor.drafts.draft import KEY, Draft, TableRemoved
from advisor.drafts.inputs import write_inputs
from advisor.drafts.resolved import resolved
from advisor.models import Decision, PilotNumbers, Record
from advisor.models.stored_numbers import NO_RESULTS_YET, stored_or_awaited_pilot, stored_pilot
from advisor.records.data import AwaitedPilot
from advisor.records.freezing import advice
from advisor.records.statuses import IN_FORCE
from advisor.services.editing import change_draft
from advisor.services.records import save_record
from advisor.services.refusals import NotSaved, refuse_if_changed

PILOT_CHANGED = "Someone has changed this decision's pilot since you opened the page, so nothing was stored."
DESIGN_CHANGED = "Someone has changed an option's design since you opened the page, so nothing was stored. Look again."


@dataclass(frozen=True)
class Intake:
    """What the team says of some results."""

    targets: dict[str, str]  # for each name that is used: an option's key, or `pilots.NEW` and a shape
    seen: str = ""  # what `stamp_of` gave when they said it
    replaces: tuple[str, ...] = ()  # the keys of the batches whose place these take
    keeps_the_rest: bool = False  # of those batches, the rows of the options that these results lack
    case_set: str = ""  # see `Batch`
    may_be_a_twin: bool = False  # the team says that these are other cases than any batch's, whatever their numbers
    failures: str | None = None
    pass_at: float | None = None
    error_cost: float | str | None = None
    note: str = ""
    source: str = ""
    hourly_rate: float | str | None = None  # of a new product, which has needed none so far


def batches_of(decision: Decision) -> list[Draft]:
    """Copies of their tables, with their keys, names and designs. None while the draft is invalid."""
    try:
        return batches.tables_of(batches.spelled_out(decision.draft, resolved(decision.draft)))
    except DocumentError:
        return []


def is_awaited(table: Draft) -> bool:
    """Its decision's file only named its results."""
    return stored_or_awaited_pilot(table["results"]) is NO_RESULTS_YET


def stamp_of(decision: Decision) -> str:
    """Changes as batches come and go. It is empty without a pilot."""
    return (
        _digest([table["results"] for table in batches.tables_of(decision.draft)]) if "pilot" in decision.draft else ""
    )


def designs_stamp(decision: Decision) -> str:
    """Changes with the design of any option."""
    try:
        document = resolved(decision.draft)
    except DocumentError:
        return ""
    return _digest([design_of(document, option) for option in document.options])


def _digest(value: object) -> str:
    return hashlib.sha256(orjson.dumps(value)).hexdigest()[:16]


def change_pilot(decision: Decision, label: str, actor: str, edit: Callable[[Draft], None]) -> None:
    """Raises NotSaved, and then the draft is unchanged."""
    try:
        change_draft(decision, label, actor, edit)
    except NotSaved:
        raise
    except TableRemoved:
        raise NotSaved("Someone has removed that option or batch, so nothing was stored. Look again.") from None
    except DocumentError as error:
        raise NotSaved(f"Nothing was stored: {error.problems[0]}") from None
    except ValueError as error:
        raise NotSaved(f"Nothing was stored: with these results, the pilot {str(error).rstrip('.')}.") from None


def use_pilot(decision: Decision, rows: PilotRows, intake: Intake, actor: str) -> None:
    """Add an upload as a batch, which has measured its options as they stand. Raises NotSaved."""

    def edit(draft: Draft) -> None:
        refuse_if_changed(intake.seen, stamp_of(decision), PILOT_CHANGED)
        used = rows.renamed(pilots.place_options(draft, intake.targets))
        asked = {"task-error_cost": intake.error_cost, "task-hourly_rate": intake.hourly_rate}
        write_inputs(draft, {name: value for name, value in asked.items() if value is not None})
        stated = {key: getattr(intake, key) for key in ("failures", "pass_at", "note", "source", "case_set")}
        batch = {key: value for key, value in stated.items() if value not in (None, "")}
        batch |= {"date": str(timezone.localdate()), "results": PilotNumbers.named(used.to_inline())}
        batch |= pilots.as_they_stand(draft, used)
        tables = _with_the_batch(batches.tables_of(draft), batch, intake)
        batches.store(draft, tables)
        if not intake.may_be_a_twin:
            _refuse_a_twin(draft, next(at for at, table in enumerate(tables) if table is batch))
        pilots.forget_retyping(draft)

    change_pilot(decision, "Bringing a pilot's results", actor, edit)


def _with_the_batch(earlier: list[Draft], batch: Draft, intake: Intake) -> list[Draft]:
    """It goes last, since the latest design that was measured gives the starting values."""
    tables = []
    for table in earlier:
        if table[KEY] not in intake.replaces:
            tables += [] if is_awaited(table) else [table]
        elif intake.keeps_the_rest and (others := names_left_out(table, batch["names"].values())):
            kept = stored_pilot(table["results"]).only(others)
            parts = {key: table[key] for key in ("names", "designs", "corrected") if key in table}
            by_name = {key: {name: part[name] for name in others if name in part} for key, part in parts.items()}
            tables.append(table | by_name | {"results": PilotNumbers.named(kept.to_inline())})
    return [*tables, batch]


def names_left_out(table: Draft, options: Collection[str]) -> list[str]:
    """Of a batch's rows, those that belong to any option but these."""
    return [theirs for theirs, ours in table["names"].items() if ours and ours not in options]


def _refuse_a_twin(draft: Draft, position: int) -> None:
    if (twin := pilots.twin_of(draft, position)) is not None:
        raise NotSaved(
            f"Batch {twin + 1} has these very results, so they would count twice, and nothing was stored. "
            "If they are of other cases, give those ids of their own."
        )


def change_batch(decision: Decision, key: str, changes: dict[str, tuple[Any, Any]], actor: str) -> None:
    """`changes` has each setting's value before and after. Raises NotSaved."""

    def edit(draft: Draft) -> None:
        table = batches.tables_of(draft)[pilots.batch_at(draft, key)]
        for name, (before, after) in changes.items():
            refuse_if_changed(before, table.get(name))
            table.pop(name, None)
            table.update({} if after in (None, "") else {name: after})

    change_pilot(decision, "Changing a batch of the pilot", actor, edit)


def say_it_was_measured_so(decision: Decision, key: str, option: str, seen_designs: str, actor: str) -> None:
    """`seen_designs` is from `designs_stamp`. Done twice, it is done once. Raises NotSaved."""

    def edit(draft: Draft) -> None:
        refuse_if_changed(seen_designs, designs_stamp(decision), DESIGN_CHANGED)
        position = pilots.batch_at(draft, key)
        had_a_twin = pilots.twin_of(draft, position) is not None
        pilots.say_it_was_measured_so(draft, key, option)
        if not had_a_twin:
            _refuse_a_twin(draft, position)

    change_pilot(decision, "Saying which design the pilot measured", actor, edit)


def remove_batch(decision: Decision, key: str, actor: str) -> None:
    """Done twice, it is done once. Raises NotSaved."""

    def edit(draft: Draft) -> None:
        batches.store(draft, [table for table in batches.tables_of(draft) if table.get(KEY) != key])

    change_pilot(decision, "Removing a batch of the pilot", actor, edit)


def remove_pilot(decision: Decision, seen: str, actor: str) -> None:
    """Done twice, it is done once. Raises NotSaved."""

    def edit(draft: Draft) -> None:
        if stamp_of(decision):
            refuse_if_changed(seen, stamp_of(decision), PILOT_CHANGED)
        batches.store(draft, [])

    change_pilot(decision, "Removing the pilot", actor, edit)


def why_it_cannot_wait(record: Record | None) -> str:
    """Empty when the decision can be saved as a proposal that waits for a pilot."""
    if record is None or record.status != IN_FORCE:
        return ""
    return (
        f"Record {record.pk} is accepted, and a proposal would take it out of force. You can still run this pilot and "
        "bring its results. To reopen the choice meanwhile, supersede the record."
    )


def await_pilot(
    decision: Decision, assessment: Assessment, plan: Plan, owner: str, due: datetime.date, actor: str, seen: int
) -> Record:
    """`seen` is the record's latest revision when the plan was shown, or 0. Raises NotSaved."""
    record = Record.objects.filter(decision=decision).first()
    if record and record.latest_number() == seen and (refusal := why_it_cannot_wait(record)):
        raise NotSaved(refusal)
    last = record.latest().data() if record else None
    details = {
        "status": "proposed",
        "chosen": advice(assessment.result) or assessment.result["headline"]["subject"],
        "deciders": last.deciders if last else [owner],
        **(last.model_dump(include={"context", "consequences", "risks"}) if last else {}),
        "review_on": due,
        "awaited_pilot": AwaitedPilot(owner=owner, due=due, plan=plan),
    }
    supersedes = record.supersedes if record else decision.supersedes
    return save_record(decision, assessment, details, actor, seen_revision=seen, supersedes=supersedes)
