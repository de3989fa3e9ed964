"""Which option is best, and that pricing only what a change touches gives what pricing everything gives."""

import pytest

from advisor.core.pricing.comparison import Comparison
from tests.helpers import decision, parsed, result


def scripts(*costs):
    """Options with these builds and monthly upkeeps. By hand costs 2,000 a month, and 24,000 over the life."""
    options = [
        {"name": name, "steps": [{"shape": "script"}], "build_hours": build / 100, "upkeep_per_month": upkeep}
        for name, (build, upkeep) in zip("ABC", costs, strict=False)
    ]
    return decision() | {"options": [option | {"build_months": 0} for option in options]}


@pytest.mark.parametrize(
    ("costs", "best"),
    [
        ([(2400, 100), (1200, 200)], "B"),
        ([(1200, 200), (2400, 100)], "A"),
        ([(1200, 200), (1200, 200)], "A"),
        ([(0, 2000)], "today"),
        ([(2400, 100), (1200, 200 + 1e-11)], "B"),
        ([(1200, 200), (2400, 100 - 1e-11)], "A"),
        ([(1200, 200), (2400, 99.999)], "B"),
        ([(2400, 100), (1200, 200.001)], "A"),
    ],
)
def test_a_tie_goes_to_the_smaller_build_then_to_today_then_to_the_first_listed(costs, best):
    assert result(scripts(*costs))["best"] == best


def test_today_keeps_its_place_when_nothing_costs_anything():
    given = scripts((0, 0))
    given["task"]["per_month"] = 0
    assert result(given)["best"] == "today"


def test_a_tie_among_the_options_that_a_change_leaves_alone_is_settled_as_before():
    comparison = Comparison.of(parsed(scripts((2400, 100), (1200, 200 + 1e-11), (0, 0))))
    assert comparison.with_values({("options", 2, "upkeep_per_month"): 900}).best == 1


def test_one_exclusion_can_be_overlooked_and_the_others_still_hold():
    def best_if_accepted(**task):
        given = decision({"shape": "agent"}, task=task) | {"answers": {"unbounded_cost_accepted": "no"}}
        comparison = Comparison.of(parsed(given))
        assert comparison.name(comparison.best) == "today"
        return comparison.name(comparison.best_of([0], despite="cost_not_accepted"))

    assert (best_if_accepted(), best_if_accepted(wait_limit_seconds=1)) == ("A", "today")


def two_models():
    given = decision({"shape": "chaining", "links": 2}, task={"currency": "EUR", "dollar_rate": 0.5}, handoff_share=0)
    given["models"]["other"] = {"input": 1, "output": 30}
    given["options"].append({"name": "B", "steps": [{"shape": "single_call", "model": "other"}], "handoff_share": 0})
    return given


def test_the_dollar_rate_converts_the_model_bill():
    in_dollars = decision({"shape": "chaining", "links": 2})
    converted, plain = (result(given)["options"][0]["monthly"]["model"] for given in (two_models(), in_dollars))
    assert converted == pytest.approx(plain / 2)


@pytest.mark.parametrize(
    "changes",
    [
        {("task", "per_month"): 900},
        {("task", "dollar_rate"): 2},
        {("task", "answer_tokens"): 9000},
        {("task", "wait_limit_seconds"): 1},
        {("models", "other", "output"): 3000},
        {("options", 1, "handoff_share"): 0.5},
        {("options", 0, "steps", 0, "links"): 5},
        {("options", 0, "steps", 0, "links"): 5, ("models", "other", "output"): 3000},
    ],
    ids=lambda changes: " and ".join(path[-1] for path in changes),
)
def test_a_comparison_at_other_values_is_that_of_the_changed_document(changes):
    changed = Comparison.of(parsed(two_models())).with_values(changes)
    afresh = Comparison.of(changed.document)
    assert (changed.today, changed.rates, changed.best) == (afresh.today, afresh.rates, afresh.best)
    assert [priced.money for priced in changed.options] == [priced.money for priced in afresh.options]
    assert [priced.run.excluded for priced in changed.options] == [priced.run.excluded for priced in afresh.options]
