"""The numbers that an answer needs and the team has yet to give."""

from advisor.core.document.schema import Document
from advisor.core.questions.rule import walk

REQUIRED = ("per_month", "minutes_by_hand", "hourly_rate")
VOTING_INPUTS = (
    ("task", "flaw_share"),
    ("start", "catch_share"),
    ("start", "false_flag_share"),
    ("task", "error_cost"),
    ("start", "missed_by_hand_share"),
)


def missing_for_voting(document: Document) -> list[str]:
    """What a voting verdict still has to be told. A file that states its own check rates isn't asked."""
    if "voting" not in (walk(document.answers).shapes or []) or not document.guesses:
        return []
    voters = [step for option in document.options for step in option.steps if step.shape == "voting"]
    elsewhere = {key for key in ("catch_share", "false_flag_share") if any(step.states(key) for step in voters)}
    if document.task.states("error_share_by_hand"):
        elsewhere.add("missed_by_hand_share")
    return [key for table, key in VOTING_INPUTS if key not in elsewhere and not getattr(document, table).states(key)]
