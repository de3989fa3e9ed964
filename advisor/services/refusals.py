"""Why something was not written. Each message is a sentence for the page."""

AT_THE_SAME_MOMENT = "Someone else saved at the same moment, so nothing of yours was saved. Save again."


class NotSaved(ValueError):
    """Nothing was written."""


def refuse_if_changed(seen: object, stored: object, sentence: str = AT_THE_SAME_MOMENT) -> None:
    """Under the write's lock. A form is merged before that lock is taken, so check what it was merged with."""
    if seen != stored:
        raise NotSaved(sentence)
