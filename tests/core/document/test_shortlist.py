"""References, `like`, and the keys that say what runs today."""

import pytest

from advisor.core.document.schema import DocumentError
from tests.helpers import CALL, entries, parsed, result, shortlist

LEADS = {"steps_knowable": "yes", "needs_judgment": "yes", "one_call_enough": "yes"}
OURS = {"name": "Ours", "build_hours": 100, "handoff_share": 0.2, "upkeep_per_month": 60, "steps": [CALL]}
AGENT = {"shape": "agent", "max_turns": 20}


def guessed(name, *keys):
    return [f"options.{name}.{key}" for key in keys or ("build_hours", "handoff_share")]


@pytest.mark.parametrize(
    ("steps", "hours"),
    [
        (["script"], 8),
        (["script", "single_call"], 16),
        (["routing", "chaining"], 32),
        (["orchestrator"], 60),
        (["single_call", "agent"], 80),
    ],
)
def test_like_scales_the_build_and_upkeep_by_starting_hours(steps, hours):
    other = {"name": "Other", "like": "Ours", "steps": [{"shape": shape} for shape in steps]}
    entry = entries(shortlist(OURS, other))["Other"]
    assert (entry["build"], entry["monthly"]["upkeep"]) == pytest.approx((100 * 100 * hours / 16, 60 * hours / 16))
    assert entry["like"]["taken"]["handoff_share"] == 0.2
    assert entry["unconfirmed"] == ["build_hours", "handoff_share"]


def test_a_stated_value_is_the_options_own_even_when_it_is_zero():
    other = {"name": "Other", "like": "Ours", "build_hours": 0, "handoff_share": 0, "steps": [CALL]}
    entry = entries(shortlist(OURS, other))["Other"]
    assert (entry["build"], entry["run"]["handoff_share"], entry["confirmed"]) == (0, 0, True)
    assert "build_hours" not in entry["like"]["taken"]


@pytest.mark.parametrize(
    ("others", "cause"),
    [
        ([{"like": "Ourz", "steps": [CALL]}], "like is 'Ourz', an unknown option. Did you mean 'Ours'"),
        ([{"like": "B", "steps": [CALL]}], "this option itself"),
        ([{"like": "Ours", "fee_per_task": 1}], "both options must have steps"),
        ([{"like": "Ours", "steps": [CALL]}, {"like": "B", "steps": [CALL]}], "which is itself like 'Ours'"),
        ([{"running": True, "steps": [CALL]}, {"running": True, "steps": [CALL]}], "one option only"),
        ([{"steps": [CALL | {"rescues": 0.5}, CALL]}], "steps.0.rescues makes this step a fallback, so it must come"),
        ([{"steps": [CALL, CALL | {"rescues": 0.5, "catch_share": 0.9}]}], "a fallback checks for no flaws"),
    ],
)
def test_keys_that_cannot_hold_together_are_refused_with_the_cause(others, cause):
    with pytest.raises(DocumentError, match=cause):
        parsed(shortlist(OURS, *({"name": name} | other for name, other in zip("BC", others, strict=False))))


@pytest.mark.parametrize("exchanges", [0, 51, 2.5, "2 to 6"])
def test_exchanges_are_a_whole_number_up_to_fifty(exchanges):
    with pytest.raises(DocumentError, match=r"task\.exchanges"):
        parsed(shortlist(OURS, exchanges=exchanges))


def test_an_untouched_option_of_a_released_document_is_a_reference_unless_it_is_the_verdicts_own():
    options = [
        OURS,
        *(OURS | {"name": name, "steps": [{"shape": "routing"}]} for name in ("Untouched", "Half", "Kept")),
    ]
    options[3]["reference"] = False
    given = shortlist(*options) | {"answers": LEADS}
    given["guesses"] = guessed("Ours") + guessed("Untouched") + guessed("Half", "build_hours") + guessed("Kept")
    assert [entry["reference"] for entry in result(given)["options"]] == [False, True, False, False]


def test_a_running_option_is_never_a_reference_or_excluded_for_its_bill():
    found = result(shortlist(OURS | {"running": True, "reference": True, "steps": [{"shape": "agent"}]}))
    (entry,) = found["options"]
    assert (entry["reference"], entry["excluded"], entry["build"], found["best"]) == (False, [], 0, "Ours")


def test_nothing_wins_without_beating_a_running_option_whose_numbers_are_guessed():
    given = shortlist(OURS | {"running": True}, OURS | {"name": "New"}) | {"guesses": guessed("Ours")}
    found = result(given)
    assert (found["best"], found["headline"]["winner"]) == ("Ours", None)


@pytest.mark.parametrize(("step", "excluded"), [(AGENT, []), ({"shape": "agent"}, ["cost_not_accepted"])])
def test_only_a_ceiling_can_be_accepted(step, excluded):
    assert (
        entries(shortlist(OURS | {"ceiling_accepted_by": "Finance", "steps": [step]}))["Ours"]["excluded"] == excluded
    )


def test_an_empty_quote_is_left_out_and_any_stated_fee_is_its_price():
    quote = {"name": "Vendor", "reference": False, "fee_per_task": 0, "build_hours": 0, "handoff_share": 0.1}
    guesses = {"guesses": guessed("Vendor", "fee_per_task") + guessed("Ours")}
    assert result(shortlist(OURS | {"reference": False}, quote) | guesses)["best"] == "Ours"
    assert result(shortlist(OURS, quote | {"fee_minimum": 99}) | guesses)["headline"]["winner"] == "Vendor"


def test_a_quote_with_script_steps_is_never_ruled_out():
    quote = {"name": "Vendor", "fee_minimum": 99, "steps": [{"shape": "script"}] * 2}
    assert not entries(shortlist(quote) | {"answers": LEADS})["Vendor"]["ruled_out"]


def test_a_new_product_that_states_no_hand_offs_is_unconfirmed():
    script = {"name": "Script", "build_hours": 1, "steps": [{"shape": "script"}]}
    assert result(shortlist(OURS, script, today="nothing", value_per_task=50))["headline"]["winner"] == "Ours"
