"""The values that stand in for a number until the team gives its own."""

from collections.abc import Sequence

from advisor.core.questions.wording import SHAPE_WORDS

FIRST_PRICES = {"input": 2, "output": 8}
BUILDER_RATE = 100
HANDOFF_SHARE = 0.1
UPKEEP_SHARE_A_MONTH = 0.1 / 12  # of the build's cost: a tenth of it a year
MAX_WORKERS = 4
RUNAWAY_TURNS = 50
TIE_MARGIN = 0.05  # of a new review; a file that states none has 0


def starting_hours(shapes: Sequence[str]) -> int:
    """The guess at a build: a single call's hours, plus what each step's shape adds to those."""
    single_call = SHAPE_WORDS["single_call"].build_hours
    added = [SHAPE_WORDS[shape].build_hours - single_call for shape in shapes if shape != "script"]
    return single_call + sum(added) if added else SHAPE_WORDS["script"].build_hours
