"""A recheck where a system runs today, or nobody does the task."""

import pytest

from advisor.core.assess import assess
from advisor.drafts.decision_file import loads
from advisor.records.data import ActualData
from advisor.records.freezing import proposed
from tests.courses import said_live
from tests.helpers import CASES, parsed


def recheck(case, chosen=None, **month):
    given = loads((CASES / f"advice-{case}.toml").read_bytes())
    given["options"] = [option | {"build_months": 0} for option in given["options"]]
    file = proposed(given, parsed(given))
    file.latest.chosen = chosen or file.latest.chosen
    file.actuals = [ActualData(month="2027-01", **month)] if month else []
    return said_live(file).recheck()


def test_a_new_product_says_what_it_earns_after_its_costs():
    assessment = assess(parsed(loads((CASES / "advice-new-product.toml").read_bytes())), explore=False)
    workers = assessment.result["options"][1]
    a_month = 5000 * (0.95 * 0.9 * 12 - 2.4)
    assert workers["monthly"]["net_earned"] == pytest.approx(a_month)
    assert assessment.figures["options.Many workers.lifetime_earned"].value == pytest.approx(12 * a_month - 108_000)
    found = recheck("new-product")
    assert (
        "Many workers earns $363,600 after its costs over the remaining 12 months, against $283,914" in found.sentence
    )
    assert [row["lifetime_earned"] for row in found.options[:3]] == pytest.approx([0, 283_914, 363_600], abs=1)


def test_a_new_product_that_costs_more_than_it_earns_loses_money():
    sentence = recheck("new-product", volume=100, model_bill=2026).sentence
    assert "Many workers now loses $11,000 over the remaining 11 months, against $0 for not building it." in sentence


def test_a_new_product_leaves_tasks_unfinished_rather_than_handing_them_off():
    found = recheck("new-product", volume=5000, handoffs=550)
    assert found.needs_a_look == ["It leaves 11% of tasks unfinished, more than twice the forecast of 5%."]


def test_a_successor_knows_the_measured_cost_of_a_run():
    assert recheck("running-agent", volume=20_000, model_bill=3000).values["options", 2, "run_cost"] == 0.15


def test_a_system_that_was_switched_off_no_longer_runs_in_the_successor():
    assert recheck("running-agent", chosen="today", volume=20_000).values["options", 0, "running"] is False
