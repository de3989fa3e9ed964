"""The values that stand in for a number until the team gives its own."""

from collections.abc import Sequence

from advisor.core.questions.wording import SHAPE_WORDS

FIRST_PRICES = {"input": 2, "output": 8}
BUILDER_RATE = 100
LIFE_MONTHS = 12
HOURS_A_MONTH = 160  # of one person
CONTRACT_MONTHS = 1  # the least that it takes to go live with a vendor
HANDOFF_SHARE = 0.1
JOINING_HOURS = 8  # of a pipeline, besides its steps'
UPKEEP_SHARE_A_YEAR = 0.1  # of the build's cost
UPKEEP_SHARE_A_MONTH = UPKEEP_SHARE_A_YEAR / 12
MAX_WORKERS = 4
RUNAWAY_TURNS = 50
TIE_MARGIN = 0.05  # of a new review; a file that states none has 0


def starting_hours(shapes: Sequence[str]) -> int:
    """The guess at a build: a single call's hours, plus what each step's shape adds to those."""
    single_call = SHAPE_WORDS["single_call"].build_hours
    added = [SHAPE_WORDS[shape].build_hours - single_call for shape in shapes if shape != "script"]
    return single_call + sum(added) if added else SHAPE_WORDS["script"].build_hours


def fallback_hours(shapes: Sequence[str]) -> int:
    """The guess at what these steps add to a build, as fallbacks. None takes less than a script."""
    single_call, script = SHAPE_WORDS["single_call"].build_hours, SHAPE_WORDS["script"].build_hours
    return sum(max(SHAPE_WORDS[shape].build_hours - single_call, script) for shape in shapes)
