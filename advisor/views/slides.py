"""The slides of a presentation that are not also ordinary pages."""

from typing import Any

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render

from advisor.accounts.access import Role, requires
from advisor.charts.board import board_charts
from advisor.drafts.first_options import fill_if_empty
from advisor.views.compare import main_numbers_form, respond_with_the_grid, restructure
from advisor.views.live import LivePage
from advisor.views.lookups import decision_or_404
from advisor.views.results import summary_and_charts

_CHART_SLIDES = ("cost", "payback")  # in the order of `main_charts`


@requires(Role.VIEWER)
def slide(request: HttpRequest, pk: int, name: str) -> HttpResponse:
    if name not in ("numbers", "shortlist", *_CHART_SLIDES, "advice"):
        raise Http404("There is no such slide.")
    page = LivePage(request, decision_or_404(pk))
    page.save(also=fill_if_empty)
    if "do" in request.POST and page.edits.all_saved:
        return restructure(request, page.decision)
    context = summary_and_charts(page.decision, explore=name in ("payback", "advice"))
    context |= {"decision": page.decision, "stage": name, "presenting": True}
    if name == "numbers":
        return _numbers(page, context)
    if name == "shortlist":
        return respond_with_the_grid(page, "present/shortlist.html", "present/_shortlist.html", context)
    if name == "advice":
        return render(request, "present/advice.html", context)
    chart = context["charts"][_CHART_SLIDES.index(name)] if "charts" in context else None
    if name == "cost" and "board" in context.get("result", ()):
        chart = board_charts(context["result"])[0]
    return render(request, "present/chart.html", context | {"chart": chart})


def _numbers(page: LivePage, context: dict[str, Any]) -> HttpResponse:
    def forms() -> dict[str, Any]:
        return {"form": main_numbers_form(page, context)}

    return page.respond("present/numbers.html", "present/_sentence.html", context, forms, redraws=True)
