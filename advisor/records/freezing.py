"""From an assessment to what a revision holds."""

import datetime
from typing import Any

from advisor.core.assess import METHOD_VERSION, Assessment, assess
from advisor.core.document.schema import Document
from advisor.core.questions.wording import SHAPE_WORDS, VENDOR_SAFEGUARDS
from advisor.core.report.result import Result, option_named
from advisor.drafts.decision_file import with_pilot_results, with_runs
from advisor.records.data import RecordFile, RevisionData, Safeguard


def advice(results: Result) -> str:
    """What is advised: the winner and nothing else. Empty while there is none."""
    return results["headline"]["winner"] or ""


def ceilings_accepted(assessment: Assessment) -> dict[str, str]:
    """Who accepts the ceiling of each option that has one, by the option's name."""
    return {
        priced.option.name: priced.option.ceiling_accepted_by
        for priced in assessment.comparison.options
        if priced.option.ceiling_accepted_by and priced.run.bounded
    }


def safeguards_of(results: Result, chosen: str) -> list[str]:
    entry = option_named(results, chosen)
    if entry is None:
        return []
    if entry["quote"]:
        return list(VENDOR_SAFEGUARDS)
    shapes = dict.fromkeys(entry["shapes"])
    return [text for shape in shapes for text in SHAPE_WORDS[shape].safeguards]


def frozen(given: dict[str, Any], assessment: Assessment) -> dict[str, Any]:
    """The part of a revision that comes from the decision. `given` is its document, with any logs inline."""
    return {
        "title": assessment.document.title,
        "advised": advice(assessment.result),
        "method_version": METHOD_VERSION,
        "document": given,
        "prices": assessment.prices(),
        "results": assessment.result,
        "workings": assessment.workings(),
    }


def proposed(given: dict[str, Any], document: Document) -> RecordFile:
    """A decision file as a record that nobody has decided on yet, with `best` as its outcome."""
    steps = [step for option in document.options for step in option.steps]
    logs = iter([runs for step in steps if (runs := getattr(step, "runs", None))])
    inline = with_runs(given, lambda _: next(logs).to_inline())  # it meets the steps in the same order
    if pilot := document.pilot:
        batches = iter(pilot.every_batch)
        inline = with_pilot_results(inline, lambda _: next(batches).rows.to_inline())
    assessment = assess(document)
    best = assessment.result["best"]
    revision = RevisionData(
        **frozen(inline, assessment),
        number=1,
        saved_at=datetime.datetime.now().astimezone().replace(microsecond=0),
        chosen=best,
        cost_accepted_by=ceilings_accepted(assessment).get(best) or document.cost_accepted_by or "",
        safeguards=[Safeguard(text=text, ticked=False) for text in safeguards_of(assessment.result, best)],
    )
    return RecordFile(revisions=[revision.without_a_needless_acceptance()])
