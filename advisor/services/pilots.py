"""Bring a pilot's results into a decision, take them out, and save the plan of one as a proposed record."""

import datetime
from dataclasses import dataclass

from advisor.core.assess import Assessment
from advisor.core.document.pilot_rows import PilotRows
from advisor.core.document.schema import DocumentError
from advisor.core.report.pilot_plan import Plan
from advisor.drafts import pilots
from advisor.drafts.draft import Draft, TableRemoved
from advisor.drafts.inputs import write_inputs
from advisor.models import Decision, PilotNumbers, Record
from advisor.models.stored_numbers import stored_pilot
from advisor.records.data import AwaitedPilot
from advisor.records.freezing import advice
from advisor.records.statuses import IN_FORCE
from advisor.services.editing import change_draft
from advisor.services.records import save_record
from advisor.services.refusals import NotSaved, refuse_if_changed

PILOT_CHANGED = "Someone has changed this decision's pilot since you opened the page, so nothing was stored."


@dataclass(frozen=True)
class Intake:
    """What the team says of some results."""

    targets: dict[str, str]  # for each name that is used: an option's key, or `pilots.NEW` and a shape
    seen: str = ""  # what `results_of` gave when they said it
    adds: bool = False  # these are further cases of the pilot that it has
    failures: str | None = None
    pass_at: float | None = None
    error_cost: float | str | None = None
    note: str = ""
    hourly_rate: float | str | None = None  # of a new product, which has needed none so far


def results_of(decision: Decision) -> str:
    """The name of its pilot's numbers, which is empty without one."""
    return str(decision.draft.get("pilot", {}).get("results", ""))


def use_pilot(decision: Decision, rows: PilotRows, intake: Intake, actor: str) -> None:
    """Raises NotSaved, and then the draft is unchanged."""

    def edit(draft: Draft) -> None:
        refuse_if_changed(intake.seen, results_of(decision), PILOT_CHANGED)
        earlier = draft["pilot"] if intake.adds and intake.seen else {}
        used = rows.renamed(pilots.place_options(draft, intake.targets))
        if any(earlier.get("names", {}).values()):
            used = stored_pilot(intake.seen).renamed(earlier["names"]).followed_by(used)
        stated = {"failures": intake.failures, "pass_at": intake.pass_at, "note": intake.note}
        settings = {key: earlier.get(key) if value in (None, "") else value for key, value in stated.items()}
        pilots.write_pilot(draft, PilotNumbers.named(used.to_inline()), used.names, settings)
        asked = {"task-error_cost": intake.error_cost, "task-hourly_rate": intake.hourly_rate}
        if told := {name: value for name, value in asked.items() if value is not None}:
            write_inputs(draft, told)

    try:
        change_draft(decision, "Bringing a pilot", actor, edit)
    except NotSaved:
        raise
    except TableRemoved:
        raise NotSaved("Someone has removed one of those options, so nothing was stored. Choose again.") from None
    except DocumentError as error:
        raise NotSaved(f"Nothing was stored: {error.problems[0]}") from None
    except ValueError as error:
        raise NotSaved(f"Nothing was stored: with these results, the pilot {str(error).rstrip('.')}.") from None


def remove_pilot(decision: Decision, seen: str, actor: str) -> None:
    """Done twice, it is done once. Raises NotSaved."""

    def edit(draft: Draft) -> None:
        if results_of(decision):
            refuse_if_changed(seen, results_of(decision), PILOT_CHANGED)
        pilots.remove_pilot(draft)

    change_draft(decision, "Removing the pilot", actor, edit)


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
