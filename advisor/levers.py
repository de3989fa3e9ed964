"""The levers of a decision's option, with the catalogue's models to choose from."""

from dataclasses import replace
from typing import Any

from advisor import catalogue
from advisor.core.analysis.levers.changes import DoesNotApply, caching
from advisor.core.analysis.levers.pricing import Subject
from advisor.core.document.schema import NO_SOURCES, Document
from advisor.core.pricing.comparison import Comparison
from advisor.core.report.levers import Levers, levers_of, position_for_levers
from advisor.current_models import current_models

NOTABLE_SAVING = 0.05  # of an option's month


def levers_at(comparison: Comparison, position: int) -> Levers:
    sources = replace(NO_SOURCES, listing=catalogue.listing, currency=comparison.document.task.currency)
    return levers_of(comparison, position, sources, current_models)


def saving_of_caching(comparison: Comparison, position: int) -> float:
    """A month's, or 0 where that lever doesn't apply. It is quick, as the others are not."""
    subject = Subject(comparison, position, NO_SOURCES)
    try:
        return float(subject.saving(subject.with_change(caching(subject))))
    except DoesNotApply:
        return 0


def cheaper(document: Document, option: str | None = None) -> dict[str, Any]:
    """What `advisor cheaper --json` prints. Raises ValueError for an unknown option, or one with no price."""
    comparison = Comparison.of(document)
    return levers_at(comparison, position_for_levers(comparison, option)).as_data()
