"""An option's levers, and the candidates that they make."""

import random

import pytest
from django.urls import reverse

from advisor import cheaper
from advisor.core.assess import assess
from advisor.current_models import current_models
from advisor.drafts.draft import find_table
from advisor.examples import example
from advisor.services import restructuring
from advisor.services.levers import levers_for, make_candidate
from tests.core.pricing.test_replay import PRICES, a_run
from tests.helpers import CALL, decision, logged, parsed
from tests.pages import Page
from tests.review import Review

SONNET = {"catalogue": "anthropic/claude-sonnet-5-5"}
BUSY = {"per_month": 50_000}
LONG_RUNS = {"shape": "agent", "turns": {"median": 30, "p95": 70}, "max_turns": 200, "tool_result_tokens": 1500}


def log(is_cached=False, **more):
    rng = random.Random(1)
    return {"shape": "agent", "runs": logged(*(a_run(rng, is_cached) for _ in range(12)), **more)}


def levers(*steps, model=SONNET, task=BUSY, **option):
    found = cheaper(parsed(decision(*steps, model=model, task=task, **option)))
    return {lever["name"]: lever for lever in reversed(found["levers"])}, found


def offered(review, name="A"):
    return levers_for(review.draft, find_table(review.draft, review.option(name)["_key"])).levers


def pull(review, lever, hours=8, name="A"):
    key, _ = make_candidate(review.decision, review.option(name)["_key"], lever.name, lever.model, hours, "")
    return find_table(review.draft, key).table["name"]


def running(step, **more):
    numbers = {"running": True, "handoff_share": 0.1, "upkeep_per_month": 900} | more
    return Review(given=decision(step, model=SONNET, task=BUSY, **numbers) | {"answers": {}})


def a_decision(rng):
    steps = rng.choice(
        [
            [CALL],
            [LONG_RUNS],
            [LONG_RUNS | {"cache_hit": 0.5, "max_spend": 1.5}],
            [log()],
            [log(is_cached=True)],
            [log(success=[1, 1, 0] * 4) | {"failures": "handed"}],
            [log(success=[1, 1, 0] * 4) | {"failures": "wrong", "max_turns": 15}],
            [{"shape": "script"}, {"shape": "voting"}],
            [{"shape": "routing", "routes": [{"share": 0.5}, {"share": 0.5, "model": "default"}]}, LONG_RUNS],
            [{"shape": "orchestrator", "workers": {"median": 3, "p95": 9}, "worker_turns": 4}],
            [CALL, LONG_RUNS | {"rescues": 0.5}],
        ]
    )
    task = BUSY | rng.choice([{}, {"exchanges": 3}, {"error_cost": 20}, {"freed_time_used": 0.5}])
    numbers = {"running": rng.random() < 0.6, "handoff_share": 0.1, "build_hours": 200, "upkeep_per_month": 300}
    numbers |= rng.choice([{}, {"run_cost": 0.4}, {"review_share": 0.2, "review_minutes": 2, "error_share": 0.03}])
    return decision(*steps, model=rng.choice([SONNET, SONNET | {"discount": 0.2}, PRICES]), task=task, **numbers)


@pytest.mark.parametrize("seed", range(24))
def test_every_lever_saves_what_its_candidate_saves(db, seed):
    review = Review(given=a_decision(random.Random(seed)))
    pulled = [(lever, pull(review, lever)) for lever in offered(review)]
    as_a_file = assess(parsed(review.decision.portable()), explore=False).result
    assert pulled
    for result in (review.result, as_a_file):
        entries = {entry["name"]: entry for entry in result["options"]}
        for lever, name in pulled:
            assert entries[name]["confirmed"] is not lever.changes_answers, name
            if lever.saving is not None:
                saved = entries["A"]["monthly"]["total"] - entries[name]["monthly"]["total"]
                assert (saved, entries[name]["run"]["cost"]) == pytest.approx((lever.saving, lever.run_cost)), name


