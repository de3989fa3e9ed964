"""Which months a measurement is taken from."""

from types import SimpleNamespace

import pytest

from advisor.core.analysis.actuals import measured_in
from advisor.core.analysis.course import Month
from advisor.core.document.runs import Runs
from advisor.records.data import ActualData, ProgressData
from tests.courses import live
from tests.helpers import decision, logged, parsed


def measured(*figures, newest_log=None):
    months = [Month(f"2027-{number:02}", **given) for number, given in enumerate(figures, 1)]
    return measured_in(live(parsed(decision({"shape": "agent"})), "A", months), newest_log)


def log_of(turns):
    return Runs.from_inline(logged([(1000, 100)] * turns))


def test_the_volume_is_the_mean_of_the_last_three_months():
    assert measured(*({"volume": volume} for volume in (9000, 100, 200, 600))).volume == 300


@pytest.mark.parametrize("key", ["model_bill", "handoffs"])
def test_a_rate_is_taken_over_the_tasks_of_the_last_three_months(key):
    months = [{"volume": volume, key: amount} for volume, amount in [(1000, 990), (100, 50), (200, 30), (700, 20)]]
    assert getattr(measured(*months), key) == pytest.approx(100 / 1000)


def test_a_month_that_leaves_a_measure_blank_does_not_push_out_one_that_states_it():
    found = measured({"volume": 100, "handoffs": 25}, *[{"volume": 500}] * 3)
    assert (found.volume, found.handoffs, found.model_bill) == (500, 0.25, None)


def test_a_month_with_no_volume_takes_the_measured_one_or_else_the_forecast():
    assert measured({"volume": 200}, {"model_bill": 50}).model_bill == 50 / 200
    assert measured({"model_bill": 50}).model_bill == 50 / 400


def test_build_hours_add_up_over_every_month():
    assert measured(*[{"build_hours": 10}] * 5).build_hours == 50


def test_no_more_than_every_task_is_handed_over():
    assert measured({"volume": 10, "handoffs": 30}).handoffs == 1


def test_the_latest_log_replaces_earlier_logs_and_the_bills_before_it():
    latest = log_of(5)
    months = [{"model_bill": 4000, "runs": log_of(2)}, {"model_bill": 40, "runs": latest}, {"model_bill": 120}]
    found = measured(*months)
    assert found.log is latest
    assert found.model_bill == pytest.approx(160 / 800)
    assert measured(*months, newest_log=log_of(9)).model_bill is None


@pytest.mark.parametrize(
    ("figures", "in_service"),
    [
        ({"volume": 400}, True),
        ({"volume": 400, "build_hours": 8}, False),
        ({"build_hours": 8, "model_bill": 0}, True),
        ({"build_hours": 8, "handoffs": 0}, True),
        ({}, False),
    ],
)
def test_a_record_of_an_earlier_release_was_live_once_something_had_run(figures, in_service):
    said = ProgressData.as_it_was_inferred(SimpleNamespace(chosen_id="A"), [ActualData(month="2027-01", **figures)])
    assert (said.went_live, said.build_finished) == ("2027-01" if in_service else None, in_service)
