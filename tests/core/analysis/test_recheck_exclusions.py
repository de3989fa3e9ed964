"""A recheck when an option can no longer do the task, however cheap it is."""

import copy

import pytest

from advisor.core.analysis.course import Month
from advisor.core.analysis.recheck import recheck
from advisor.core.document.runs import Runs
from tests.courses import live
from tests.helpers import decision, logged, parsed, result

PRICES = {"input": 0.01, "output": 0.01}
WINDOW = {"context_window": 50_000}


def agent_and_rival(**task):
    """The agent, "A", is by far the cheapest. The rival has a model of its own."""
    given = decision({"shape": "agent", "max_turns": 500}, task=task, model=PRICES | WINDOW)
    given["models"]["other"] = dict(PRICES)
    given["options"].append(
        {"name": "Rival", "steps": [{"shape": "single_call", "model": "other"}], "handoff_share": 0.5}
    )
    return given


def with_model(given, name, model):
    changed = copy.deepcopy(given)
    changed["models"][name] = model
    return changed


def rechecked(given, today=None, chosen="A", **month):
    months = [Month("2027-01", **month)] if month else []
    return recheck(live(parsed(given), chosen, months), parsed(today or given), result(given))


@pytest.mark.parametrize(
    ("run", "why"),
    [([(60_000, 10)], "context"), ([(100, 2000)] * 100, "slow")],
    ids=["context_overflow", "too_slow"],
)
def test_a_log_that_excludes_the_chosen_option_overturns_it_though_it_is_still_the_cheapest(run, why):
    found = rechecked(agent_and_rival(wait_limit_seconds=600), volume=410, runs=Runs.from_inline(logged(run)))
    assert min(found.options, key=lambda row: row["lifetime"])["name"] == "A"
    assert (found.overturned, found.cause, found.loses_to) == (True, "log", "Rival")
    assert found.sentence.startswith("Overturned: A is now excluded (")
    assert why in found.sentence
    assert "so it loses to Rival. The cause: a run in the new log costs" in found.sentence


@pytest.mark.parametrize("model", [{}, PRICES | {"context_window": 100}], ids=["no_price", "context_overflow"])
def test_a_change_to_its_model_that_excludes_the_chosen_option_overturns_it(model):
    given = agent_and_rival()
    found = rechecked(given, with_model(given, "default", model))
    assert (found.overturned, found.cause, found.loses_to) == (True, "prices", "Rival")


def test_an_exclusion_that_the_team_overruled_when_it_decided_overturns_nothing():
    given = agent_and_rival(wait_limit_seconds=10)
    assert result(given)["options"][0]["excluded"] == ["too_slow"]
    assert not rechecked(given, volume=400).overturned


def test_a_rival_that_is_now_excluded_cannot_win():
    given = agent_and_rival()
    assert rechecked(given, handoffs=300).loses_to == "Rival"
    assert not rechecked(given, with_model(given, "other", PRICES | {"context_window": 100}), handoffs=300).overturned


def test_a_rival_that_was_excluded_when_it_was_saved_was_never_beaten():
    given = agent_and_rival()
    found = rechecked(with_model(given, "other", PRICES | {"context_window": 100}), given, handoffs=300)
    assert not found.overturned
    assert [row["name"] for row in found.options if row["beaten"]] == ["today"]


@pytest.mark.parametrize("minutes_by_hand", [10, 0], ids=["it beat doing it by hand", "it beat nothing"])
def test_the_only_option_is_overturned_by_calls_past_its_window(minutes_by_hand):
    model = PRICES | {"context_window": 100_000}
    given = decision({"shape": "agent", "max_turns": 5}, task={"minutes_by_hand": minutes_by_hand}, model=model)
    found = rechecked(given, runs=Runs.from_inline(logged([(500_000, 10)])))
    assert (found.overturned, found.cause) == (True, "log")
    assert found.sentence.startswith("Overturned: A is now excluded (")
