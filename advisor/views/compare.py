"""The comparison: a short start, and then the recommendation, the shortlist and the ladder."""

from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from advisor.accounts.access import Role, actor_name, requires
from advisor.core.document.schema import DocumentError
from advisor.core.report.missing import failures_would_be_free, missing_numbers
from advisor.core.report.reading import is_new
from advisor.drafts.additions import fallback_base, running_option
from advisor.drafts.draft import TableRemoved
from advisor.drafts.first_options import fill_if_empty
from advisor.forms.comparison import ComparisonForm
from advisor.forms.start import StartForm
from advisor.models import Decision
from advisor.models.portfolio import track_record
from advisor.services import board, restructuring
from advisor.services.house import apply_track_record
from advisor.views.follow_ups import DRAWS, LADDER, one_follow_up_at_a_time, part_asked_for
from advisor.views.ladder import ladder_context
from advisor.views.live import ALREADY_REMOVED, LivePage
from advisor.views.lookups import decision_or_404
from advisor.views.results import summary, summary_and_charts


@requires(Role.VIEWER)
@one_follow_up_at_a_time
def compare(request: HttpRequest, pk: int) -> HttpResponse:
    page = LivePage(request, decision_or_404(pk))
    draft = page.decision.draft
    if draft.get("board") and not draft.get("options") and request.method == "GET":
        return redirect("verdict", pk)  # which leads on to whatever is still open
    page.save(also=fill_if_empty)
    if "do" in request.POST and page.edits.all_saved:
        return restructure(request, page.decision)
    # The page keeps its form while it is typed in. Only opening it again moves on from the start.
    is_open_already = request.method == "POST" or request.htmx  # type: ignore[attr-defined]
    is_starting = "starting" in request.POST if is_open_already else _needs_a_start(page.decision)
    return _start(page) if is_starting else _comparison(page)


def _needs_a_start(decision: Decision) -> bool:
    try:
        document = decision.parsed()
    except DocumentError:
        return False  # the comparison lists the problems
    missing = {wanted["input"] for wanted in missing_numbers(document)}
    if failures_would_be_free(document):
        missing.discard("task.error_cost")  # the comparison shows what the pilot found, and has that field too
    # Without the worth of a result there is still a break-even to show.
    return bool(missing - {"task.value_per_task"} if document.task.is_new else missing)


def _start(page: LivePage) -> HttpResponse:
    context = summary(page.decision, explore=False, with_references=False)
    context["stage"] = "compare"

    def forms() -> dict[str, Any]:
        return {"form": main_numbers_form(page, context), "overruns": track_record()}

    return page.respond("compare/start.html", "compare/_started.html", context, forms, redraws=True)


def main_numbers_form(page: LivePage, context: dict[str, Any]) -> StartForm:
    """`context` is from `summary`."""
    subject = context["result"]["headline"]["subject"] if "result" in context else None
    asked = context["ask"].field if context.get("ask") else None
    return StartForm(page.decision, page.edits, subject, asked, context["capped"])


def _comparison(page: LivePage) -> HttpResponse:
    part = part_asked_for(page.request)
    if part == LADDER:
        return _the_ladder_alone(page)
    context = summary_and_charts(page.decision, explore=not page.is_keystroke)
    context["stage"] = "compare"
    # The ladder is much of the work and the least urgent, so after a keystroke it comes last.
    is_in_parts = page.is_keystroke or part == DRAWS
    context["ladder_follows"] = is_in_parts and "result" in context and not context["missing"]
    if "result" in context and not context["ladder_follows"]:
        context |= ladder_context(page.decision.draft)
    return respond_with_the_grid(page, "compare/compare.html", "compare/_comparison.html", context)


def _the_ladder_alone(page: LivePage) -> HttpResponse:
    context = summary(page.decision, explore=False, with_references=False)
    if "result" not in context:
        return HttpResponse()
    context |= ladder_context(page.decision.draft) | {"is_new": is_new(context["result"])}
    return render(page.request, context["ladder_template"], context | {"decision": page.decision, "oob": True})


def respond_with_the_grid(page: LivePage, template: str, fragment: str, context: dict[str, Any]) -> HttpResponse:
    """`context` is from `summary_and_charts`."""
    draft = page.decision.draft
    context |= {"is_running": bool(running_option(draft)), "fallback_base": fallback_base(draft)}
    # Figures that follow a keystroke go under the page's fields only if nobody has changed its columns since.
    context["column_keys"] = keys = "-".join(column.option.key for column in context["columns"])
    context["fits_the_grid"] = (page.request.POST or page.request.GET).get("columns", keys) == keys

    def forms() -> dict[str, Any]:
        form = ComparisonForm(page.decision, page.edits, context["columns"], context["capped"])
        return {"form": form, "overruns": track_record()}

    return page.respond(template, fragment, context, forms, redraws=True)


def restructure(request: HttpRequest, decision: Decision) -> HttpResponse:
    """A button's value is what to do, and the shape or the key of the option to do it to."""
    verb, _, named = request.POST["do"].partition(":")
    actor = actor_name(request)
    try:
        if verb == "add":
            restructuring.add_option(decision, named, actor)
        elif verb == "shortlist_shape":
            restructuring.shortlist_shape(decision, named, actor)
        elif verb == "shortlist":
            restructuring.shortlist(decision, named, actor)
        elif verb == "set_aside":
            restructuring.set_aside(decision, named, actor)
        elif verb == "bring_back":
            restructuring.bring_back(decision, named, request.POST.get("handles", ""), actor)
        elif verb in ("leave", "automate"):
            option, _, row = named.partition(":")
            (board.leave_to_people if verb == "leave" else board.bring_back)(decision, option, row, actor)
        elif verb == "review_alone":
            option, _, row = named.partition(":")
            return redirect(board.review_alone(decision, option, row, actor))
        elif verb == "track_record":
            messages.info(request, apply_track_record(decision, named, actor))
        elif verb == "dismiss":
            restructuring.dismiss_notices(decision, actor)
    except TableRemoved:
        messages.error(request, ALREADY_REMOVED)
    except ValueError as error:
        messages.error(request, str(error))
    return redirect(request.path)
