"""Where one option stands in the comparison, in a sentence."""

from advisor.core.display import about, listed, show
from advisor.core.report.objections import exclusions
from advisor.core.report.reading import loses_by_the_margin, name_in_a_sentence
from advisor.core.report.result import OptionResult, Result, option_named


def standing(entry: OptionResult, result: Result) -> str:
    """For a result that has a winner."""
    if entry["name"] == result["best"]:
        return "It leads the comparison."
    if entry["reference"]:
        return "It is priced for reference, and can't win until it is on the shortlist."
    if entry["excluded"]:
        return f"It is left out of the comparison: {listed(exclusions(entry))}."
    if not entry["in_field"]:
        return "It is left out of the comparison until it has numbers of its own."
    best = option_named(result, result["best"])
    gap = abs((entry["lifetime"] or 0) - ((best or result["today"])["lifetime"] or 0))
    by = f"by about {about(gap, result['currency'])} over {show(result['life_months'], 'months')}"
    leader = name_in_a_sentence(result, result["best"])
    if loses_by_the_margin(entry, result):
        return f"It is ahead of {leader} {by}, which is too little for its larger build."
    return f"It is behind {leader} {by}."
