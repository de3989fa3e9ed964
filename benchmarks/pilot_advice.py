"""On made-up truths: how often a pilot's 90% interval holds, and what "decide now or test more" loses."""

import numpy as np

from advisor.core.analysis.stopping import greatest_doubt
from advisor.core.document.pilot_cases import graded
from advisor.core.document.pilot_rows import Outcome, PilotRows
from advisor.core.document.schema import Sources
from advisor.core.pricing.comparison import Comparison
from advisor.core.report.pilot_summary import pilot_summary
from advisor.core.resolving.resolve import parse
from benchmarks.common import decision_of

PILOTS, DECISIONS = 600, 400
FIRST_CASES, MOST_CASES = 30, 3000
MINUTES, RATE, LIFE, GRADING_MINUTES = 10, 30, 12, 5  # as in `decision_of`, and the defaults


def rows_of(is_right: np.ndarray) -> PilotRows:
    """`is_right` is by option, case and try."""
    option, case, _ = (index.ravel() for index in np.indices(is_right.shape))
    outcome = np.where(is_right.ravel(), Outcome.RIGHT, Outcome.HANDED)
    return PilotRows(tuple("AB"[: len(is_right)]), option, case, outcome)


def coverage(random: np.random.Generator, cases: int, tries: int) -> float:
    """The true share is from 30% to 97%. Cases differ in how hard they are, so their tries agree."""
    held = 0
    for truth in random.uniform(0.3, 0.97, PILOTS):
        ease = random.beta(2 * truth, 2 * (1 - truth), cases)
        rows = rows_of(random.random((1, cases, tries)) < ease[:, None])
        low, high = pilot_summary(graded(rows, "handed"))["options"][0]["right_range"]
        held += low <= truth <= high
    return held / PILOTS


def losses(random: np.random.Generator) -> tuple[list[float], int]:
    """Of three ways to go on from a first pilot: the cost above the truly best choice, with the further cases' cost."""
    volume = float(np.exp(random.uniform(np.log(200), np.log(20_000))))
    by_hand = volume * MINUTES / 60 * RATE * LIFE
    first = random.uniform(0.05, 0.45)
    handed = np.array([first, np.clip(first - random.normal(0.05, 0.07), 0.01, 1)])
    hours = [40, 40 + random.uniform(0, 0.1) * by_hand / 100]
    truly = {-1: by_hand} | {at: hours[at] * 100 + handed[at] * by_hand for at in (0, 1)}
    # Half of the cases are as hard for one option as for the other.
    luck = random.random((2, MOST_CASES + 1000))
    luck[1] = np.where(random.random(luck.shape[1]) < 0.5, luck[0], luck[1])
    is_right = (luck > handed[:, None])[:, :, None]
    at_once = {"build_months": 0, "steps": [{"shape": "script"}]}  # as `truly` has it
    options = [at_once | {"name": name, "build_hours": hours[at]} for at, name in enumerate("AB")]
    given = decision_of(options, per_month=volume) | {"pilot": {"results": "made up", "failures": "handed"}}

    def after(cases: int) -> Comparison:
        return Comparison.of(parse(given, Sources(None, None, pilot=lambda _: rows_of(is_right[:, :cases]))))

    def lost(cases: int) -> float:
        return truly[after(cases).best] - min(truly.values()) + (cases - FIRST_CASES) * 2 * GRADING_MINUTES / 60 * RATE

    cases = FIRST_CASES
    while cases < MOST_CASES and (doubt := greatest_doubt(after(cases))).gain(doubt.best_count) > 0:
        cases += doubt.best_count
    return [lost(cases), lost(FIRST_CASES), lost(FIRST_CASES + 200)], cases - FIRST_CASES


if __name__ == "__main__":
    random = np.random.default_rng(0)
    for tries in (1, 3):
        print(f"Tries of a case: {tries}.", {cases: f"{coverage(random, cases, tries):.1%}" for cases in (20, 50, 200)})
    lost, further = map(np.array, zip(*(losses(random) for _ in range(DECISIONS)), strict=True))
    for name, each in zip(("Following the advice", "Deciding at once", "Testing 200 more"), lost.T, strict=True):
        error = each.std() / DECISIONS**0.5
        print(f"{name}: a mean loss of ${each.mean():,.0f} ± {error:,.0f}, median ${np.median(each):,.0f}")
    print(f"The advice tested {further.mean():.0f} more cases on average, and none in {np.mean(further == 0):.0%}.")
