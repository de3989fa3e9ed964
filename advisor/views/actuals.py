"""A record's real months, and whether it still holds."""

from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from advisor.accounts.access import Role, actor_name, requires
from advisor.charts.actuals import actuals_charts, payback_so_far
from advisor.core.analysis.actuals import agent_step
from advisor.core.analysis.course import Course
from advisor.core.analysis.so_far import so_far
from advisor.core.document.schema import TODAY
from advisor.core.document.stated_numbers import table_at
from advisor.core.report.reading import baseline, candidates, is_new, lacks_a_fee, today_name
from advisor.forms.actuals import ActualForm, ProgressForm, RestoreMonthForm
from advisor.models import Record
from advisor.records.actuals_words import change_in_words, figures_in_words
from advisor.records.data import RevisionData
from advisor.records.result_tables import baseline_words
from advisor.records.statuses import RETIRED
from advisor.services.actuals import remove_month, restore_month, save_month, say_progress
from advisor.services.records import recheck_and_note
from advisor.services.refusals import NotSaved
from advisor.views.records import record_or_404
from advisor.views.responses import kept_for_back

HISTORY_SHOWN = 100


@requires(Role.VIEWER)
@kept_for_back
def actuals(request: HttpRequest, pk: int) -> HttpResponse:
    record = record_or_404(pk)
    if "remove" in request.POST or "restore" in request.POST:
        _remove_or_restore(request, record)
        return redirect("actuals", pk)
    file = record.to_file(record.latest())
    data, months, course = file.latest, file.actuals, file.course()
    of_progress, of_a_month = (request.POST, None) if "progress_of" in request.POST else (None, request.POST or None)
    progress = ProgressForm(of_progress, data, course, file.progress.of_the_choice(data))
    form = ActualForm(of_a_month, data, course, months, request.GET.get("month"))
    if progress.is_valid() and _said(request, record, data, progress):
        return redirect("actuals", pk)
    if form.is_valid() and _saved(request, record, data, form):
        return redirect("actuals", pk)
    history = list(record.actual_changes.all()[:HISTORY_SHOWN])
    context = {
        "record": record,
        "form": form,
        "progress": progress,
        "has_fees": any(month.fees is not None for month in months),
        "months": [month.measured_under(data) for month in months],
        "history": [(change, change_in_words(change.before, change.after, data.currency)) for change in history],
        "last_change": history[0].pk if history else 0,
    }
    return render(request, "records/actuals.html", context | _against_the_forecast(record, data, course))


def _said(request: HttpRequest, record: Record, data: RevisionData, form: ProgressForm) -> bool:
    """Or else the form says why not."""
    try:
        if changes := form.changes():
            say_progress(record, actor_name(request), shown=(form.said, data.number), **changes)
    except NotSaved as error:
        form.add_error(None, str(error))
        return False
    messages.success(request, "Saved how far it has come." if changes else "Nothing had changed.")
    return True


def _saved(request: HttpRequest, record: Record, data: RevisionData, form: ActualForm) -> bool:
    """Or else the form says why not."""
    month, actor = form.cleaned_data["month"], actor_name(request)
    try:
        change = save_month(record, month, form.figures(), actor, shown=form.stored_month, seen_revision=data.number)
    except NotSaved as error:
        form.add_error(None, str(error))
    else:
        words = change_in_words(change.before, change.after, data.currency) if change else "Nothing had changed."
        messages.success(request, words)
        return True
    return False


def _remove_or_restore(request: HttpRequest, record: Record) -> None:
    actor, restoring = actor_name(request), RestoreMonthForm(request.POST)
    try:
        if "remove" in request.POST:
            removed = remove_month(record, request.POST["remove"][:7].replace("\0", ""), actor)
            if removed:
                words = change_in_words(dict(removed), None, record.currency)
                messages.success(request, f"{words} The history below can restore it.")
            else:
                messages.info(request, "That month had been moved or removed already.")
        elif restoring.is_valid():
            told = restoring.cleaned_data
            month = restore_month(record, told["restore"], actor, seen_change=told["last_change"])
            messages.success(request, f"Restored {month.month}: {figures_in_words(dict(month), record.currency)}.")
    except NotSaved as error:
        messages.warning(request, str(error))


def _against_the_forecast(record: Record, data: RevisionData, course: Course) -> dict[str, Any]:
    # What was kept as it is has nothing to pay back, and nothing saves on a system that has no price.
    can_pay_back = data.chosen != baseline(data.results)["name"] and data.monthly_gain is not None
    rows = so_far(course) if can_pay_back else []
    found = recheck_and_note(record)
    logged = agent_step(course.saved.document, data.chosen)
    shortlisted = {TODAY, data.chosen, *(each["name"] for each in candidates(data.results) if not lacks_a_fee(each))}
    return {
        "data": data,
        "result": data.results,
        "recheck": found,
        "is_retired": record.status in RETIRED,
        "course": course,
        "rechecked": [row for row in found.options if row["name"] in shortlisted],
        "today_name": today_name(data.results),
        "is_new": is_new(data.results),
        "baseline_words": baseline_words(data.results),
        "takes_a_log": logged is not None,
        "log_is_for": table_at(course.saved.document, logged).does if logged else None,
        "charts": actuals_charts(data.results, data.entry, course, rows),
        "payback": payback_so_far(data.results, rows),
    }
