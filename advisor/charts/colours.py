"""Each option's colour, which is the same on every page. A colour's name is also its class in the style sheets."""

from itertools import chain, cycle

from advisor.charts.options import leading_shape
from advisor.core.questions.wording import SHAPE_WORDS
from advisor.core.report.reading import candidates
from advisor.core.report.result import Findings, OptionResult

SPARE_COLOURS = [f"spare-{number}" for number in range(1, 7)]  # in base.css


def candidate_colours(result: Findings) -> dict[str, str]:
    """By name. The first candidate of a shape takes that shape's colour, and a later one a colour that is free."""
    shortlist = candidates(result)
    own = [leading_shape(entry) for entry in shortlist]
    unclaimed = [shape for shape in (*SHAPE_WORDS, "quote") if shape not in own]
    free = chain(SPARE_COLOURS, unclaimed, cycle(SPARE_COLOURS))  # nobody can tell more than sixteen apart
    colours: dict[str, str] = {}
    for entry, wanted in zip(shortlist, own, strict=True):
        colours[entry["name"]] = next(free) if wanted in colours.values() else wanted
    return colours


def option_colour(entry: OptionResult, result: Findings | None = None) -> str:
    """A reference has the colour of its shape, and so has any option without its `result`."""
    colours = candidate_colours(result) if result else {}
    return colours.get(entry["name"], leading_shape(entry))
