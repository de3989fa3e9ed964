"""What some results hold, before the team has said how to grade them."""

from dataclasses import dataclass

import numpy as np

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


@dataclass(frozen=True)
class Found:
    name: str
    cases: int
    rows: str  # such as "38 right, 12 handed"
    measures: list[str]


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
        stated = [key for key, column in rows.measures.items() if key != "score" and np.isfinite(column[own]).any()]
        options.append(Found(name, len(np.unique(rows.case[own])), told, [key.replace("_", " ") for key in stated]))
    return Tally(len(np.unique(rows.case)), options)
