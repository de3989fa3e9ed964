"""What would change the answer."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from advisor.accounts.access import Role, requires
from advisor.charts.tornado import tornado_chart
from advisor.charts.volume import volume_chart
from advisor.core.analysis.sensitivity import TRIAL_CACHE_HIT, caching
from advisor.views.lookups import decision_or_404
from advisor.views.results import summary


@requires(Role.VIEWER)
def explore(request: HttpRequest, pk: int) -> HttpResponse:
    decision = decision_or_404(pk)
    context = summary(decision, explore=True)
    context |= {"decision": decision, "stage": "compare"}
    if "assessment" in context and not context["missing"]:
        comparison = context["assessment"].comparison
        charts = [tornado_chart(comparison), volume_chart(comparison, context["result"])]
        context |= {"charts": list(filter(None, charts)), "caching": caching(comparison), "trial": TRIAL_CACHE_HIT}
        context["has_peak"] = comparison.document.task.peak_per_minute is not None
    return render(request, "explore/explore.html", context)
