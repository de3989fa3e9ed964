"""Sums that binary fractions leave a hair from zero, in the result and in its working."""

import pytest

from advisor.core.assess import assess
from tests.helpers import decision, parsed

SCRIPT = {"shape": "script"}


def figure(given, *keys):
    """An option's figure, which its working must agree with."""
    assessment = assess(parsed(given), explore=False)
    value = assessment.result["options"][0]
    for key in keys:
        value = value[key]
    if value is not None:
        assert assessment.figures[".".join(["options.A", *keys])].value == value
    return value


def test_a_saving_that_is_only_rounding_is_none_and_never_pays_back():
    task = {"per_month": 1, "minutes_by_hand": 6, "hourly_rate": 3}
    assert 6 / 60 * 3 > 0.3
    given = decision(SCRIPT, task=task, build_hours=1, upkeep_per_month=0.3)
    assert (figure(given, "saving"), figure(given, "payback_months")) == (0, None)


def test_a_saving_of_a_few_cents_does_pay_back():
    given = decision(SCRIPT, build_hours=1, upkeep_per_month=1999.75)
    assert figure(given, "payback_months") == pytest.approx(400)


def test_a_share_of_tasks_too_small_to_tell_from_rounding_is_none():
    check = {"shape": "sectioning", "catch_share": 1e-8, "false_flag_share": 0}
    assert figure(decision(check, task={"flaw_share": 5e-8}), "run", "handoff_share") == 0


def test_the_working_of_a_payback_that_never_comes_says_why():
    assessment = assess(parsed(decision(SCRIPT, build_hours=1, upkeep_per_month=3000)), explore=False)
    working = assessment.figures["options.A.payback_months"]
    assert (working.label, working.unit) == ("Payback", "payback")
    assert "never pays back" in working.note
