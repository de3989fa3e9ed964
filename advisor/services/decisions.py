"""Start, copy and archive a decision."""

import copy
from collections.abc import Callable
from typing import Any

from django.db import transaction

from advisor import catalogue
from advisor.core.document.prices import Listing
from advisor.core.document.runs import Runs
from advisor.core.document.schema import UNTITLED, DocumentError, Path, Sources, parse
from advisor.drafts import house
from advisor.drafts.decision_file import with_pilot_results, with_runs
from advisor.drafts.draft import new_draft, with_title
from advisor.drafts.first_options import new_document
from advisor.drafts.measured import write_measured
from advisor.models import Decision, HouseDefaults, Record, ShareLink
from advisor.models.decisions import check_draft
from advisor.models.stored_numbers import NO_RESULTS_YET, NO_RUNS_YET, PilotNumbers, RunLog
from advisor.services.edit_log import replace_draft
from advisor.services.editing import change_draft, follow_the_edit


def start_review(title: str, actor: str) -> Decision:
    """Raises DocumentError."""
    defaults = HouseDefaults.current().values
    with transaction.atomic():
        decision = begin_decision(new_document(title.strip() or UNTITLED), actor)
        if any(defaults.values()):
            draft = copy.deepcopy(decision.draft)
            house.start_from(draft, _still_in_the_catalogue(defaults))
            follow_the_edit(draft, check_draft(draft), before=decision.draft)
            replace_draft(decision, draft)
    return decision


def _still_in_the_catalogue(defaults: dict[str, Any]) -> dict[str, Any]:
    """An update of the prices may have dropped one of the house's models, which must not stop a review."""
    known = [model for model in defaults["models"] if model.get("catalogue") in (None, *catalogue.entries())]
    return defaults | {"models": known}


def begin_decision(
    given: Any, actor: str = "", listing: Callable[[str, bool], Listing] = catalogue.listing
) -> Decision:
    """A new decision from a decision document. Raises DocumentError."""
    document = parse(given, Sources(listing, lambda name: NO_RUNS_YET, pilot=lambda name: NO_RESULTS_YET))
    with transaction.atomic():
        draft = new_draft(with_pilot_results(with_runs(given, _keep_inline_log), PilotNumbers.named), document)
        return Decision.objects.create(title=document.title or UNTITLED, draft=draft, created_by=actor)


def _keep_inline_log(runs: Any) -> Any:
    return RunLog.keep(Runs.from_inline(runs)) if isinstance(runs, dict) else runs


def start_from_actuals(decision: Decision, measured: dict[Path, Any], actor: str) -> bool:
    """Take a recheck's values. False when the draft can't be edited as it stands."""
    try:
        document = decision.parsed()
        change_draft(
            decision,
            "Starting from the actuals",
            actor,
            lambda draft: write_measured(draft, document, measured, RunLog.keep),
        )
    except DocumentError:
        return False
    return True


def copy_decision(original: Decision, actor: str) -> Decision:
    """The draft alone: not its edits, its what-if or its record."""
    title = f"{original.title[:190]} (copy)"
    return Decision.objects.create(title=title, draft=with_title(original.draft, title), created_by=actor)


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
