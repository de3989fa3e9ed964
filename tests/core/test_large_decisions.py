"""What keeps a large decision quick changes none of its figures, or says what it left out."""

import itertools
import json
import math

import numpy as np
import pytest

from advisor.core.analysis.flips import each_flip
from advisor.core.assess import assess
from advisor.core.document.schema import DocumentError
from advisor.core.document.workload import MAX_WORKLOAD, refuse_if_too_large
from advisor.core.pricing.comparison import Comparison
from advisor.core.pricing.percentiles import percentile
from advisor.records.schema import StoredResult, fits
from tests.helpers import CALL, decision, parsed, shortlist

RANGED = decision({"shape": "agent", "turns": [2, 9]}, task={"per_month": "20 to 80"}, build_hours=20)


@pytest.mark.parametrize(("tables", "size", "within"), [(2, 300, 1e-9), (4, 30, 1e-9), (5, 20, 1e-3), (9, 5, 1e-3)])
@pytest.mark.parametrize("level", [0.5, 0.95])
def test_a_percentile_of_a_sum_agrees_with_listing_every_combination(tables, size, within, level):
    values = np.random.default_rng(tables).lognormal(0, 1, (tables, size))
    sums = np.zeros(1)
    for row in values:
        sums = np.add.outer(sums, row).ravel()
    expected = np.sort(sums)[math.ceil(level * len(sums) - 1e-6) - 1]
    found = percentile([(row, np.full(size, 1 / size)) for row in values], level)
    assert found == pytest.approx(expected, rel=within)


def test_a_rare_and_huge_outcome_does_not_wrap_round_the_grid():
    usual = np.linspace(1, 2, 400)
    table = (np.append(usual, 1e6), np.append(np.full(400, 0.9999 / 400), 0.0001))
    assert percentile([table] * 30, 0.5) == pytest.approx(45, rel=0.05)


def test_a_changed_step_is_priced_as_if_the_whole_option_were_new():
    steps = [{"shape": "agent", "turns": [2, 9], "max_turns": 8}, CALL, {"shape": "agent", "rescues": 0.5}]
    before = Comparison.of(parsed(decision(*steps, handoff_share=0.2)))
    varied = before.with_values({("options", 0, "steps", 0, "max_turns"): 3})
    afresh = Comparison.of(parsed(decision(steps[0] | {"max_turns": 3}, *steps[1:], handoff_share=0.2)))
    assert varied.options[0].money == afresh.options[0].money


def test_flips_found_on_a_sample_of_a_log_come_true_on_the_whole_log():
    turns = np.random.default_rng(1).integers(5, 36, 2000)
    earlier = np.concatenate([np.arange(count) for count in turns])
    runs = {
        "turns": turns.tolist(),
        "input_tokens": (2000 + 500 * earlier).tolist(),
        "output_tokens": [200] * len(earlier),
    }
    document = parsed(decision({"shape": "agent", "max_spend": 0.5, "runs": runs}, build_hours=100))
    comparison, log = Comparison.of(document), document.options[0].steps[0].runs
    assert len(log.sample.turns) < len(log.turns) / 2
    found = {flip.stated.key: flip for flip in each_flip(comparison)}
    for key in ("models.default.input", "options.A.steps.0.max_spend"):
        flip = found[key]
        just_short = flip.value * (0.997 if flip.value > flip.stated.value else 1.003)
        assert comparison.with_values({flip.stated.path: flip.value}).best == flip.best
        assert comparison.with_values({flip.stated.path: just_short}).best == comparison.best


@pytest.mark.parametrize(("asked", "left_out"), [(0, ["ranges", "flips"]), (12, ["flips"]), (10**9, [])])
def test_when_time_is_up_the_main_figures_stand_and_the_result_says_what_is_left_out(asked, left_out):
    calls = itertools.count()
    whole, cut = assess(parsed(RANGED)).result, assess(parsed(RANGED), time_is_up=lambda: next(calls) >= asked).result
    assert (cut["left_out"], cut["options"][0]["lifetime"]) == (left_out, whole["options"][0]["lifetime"])
    assert len(cut["warnings"]) == len(whole["warnings"]) + len(left_out)
    assert all(flip in whole["flips"] for flip in cut["flips"])
    assert (cut["options"][0]["chance_best"] is None) == (cut["headline"]["sureness"] is None) == ("ranges" in left_out)
    fits(StoredResult, json.loads(json.dumps(cut)))


def test_a_decision_may_not_grow_past_the_limit_and_one_that_is_past_it_may_shrink():
    def with_steps(count):
        return parsed(shortlist({"name": "A", "steps": [CALL] * count}, exchanges=50))

    allowed = MAX_WORKLOAD // 50
    refuse_if_too_large(with_steps(allowed))
    refuse_if_too_large(with_steps(allowed + 1), before=with_steps(allowed + 2))
    with pytest.raises(DocumentError, match=f"650 steps to price between them, and the limit is {MAX_WORKLOAD}"):
        refuse_if_too_large(with_steps(allowed + 1), before=with_steps(allowed))
