"""One option, priced on other models from the catalogue."""

from typing import Any

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.utils.http import urlencode

from advisor import catalogue
from advisor.accounts.access import Role, requires
from advisor.core.assess import Assessment, assess
from advisor.core.document.schema import DocumentError, Option
from advisor.core.report.objections import exclusions
from advisor.core.report.reading import is_new, lacks_a_fee
from advisor.core.report.result import Result
from advisor.drafts.draft import DraftTable
from advisor.drafts.resolved import parse_draft
from advisor.drafts.variants import on_model
from advisor.forms.model_prices import AnotherModelForm, SideBySideForm
from advisor.models import Decision
from advisor.views.lookups import decision_or_404, table_or_404
from advisor.views.workings import render_working

_AS_IT_IS = ""  # in place of a model's id


@requires(Role.VIEWER)
def side_by_side(request: HttpRequest, pk: int, key: str) -> HttpResponse:
    decision = decision_or_404(pk)
    option = table_or_404(decision.draft, key, Option)
    if "figure" in request.GET:
        return _working(request, decision, option)
    rows: list[dict[str, Any]] = []
    problems = []
    for model_id in [_AS_IT_IS, *SideBySideForm(request.GET).model_ids()]:
        try:
            assessment = _assess_on(decision, option, model_id)
        except DocumentError as error:
            problems.append(error.problems[0])
            continue
        listing = catalogue.listing(model_id) if model_id else None
        address = f"{reverse('side_by_side', args=[pk, key])}?{urlencode({'on': model_id})}"
        result = assessment.result
        row = {"id": model_id, "listing": listing, "result": result, "working_url": address}
        rows.append(row | {"exclusions": exclusions(result["options"][0])})
    context = {
        "decision": decision,
        "stage": "compare",
        "option": option,
        "rows": rows,
        "columns": _columns(rows[0]["result"]) if rows else [],
        "problems": problems,
        "form": SideBySideForm.showing([row["id"] for row in rows if row["id"]]),
        "another_form": AnotherModelForm(),
        "every_id": catalogue.search("", most=10_000),
    }
    return render(request, "explore/side_by_side.html", context)


def _columns(result: Result) -> list[tuple[str, str]]:
    """Each heading, with the path of its figure. Nobody has estimated a reference, so it has only its bill."""
    entry, columns = result["options"][0], [("A run", "run.cost"), ("Model bill", "monthly.model")]
    if entry["reference"] or lacks_a_fee(entry):
        return columns
    payback = [] if entry["running"] else [("Payback", "payback_months")]
    if is_new(result):
        return [*columns, ("Earns a month", "monthly.net_earned"), *payback, ("Over its life", "lifetime_earned")]
    return [*columns, ("A month", "monthly.total"), *payback, ("Lifetime", "lifetime")]


def _working(request: HttpRequest, decision: Decision, option: DraftTable) -> HttpResponse:
    try:
        assessment = _assess_on(decision, option, request.GET.get("on", _AS_IT_IS))
    except DocumentError:
        raise Http404("That model can't be priced.") from None
    return render_working(request, assessment.workings(), assessment.result["currency"], request.path)


def _assess_on(decision: Decision, option: DraftTable, model_id: str) -> Assessment:
    """Raises DocumentError."""
    return assess(parse_draft(on_model(decision.draft, option, model_id)), explore=False)
