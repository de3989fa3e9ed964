"""What a recheck says and shows, against sums done by hand. By hand costs €2,000 a month."""

import dataclasses

import pytest

from advisor import catalogue
from advisor.core.analysis.course import Month
from advisor.core.analysis.recheck import recheck
from advisor.core.document.runs import Runs
from tests.courses import live
from tests.helpers import decision, logged, parsed, result

EUROS = {"currency": "EUR", "dollar_rate": 1}
AGENT = decision({"shape": "agent", "turns": 1}, task=EUROS, build_hours=40, handoff_share=0.1)


def scripts(**costs):
    """Options by name, each with its build hours and its upkeep a month."""
    options = [
        {
            "name": name,
            "steps": [{"shape": "script"}],
            "build_hours": hours,
            "upkeep_per_month": upkeep,
            "build_months": 0,
        }
        for name, (hours, upkeep) in costs.items()
    ]
    return decision(task=EUROS) | {"options": options}


def rechecked(given, *months, chosen="A"):
    return recheck(live(parsed(given), chosen, months), parsed(given), result(given))


def test_a_decision_that_holds_names_the_nearest_that_it_beat_and_lists_every_option():
    found = rechecked(scripts(A=(10, 100), B=(20, 300)), Month("2027-01", volume=500))
    assert found.sentence == (
        "Still holds: A costs €1,100 over the remaining 11 months, against €5,300 for B, the nearest that it beat."
    )
    assert (found.cause, found.loses_to, found.notes) == (None, None, [])
    columns = ("name", "chosen", "beaten", "saved_monthly", "monthly", "build", "lifetime")
    assert [tuple(row[column] for column in columns) for row in found.options] == [
        ("today", False, True, 2000, 2500, 0, 27_500),
        ("A", True, False, 100, 100, 0, 1100),
        ("B", False, True, 300, 300, 2000, 5300),
    ]
    assert found.values["task", "per_month"] == 500


def test_doing_it_by_hand_is_overturned_by_a_higher_volume():
    found = rechecked(scripts(A=(10, 3000)), Month("2027-01", volume=800, handoffs=5), chosen="today")
    assert found.sentence == (
        "Overturned: doing it by hand now costs €44,000 over the remaining 11 months, and A €34,000. "
        "The cause: the volume is 800 a month, against a forecast of 400."
    )
    assert list(found.changes) == ["volume"]


def test_each_measurement_is_told_beside_its_forecast():
    runs = Runs.from_inline(logged([(10_000, 1000)]))
    found = rechecked(AGENT, Month("2027-01", volume=200, model_bill=50, handoffs=50, build_hours=60, runs=runs))
    assert result(AGENT)["options"][0]["run"]["cost"] == pytest.approx(0.0053)
    assert found.changes == {
        "volume": "the volume is 200 a month, against a forecast of 400",
        "log": "a run in the new log costs €0.028, against a forecast of €0.0053",
        "model_bill": "the model bill is €0.25 a task, against a forecast of €0.0053",
        "handoffs": "hand-offs are 25% of tasks, against a forecast of 10%",
        "build_hours": "the build has taken 60 hours, against a plan of 40",
    }


def test_a_catalogue_price_is_told_only_when_it_has_changed(monkeypatch):
    given = decision({"shape": "single_call"}, model={"catalogue": "openai/gpt-4o"})
    assert rechecked(given).changes == {}
    as_saved, stored = parsed(given), result(given)
    dearer = dataclasses.replace(catalogue.listing("openai/gpt-4o"), prices={"input": 60, "output": 200})
    monkeypatch.setattr(catalogue, "listing", lambda *_: dearer)
    found = recheck(live(as_saved, "A", []), parsed(given), stored)
    assert found.changes == {"prices": "the catalogue's price of openai/gpt-4o has changed"}


@pytest.mark.parametrize(
    ("last", "months", "is_over"),
    [("2027-10", 2, False), ("2027-11", 1, False), ("2027-12", 1, True), ("2029-01", 1, True)],
)
def test_the_life_runs_from_the_start_month_through_any_gaps(last, months, is_over):
    entered = [Month(last, volume=400), Month("2027-01", volume=400)]
    found = rechecked(scripts(A=(10, 100)), *entered)
    assert found.remaining_months == months
    over = "Its planned life of 12 months is over, so one more month is compared."
    assert found.notes == ([over] if is_over else [])


def test_a_tie_that_the_chosen_option_won_counts_as_beaten_and_does_not_overturn_it():
    found = rechecked(scripts(Earlier=(10, 100), A=(10, 100), Later=(10, 100)))
    assert [row["name"] for row in found.options if row["beaten"]] == ["today", "Later"]
    assert not found.overturned


def test_a_choice_that_beat_nothing_cannot_be_overturned():
    found = rechecked(scripts(A=(10, 5000)), Month("2027-01", volume=1))
    assert found.sentence == "Still holds: A beat no other option when it was saved, so none can overturn it."
    assert (found.overturned, found.cause) == (False, None)
