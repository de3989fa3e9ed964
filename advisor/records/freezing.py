"""From an assessment to what a revision holds."""

import datetime
from typing import Any

from advisor.core.assess import METHOD_VERSION, Assessment, assess
from advisor.core.document.schema import TODAY, Document
from advisor.core.questions.wording import SHAPE_WORDS
from advisor.core.report.result import Result, option_named
from advisor.drafts.decision_file import with_runs
from advisor.records.data import RecordFile, RevisionData, Safeguard


def advice(results: Result) -> str:
    """What the page advises: the winner, or until there is one, the verdict's option if that could pay."""
    headline = results["headline"]
    if headline["winner"]:
        return headline["winner"]
    own = option_named(results, headline["verdict_option"])
    if own and not own["excluded"] and (own["saving"] or 0) > 0:
        return own["name"]
    return TODAY


def safeguards_of(results: Result, chosen: str) -> list[str]:
    entry = option_named(results, chosen)
    if entry is None or entry["quote"]:
        return []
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
    assessment = assess(document)
    best = assessment.result["best"]
    revision = RevisionData(
        **frozen(inline, assessment) | {"advised": best},
        number=1,
        saved_at=datetime.datetime.now(datetime.UTC).replace(microsecond=0),
        chosen=best,
        cost_accepted_by=document.cost_accepted_by or "",
        safeguards=[Safeguard(text=text, ticked=False) for text in safeguards_of(assessment.result, best)],
    )
    return RecordFile(revisions=[revision])
