"""The levers of a decision's option, with the catalogue's models to choose from."""

from dataclasses import replace
from typing import Any

from advisor import catalogue
from advisor.core.document.schema import NO_SOURCES, Document
from advisor.core.pricing.comparison import Comparison
from advisor.core.report.levers import Levers, levers_of, position_for_levers
from advisor.current_models import current_models


def levers_at(comparison: Comparison, position: int) -> Levers:
    sources = replace(NO_SOURCES, listing=catalogue.listing, currency=comparison.document.task.currency)
    return levers_of(comparison, position, sources, current_models)


def cheaper(document: Document, option: str | None = None) -> dict[str, Any]:
    """What `advisor cheaper --json` prints. Raises ValueError for an unknown option, or one with no price."""
    comparison = Comparison.of(document)
    return levers_at(comparison, position_for_levers(comparison, option)).as_data()
