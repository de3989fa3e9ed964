"""Writes that the cache keeps for an hour, in a log that is replayed."""

import datetime
from dataclasses import replace

import pytest
from genai_prices import Usage

from advisor import catalogue
from advisor.core.document.prices import HOUR_LONG_CACHE
from advisor.core.document.runs import Runs
from tests.helpers import result

MODEL = "anthropic/claude-sonnet-4-5"  # its second call below is in the long-context tier
OLDER = {
    "turns": [2],
    "input_tokens": [60_000, 250_000],
    "output_tokens": [300, 700],
    "cache_read_tokens": [0, 50_000],
    "cache_write_tokens": [50_000, 90_000],
}
LOG = OLDER | {"cache_write_1h_tokens": [50_000, 30_000]}


def assessed(runs, **model):
    option = {"name": "Agent", "build_hours": 1, "steps": [{"shape": "agent", "runs": runs, "max_turns": 5}]}
    task = {"per_month": 100, "minutes_by_hand": 5, "hourly_rate": 30, "builder_rate": 100}
    return result({"format": 1, "task": task, "models": {"default": model}, "options": [option]})


def test_they_cost_what_the_catalogues_own_arithmetic_gives():
    price = catalogue.entries()[MODEL].get_prices(datetime.datetime.now(datetime.UTC))
    calls = ({key: column[at] for key, column in LOG.items() if key != "turns"} for at in range(2))
    expected = sum(float(price.calc_price(Usage(**call))["total_price"]) for call in calls)
    found = assessed(LOG, catalogue=MODEL, context_window=1_000_000)
    assert found["options"][0]["run"]["cost"] == pytest.approx(expected)
    assert "hour" not in " ".join(found["warnings"])


def test_a_missing_price_is_warned_of_only_when_the_log_has_some():
    prices = {"input": 3, "output": 15, "cache_write": 4}
    with_some, without = assessed(LOG, **prices), assessed(OLDER, **prices)
    assert with_some["options"][0]["run"]["cost"] == pytest.approx(without["options"][0]["run"]["cost"])
    assert "for an hour" in " ".join(with_some["warnings"]) and "hour" not in " ".join(without["warnings"])
    typed = assessed(LOG, **prices, cache_write_1h=6)["options"][0]["run"]
    assert typed["cost"] - without["options"][0]["run"]["cost"] == pytest.approx(0.16)
    assert typed["cost_max"] > without["options"][0]["run"]["cost_max"] + 0.16


def test_the_count_is_stored_only_when_there_is_one():
    assert Runs.from_inline(LOG).to_inline()["cache_write_1h_tokens"] == "50000 30000"
    assert "cache_write_1h_tokens" not in Runs.from_inline(OLDER).to_inline()
    with pytest.raises(ValueError, match="exceed cache_write_tokens"):
        Runs.from_inline(LOG | {"cache_write_1h_tokens": [50_001, 0]})


def test_a_listing_that_was_saved_without_the_rate_has_not_changed_its_price():
    now = catalogue.listing(MODEL)

    def without(prices):
        return {key: value for key, value in prices.items() if key != "cache_write_1h"}

    older = without(now.prices) | {"long_context": without(now.prices["long_context"])}
    assert not now.prices_differ_from(replace(now, prices=older, dropped=[HOUR_LONG_CACHE]))
    assert now.prices_differ_from(replace(now, prices=now.prices | {"cache_write_1h": 1}))
