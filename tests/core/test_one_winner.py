"""Over random shortlists: one winner, flips that come true, and references that change nothing."""

import json
import os

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from advisor.core.analysis import bearing
from advisor.core.analysis.flips import each_flip
from advisor.core.analysis.recheck import recheck
from advisor.core.assess import assess
from advisor.core.document.counts import Counts
from advisor.core.pricing.comparison import Comparison
from advisor.records.schema import StoredResult, Workings, fits
from tests.courses import live
from tests.helpers import CALL, decision, parsed, result, shortlist

seeded = settings(derandomize=True, max_examples=int(os.environ.get("EXAMPLES", 40)), deadline=None, database=None)
one_of = st.sampled_from
AGENT = {"shape": "agent", "turns": [3, 8, 30], "max_turns": 20}
STEPS = [
    [CALL],
    [{"shape": "script"}],
    [{"shape": "chaining"}],
    [{"shape": "evaluator", "pass_share": 0.7}],
    [AGENT],
    [CALL, {"shape": "script", "rescues": 0.4}],
    [CALL, AGENT | {"rescues": "30% to 70%"}],
]
SPELLED_OUT = {
    "single_call": {"context_tokens": 90_000},
    "chaining": {"links": 3, "tool_seconds": 1, "tool_cost": 0.2},
    "evaluator": {"max_rounds": 3},
}
options = st.fixed_dictionaries(
    {"steps": one_of(STEPS)},
    optional={
        "build_hours": one_of([0, 16, 17, 40, "20 to 200"]),
        "handoff_share": one_of([0, 0.1, 0.105, 0.4, "5% to 40%"]),
        "handoff_minutes": one_of([3, 20]),
        "error_share": one_of([0.01, 0.2]),
        "upkeep_per_month": st.just(30),
        "run_cost": st.just(0.05),
        "ceiling_accepted_by": st.just("Finance"),
        "reference": one_of([False, False, True]),
    },
)
tasks = st.fixed_dictionaries(
    {"per_month": one_of([20, 400, "2000 to 9000"]), "tie_margin": one_of([0, 0.05, 0.3])},
    optional={
        "today": one_of(["by_hand", "nothing"]),
        "value_per_task": one_of([0.3, 6]),
        "error_cost": st.just(20),
        "exchanges": st.just(2),
        "wait_limit_seconds": one_of([6, 30]),
    },
)


@st.composite
def decisions(draw):
    listed = [
        {"name": name} | one for name, one in zip("ABCD", draw(st.lists(options, min_size=1, max_size=4)), strict=False)
    ]
    for other in listed[1:]:
        if draw(st.booleans()):
            other["like"] = "A"
    if draw(st.integers(0, 3)) == 0:
        draw(one_of(listed))["running"] = True
    paths = [f"options.{one['name']}.{key}" for one in listed for key in ("build_hours", "handoff_share") if key in one]
    guesses = [path for path in paths if draw(st.integers(0, 4)) == 0]
    return shortlist(*listed, **draw(tasks)) | {"guesses": guesses}


def typed(given, path, value):
    node = changed = json.loads(json.dumps(given))  # a copy in which no two options share their steps
    for key in path[:-1]:
        node = node[key]
    node[path[-1]] = value
    return changed


def best_by_the_rule(costs, margin):
    """`costs` has a name, a lifetime and a build for today, and then for each option in the field."""
    _, lowest, its_build = min(costs, key=lambda cost: cost[1:])
    close = [cost for cost in costs if cost[1] - lowest <= min(margin * lowest, its_build - cost[2])]
    return min(close, key=lambda cost: (cost[2], cost[1]))[0]


def field_of(found):
    entries = (entry for entry in found["options"] if entry["in_field"])
    return [
        ("today", found["today"]["lifetime"], 0),
        *((one["name"], one["lifetime"], one["build"]) for one in entries),
    ]


