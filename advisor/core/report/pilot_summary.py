"""What a pilot's table shows by itself, with no decision."""

from itertools import combinations

import numpy as np

from advisor.core.analysis.pilot_draws import draws_of
from advisor.core.analysis.uncertainty import interval
from advisor.core.document.pilot_cases import OptionCases, PilotCases
from advisor.core.report.result import PilotOption, PilotPair, PilotSummary, Vote

MOST_PAIRED = 10  # options
MOST_VOTES = 200


def pilot_summary(pilot: PilotCases) -> PilotSummary:
    if "summary" not in pilot.worked_out:
        paired = [option for option in pilot.options.values() if not option.is_check][:MOST_PAIRED]
        pairs = [_pair(first, second) for first, second in combinations(paired, 2)]
        pilot.worked_out["summary"] = {
            "cases": pilot.count,
            "rows": pilot.rows,
            "options": [_option(pilot, option) for option in pilot.options.values()],
            "pairs": [pair for pair in pairs if pair["cases"]],
        }
    return pilot.worked_out["summary"]


def _option(pilot: PilotCases, option: OptionCases) -> PilotOption:
    means = option.means
    entry: PilotOption = {
        "name": option.name,
        "cases": len(option),
        "tries": option.fewest_tries,
        "input_tokens": means.get("input_tokens"),
        "output_tokens": means.get("output_tokens"),
        "dollars": means.get("cost"),
        "seconds": means.get("seconds"),
    }
    if option.is_check:
        votes = min(option.fewest_tries, MOST_VOTES)
        return {**entry, "votes": [_vote(option, votes, needed) for needed in range(1, votes + 1)]}
    drawn, right = draws_of(pilot)[option.name].means, np.rint(option.by_case["right"] * option.tries)
    return {
        **entry,
        "right_share": means["right"],
        "wrong_share": means["wrong"],
        "handed_share": means["handed"],
        "right_range": interval(drawn["right"]),
        "wrong_range": interval(drawn["wrong"]),
        "handed_range": interval(drawn["handed"]),
        "always_right": _all_among(right, option),
        "ever_right": [1 - chance for chance in _all_among(option.tries - right, option)],
    }


def _all_among(counts: np.ndarray, option: OptionCases) -> list[float]:
    """For 1, 2, … tries drawn from a case's own: the chance that all are among its `counts`. The mean over cases."""
    chances, found = np.ones(len(option)), []
    for drawn in range(option.fewest_tries):
        chances = chances * np.maximum(counts - drawn, 0) / (option.tries - drawn)
        found.append(float(chances.mean()))
    return found


def _vote(option: OptionCases, votes: int, needed: int) -> Vote:
    caught, false = (option.flagged_share(flawed, votes, needed) for flawed in (True, False))
    return {
        "flags_needed": needed,
        "caught_share": None if caught is None else float(caught),
        "false_flagged_share": None if false is None else float(false),
    }


def _pair(first: OptionCases, second: OptionCases) -> PilotPair:
    both, in_first, in_second = np.intersect1d(first.cases, second.cases, return_indices=True)
    ours, theirs = first.by_case["right"][in_first] > 0, second.by_case["right"][in_second] > 0
    return {
        "first": first.name,
        "second": second.name,
        "cases": len(both),
        "only_first": int(np.logical_and(ours, np.logical_not(theirs)).sum()),
        "only_second": int(np.logical_and(theirs, np.logical_not(ours)).sum()),
    }
