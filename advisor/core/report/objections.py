"""What stands against an option, in the words of a tag."""

from advisor.core.questions.wording import EXCLUSION_WORDS, RULED_OUT_WORDS
from advisor.core.report.result import OptionResult


def objections(entry: OptionResult) -> list[str]:
    """Why an option of a result is excluded or ruled out."""
    found = [EXCLUSION_WORDS[cause] for cause in entry["excluded"]]
    if entry["ruled_out"]:
        found.append(RULED_OUT_WORDS)
    return found
