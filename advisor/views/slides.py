"""The slides of a presentation that are not also ordinary pages."""

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render

from advisor.accounts.access import Role, requires
from advisor.charts.costs import main_charts
from advisor.core.report.result import Result
from advisor.drafts.first_options import fill_if_empty
from advisor.views.compare import main_numbers_form
from advisor.views.live import LivePage
from advisor.views.lookups import decision_or_404
from advisor.views.results import summary

_CHART_SLIDES = ("cost", "payback")  # in the order of `main_charts`


@requires(Role.VIEWER)
def slide(request: HttpRequest, pk: int, name: str) -> HttpResponse:
    if name not in ("numbers", *_CHART_SLIDES):
        raise Http404("There is no such slide.")
    page = LivePage(request, decision_or_404(pk))
    page.save(also=fill_if_empty)
    context = summary(page.decision, explore=name == "payback")
    context |= {"stage": name, "presenting": True}
    result: Result | None = context.get("result")
    if name == "numbers":
        return page.respond(
            "present/numbers.html",
            "present/_numbers.html",
            context,
            lambda: {"form": main_numbers_form(page, result)},
            redraws=True,
        )
    chart = main_charts(result)[_CHART_SLIDES.index(name)] if result else None
    return render(request, "present/chart.html", context | {"decision": page.decision, "chart": chart})
