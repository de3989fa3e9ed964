"""The template context of a decision's results, for every page that shows them."""

from typing import Any

from django.urls import reverse

from advisor.charts.costs import main_charts
from advisor.core.analysis.votes import cheaper_threshold
from advisor.core.assess import assess
from advisor.core.document.schema import DocumentError, Option
from advisor.core.questions.rule import COST_QUESTION
from advisor.core.report.missing import missing_numbers
from advisor.core.report.reading import is_new, today_name
from advisor.core.report.result import Result
from advisor.drafts.differences import Change, document_changes, result_changes
from advisor.drafts.draft import tables_of_kind, without_keys
from advisor.drafts.variants import with_every_shape
from advisor.forms.comparison import Column
from advisor.models.decisions import Decision, check_draft, parse_draft


def priced(decision: Decision, explore: bool = False, every_shape: bool = False) -> dict[str, Any]:
    """Template context: `assessment`, `result` and `working_url`, or else the `problems` that stop the pricing.

    With `every_shape`, the result has a reference for each shape that the draft lacks.
    """
    try:
        draft = with_every_shape(decision.draft, check_draft) if every_shape else decision.draft
        assessment = assess(parse_draft(draft), explore)
    except DocumentError as error:
        return {"problems": error.problems}
    working_url = reverse("working", args=[decision.pk])
    return {"assessment": assessment, "result": assessment.result, "working_url": working_url}


def summary(decision: Decision, explore: bool, every_shape: bool = False) -> dict[str, Any]:
    """What results/_summary.html needs. With `explore`, the result has its draws and flips."""
    context = priced(decision, explore, every_shape)
    context["explore_url"] = reverse("explore", args=[decision.pk])
    context["option_links"] = links = {
        option.table["name"]: reverse("option", args=[decision.pk, option.key])
        for option in tables_of_kind(decision.draft, Option)
    }
    if "assessment" in context:
        result: Result = context["result"]
        context["missing"] = [wanted["words"] for wanted in missing_numbers(context["assessment"].document)]
        stored = [entry for entry in result["options"] if entry["name"] in links]
        context["changes"] = _what_if_changes(decision, {**result, "options": stored})
    return context


def summary_and_charts(decision: Decision, explore: bool, every_shape: bool = False) -> dict[str, Any]:
    """What compare/_results.html needs."""
    context = summary(decision, explore, every_shape)
    context["columns"] = []
    if "assessment" in context:
        result: Result = context["result"]
        context["charts"] = main_charts(result)
        context["threshold"] = cheaper_threshold(context["assessment"].comparison, result["headline"]["verdict_option"])
        context |= _shortlist(decision, result)
    return context


def _shortlist(decision: Decision, result: Result) -> dict[str, Any]:
    """A column for each candidate, with what runs today first, and which rows of figures have something to say."""
    paired = zip(tables_of_kind(decision.draft, Option), result["options"], strict=False)  # added references come last
    is_accepted = decision.draft["answers"].get(COST_QUESTION) == "yes"
    columns = [Column(option, entry, is_accepted) for option, entry in paired if not entry["reference"]]
    entries = [column.entry for column in columns]
    return {
        "columns": sorted(columns, key=lambda column: not column.entry["running"]),
        "today_name": today_name(result),
        "is_new": is_new(result),
        "has_fees": any(entry["monthly"]["fees"] for entry in entries),
        "has_errors": any(entry["monthly"]["errors"] for entry in entries),
        "has_a_build": any(not entry["running"] for entry in entries),
    }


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
