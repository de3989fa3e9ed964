"""A measurement belongs to the design that it measured, and batches of it stay apart."""

import copy

import pytest

from advisor.core.assess import assess
from advisor.core.document.design import design_of, models_by_place
from advisor.core.document.inputs import inputs_of
from advisor.core.document.prices import Model
from advisor.core.document.schema import DocumentError, Option, Task
from advisor.core.document.shapes import STEP_CLASSES
from advisor.core.resolving.resolve import parse
from tests.pilot_results import counts, results

MODELS = {"default": {"input": 1, "output": 4}, "dear": {"input": 5, "output": 20}}
TASK = {"per_month": 1000, "minutes_by_hand": 5, "hourly_rate": 30, "builder_rate": 100}


def decision(step, **pilot):
    option = {"name": "Ours", "steps": [step], "build_hours": 10, "handoff_share": 0.02}
    given = {"format": 1, "task": TASK, "models": MODELS, "options": [option]}
    return copy.deepcopy(given | ({"pilot": pilot} if pilot else {}))


def stamped(given, rows, source="upload", **batch):
    document = parse({key: value for key, value in given.items() if key != "pilot"})
    is_a_check = int(rows["outcome"].split()[0]) >= 5
    return {"results": rows, "designs": {"Ours": design_of(document, document.options[0], source, is_a_check)}, **batch}


def piloted(step, source="upload"):
    given = decision(step)
    return given | {"pilot": stamped(given, results({"cost": 0.002}, Ours=counts(r=40, h=10)), source)}


def entry_of(given):
    return assess(parse(given), explore=False).result["options"][0]


@pytest.mark.parametrize(
    ("before", "after", "said"),
    [
        ({"shape": "single_call"}, {"model": "dear"}, "Model went from your model default to your model dear"),
        ({"shape": "chaining", "links": 2}, {"links": 10}, "Links went from 2 to 10"),
        ({"shape": "single_call"}, {"shape": "script"}, "The steps went from single call to script"),
        ({"shape": "agent", "max_turns": 20}, {"max_turns": 5}, "Turn cap went from 20 to 5"),
        ({"shape": "single_call"}, {"answer_tokens": 900}, "Answer went from 250 to 900 tokens"),
    ],
)
def test_another_design_is_priced_afresh_and_unconfirmed_until_it_is_changed_back(before, after, said):
    given = piloted(before)
    given["options"][0]["steps"] = [before | after]
    result = assess(parse(given)).result
    entry = result["options"][0]
    assert "measured" not in entry
    assert entry["outdated"]["changes"] == [said]
    assert entry["run"]["cost"] == entry_of(decision(before | after))["run"]["cost"]
    assert entry["outdated"]["starting"]["handoff_share"] == 0.2
    assert entry["unconfirmed"] == ["handoff_share"]
    assert result["headline"]["winner"] is None
    assert said in result["headline"]["notes"][0]
    given["options"][0]["steps"] = [before]
    assert entry_of(given)["measured"]["cases"] == 50


def test_a_share_that_is_typed_for_the_new_design_counts():
    given = piloted({"shape": "chaining", "links": 2})
    given["options"][0] |= {"steps": [{"shape": "chaining"}], "origins": {"handoff_share": "retyped"}}
    entry = entry_of(given)
    assert entry["confirmed"]
    assert entry["run"]["handoff_share"] == pytest.approx(0.02)


def test_a_file_that_states_no_design_has_measured_its_options():
    given = decision({"shape": "chaining", "links": 10}, results=results(Ours=counts(r=40, h=10)))
    assert entry_of(given)["measured"]["cases"] == 50


def test_a_currency_is_no_part_of_a_design_even_under_a_spend_cap():
    given = piloted({"shape": "agent", "max_spend": 2})
    given["task"] |= {"currency": "JPY", "dollar_rate": 150}
    assert "measured" in entry_of(given)
    given["options"][0]["steps"][0]["max_spend"] = 300
    assert "measured" in entry_of(given)
    given["options"][0]["steps"][0]["max_spend"] = 100
    assert "outdated" in entry_of(given)


def test_a_checks_votes_are_recomputed_and_its_model_is_not():
    given = decision({"shape": "voting", "votes": 3, "catch_share": 0.99})
    given["task"] |= {"flaw_share": 0.1}
    given["pilot"] = stamped(given, results(Ours="ccm cmm ... !.."))
    given["options"][0]["steps"][0] |= {"flags_needed": 1, "votes": 2}
    assert entry_of(given)["steps"][0]["caught_share"] == pytest.approx((1 + 2 / 3) / 2)
    given["options"][0]["steps"][0] |= {"model": "dear"}
    entry = entry_of(given)
    assert entry["outdated"]["starting"]["catch_share"] == 0.5
    assert entry["unconfirmed"] == ["catch_share"]


def other_values(kind, table):
    """For each input, a value that is not the one in use."""
    for key, described in inputs_of(kind).items():
        now = table.get(key, kind.model_fields[key].default)
        if described.unit == "model":
            yield key, "dear"
        elif described.unit == "flag":
            yield key, not now
        elif described.unit == "choice":
            yield key, next(choice for choice in described.choices if choice != now)
        elif described.is_number and not described.many:
            yield key, {"share": 0.35, "count": 4, "counts": 4}.get(described.unit, 7)


def calls_made(given):
    """What a run does, as the method forecasts it with no pilot: its calls, tokens and capped runs."""
    entry = entry_of({key: value for key, value in given.items() if key != "pilot"})
    made = [entry["run"][key] for key in ("calls", "input_tokens", "output_tokens")]
    return [*made, entry["steps"][0].get("capped_share"), models_by_place(parse(given).options[0])]


