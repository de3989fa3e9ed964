"""A trial as it runs and afterwards: its table, a race, its answers, and grading them."""

from collections.abc import Callable
from functools import wraps
from typing import Any
from urllib.parse import urlencode

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django_htmx.http import HttpResponseClientRefresh

from advisor.accounts.access import Role, actor_name, requires
from advisor.core.document.schema import DocumentError
from advisor.forms.trials import ContinueForm, UseForm
from advisor.models import Trial
from advisor.services import trial_batches, trials
from advisor.services.pilots import stamp_of
from advisor.services.refusals import NotSaved
from advisor.trials import for_pages
from advisor.trials.endpoints import is_installed, is_switched_on
from advisor.trials.results import COLUMNS, TrialResults
from advisor.views.responses import is_our_address, render_either

CASES_A_PAGE = 20
Context = dict[str, Any]


def of_a_trial(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
    """Give a view its trial and results. A page that was watching it run is loaded afresh once it ends."""

    @wraps(view)
    def with_results(request: HttpRequest, pk: int, **more: int) -> HttpResponse:
        found = get_object_or_404(Trial.objects.select_related("decision"), pk=pk)
        if request.htmx and not found.is_active:  # type: ignore[attr-defined]
            return HttpResponseClientRefresh()
        try:
            results = TrialResults(found.plan(), found.history())
        except DocumentError as error:
            messages.error(request, f"That trial can no longer be opened: {error.problems[0]}")
            return redirect("set_up_trial", found.decision_id)
        return view(request, found, results, **more)

    return with_results


def _context(found: Trial, results: TrialResults) -> Context:
    context = {"decision": found.decision, "stage": "pilot", "trial": found, "results": results, "plan": results.plan}
    return context | {"unfinished": None if found.is_active else results.why_unfinished(found.stopped)}


def _race(found: Trial, results: TrialResults, number: int) -> for_pages.Race:
    return for_pages.race_of(results, number, found.calls_of(run__in=for_pages.keys_of_case(results, number)))


@requires(Role.VIEWER)
@of_a_trial
def trial(request: HttpRequest, found: Trial, results: TrialResults) -> HttpResponse:
    context = _context(found, results)
    context |= {
        "headings": [heading for heading, _ in COLUMNS.values()],
        "rows": for_pages.table_of(results, found.forecasts),
    }
    if found.is_active:
        latest = results.counted[-1][0].position + 1 if results.counted else 1
        context |= {"race": _race(found, results, latest), "is_on": is_switched_on(), "is_installed": is_installed()}
    elif not found.is_sample:
        context |= _forms(request, found, results)
        if "done" in context:
            return context["done"]
    if "stop" in request.POST:
        trials.stop_trial(found, actor_name(request))
    if "stop" in request.POST or (request.method == "POST" and found.is_active):
        return redirect(found)
    return render_either(request, "trial/trial.html", "trial/_progress.html", context)


def _forms(request: HttpRequest, found: Trial, results: TrialResults) -> Context:
    """Those of a trial that has ended, with `done` once one of them has done its work."""
    results.history.calls = found.calls_of()
    posted, seen = request.POST, stamp_of(found.decision)
    offers, has_others = trial_batches.offers(found, results), trial_batches.has_other_batches(found)
    changes = trials.changes_since(found)
    budget = ContinueForm(posted if "continue" in posted else None, found.budget, changes)
    use = UseForm(posted if "use" in posted else None, offers, seen, has_others)
    try:
        if budget.is_valid():
            trials.continue_trial(found, budget.cleaned_data["budget"])
            return {"done": redirect(found)}
        if use.is_valid():
            told = use.cleaned_data
            trial_batches.use_trial(found, results, seen, told["replaces"], told["taken"], actor_name(request))
            return {"done": redirect("pilot", found.decision_id)}
    except NotSaved as error:
        (use if use.is_bound else budget).add_error(None, str(error))
    context = {"budget_form": budget, "use_form": use, "changes": changes}
    return context | {"has_others": has_others, "is_in_the_pilot": trial_batches.is_in_the_pilot(found)}


@requires(Role.VIEWER)
@of_a_trial
def case(request: HttpRequest, found: Trial, results: TrialResults, number: int) -> HttpResponse:
    if not 1 <= number <= len(results.plan.cases):
        raise Http404("This trial has no such case.")
    race = _race(found, results, number)
    context = _context(found, results) | {"race": race, "is_blind": race.is_blind and not found.is_sample}
    return render_either(request, "trial/case.html", "trial/_case.html", context)


@requires(Role.VIEWER)
@of_a_trial
def answers(request: HttpRequest, found: Trial, results: TrialResults) -> HttpResponse:
    page = Paginator(for_pages.side_by_side(results), CASES_A_PAGE).get_page(request.GET.get("page"))
    return render(request, "trial/answers.html", _context(found, results) | {"page": page, "outcomes": trials.OUTCOMES})


@requires(Role.EDITOR)
@of_a_trial
def grade(request: HttpRequest, found: Trial, results: TrialResults) -> HttpResponse:
    """The next answer to grade blind. A correction from the page of answers is sent here too."""
    outcome, runs, back = (request.POST.get(name, "") for name in ("outcome", "runs", "back"))
    if (outcome in trials.OUTCOMES or "undo" in request.POST) and not results.plan.is_check:
        outcome = "" if "undo" in request.POST else outcome
        onward = f"{request.path}?{urlencode({'runs': runs, 'gave': outcome})}" if outcome else request.path
        try:
            trials.grade(found, runs.split(), outcome, request.POST.get("shown", ""))
        except NotSaved as error:
            messages.error(request, str(error))
            onward = request.path
        return redirect(back if is_our_address(back) else onward)
    context = _context(found, results) | {"next": for_pages.next_to_grade(results, str(found.started_at))}
    if request.GET.get("gave") in trials.OUTCOMES:
        context["last"] = request.GET
    return render(request, "trial/grade.html", context)
