"""The inputs and prices that both the Markdown and the workbook list."""

from advisor.core.report.reading import references
from advisor.records.basis import inputs_in_use
from advisor.records.data import RevisionData

PRICE_KEYS = ("input", "output", "cache_read", "cache_write")


def assumptions(data: RevisionData) -> list[tuple[str, str, str]]:
    """For each stated input: whose it is, its label and its value. A reference's don't bear on the choice."""
    left_out = {entry["name"] for entry in references(data.results)}
    return [
        (row.owner or "The task", row.label, row.text_and_origin)
        for row in inputs_in_use(data)
        if row.option not in left_out
    ]
