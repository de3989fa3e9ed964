"""The template context of a decision's results, for every page that shows them."""

from typing import Any

from django.urls import reverse

from advisor.charts.costs import main_charts
from advisor.core.analysis.votes import cheaper_threshold
from advisor.core.assess import Assessment, assess
from advisor.core.document.schema import DocumentError, Option
from advisor.core.document.shortlist import without_references
from advisor.core.figure import raw
from advisor.core.pricing.comparison import BY_HAND, Comparison
from advisor.core.pricing.outcomes import finished_share
from advisor.core.questions.rule import COST_QUESTION
from advisor.core.report.board import MOST_NAMED
from advisor.core.report.missing import missing_numbers
from advisor.core.report.reading import candidates, is_new, lacks_a_fee, stops_of_its_own, today_name
from advisor.core.report.result import Result, option_named
from advisor.deadline import deadline
from advisor.drafts.differences import Change, document_changes, result_changes
from advisor.drafts.draft import KEY, Draft, tables_of_kind
from advisor.drafts.opening import frozen
from advisor.drafts.resolved import identity_of, parse_draft
from advisor.forms.comparison import Column
from advisor.levers import NOTABLE_SAVING, saving_of_caching
from advisor.models.decisions import Decision
from advisor.server.keystrokes_first import pause_for_keystrokes
from advisor.services.pilots import batches_of, designs_stamp
from advisor.shared_work import SharedWork
from advisor.views.asking import next_ask

recent_assessments = SharedWork[Assessment](kept=8)  # a room opens one decision together, and goes from slide to slide


def assessed(draft: Draft, explore: bool = False, with_references: bool = True) -> Assessment:
    """Raises DocumentError. The work is shared, so don't change what it gives."""

    def work() -> Assessment:
        document, time_is_up = parse_draft(draft), deadline()

        def between_pieces() -> bool:
            pause_for_keystrokes()
            return time_is_up()

        return assess(document if with_references else without_references(document), explore, between_pieces)

    return recent_assessments.outcome((identity_of(draft), explore, with_references), work)


def priced(decision: Decision, explore: bool = False, with_references: bool = True) -> dict[str, Any]:
    """Template context: `assessment`, `result` and `working_url`, or else the `problems` that stop the pricing."""
    try:
        assessment = assessed(decision.draft, explore, with_references)
    except DocumentError as error:
        return {"problems": error.problems}
    working_url = reverse("working", args=[decision.pk])
    return {"assessment": assessment, "result": assessment.result, "working_url": working_url}


def summary(decision: Decision, explore: bool, with_references: bool = True) -> dict[str, Any]:
    """What results/_summary.html needs. With `explore`, the result has its draws and flips."""
    context = priced(decision, explore, with_references)
    context["explore_url"] = reverse("explore", args=[decision.pk])
    context["plan_url"] = reverse("plan_pilot", args=[decision.pk])
    context["option_links"] = {
        option.table["name"]: reverse("option", args=[decision.pk, option.key])
        for option in tables_of_kind(decision.draft, Option)
    }
    context["capped"] = _where_caps_decide(context["assessment"].comparison) if "assessment" in context else {}
    if "assessment" in context:
        context["ask"] = next_ask(decision, context["result"])
        context["missing"] = [wanted["words"] for wanted in missing_numbers(context["assessment"].document)]
        running = option_named(context["result"], context["result"]["baseline"]["name"])
        if running and lacks_a_fee(running):  # every saving would be against something that looks free
            context["missing"].append(f"the fee of {running['name']}")
        context["to_leave"] = _steps_to_leave(decision.draft, context["result"])
        context |= _outdated(decision, context["result"])
        context["levers_to_test"] = _levers_to_test(context["assessment"].comparison)
        context["grows"] = bool(context["assessment"].document.task.growth)
        context["changes"] = _what_if_changes(decision, context["result"], with_references)
    return context


def _levers_to_test(comparison: Comparison) -> list[tuple[str, str]]:
    """Each candidate that still rests on the shares of the option that it changes, with that option's name."""
    document = comparison.document
    return [
        (option.name, base.name)
        for option, role in zip(document.options, comparison.roles, strict=True)
        if option.may_answer_differently and not role.reference and "handoff_share" in role.unconfirmed
        if (base := document.base_of(option))
    ]


