"""Start, copy and archive a decision."""

from collections.abc import Callable
from typing import Any

from django.db import transaction

from advisor import catalogue
from advisor.core.document.prices import Listing
from advisor.core.document.runs import Runs
from advisor.core.document.schema import UNTITLED, DocumentError, Path, Sources
from advisor.core.resolving.resolve import parse
from advisor.drafts import house
from advisor.drafts.decision_file import with_pilot_results, with_runs
from advisor.drafts.draft import Draft
from advisor.drafts.first_options import new_review
from advisor.drafts.measured import write_measured
from advisor.drafts.opening import new_draft
from advisor.drafts.resolved import check_draft
from advisor.models import Decision, HouseDefaults, Record, ShareLink
from advisor.models.stored_numbers import NO_RESULTS_YET, NO_RUNS_YET, PilotNumbers, RunLog
from advisor.services.editing import change_draft


def start_review(title: str, actor: str) -> Decision:
    """Raises DocumentError."""
    draft = review_draft(title)
    return Decision.objects.create(title=check_draft(draft).title, draft=draft, created_by=actor)


def review_draft(title: str) -> Draft:
    """A new one, with the house's defaults."""
    draft, defaults = new_review(title.strip() or UNTITLED), _house_defaults()
    house.start_from(draft, defaults)
    house.remember_the_models(draft, defaults)
    return draft


def _house_defaults() -> dict[str, Any]:
    """An update of the prices may have dropped one of the house's models, which must not stop a review."""
    defaults = HouseDefaults.current().values
    known = [model for model in defaults.get("models", []) if model.get("catalogue") in (None, *catalogue.entries())]
    return {"task": defaults.get("task", {}), "models": known}


def begin_decision(
    given: Any, actor: str = "", listing: Callable[[str, bool], Listing] = catalogue.listing
) -> Decision:
    """A new decision from a decision document. Raises DocumentError."""
    document = parse(given, Sources(listing, lambda name: NO_RUNS_YET, pilot=lambda name: NO_RESULTS_YET))
    with transaction.atomic():
        draft = new_draft(with_pilot_results(with_runs(given, _keep_inline_log), PilotNumbers.named), document)
        house.remember_the_models(draft, _house_defaults())
        return Decision.objects.create(title=document.title or UNTITLED, draft=draft, created_by=actor)


def _keep_inline_log(runs: Any) -> Any:
    return RunLog.keep(Runs.from_inline(runs)) if isinstance(runs, dict) else runs


def start_from_actuals(decision: Decision, chosen: str, measured: dict[Path, Any], actor: str) -> bool:
    """Take a recheck's values. False when the draft can't be edited as it stands."""
    try:
        decision.parsed()
        change_draft(
            decision,
            "Starting from the actuals",
            actor,
            lambda draft: write_measured(draft, chosen, measured, RunLog.keep),
        )
    except DocumentError:
        return False
    return True


def copy_decision(original: Decision, actor: str) -> Decision:
    """The draft alone: not its edits, its what-if or its record."""
    title = f"{original.title[:190]} (copy)"
    return Decision.objects.create(title=title, draft=original.draft | {"title": title}, created_by=actor)


def set_archived(decision: Decision, archived: bool) -> None:
    """Its record goes, and comes back, with it. Its share links end for good."""
    with decision.locked():
        if archived or decision.archived:  # the first release kept them while it was archived
            ShareLink.objects.filter(revision__record__decision=decision).delete()
        if archived:
            decision.trials.active().update(stopped="Its decision was archived.")
        decision.archived = archived
        decision.save(update_fields=["archived"])
        Record.objects.filter(decision=decision).update(archived=archived)
