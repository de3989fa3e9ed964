"""The template context of a decision's results, for every page that shows them."""

from typing import Any

from django.urls import reverse

from advisor.charts.costs import main_charts
from advisor.core.analysis.votes import cheaper_threshold
from advisor.core.assess import assess
from advisor.core.document.inputs import inputs_of
from advisor.core.document.schema import Document, DocumentError, Option, Start, Task
from advisor.core.report.missing import REQUIRED, missing_for_voting
from advisor.core.report.result import Result
from advisor.drafts.differences import Change, document_changes, result_changes
from advisor.drafts.draft import tables_of_kind, without_keys
from advisor.models.decisions import Decision, parse_draft


def priced(decision: Decision, explore: bool = False) -> dict[str, Any]:
    """Template context: `assessment`, `result` and `working_url`, or else the `problems` that stop the pricing."""
    try:
        assessment = assess(decision.parsed(), explore)
    except DocumentError as error:
        return {"problems": error.problems}
    working_url = reverse("working", args=[decision.pk])
    return {"assessment": assessment, "result": assessment.result, "working_url": working_url}


def summary(decision: Decision, explore: bool) -> dict[str, Any]:
    """What results/_summary.html needs. With `explore`, the result has its draws and flips."""
    context = priced(decision, explore)
    context["explore_url"] = reverse("explore", args=[decision.pk])
    context["option_links"] = {
        option.table["name"]: reverse("option", args=[decision.pk, option.key])
        for option in tables_of_kind(decision.draft, Option)
    }
    if "assessment" in context:
        context |= _missing_inputs(context["assessment"].document)
        context["changes"] = _what_if_changes(decision, context["result"])
    return context


def summary_and_charts(decision: Decision, explore: bool) -> dict[str, Any]:
    """What compare/_results.html needs."""
    context = summary(decision, explore)
    if "assessment" in context:
        result: Result = context["result"]
        context["charts"] = main_charts(result)
        context["threshold"] = cheaper_threshold(context["assessment"].comparison, result["headline"]["verdict_option"])
    return context


def _missing_inputs(document: Document) -> dict[str, Any]:
    """The basic numbers are asked for first, and only then those that a vote needs."""
    described = inputs_of(Task) | inputs_of(Start)
    basics = [key for key in REQUIRED if not document.task.states(key)]
    missing = [described[key].label.lower() for key in basics or missing_for_voting(document)]
    return {"missing": missing, "needs_voting_numbers": bool(missing) and not basics}


def _what_if_changes(decision: Decision, result: Result) -> dict[str, list[Change]] | None:
    before = decision.draft_before_what_if
    if before is None:
        return None
    inputs = document_changes(without_keys(before), without_keys(decision.draft))
    try:
        result_before = assess(parse_draft(before), explore=False).result
    except DocumentError:
        return {"inputs": inputs, "results": []}
    return {"inputs": inputs, "results": result_changes(result_before, result)}