def test_levers_come_largest_first_and_a_cascade_last():
    named, found = levers(CALL)
    *savings, last = [lever["saving"] for lever in found["levers"]]
    assert savings == sorted(savings, reverse=True)
    assert last is None
    assert named.keys() == {"caching", "batch", "together", "trim", "model", "cascade"}
    assert named["batch"]["run_cost"] == pytest.approx(found["run_cost"] / 2)
    assert named["trim"]["changes"] == {"steps.0.instruction_tokens": 1200 - 1700 / 5}
    assert named["cascade"]["misses_room"] == pytest.approx(1 - named["model"]["run_cost"] / found["run_cost"])


def test_room_is_the_saving_over_the_cost_of_handing_everything_off():
    named, _ = levers(CALL)
    assert named["trim"]["handoff_room"] == pytest.approx(named["trim"]["saving"] / (50_000 * 10 / 60 * 30))
    assert (
        named["trim"]["sentence"] == "It saves $34 a month (12%), and one more hand-off in 7,400 tasks would undo that."
    )
    assert named["caching"]["handoff_room"] is None
    free, found = levers(LONG_RUNS, task=BUSY | {"hourly_rate": 0})
    assert free["trim"]["handoff_room"] is None
    assert "hand-off costs nothing" in found["left_out"]["cap"]


@pytest.mark.parametrize(
    ("steps", "task"),
    [
        ([CALL], {"wait_limit_seconds": 30}),
        ([CALL], {"exchanges": 2}),
        ([CALL, CALL], {}),
        ([{"shape": "chaining"}], {}),
    ],
)
def test_no_batch_where_someone_waits_or_calls_depend_on_each_other(steps, task):
    assert not {"batch", "together"} & levers(*steps, task=BUSY | task)[0].keys()


def test_caching_a_trickle_of_single_calls_costs_more_and_says_so():
    caching = levers(CALL, model=PRICES, task={"per_month": 100})[0]["caching"]
    assert caching["saving"] < 0
    assert caching["sentence"].endswith("a month more.")
    assert levers(CALL)[0]["caching"]["changes"] == {"steps.0.cache_hit": 0.9, "steps.0.warm_share": 0.9}
    assert levers(LONG_RUNS)[0]["caching"]["changes"] == {"steps.0.cache_hit": 0.9}
    assert "caching" not in levers(LONG_RUNS | {"cache_hit": 0.95})[0]


def test_a_saving_is_measured_from_one_replay_to_the_other():
    step = log(is_cached=True)
    named, found = levers(step, model=PRICES)
    without, with_it = (
        levers(step | change, model=PRICES)[1]["run_cost"]
        for change in ({"compact_at": 1e9}, {"replay_cache_hit": 0.9})
    )
    assert without != pytest.approx(found["run_cost"], rel=0.01)
    assert named["caching"]["saving"] == pytest.approx(50_000 * (without - with_it))


def test_a_known_cost_falls_in_proportion():
    metered, found = levers(LONG_RUNS)
    known, _ = levers(LONG_RUNS, run_cost=10)
    assert known["caching"]["run_cost"] == pytest.approx(10 * metered["caching"]["run_cost"] / found["run_cost"])


def test_a_summary_leaves_room_for_four():
    assert levers(LONG_RUNS)[0]["compact"]["changes"]["steps.0.compact_at"] >= 2250 + 4 * 2000


@pytest.mark.parametrize("model", ["openai/gpt-6.2-sol", "google/gemini-3.1-pro-preview", "google/claude-opus-5-5"])
def test_other_models_are_of_the_same_provider_and_for_general_use(model):
    others = current_models(model)
    assert others
    assert all(other.startswith(model.partition("-")[0]) for other in others)
    assert not any(word in other for other in others for word in ("image", "tts", "realtime", "1.5"))


def test_caching_what_runs_today_wins_without_anyone_accepting_its_bill_again(db):
    review = running(log())
    name = pull(review, next(lever for lever in offered(review) if lever.name == "caching"))
    assert review.winner == name == "A, cached"


