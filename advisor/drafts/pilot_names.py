"""Keep a pilot's rows with their option when that is renamed or removed."""

from advisor.drafts.draft import Draft


def hand_rows_to(draft: Draft, option: str, successor: str) -> None:
    """An empty `successor` leaves them unused, so that no later option of that name inherits them."""
    names = draft.get("pilot", {}).get("names", {})
    names.update({theirs: successor for theirs, ours in names.items() if ours == option})
