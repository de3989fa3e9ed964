"""Freeze a decision as a record's next revision."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from advisor.accounts.access import Role, actor_name, requires
from advisor.core.assess import Assessment
from advisor.core.report.missing import missing_numbers
from advisor.forms.records import figures_as_shown, nothing_saved, saved_values
from advisor.forms.saving import SaveForm, values_from
from advisor.models import Decision, Record, Revision
from advisor.records.freezing import advice, ceilings_accepted
from advisor.records.job import Job
from advisor.services import records
from advisor.services.refusals import NotSaved
from advisor.services.what_if import STILL_TRYING, has_trial_numbers
from advisor.views.lookups import decision_or_404
from advisor.views.records import job_context, tables_context
from advisor.views.responses import kept_for_back
from advisor.views.results import priced


@requires(Role.VIEWER)
@kept_for_back
def save_record(request: HttpRequest, pk: int) -> HttpResponse:
    decision = decision_or_404(pk)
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

    seen = latest.number if latest else 0
    form = SaveForm(
        request.POST or None,
        assessment.result,
        record,
        initial,
        ceilings,
        stored=saved_values(latest, latest.data()) if latest else nothing_saved(),
        premises=figures_as_shown(decision.fingerprint(assessment.document), seen),
    )
    if has_trial_numbers(decision):
        context["still_trying"] = STILL_TRYING
    elif form.is_valid():
        older = form.cleaned_data["supersedes"]
        try:
            return redirect(
                records.save_record(decision, assessment, form.details(), actor, seen_revision=seen, supersedes=older)
            )
        except NotSaved as error:
            form.add_error(None, str(error))
    layout = form.page_layout(request.get_full_path(), presenting=bool(request.GET.get("present")))
    context |= tables_context(assessment.result, is_narrow=True)
    context |= job_context(Job(assessment.result, assessment.document) if assessment.document.board else None)
    return render(request, "records/save.html", context | {"form": form, "layout": layout})


def _starting_values(decision: Decision, last: Revision | None, assessment: Assessment, actor: str) -> dict[str, Any]:
    accepts = assessment.document.cost_accepted_by
    values = {
        "status": "proposed",
        "supersedes": decision.supersedes_id,
        "deciders": actor,
        "chosen": advice(assessment.result),
        "cost_accepted_by": accepts,
        "document_cost_accepted_by": accepts,
    }
    return values_from(last, assessment.result, values) if last else values
