"""What some results hold, before the team has said how to grade them."""

from dataclasses import dataclass

import numpy as np

from advisor.core.display import show
from advisor.core.document.pilot_rows import Outcome, PilotRows

OUTCOME_WORDS = {
    Outcome.RIGHT: "right",
    Outcome.WRONG: "wrong",
    Outcome.HANDED: "handed",
    Outcome.FAILED: "failed",
    Outcome.SCORED: "scored",
    Outcome.FLAW_FLAGGED: "flawed and flagged",
    Outcome.FLAW_MISSED: "flawed and missed",
    Outcome.SOUND_FLAGGED: "sound and flagged",
    Outcome.SOUND_PASSED: "sound and passed",
}
_MEANS = {  # each measure's unit, and its words
    "input_tokens": ("number", "{} tokens in"),
    "output_tokens": ("number", "{} out"),
    "cost": ("run_money", "{}"),
    "seconds": ("seconds", "{}"),
}


@dataclass(frozen=True)
class Found:
    name: str
    cases: int
    rows: str  # such as "38 right, 12 handed"
    means: list[str]  # for a run, such as "$0.02"


@dataclass(frozen=True)
class Tally:
    cases: int
    options: list[Found]


def tally(rows: PilotRows) -> Tally:
    outcome = rows.outcome
    if not rows.needs_a_pass_mark:
        passed = np.where(rows.measure("score") == 1, Outcome.RIGHT, Outcome.FAILED)
        outcome = np.where(outcome == Outcome.SCORED, passed, outcome)
    options = []
    for position, name in enumerate(rows.names):
        own = rows.option == position
        counts = np.bincount(outcome[own], minlength=len(Outcome))
        told = ", ".join(f"{counts[code]:,} {words}" for code, words in OUTCOME_WORDS.items() if counts[code])
        means = [_mean(rows, key, own) for key in _MEANS if np.isfinite(rows.measure(key)[own]).any()]
        options.append(Found(name, len(np.unique(rows.case[own])), told, means))
    return Tally(len(np.unique(rows.case)), options)


def _mean(rows: PilotRows, key: str, own: np.ndarray) -> str:
    """Cases count, not rows, as they will once the results are in use."""
    column, (unit, words) = rows.measure(key), _MEANS[key]
    stated = own & np.isfinite(column)
    _, case = np.unique(rows.case[stated], return_inverse=True)
    mean = float((np.bincount(case, column[stated]) / np.bincount(case)).mean())
    return words.format(show(round(mean) if unit == "number" else mean, unit, "USD"))
