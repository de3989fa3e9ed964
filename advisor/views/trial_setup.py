"""Before a trial: its set-up, what it will cost, and an admin's limits."""

from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from advisor.accounts.access import Role, actor_name, requires
from advisor.core.document.schema import DocumentError
from advisor.forms.trials import LimitsForm, SetupForm, StartForm
from advisor.models import Decision
from advisor.services import trial_setup, trials
from advisor.services.refusals import NotSaved
from advisor.services.trial_limits import set_limits, this_month
from advisor.trials.endpoints import is_installed, is_switched_on
from advisor.views.lookups import decision_or_404
from advisor.views.responses import kept_for_back


@requires(Role.VIEWER)
@kept_for_back
def set_up(request: HttpRequest, pk: int) -> HttpResponse:
    decision = decision_or_404(pk)
    if "delete" in request.POST:
        return _delete_once_confirmed(request, decision)
    material = trial_setup.material_of(decision)
    context: dict[str, Any] = {"decision": decision, "stage": "pilot", "material": material}
    context |= {"trials": decision.trials.for_listing(), "is_on": is_switched_on(), "is_installed": is_installed()}
    try:
        plan = trial_setup.outline_of(decision.draft, material)
    except DocumentError as error:
        return render(request, "trial/set_up.html", context | {"obstacle": error.problems[0]})
    digest, actor = trial_setup.digest_of(material), actor_name(request)
    form = SetupForm(request.POST or None, request.FILES or None, decision.draft, plan, digest)
    if form.is_valid():
        told = form.cleaned_data
        try:
            trial_setup.save_setup(decision, form.changed(), told["cases"], told["tables"], actor, digest)
            return _after_saving(request, decision, told["case_number"] or 1)
        except NotSaved as error:
            form.add_error(None, str(error))
    try:
        context["destinations"] = trials.ready(decision, only_case=1).destinations
    except NotSaved as error:
        context["obstacle"] = error if material.cases and plan.settings.instructions else None
    return render(request, "trial/set_up.html", context | {"form": form, "plan": plan})


def _delete_once_confirmed(request: HttpRequest, decision: Decision) -> HttpResponse:
    context: dict[str, Any] = {"decision": decision, "stage": "pilot"}
    try:
        if "confirm" in request.POST:
            trial_setup.delete_cases_and_answers(decision, request.POST["confirm"])
            messages.info(
                request, "The cases, tables and answers are deleted. A pilot made from them keeps its numbers."
            )
            return redirect("set_up_trial", decision.pk)
    except NotSaved as error:
        context["error"] = error
    return render(request, "trial/delete.html", context | {"lost": trial_setup.holdings_of(decision)})


def _after_saving(request: HttpRequest, decision: Decision, case_number: int) -> HttpResponse:
    try:
        if "sample" in request.POST:
            return redirect(trials.try_one_case(decision, case_number, actor_name(request)))
    except NotSaved as error:
        messages.error(request, str(error))
    return redirect("start_trial" if "next" in request.POST else "set_up_trial", decision.pk)


@requires(Role.VIEWER)
def start(request: HttpRequest, pk: int) -> HttpResponse:
    decision = decision_or_404(pk)
    context: dict[str, Any] = {"decision": decision, "stage": "pilot"}
    try:
        ready = trials.ready(decision)
        likely = trials.likely_cost(decision, ready.plan)
    except NotSaved as error:
        return render(request, "trial/start.html", context | {"obstacle": error})
    month = this_month()
    form = StartForm(request.POST or None, ready.seal, min(likely.budget, month.most_for_a_trial()))
    if form.is_valid():
        try:
            return redirect(trials.start_trial(decision, ready.seal, actor=actor_name(request), **form.cleaned_data))
        except NotSaved as error:
            form.add_error(None, str(error))
    return render(
        request, "trial/start.html", context | {"ready": ready, "likely": likely, "month": month, "form": form}
    )


@requires(Role.ADMIN)
def limits(request: HttpRequest) -> HttpResponse:
    month = this_month()
    form = LimitsForm(request.POST or None, month.limits.per_trial, month.limits.per_month)
    if form.is_valid():
        set_limits({key: form.cleaned_data[key] for key in form.edited})
        messages.success(request, "The limits are saved.")
        return redirect("trial_limits")
    return render(request, "trial/limits.html", {"form": form, "month": month})
