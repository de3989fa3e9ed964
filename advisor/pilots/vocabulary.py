"""What a team can say of a pilot's files."""

from advisor.files.currencies import CURRENCIES
from advisor.files.mapping import Vocabulary
from advisor.runlogs.columns import CENTS

EACH_COLUMN = "each-column"  # as the outcome: every column of outcomes is an option
FILES = "files"  # among the differences: the files themselves
LEFT_OUT = "left-out"
HIGHER, LOWER = "higher-is-better", "lower-is-better"
DECIMAL_MARKS = {"decimal-point": ".", "decimal-comma": ","}
TOKENS = ("input_tokens", "output_tokens", "cached_tokens", "cache_write_tokens", "reasoning_tokens", "total_tokens")

VOCABULARY = Vocabulary(
    columns={
        "case": "Case",
        "option": "Option",
        "outcome": "Outcome",
        "score": "Score",
        "try": "Try",
        "handed": "Was handed off",
        "error": "Error that leaves a row out",
        "input_tokens": "Input tokens",
        "output_tokens": "Output tokens",
        "cached_tokens": "Tokens read from the cache",
        "cache_write_tokens": "Tokens written to the cache",
        "reasoning_tokens": "Reasoning tokens",
        "total_tokens": "Total tokens",
        "cost": "Cost",
        "seconds": "Time",
        "turns": "Turns",
        "flawed": "Has a flaw, for a check",
        "flagged": "Was flagged, for a check",
    },
    units={
        "outcome": {HIGHER: "Higher is better", LOWER: "Lower is better, and yes is a failure"},
        "seconds": {"s": "Seconds", "ms": "Milliseconds", "min": "Minutes", "us": "Microseconds", "ns": "Nanoseconds"},
        "cost": CURRENCIES | {CENTS: "US cents"},
        "numbers": {"decimal-point": "1,234 is over a thousand", "decimal-comma": "1,234 is a little over one"},
    },
    meanings={
        "right": "Right",
        "wrong": "Wrong: it would have gone out",
        "handed": "Handed to a person",
        "failed": "A plain failure",
        LEFT_OUT: "No outcome: leave those rows out",
    },
    differences={
        "options": "Different options",
        "cases": "Different cases that share their ids",
        "tries": "The same cases, tried again",
        "copies": "Copies of the same results: count them once",
    },
)
