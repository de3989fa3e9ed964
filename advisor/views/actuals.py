"""A record's real months, and whether it still holds."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from advisor.accounts.access import Role, actor_name, requires
from advisor.charts.actuals import actuals_charts, payback_so_far
from advisor.core.analysis.actuals import agent_step, so_far
from advisor.core.document.schema import TODAY
from advisor.core.report.reading import baseline, candidates, is_new, lacks_a_fee, today_name
from advisor.forms.actuals import ActualForm
from advisor.records.result_tables import baseline_words
from advisor.services.actuals import enter_actuals, remove_month
from advisor.services.records import NotSaved, recheck_and_note
from advisor.views.records import record_or_404


@requires(Role.VIEWER)
def actuals(request: HttpRequest, pk: int) -> HttpResponse:
    record = record_or_404(pk)
    data = record.latest().data()
    months = [actual.data() for actual in record.actuals.all()]
    form = ActualForm(request.POST if request.method == "POST" else None, data, months, request.GET.get("month"))
    try:
        if "remove" in request.POST:
            remove_month(record, request.POST["remove"][:7])
            return redirect("actuals", pk)
        if form.is_valid():
            enter_actuals(record, form.cleaned_data["month"], actor_name(request), **form.figures())
            return redirect("actuals", pk)
    except NotSaved as error:
        form.add_error(None, str(error))
    document = data.as_saved()
    # What was kept as it is has nothing to pay back, and nothing saves on a system that has no price.
    can_pay_back = data.chosen != baseline(data.results)["name"] and data.monthly_gain is not None
    rows = so_far(document, data.chosen, [month.measured() for month in months]) if can_pay_back else []
    found = recheck_and_note(record)
    shortlisted = {TODAY, *(entry["name"] for entry in candidates(data.results) if not lacks_a_fee(entry))}
    context = {
        "record": record,
        "data": data,
        "result": data.results,
        "form": form,
        "months": months,
        "recheck": found,
        "rechecked": [row for row in found.options if row["name"] in shortlisted],
        "today_name": today_name(data.results),
        "is_new": is_new(data.results),
        "baseline_words": baseline_words(data.results),
        "takes_a_log": agent_step(document, data.chosen) is not None,
        "charts": actuals_charts(
            data.results, data.entry, [month.model_dump(exclude={"runs"}) for month in months], rows
        ),
        "payback": payback_so_far(data.results, rows),
    }
    return render(request, "records/actuals.html", context)
