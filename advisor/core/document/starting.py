"""The values that stand in for a number until the team gives its own."""

FIRST_PRICES = {"input": 2, "output": 8}
BUILDER_RATE = 100
HANDOFF_SHARE = 0.1
UPKEEP_SHARE_A_MONTH = 0.1 / 12  # of the build's cost: a tenth of it a year
MAX_WORKERS = 4
RUNAWAY_TURNS = 50
