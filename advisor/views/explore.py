"""What would change the answer."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from advisor.accounts.access import Role, requires
from advisor.charts.tornado import tornado_chart
from advisor.charts.volume import volume_chart
from advisor.core.analysis.levers.changes import HITS
from advisor.core.analysis.sensitivity import caching
from advisor.core.pricing.comparison import Comparison
from advisor.core.report.notes import plausible_flips
from advisor.core.report.reading import candidates
from advisor.core.report.result import Result
from advisor.views.lookups import decision_or_404
from advisor.views.results import summary


@requires(Role.VIEWER)
def explore(request: HttpRequest, pk: int) -> HttpResponse:
    decision = decision_or_404(pk)
    context = summary(decision, explore=True, with_references=False)
    context |= {"decision": decision, "stage": "compare"}
    if "assessment" in context:
        context |= _findings(context["assessment"].comparison, context["result"])
    return render(request, "explore/explore.html", context)


def _findings(comparison: Comparison, result: Result) -> dict[str, Any]:
    findings: dict[str, Any] = {
        "caching": [row for row in caching(comparison) if row["saved"]],
        "trial": HITS,
        "loaded": [entry for entry in candidates(result) if entry["rate_limits"]],
    }
    if result["headline"]["winner"]:  # these all name it
        charts = [tornado_chart(comparison), volume_chart(comparison, result)]
        findings |= {"charts": list(filter(None, charts)), "flips": plausible_flips(result)}
    return findings
