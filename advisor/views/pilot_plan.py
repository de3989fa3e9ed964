"""The plan of a pilot, its sheet to fill in, and saving it as a proposed record."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from advisor.accounts.access import Role, actor_name, requires
from advisor.core.assess import Assessment
from advisor.core.report.pilot_plan import CASE_COUNTS, USUAL_CASES, Plan, pilot_plan
from advisor.exports import FORMATS
from advisor.exports.pilot_sheets import sheet_as_csv, sheet_as_workbook
from advisor.forms.pilots import AwaitForm
from advisor.forms.records import figures_as_shown
from advisor.models import Decision, Record
from advisor.services import pilots
from advisor.services.refusals import NotSaved
from advisor.views.lookups import decision_or_404
from advisor.views.responses import download
from advisor.views.results import summary


@requires(Role.VIEWER)
def plan_pilot(request: HttpRequest, pk: int) -> HttpResponse:
    decision = decision_or_404(pk)
    context = summary(decision, explore=request.method == "POST" or "pilot" in decision.draft)
    context |= {"decision": decision, "stage": "pilot"}
    if "assessment" not in context:
        return render(request, "pilot/plan.html", context)
    assessment: Assessment = context["assessment"]
    advised = assessment.result["pilot"].get("more_cases") if "pilot" in assessment.result else None
    asked = (count for count in (10, *CASE_COUNTS) if str(count) == request.GET.get("cases"))
    cases = next(asked, advised or USUAL_CASES)
    plan = pilot_plan(assessment.comparison, assessment.result, cases)
    first = assessment.document.pilot.cases_listed + 1 if assessment.document.pilot else 1
    if request.GET.get("sheet") == "csv":
        return download(sheet_as_csv(plan, first), "pilot.csv", "text/csv; charset=utf-8")
    if request.GET.get("sheet") == "xlsx":
        return download(sheet_as_workbook(plan, first), "pilot.xlsx", FORMATS["xlsx"].content_type)
    context |= {"plan": plan, "case_counts": CASE_COUNTS}
    context["cannot_wait"] = pilots.why_it_cannot_wait(Record.objects.filter(decision=decision).first())
    if plan["options"] and plan["cost"] is not None:
        context["form"], saved = _save_if_asked(request, decision, assessment, plan)
        if saved:
            return redirect(saved)
    return render(request, "pilot/plan.html", context)


def _save_if_asked(
    request: HttpRequest, decision: Decision, assessment: Assessment, plan: Plan
) -> tuple[AwaitForm, Record | None]:
    record, actor = Record.objects.filter(decision=decision).first(), actor_name(request)
    seen = record.latest_number() if record else 0
    premises = figures_as_shown(decision.fingerprint(assessment.document), seen)
    form = AwaitForm(request.POST or None, initial={"owner": actor}, premises=premises)
    if form.is_valid():
        told = form.cleaned_data
        try:
            return form, pilots.await_pilot(decision, assessment, plan, told["owner"], told["due"], actor, seen)
        except NotSaved as error:
            form.add_error(None, str(error))
    return form, None
