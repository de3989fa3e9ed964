"""One option: its steps and its own numbers, beside its figures and the charts that explain each step."""

from collections.abc import Callable
from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse

from advisor.accounts.access import Role, actor_name, requires
from advisor.charts.steps import step_charts
from advisor.core.document.inputs import Table, inputs_of
from advisor.core.document.schema import Option
from advisor.core.document.shapes import Route
from advisor.core.document.steps import CheckingStep, Sizes, Step
from advisor.core.questions.wording import SHAPE_WORDS
from advisor.drafts import operations
from advisor.drafts.draft import Draft, DraftTable, draft_tables, find_table
from advisor.server.unsaved import plain
from advisor.views.common import decision_or_404, table_or_404
from advisor.views.compare import results
from advisor.views.live import REMOVED, LivePage

_SIZES = list(inputs_of(Sizes))
_CACHE = ["cache_hit", "warm_share"]
_TOOLS = ["share", "tool_seconds", "tool_cost"]
_CHECKS = [key for key in inputs_of(CheckingStep) if key not in inputs_of(Step)]
_FEES = ["fee_per_task", "fee_minimum"]
_MAIN = ["build_hours", "handoff_share", "upkeep_per_month", "handoff_minutes"]


@requires(Role.VIEWER)
def option(request: HttpRequest, pk: int, key: str) -> HttpResponse:
    page = LivePage(request, decision_or_404(pk))
    if request.method == "GET" and find_table(page.decision.draft, key) is None:
        messages.info(request, "That option is no longer in this decision.")
        return redirect("compare", pk)
    page.save()
    if page.edits.gone and find_table(page.decision.draft, key) is None:
        return plain(REMOVED, 409)
    if "do" in request.POST and page.edits.all_saved:
        return _restructure(page, key)
    found = table_or_404(page.decision.draft, key, Option)
    context: dict[str, Any] = results(page, explore=False) | {"stage": "compare", "place": found, "shapes": SHAPE_WORDS}
    steps = [step for step in draft_tables(page.decision.draft) if step.path[:2] == found.path and len(step.path) == 4]
    if "assessment" in context:
        position, comparison = int(found.path[1]), context["assessment"].comparison
        context["entry"] = entry = context["result"]["options"][position]
        context["explained"] = [
            {"place": step, "result": entry["steps"][at], "charts": step_charts(comparison, position, at)}
            for at, step in enumerate(steps)
        ]

    def forms() -> dict[str, Any]:
        has_fees = any(fee in found.table for fee in _FEES)
        rest = [name for name in inputs_of(Option) if name not in ("name", *_MAIN, *_FEES)]
        return {
            "main": page.form(found, ["name", *_FEES * has_fees, *_MAIN]),
            "folds": _folds(page, found, {"Errors and review": rest, "A vendor's fees": _FEES * (not has_fees)}),
            "steps": [_step_forms(page, step, is_quote=has_fees and len(steps) == 1) for step in steps],
        }

    return page.respond("option/option.html", "option/_results.html", context, forms)


def _folds(page: LivePage, table: DraftTable, groups: dict[str, list[str]]) -> list[dict[str, Any]]:
    return [{"title": title, "form": page.form(table, keys)} for title, keys in groups.items() if keys]


def _step_forms(page: LivePage, step: DraftTable, is_quote: bool) -> dict[str, Any]:
    draft, shape, described = page.decision.draft, step.table["shape"], inputs_of(step.kind)
    logged, checks = "runs" in step.table, [key for key in _CHECKS if key in described]
    unused = ["turns", "keep_reasoning"] if logged else ["guessed_turns"]
    own = [key for key in described if key not in (*inputs_of(Step), *checks, *unused)]
    has_choice = len(draft.get("models", {})) > 1
    main = ["model", *own] if has_choice else [key for key in own if key != "router_model"]
    groups = {"Checking for flaws": checks, "Caching": _CACHE, "Tools, and who runs it": _TOOLS, "Token sizes": _SIZES}
    if shape == "voting":
        blind_spots = [key for key in main if key.startswith("hidden_")]
        main = [key for key in main if key not in blind_spots] + groups.pop("Checking for flaws")
        groups = {"Blind spots": blind_spots} | groups
    if shape == "script":
        main, groups = ["tool_seconds"], {"Tool cost, and who runs it": ["tool_cost", "share"]}
    if logged:
        del groups["Caching"], groups["Token sizes"]
    routes = [found for found in draft_tables(draft) if found.kind is Route and found.path[:4] == step.path]
    return {
        "place": step,
        "shape": shape,
        "title": "The vendor's wait" if is_quote and shape == "script" else SHAPE_WORDS[shape].name,
        "logged": logged,
        "form": page.form(step, main),
        "folds": _folds(page, step, groups),
        "routes": [
            {"place": route, "form": page.form(route, ["name", "share", *["model"] * has_choice])}
            | {"folds": _folds(page, route, {"This route's token sizes": _SIZES})}
            for route in routes
        ],
    }


def _restructure(page: LivePage, key: str) -> HttpResponse:
    """A button's value is what to do, and the key of the table to do it to."""
    request, pk = page.request, page.decision.pk
    verb, _, target = request.POST["do"].partition(":")
    changes: dict[str, tuple[str, type[Table], Callable[[Draft, DraftTable], object]]] = {
        "copy": ("Copying an option", Option, operations.copy_option),
        "remove": ("Removing an option", Option, operations.remove),
        "add_step": ("Adding a step", Option, lambda w, at: operations.add_step(w, at, request.POST.get("shape", ""))),
        "remove_step": ("Removing a step", Step, operations.remove),
        "move_up": ("Moving a step", Step, operations.move_up),
        "add_route": ("Adding a route", Step, operations.add_route),
        "remove_route": ("Removing a route", Route, operations.remove),
        "forget_log": ("Going back to guessed turns", Step, operations.forget_log),
    }
    if verb not in changes:
        return redirect("option", pk, key)
    label, kind, change = changes[verb]
    try:
        made = page.decision.change(
            label, actor_name(request), lambda w: change(w, table_or_404(w, target or key, kind))
        )
    except ValueError as error:
        messages.error(request, f"{label} didn't work. {error}")
        return redirect("option", pk, key)
    if verb == "remove":
        messages.info(request, "The option is removed. Undo brings it back.")
        return redirect("compare", pk)
    anchor = f"#step-{target}" if verb in ("add_route", "move_up") else ""
    return redirect(reverse("option", args=[pk, made if verb == "copy" else key]) + anchor)
