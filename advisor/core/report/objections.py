"""What stands against an option, in the words of a tag."""

from advisor.core.questions.wording import EXCLUSION_WORDS, PARTLY_ABLE_WORDS, RULED_OUT_WORDS, UNACCEPTED_CEILING_WORDS
from advisor.core.report.result import OptionResult


def exclusions(entry: OptionResult) -> list[str]:
    """A bill with a ceiling is never called open."""
    words = EXCLUSION_WORDS | {"cost_not_accepted": UNACCEPTED_CEILING_WORDS} if entry["bounded"] else EXCLUSION_WORDS
    return [words[cause] for cause in entry["excluded"]]


def objections(entry: OptionResult) -> list[str]:
    """Why an option of a result is excluded or ruled out."""
    found = exclusions(entry)
    if entry["ruled_out"]:
        is_candidate = entry.get("reference") is False  # the first method had no candidates
        found.append(PARTLY_ABLE_WORDS if is_candidate else RULED_OUT_WORDS)
    return found
