"""Only for migration 0010, which imports these two names and can't be edited.

For a record of the first release they must always give what they gave then: see tests/releases/test_migrations.py.
When a live function changes its arguments or its result, keep the old behaviour here.
"""

from advisor.records.data import ActualData, RecordFile, RevisionData
from advisor.records.portfolio_columns import actual_columns
from advisor.records.portfolio_columns import forecast_columns as forecast

__all__ = ["forecast", "outturn"]


def outturn(data: RevisionData, actuals: list[ActualData]) -> dict[str, float | None]:
    return actual_columns(data, RecordFile(revisions=[data], actuals=actuals).course())
