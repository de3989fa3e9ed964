"""What every chart and table reads from an option in the same way."""

from advisor.core.pricing.comparison import BY_HAND, Comparison
from advisor.core.questions.wording import NOT_BUILT_NAME, SHAPE_WORDS
from advisor.core.report.reading import is_pipeline
from advisor.core.report.result import OptionResult


def leading_shape(entry: OptionResult) -> str:
    """An option takes the colour of its most elaborate shape. The team's pipeline has one of its own."""
    if is_pipeline(entry) and not entry.get("reference"):
        return "pipeline"
    return "quote" if entry["quote"] else max(entry["shapes"], key=list(SHAPE_WORDS).index)


def name_at(comparison: Comparison, position: int) -> str:
    if position != BY_HAND:
        return comparison.name(position)
    return NOT_BUILT_NAME if comparison.document.task.is_new else "By hand"


def name_in_a_sentence(comparison: Comparison, position: int) -> str:
    if position != BY_HAND:
        return comparison.name(position)
    return "not building it" if comparison.document.task.is_new else "doing it by hand"