@seeded
@given(decisions())
def test_everything_follows_the_one_best_of_the_field(given):
    assessment = assess(parsed(given))
    found, in_field = assessment.result, {name for name, _, _ in field_of(assessment.result)}
    assert found["best"] == best_by_the_rule(field_of(found), found["tie_margin"])
    assert found["headline"]["winner"] in (found["best"], None)
    assert sum(row["chance_best"] for row in [found["today"], *found["options"]]) == pytest.approx(1)
    for entry in found["options"]:
        assert not (entry["reference"] and (entry["in_field"] or entry["chance_best"]))
        assert entry["extra_payback"]["against"] in in_field
        assert ("to_win" in entry) == (entry["name"] != found["best"])
        assert entry["confirmed"] or entry["name"] != found["headline"]["winner"]
    document = assessment.document
    assert not recheck(live(document, found["best"], []), document, found).overturned
    fits(StoredResult, json.loads(json.dumps(found, allow_nan=False)))
    fits(Workings, assessment.workings())


@seeded
@given(decisions())
def test_a_value_typed_just_past_a_flip_gives_the_option_named(given):
    comparison = Comparison.of(parsed(given))
    found = list(each_flip(comparison))
    for flip in found:
        if not isinstance(flip.stated.value, Counts) and flip.stated.path[-1] != "turns":
            value = int(flip.value) if flip.stated.input.unit == "count" else flip.value
            guesses = [path for path in given["guesses"] if path != flip.stated.key]
            after = Comparison.of(parsed(typed(given, flip.stated.path, value) | {"guesses": guesses}))
            assert after.best == flip.best != comparison.best, flip.stated.key
    for key in ("per_month", "minutes_by_hand", "builder_rate"):
        far = [getattr(comparison.document.task, key) * times for times in (1 / 50, 50)]
        if any(result(typed(given, ("task", key), value))["best"] != comparison.name(comparison.best) for value in far):
            assert f"task.{key}" in [flip.stated.key for flip in found]


@seeded
@given(decisions(), st.booleans())
def test_no_search_that_is_skipped_would_have_found_a_flip(given, are_alike):
    for option in given["options"]:
        option["steps"] = [SPELLED_OUT.get(step["shape"], {}) | step for step in option["steps"]]
        if not are_alike:
            option.pop("like", None)
    comparison = Comparison.of(parsed(given))
    found = list(each_flip(comparison))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(bearing, "_moves_one_run", lambda *_: False)
        assert list(each_flip(comparison)) == found


def test_a_higher_cap_can_win_by_leaving_fewer_tasks_to_a_slow_fallback():
    steps = [
        {"shape": "evaluator", "max_rounds": 1, "pass_share": 0.9},
        {"shape": "script", "rescues": 0.5, "tool_seconds": 120},
    ]
    given = decision(*steps, task={"wait_limit_seconds": 60}, build_hours=10, handoff_share=0.01)
    found = {flip["input"]: flip["value"] for flip in result(given, explore=True)["flips"]}
    assert found["options.A.steps.0.max_rounds"] == 2


@seeded
@given(decisions(), options)
def test_adding_a_reference_changes_no_advice(given, other):
    reference = other | {"name": "Extra", "reference": True, "like": "A"}
    before, after = result(given, True), result(given | {"options": [*given["options"], reference]}, True)
    after["options"].pop()
    assert after == before


@seeded
@given(decisions())
def test_an_option_wins_just_under_what_it_must_buy_and_not_just_over(given):
    found = result(given)
    for position, entry in enumerate(found["options"]):
        if "to_win" not in entry:
            continue

        def wins_at(share, position=position, entry=entry):
            own = result(typed(given, ("options", position, "handoff_share"), share))["options"][position]
            rivals = [cost for cost in field_of(found) if cost[0] != entry["name"]]
            costs = sorted([*rivals[1:], (own["name"], own["lifetime"], own["build"])])
            return best_by_the_rule([rivals[0], *costs], found["tie_margin"]) == entry["name"]

        share = entry["to_win"]["handoff_share"]
        assert not wins_at(0) if share is None else wins_at(max(share - 1e-6, 0))
        assert share in (None, 1) or not wins_at(min(share + 1e-5, 1))
