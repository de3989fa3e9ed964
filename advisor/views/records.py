"""A record's page, shown from what was stored, and what leads from it."""

from typing import Any

from django.contrib import messages
from django.db.models import F
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from advisor.accounts.access import Role, actor_name, is_alone, requires
from advisor.charts.board import board_charts
from advisor.charts.costs import main_charts
from advisor.charts.flow import flow_of
from advisor.core.report.reading import today_name
from advisor.core.report.result import Result
from advisor.drafts.answers import answered
from advisor.drafts.differences import choice_changes, document_changes, price_changes, result_changes
from advisor.exports import FORMATS, file_name
from advisor.forms.records import CompareRevisionsForm, ShareForm
from advisor.models import Record, Revision, ShareLink
from advisor.records import result_tables
from advisor.records.basis import basis, inputs_in_use
from advisor.records.data import RevisionData
from advisor.records.details import detail_changes
from advisor.records.job import Job
from advisor.records.still_standing import status_now
from advisor.services import sharing
from advisor.services.refusals import NotSaved
from advisor.services.superseding import start_successor
from advisor.views.responses import download
from advisor.views.workings import render_working


def record_or_404(pk: int) -> Record:
    return get_object_or_404(Record.objects.select_related("supersedes"), pk=pk)


def _revision_or_404(pk: int, number: Any) -> Revision:
    if not str(number).isdecimal() or len(str(number)) > 9:
        raise Http404("There is no such revision.")
    return get_object_or_404(Revision, record_id=pk, number=number)


def tables_context(result: Result, is_narrow: bool = False) -> dict[str, Any]:
    """What records/_shortlist.html and records/_ladder.html need, beside the result."""
    return {
        "shortlist": result_tables.shortlist(result, is_narrow),
        "ladder": result_tables.short_ladder(result),
        "baseline_words": result_tables.baseline_words(result),
    }


def job_context(job: Job | None) -> dict[str, Any]:
    """What records/_job.html needs, beside the result."""
    return {"job": job, "flow": flow_of(job.result, job.pipeline)} if job else {}


def frozen_context(revision: Revision, working_url: str) -> dict[str, Any]:
    """What records/_revision.html needs."""
    data, record = revision.data(), revision.record
    return (
        tables_context(data.results)
        | job_context(Job.of(data))
        | {
            "now": status_now(data, record.later_than(revision), record.overturned),
            "key_figures": result_tables.key_figures(data.results, data.chosen),
            "flips": result_tables.flips_to_show(data.results)[:5],
            "is_first_method": result_tables.is_first_method(data.results),
            "data": data,
            "result": data.results,
            "verdict": data.results["verdict"],
            "prices": data.prices,
            "working_url": working_url,
            "charts": main_charts(data.results, data.chosen, data.saved_at.date()),
            "board_charts": []
            if result_tables.lacks_task_numbers(data.results) or not data.results["options"]
            else board_charts(data.results, data.chosen),
            "answers": answered(data.document),
            "paths": data.paths(),
            "basis": basis(data),
            "inputs": inputs_in_use(data),
        }
    )


@requires(Role.VIEWER)
def record(request: HttpRequest, pk: int, number: int | None = None) -> HttpResponse:
    found = record_or_404(pk)
    history = list(found.revisions.defer(*Revision.CONTENT).order_by("-number"))
    revision = _revision_or_404(pk, history[0].number if number is None else number)
    context = frozen_context(revision, reverse("revision_working", args=[pk, revision.number])) | {
        "record": found,
        "decision": found.decision,
        "revision": revision,
        "history": history,
        "is_latest": revision.number == history[0].number,
        "successors": found.successors.filter(archived=False, status__in=["proposed", "rejected"]),
        "replacement": found.replacement(),
        "orphan": next((each for each in (found, found.supersedes) if each and each.can_be_restored()), None),
        "links": ShareLink.objects.filter(revision__record=found).annotate(revision_number=F("revision__number")),
        "share_form": ShareForm(initial={"revision": revision.number}),
        "site": request.build_absolute_uri("/")[:-1],
        "alone": is_alone(request),
    }
    return render(request, "records/record.html", context)


@requires(Role.VIEWER)
def revision_working(request: HttpRequest, pk: int, number: int) -> HttpResponse:
    revision = _revision_or_404(pk, number)
    return frozen_working(request, revision.data(), revision.get_absolute_url())


def frozen_working(request: HttpRequest, data: RevisionData, back: str) -> HttpResponse:
    return render_working(request, data.workings, data.results["currency"], back, today_name(data.results))


@requires(Role.VIEWER)
def compare_revisions(request: HttpRequest, pk: int) -> HttpResponse:
    found = record_or_404(pk)
    last = found.latest_number()
    before = _revision_or_404(pk, request.GET.get("from", max(last - 1, 1))).data()
    after = _revision_or_404(pk, request.GET.get("to", last)).data()
    sections = {
        "The decision": detail_changes(before, after),
        "Answers and inputs": document_changes(before.document, after.document),
        "Prices": price_changes(before.prices, after.prices),
        "The verdict and the money": [
            *choice_changes(before.results, before.chosen, after.results, after.chosen),
            *result_changes(before.results, after.results),
        ],
    }
    context = {
        "record": found,
        "from": before.number,
        "to": after.number,
        "sections": sections,
        "form": CompareRevisionsForm(last, before.number, after.number),
    }
    return render(request, "records/compare.html", context)


@requires(Role.VIEWER)
def export(request: HttpRequest, pk: int, kind: str) -> HttpResponse:
    if kind not in FORMATS:
        raise Http404("There is no such export.")
    found = record_or_404(pk)
    only = None if kind == "json" else _revision_or_404(pk, request.GET.get("revision", found.latest_number()))
    file = found.to_file(only)
    return download(FORMATS[kind].write(file), file_name(pk, file, kind), FORMATS[kind].content_type)


@requires(Role.EDITOR)
@require_POST
def supersede(request: HttpRequest, pk: int) -> HttpResponse:
    successor = start_successor(record_or_404(pk), actor_name(request))
    words = f"This decision will supersede record {pk} once it is saved as accepted."
    if successor.running:
        words += f" It starts from what was measured, with {successor.running} as what runs today."
    elif successor.starts_from_actuals:
        words += " It starts from the measured volume, hand-offs and log, with the build so far as sunk."
    messages.info(request, words)
    return redirect("compare", successor.decision.pk)


@requires(Role.EDITOR)
@require_POST
def share(request: HttpRequest, pk: int) -> HttpResponse:
    form = ShareForm(request.POST)
    if not form.is_valid():
        raise Http404("There is no such revision or link.")
    revision = _revision_or_404(pk, form.cleaned_data["revision"])
    if "revoke" in request.POST:
        sharing.end_share(revision.record, form.cleaned_data["revoke"])
        messages.info(request, "The link no longer works.")
    else:
        try:
            sharing.share(revision, actor_name(request))
        except NotSaved as error:
            messages.warning(request, str(error))
    return redirect(f"{revision.get_absolute_url()}#sharing")