# These forecast or price a run, and change nothing that is run.
NO_PART = {
    "pass_share",
    "tool_cost",
    "context_window",
    "input",
    "output",
    "discount",
    "per_month",
    "build_hours",
    "dollar_rate",
}


@pytest.mark.parametrize("shape", STEP_CLASSES)
def test_whatever_field_is_changed_the_measurement_is_still_true_or_marked(shape):
    original = piloted({"shape": shape})
    places = [
        (Task, lambda given: given["task"]),
        (Model, lambda given: given["models"]["default"]),
        (Option, lambda given: given["options"][0]),
        (STEP_CLASSES[shape], lambda given: given["options"][0]["steps"][0]),
    ]
    marked, as_measured = set(), calls_made(original)
    for kind, table_of in places:
        for key, value in other_values(kind, table_of(original)):
            given = copy.deepcopy(original)
            table_of(given)[key] = value
            try:
                entry = entry_of(given)
            except DocumentError:
                continue
            assert ("measured" in entry) != ("outdated" in entry), key
            if "outdated" in entry:
                assert kind is not Option or entry["quote"], key
                assert not entry["confirmed"], key
                marked.add(key)
            else:
                assert key in NO_PART or calls_made(given) == as_measured, key
            if key.endswith("_tokens") and calls_made(given) == as_measured:
                assert "measured" in entry, key
    assert "share" in marked
    assert not marked & NO_PART


def test_no_flip_is_of_a_number_that_would_outdate_the_pilot():
    given = decision({"shape": "single_call", "request_tokens": 400_000})
    unstamped = given | {"pilot": {"results": results(Ours=counts(r=40, h=10))}}
    given["pilot"] = stamped(given, unstamped["pilot"]["results"])
    flipped = [{flip["input"] for flip in assess(parse(each)).result["flips"]} for each in (unstamped, given)]
    assert flipped[0] - flipped[1] == {"options.Ours.steps.0.request_tokens"}


def batched(*batches):
    return decision({"shape": "single_call"}, batches=list(batches))


def test_each_batch_has_its_own_pass_mark_and_meaning_of_a_failure():
    def scored(scores):
        return results(Ours=counts(r=len(scores))) | {"outcome": "4 " * len(scores), "score": " ".join(scores)}

    first = {"results": scored("1" * 9 + "0"), "failures": "handed"}
    second = {"results": scored("5" * 9 + "2"), "pass_at": 4}
    (option,) = assess(parse(batched(first, second))).result["pilot"]["options"]
    assert option["cases"] == 20
    assert [option[f"{ending}_share"] for ending in ("right", "wrong", "handed")] == pytest.approx([0.9, 0.05, 0.05])


def test_each_row_pays_once_by_its_cost_or_else_its_tokens():
    tokens = results({"input_tokens": 1500, "output_tokens": 1000}, Ours=counts(r=40))
    given = batched({"results": tokens}, {"results": results({"cost": 0.5}, Ours="r r")})
    assessment = assess(parse(given))
    assert assessment.result["options"][0]["run"]["cost"] == pytest.approx((40 * 0.0055 + 2 * 0.5) / 42)
    assert any("in place of" in line.get("note", "") for line in assessment.workings()["lines"])


def test_a_few_costs_among_many_cases_set_no_cost():
    given = batched({"results": results(Ours=counts(r=40))}, {"results": results({"cost": 0.5}, Ours="r r")})
    result = assess(parse(given)).result
    assert result["options"][0]["run"]["cost"] == entry_of(decision({"shape": "single_call"}))["run"]["cost"]
    assert any("Only 2 of the 42 cases" in warning for warning in result["warnings"])


def test_the_same_cases_are_further_tries_and_two_designs_never_pool():
    given = decision({"shape": "single_call", "model": "dear"})
    old = stamped(given, results(Ours=counts(h=24)), case_set="ours")
    given["options"][0]["steps"][0]["model"] = "default"
    new = [stamped(given, results(Ours=counts(r=right, h=24 - right)), case_set="ours") for right in (24, 12)]
    pilot = assess(parse(given | {"pilot": {"batches": [old, *new]}})).result["pilot"]
    (option,) = pilot["options"]
    assert (option["cases"], option["tries"], option["right_share"]) == (24, 2, 0.75)
    assert [bool(batch["options"][0]["changes"]) for batch in pilot["batches"]] == [True, False, False]


@pytest.mark.parametrize(
    ("pilot", "said"),
    [
        ({"grading_minutes": 3}, "pilot.results is missing"),
        ({"pass_at": 4, "batches": [{"results": results(Ours="r")}]}, "pilot.pass_at belongs to one batch"),
        ({"batches": [{"note": "none"}]}, "pilot.batches.0.results is missing"),
        ({"results": results(Ours="r"), "designs": {"Ours": {"links": 3}}}, "must be a design"),
        ({"results": results(Ours="r"), "batches": [{"results": results(Ours="c")}]}, "mixes outcomes with a check"),
        ({"results": results(Ours="r") | {"billed": {"tokens": "1"}}}, "needs billed as a trial writes it"),
    ],
)
def test_a_pilot_that_makes_no_sense_is_refused(pilot, said):
    with pytest.raises(DocumentError, match=said):
        parse(decision({"shape": "single_call"}, **pilot))


def test_the_advice_only_leans_while_an_outdated_rival_would_cost_less():
    given = piloted({"shape": "chaining", "links": 2})
    given["options"][0]["steps"][0]["links"] = 3
    given["options"].append(
        {"name": "Plain", "steps": [{"shape": "single_call"}], "build_hours": 10, "handoff_share": 0.5}
    )
    headline = assess(parse(given)).result["headline"]
    assert (headline["winner"], headline["leans"]) == ("Plain", True)