def test_a_candidate_keeps_to_its_original_until_that_is_removed(db):
    review = running(LONG_RUNS)
    name = pull(review, next(lever for lever in offered(review) if lever.name == "caching"))
    review.type(review.option("A"), handoff_share="25", upkeep_per_month="1200")
    assert (review.resolved(name).handoff_share, review.resolved(name).upkeep_per_month) == (0.25, 1200)
    before = review.entry(name)["monthly"]["total"]
    restructuring.remove_option(review.decision, review.option("A")["_key"], "")
    assert review.entry(name)["monthly"]["total"] == pytest.approx(before)


def test_a_change_of_answers_is_unconfirmed_until_it_has_its_own_share(db):
    review = running(log(success=[1, 1, 0] * 4) | {"failures": "handed"})
    name = pull(review, next(lever for lever in offered(review) if lever.name == "model"))
    assert review.winner != name
    review.type(review.option(name), handoff_share="30")
    assert review.entry(name)["confirmed"]
    assert review.resolved(name).handoff_share == pytest.approx(0.3)


def test_what_is_not_built_yet_needs_its_own_build_too(db):
    review = Review(given=decision(LONG_RUNS, model=SONNET, task=BUSY, build_hours="100 to 200", handoff_share=0.1))
    assert review.option(pull(review, offered(review)[0], hours=8))["build_hours"] == "108 to 208"


def test_the_page_asks_for_the_build_and_adds_the_candidate_once(client, db):
    review = running(LONG_RUNS)
    address = reverse("levers", args=[review.decision.pk, review.option("A")["_key"]])
    page = Page.at(client, address)
    assert page.text.index("can't change the answers") < page.text.index("Cache the prompt") < page.text.index("Trim")
    asking = Page.at(client, f"{address}trim/")
    assert "a number: 'soon'" in asking.send(hours="soon").text
    assert "Run a trial of the two" in asking.send(hours="12").text
    assert "A, trimmed is a candidate already" in asking.send(hours="12").text
    review.decision.refresh_from_db()
    assert review.option("A, trimmed")["build_hours"] == 12
    assert "no longer applies" in Page.at(client, f"{address}batch/").text


def test_a_cap_does_not_hide_the_runs_that_it_cuts_in_todays_hand_offs():
    inside, on_top = (
        levers(LONG_RUNS, handoff_share=0.3, handoff_includes_caps=is_inside)[0].get("cap")
        for is_inside in (True, False)
    )
    assert inside["changes"] == on_top["changes"]
    assert inside["saving"] <= on_top["saving"]


def test_the_comparison_names_caching_and_the_memo_says_what_it_does_to_the_bill(client, db):
    review = running(log(), handoff_share=0.01)
    compare = reverse("compare", args=[review.decision.pk])
    assert "Caching would save A about" in Page.at(client, compare).text
    name = pull(review, next(lever for lever in offered(review) if lever.name == "caching"))
    text = Page.at(client, compare).text
    assert ("Caching would save" in text, "log, replayed" in text, "Who accepts" in text) == (False, True, False)
    record = review.save(name)
    memo = Page.at(client, reverse("memo", args=[record.pk, 1])).text
    assert "A change to A: cache the prompt. Its model bill falls by" in memo
    assert "90% of what could be read" in memo


@pytest.mark.parametrize(("name", "changed"), [("claims", "Pipeline"), ("refunds", "Chaining")])
def test_the_levers_of_a_pipeline_and_of_a_piloted_option_keep_their_word(db, name, changed):
    given = example(name)
    given["models"]["default"] = SONNET
    given.get("pilot", {}).pop("designs", None)
    review = Review(given=given)
    pulled = [(lever, pull(review, lever, name=changed)) for lever in offered(review, changed)]
    entries = {entry["name"]: entry for entry in review.result["options"]}
    assert {"caching", "trim"} <= {lever.name for lever, _ in pulled}
    for lever, made in pulled:
        assert entries[made]["confirmed"] is not lever.changes_answers, made
        assert entries[made]["build"] == pytest.approx(entries[changed]["build"] + 8 * review.task.builder_rate), made
        if lever.saving is not None:
            saved = entries[changed]["monthly"]["total"] - entries[made]["monthly"]["total"]
            assert saved == pytest.approx(lever.saving), made
