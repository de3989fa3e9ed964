"""The inputs and prices that both the Markdown and the workbook list."""

from advisor.drafts.stated_inputs import stated_inputs
from advisor.records.data import RevisionData

PRICE_KEYS = ("input", "output", "cache_read", "cache_write")


def assumptions(data: RevisionData) -> list[tuple[str, str, str]]:
    """For each stated input: whose it is, its label and its value."""
    return [
        (row.owner or "The task", row.label, f"{row.text} (a guess)" if row.is_guess else row.text)
        for row in stated_inputs(data.document)
    ]