def _steps_to_leave(draft: Draft, result: Result) -> list[tuple[str, str]]:
    """Each row that the headline would leave with people: its name, and the keys of its pipeline and of itself."""
    advice = result["headline"].get("board")
    if not advice or not advice["sentence"]:
        return []
    option = next(option for option in draft["options"] if option["name"] == advice["option"])
    keys = {row["name"]: row[KEY] for row in draft["board"]}
    return [(name, f"{option[KEY]}:{keys[name]}") for name in advice["leave"][:MOST_NAMED]]


def _outdated(decision: Decision, result: Result) -> dict[str, Any]:
    """By its name, the key of the latest batch of each candidate whose pilot is out of date."""
    names = [entry["name"] for entry in candidates(result) if "outdated" in entry]
    if not names:
        return {}
    latest = {name: table[KEY] for table in batches_of(decision) for name in table["names"].values() if name in names}
    return {"outdated": list(latest.items()), "designs": designs_stamp(decision)}


def _where_caps_decide(comparison: Comparison) -> dict[str, float]:
    """By option: the share of runs that hit a cap, where that counts in place of a lower hand-off share."""
    capped = {}
    for each in comparison.options:
        option, gates = each.option, [gate for gate in each.run.gates if gate.rescues is None]
        share = 1 - raw(finished_share(0, gates))
        if (
            option.caps_are_inside
            and not (option.piloted or option.is_pipeline)
            and share > raw(option.handoff_share) + 0.0005
        ):
            capped[option.name] = float(share)
    return capped


def summary_and_charts(decision: Decision, explore: bool) -> dict[str, Any]:
    """What compare/_results.html needs, which is the shortlist alone."""
    context = summary(decision, explore, with_references=False)
    context["columns"] = []
    if "assessment" in context:
        result: Result = context["result"]
        context["charts"] = main_charts(result)
        context["threshold"] = cheaper_threshold(context["assessment"].comparison, result["headline"]["verdict_option"])
        context |= _shortlist(decision, result)
        context["could_cache"] = _could_cache(decision.draft, context["assessment"].comparison) if explore else None
    return context


def _could_cache(draft: Draft, comparison: Comparison) -> dict[str, Any] | None:
    """Beside its rivals, what runs today must not look dearer than a safe change would make it."""
    if comparison.baseline == BY_HAND or any(option.lever for option in comparison.document.options):
        return None
    running = comparison.options[comparison.baseline]
    saving = saving_of_caching(comparison, comparison.baseline)
    if not saving > NOTABLE_SAVING * running.money.total:
        return None
    key = next(option[KEY] for option in draft["options"] if option["name"].strip() == running.option.name)
    return {"name": running.option.name, "key": key, "saving": saving}


def _shortlist(decision: Decision, result: Result) -> dict[str, Any]:
    """A column for each candidate, with what runs today first, and which rows of figures have something to say."""
    tables = {option.table["name"].strip(): option for option in tables_of_kind(decision.draft, Option)}
    is_accepted = decision.draft["answers"].get(COST_QUESTION) == "yes"
    columns = [Column(tables[entry["name"]], entry, is_accepted) for entry in candidates(result)]
    entries = [column.entry for column in columns]
    return {
        "columns": sorted(columns, key=lambda column: not column.entry["running"]),
        "today_name": today_name(result),
        "is_new": is_new(result),
        "has_fees": any(entry["monthly"]["fees"] for entry in entries),
        "has_unused": any(entry["monthly"]["unused"] for entry in entries),
        "has_errors": any(entry["monthly"]["errors"] for entry in entries),
        "has_stops": any(map(stops_of_its_own, entries)),
        "has_an_agent": any(column.entry["shapes"] == ["agent"] and not column.is_pipeline for column in columns),
        "has_a_build": any(not entry["running"] for entry in entries),
    }


def _what_if_changes(decision: Decision, result: Result, with_references: bool) -> dict[str, list[Change]] | None:
    before = decision.draft_before_what_if
    if before is None:
        return None
    inputs = document_changes(frozen(before), frozen(decision.draft))
    try:
        result_before = assessed(before, with_references=with_references).result
    except DocumentError:
        return {"inputs": inputs, "results": []}
    return {"inputs": inputs, "results": result_changes(result_before, result)}
