"""A record's real months, and whether it still holds."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from advisor.accounts.access import Role, actor_name, requires
from advisor.charts.actuals import actuals_charts, payback_so_far
from advisor.core.analysis.actuals import agent_step, so_far
from advisor.drafts.field_text import to_text
from advisor.forms.records import ActualForm
from advisor.models import Actual
from advisor.views.records import record_or_404

NOT_ACCEPTED = "Only an accepted record takes actuals."


@requires(Role.VIEWER)
def actuals(request: HttpRequest, pk: int) -> HttpResponse:
    record, posted = record_or_404(pk), request.POST
    data = record.latest().data()
    if "remove" in posted and record.status == "accepted":
        record.actuals.filter(month=posted["remove"][:7]).delete()
        return redirect("actuals", pk)
    months = [actual.data() for actual in record.actuals.all()]
    edited = next((month for month in months if month.month == request.GET.get("month")), None)
    initial: dict[str, Any] = {}
    if edited:
        initial = {key: to_text(described, getattr(edited, key)) for key, described in ActualForm.MEASURES.items()}
        initial["month"] = edited.month
    elif months:
        year, last = map(int, months[-1].month.split("-"))
        initial["month"] = f"{year + last // 12}-{last % 12 + 1:02}"
    form = ActualForm(
        posted if request.method == "POST" else None, data.results["currency"], data.entry is None, initial
    )
    if form.is_valid():
        figures = dict(form.cleaned_data)
        month = figures.pop("month")
        if not (edited and edited.month == month):  # adding to a month leaves its other figures alone
            figures = {key: value for key, value in figures.items() if value is not None}
        try:
            if record.status != "accepted":
                raise ValueError(NOT_ACCEPTED)
            Actual.enter(record, month, actor_name(request), **figures)
        except ValueError as error:
            form.add_error(None, str(error))
        else:
            record.recheck()
            return redirect("actuals", pk)
    document = data.as_saved()
    rows = so_far(document, data.chosen, [month.measured() for month in months])
    context = {
        "record": record,
        "data": data,
        "result": data.results,
        "form": form,
        "months": months,
        "recheck": record.recheck(),
        "takes_a_log": agent_step(document, data.chosen) is not None,
        "charts": actuals_charts(
            data.results, data.entry, [month.model_dump(exclude={"runs"}) for month in months], rows
        ),
        "payback": payback_so_far(data.results, rows),
    }
    return render(request, "records/actuals.html", context)
