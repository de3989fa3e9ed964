"""Freeze a decision as a record's next revision."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from advisor.accounts.access import Role, actor_name, requires
from advisor.core.assess import Assessment
from advisor.core.report.missing import missing_numbers
from advisor.forms.catching_up import catch_up
from advisor.forms.saving import SaveForm, values_from
from advisor.models import Decision, Record, Revision
from advisor.records.freezing import advice, ceilings_accepted
from advisor.services import records
from advisor.services.refusals import NotSaved, Stale
from advisor.services.what_if import STILL_TRYING, has_trial_numbers
from advisor.views.lookups import decision_or_404
from advisor.views.records import tables_context
from advisor.views.responses import kept_for_back
from advisor.views.results import priced


@requires(Role.VIEWER)
@kept_for_back
def save_record(request: HttpRequest, pk: int) -> HttpResponse:
    try:
        return _save_or_show(request, decision_or_404(pk))
    except Stale as error:  # it changed between being priced and being saved, so price it afresh and show that
        return _save_or_show(request, decision_or_404(pk), stale=str(error))


def _save_or_show(request: HttpRequest, decision: Decision, stale: str = "") -> HttpResponse:
    """Nothing is saved from a page that is `stale`. Raises Stale."""
    record = Record.objects.filter(decision=decision).first()
    is_picking = bool(request.htmx)  # type: ignore[attr-defined]
    context = priced(decision, explore=not is_picking)
    context |= {"decision": decision, "record": record, "stage": "record"}
    if "assessment" not in context or missing_numbers(context["assessment"].document):
        return render(request, "records/save.html", context)
    assessment: Assessment = context["assessment"]
    actor, latest = actor_name(request), record.latest() if record else None
    initial = _starting_values(decision, latest, assessment, actor)
    ceilings = ceilings_accepted(assessment)
    if is_picking:  # another option, which has its own safeguards
        picked = initial | request.POST.dict() | {key: request.POST.getlist(key) for key in ("ticked", "risks")}
        form = SaveForm(None, assessment.result, record, picked, ceilings)
        return render(request, "records/_choice.html", {"form": form})

    current = {"fingerprint": decision.fingerprint(assessment.document), "revision": initial["revision"]}
    posted = request.POST.copy() if request.method == "POST" else None
    if posted is not None and (stale := stale or _why_stale(posted, current)):
        shown = _starting_values(decision, _revision_seen(record, posted), assessment, actor)
        context |= {"stale": stale, "their_changes": catch_up(posted, shown, initial)}
        context["saved_by"] = latest.saved_by if latest else ""
        posted["fingerprint"] = current["fingerprint"]  # its author now sees the current figures, and may save them
    form = SaveForm(posted, assessment.result, record, initial | current, ceilings)
    if has_trial_numbers(decision):
        context["stale"] = STILL_TRYING
    elif not stale and form.is_valid():
        seen, older = form.cleaned_data["revision"], form.cleaned_data["supersedes"]
        try:
            saved = records.save_record(
                decision, assessment, form.details(), actor, seen_revision=seen, supersedes=older
            )
        except Stale:
            raise
        except NotSaved as error:
            form.add_error(None, str(error))
        else:
            return redirect(saved)
    layout = form.page_layout(request.get_full_path(), presenting=bool(request.GET.get("present")))
    context |= tables_context(assessment.result, is_narrow=True)
    return render(request, "records/save.html", context | {"form": form, "layout": layout})


def _starting_values(decision: Decision, last: Revision | None, assessment: Assessment, actor: str) -> dict[str, Any]:
    accepts = assessment.document.cost_accepted_by
    values = {
        "status": "accepted",
        "revision": 0,
        "supersedes": decision.supersedes_id,
        "deciders": actor,
        "chosen": advice(assessment.result),
        "cost_accepted_by": accepts,
        "document_cost_accepted_by": accepts,
    }
    return values_from(last, assessment.result, values) if last else values


def _revision_seen(record: Record | None, posted: Any) -> Revision | None:
    number = posted.get("revision", "")
    return record.revisions.filter(number=number).first() if record and number.isdecimal() and len(number) < 7 else None


def _why_stale(posted: Any, current: dict[str, Any]) -> str:
    if posted.get("fingerprint") != current["fingerprint"]:
        return records.FIGURES_CHANGED
    if posted.get("revision") != str(current["revision"]):
        return records.RECORD_CHANGED
    return ""
