"""Freeze a decision as a record's next revision."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from advisor.accounts.access import Role, actor_name, requires
from advisor.core.assess import Assessment
from advisor.core.report.missing import missing_numbers
from advisor.core.report.reading import candidates
from advisor.forms.records import SaveForm, saved_values
from advisor.models import Decision, Record
from advisor.records.freezing import advice, ceilings_accepted
from advisor.services import records
from advisor.services.what_if import STILL_TRYING, has_trial_numbers
from advisor.views.lookups import decision_or_404
from advisor.views.records import tables_context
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
    initial = _starting_values(decision, record, assessment, actor_name(request))
    ceilings = ceilings_accepted(assessment)
    if is_picking:  # another option, which has its own safeguards
        picked = initial | request.POST.dict() | {"ticked": request.POST.getlist("ticked")}
        form = SaveForm(None, assessment.result, record, picked, ceilings)
        return render(request, "records/_choice.html", {"form": form})

    current = {"fingerprint": decision.fingerprint(assessment.document), "revision": initial["revision"]}
    posted = request.POST.copy() if request.method == "POST" else None
    form = SaveForm(posted, assessment.result, record, initial | current, ceilings)
    context["stale"] = STILL_TRYING if has_trial_numbers(decision) else ""
    if posted is not None:
        context["stale"] = context["stale"] or _why_stale(posted, current)
        if not context["stale"] and form.is_valid():
            try:
                saved = records.save_record(
                    decision,
                    assessment,
                    form.details(),
                    actor_name(request),
                    seen_revision=form.cleaned_data["revision"],
                    supersedes=form.cleaned_data["supersedes"],
                )
            except records.NotSaved:
                return save_record(request, pk)  # it changed just now, so price it afresh and say what changed
            return redirect(saved)
        posted.update(current)  # its author now sees the current figures, and may save them
    layout = form.page_layout(request.get_full_path(), presenting=bool(request.GET.get("present")))
    context |= tables_context(assessment.result)
    return render(request, "records/save.html", context | {"form": form, "layout": layout})


def _starting_values(decision: Decision, record: Record | None, assessment: Assessment, actor: str) -> dict[str, Any]:
    values = {
        "status": "accepted",
        "revision": 0,
        "supersedes": decision.supersedes_id,
        "deciders": actor,
        "chosen": advice(assessment.result),
        "cost_accepted_by": assessment.document.cost_accepted_by,
    }
    if record is None:
        return values
    saved = saved_values(record, record.latest().data())
    is_still_an_option = saved["chosen"] in [entry["name"] for entry in candidates(assessment.result)]
    if not (saved["reason"] and is_still_an_option):  # only a choice that overruled the advice outlasts new advice
        del saved["chosen"]
    return values | {key: value for key, value in saved.items() if value}


def _why_stale(posted: Any, current: dict[str, Any]) -> str:
    if posted.get("fingerprint") != current["fingerprint"]:
        return records.FIGURES_CHANGED
    if posted.get("revision") != str(current["revision"]):
        return records.RECORD_CHANGED
    return ""
