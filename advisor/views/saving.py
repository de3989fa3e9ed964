"""Freeze a decision as a record's next revision."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from advisor.accounts.access import Role, actor_name, requires
from advisor.forms.records import SaveForm
from advisor.models import Decision, Record
from advisor.models.records import stamp
from advisor.records.data import RevisionData
from advisor.records.freezing import advice, frozen
from advisor.views.common import decision_or_404
from advisor.views.compare import results
from advisor.views.live import LivePage

FIGURES_CHANGED = (
    "The figures have changed since you opened this page, so nothing was saved. Check them, then save again."
)
RECORD_CHANGED = (
    "Someone has saved this record since you opened this page, so nothing was saved. Check it, then save again."
)


def details_of(record: Record, data: RevisionData) -> dict[str, Any]:
    """A revision's details as a form's starting values."""
    kept = data.model_dump(
        include={"status", "chosen", "reason", "cost_accepted_by", "review_on", "context", "consequences"}
    )
    return kept | {
        "revision": data.number,
        "deciders": ", ".join(data.deciders),
        "ticked": [safeguard.text for safeguard in data.safeguards if safeguard.ticked],
        "supersedes": record.supersedes_id,
    }


@requires(Role.VIEWER)
def save_record(request: HttpRequest, pk: int) -> HttpResponse:
    decision = decision_or_404(pk)
    record = Record.objects.filter(decision=decision).first()
    context = results(LivePage(request, decision), explore=not request.htmx)  # type: ignore[attr-defined]
    context |= {"decision": decision, "record": record, "stage": "record", "option_links": None}
    if "assessment" not in context or context["missing"]:
        return render(request, "records/save.html", context)
    result, document = context["result"], context["assessment"].document
    initial = {
        "status": "accepted",
        "revision": 0,
        "supersedes": decision.supersedes_id,
        "deciders": actor_name(request),
    }
    initial |= {"chosen": advice(result), "cost_accepted_by": document.cost_accepted_by}
    if record:
        saved = details_of(record, record.latest().data())
        overruled = saved["reason"] and any(entry["name"] == saved["chosen"] for entry in result["options"])
        initial |= {key: value for key, value in saved.items() if value and (key != "chosen" or overruled)}
    seen = {"fingerprint": decision.fingerprint(document), "revision": initial["revision"]}
    if request.htmx:  # type: ignore[attr-defined]  # another option was picked, which has its own safeguards
        picked = initial | request.POST.dict() | {"ticked": request.POST.getlist("ticked")}
        return render(request, "records/_choice.html", {"form": SaveForm(None, result, record, picked)})
    form = SaveForm(request.POST.copy() if request.method == "POST" else None, result, record, initial | seen)
    if form.is_bound:
        stale = _why_stale(form.data, seen)
        if not stale and form.is_valid():
            if saved_record := _save(decision, context["assessment"], form, actor_name(request)):
                return redirect(saved_record)
            return save_record(request, pk)  # it changed in the last moment, which this finds and says
        form.data.update(seen)  # type: ignore[attr-defined]
        context["stale"] = stale
    return render(request, "records/save.html", context | {"form": form})


def _why_stale(posted: Any, seen: dict[str, Any]) -> str:
    if posted.get("fingerprint") != seen["fingerprint"]:
        return FIGURES_CHANGED
    return RECORD_CHANGED if posted.get("revision") != str(seen["revision"]) else ""


def _save(decision: Decision, assessment: Any, form: SaveForm, actor: str) -> Record | None:
    priced_from, told = decision.draft, form.cleaned_data
    figures = frozen(decision.portable(), assessment)
    data = RevisionData(**figures, **form.details(), **stamp(told["revision"] + 1, actor))
    with decision.locked():
        record = Record.objects.filter(decision=decision).first()
        if decision.draft != priced_from or (record.latest_number() if record else 0) != told["revision"]:
            return None
        record = record or Record(decision=decision, archived=decision.archived)
        record.supersedes, record.overturned = told["supersedes"], False
        record.add(data)
        record.retire_predecessor(actor)
    if record.actuals.exists():
        record.recheck()
    return record
