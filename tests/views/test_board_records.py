"""A board, once it is saved: its pages, its real months, and what follows from those."""

import copy
import json

import pytest

from advisor.charts.caps import cap_chart
from advisor.core.analysis.adjustable_step import AdjustableStep
from advisor.core.analysis.so_far import so_far
from advisor.core.analysis.step_handoffs import shared_out
from advisor.core.assess import assess
from advisor.core.display import money
from advisor.core.pricing.comparison import Comparison
from advisor.drafts.differences import document_changes
from advisor.drafts.house import scale_estimates
from advisor.examples import example
from advisor.models import Decision, Record, ShareLink
from advisor.records.price_shock import effect_of
from advisor.records.reading import read_record, recomputed_differences
from advisor.services.actuals import enter_actuals, say_progress
from advisor.services.decisions import begin_decision
from advisor.services.editing import change_draft
from advisor.services.records import recheck_and_note
from advisor.services.sharing import share
from advisor.services.superseding import start_successor
from tests.boards import AWKWARD_NAMES, all_people, board_of
from tests.courses import enter_first_live_month
from tests.helpers import logged, parsed
from tests.pages import Page

approx = pytest.approx
LOSING = "Pipeline still automates “Translate a letter”, which loses $1,990 over 18 months."


def pages_of(record, client):
    return [Page.at(client, f"/records/{record.pk}/{rest}").text for rest in ("", "revisions/1/memo/")]


def test_no_page_reads_as_if_a_losing_step_were_left_out(saved_record, client, visit):
    record = saved_record("claims")
    for text in [visit("save_record", record.decision_id).text, *pages_of(record, client)]:
        assert LOSING in text and "as recommended" not in text
        assert "Automate four of the six steps." in text and "Build “Write to the customer” first" in text
        assert "interrupts someone on 28.3%" in text and "$109,694" in text and "25% to 45%" in text


@pytest.mark.parametrize("chosen", ["today", "One agent for everything"])
def test_a_pipeline_that_was_not_chosen_is_shown_as_that(saved_record, client, chosen):
    for text in pages_of(saved_record("claims", chosen=chosen, reason="We prefer it."), client):
        assert "The steps of Pipeline, which was not chosen" in text
        assert LOSING not in text and "Build “Write" not in text


def test_a_job_for_people_alone_can_be_recorded(visit, client):
    decision = begin_decision(all_people())
    assert "Leave the job with people" in visit("save_record", decision.pk).send(deciders="Ann").text
    assert all("Sign" in text for text in pages_of(decision.record, client))
    assert not recheck_and_note(decision.record).overturned


def test_a_name_stays_text(saved_record, client):
    record = saved_record(board_of(AWKWARD_NAMES))
    assert all("<b>HTML</b> &amp; <br>" in text for text in pages_of(record, client))


@pytest.fixture
def started(saved_record):
    def start(given, is_live=True, **figures):
        record = saved_record(given, chosen=given["options"][0]["name"])
        went_live = "2025-02" if is_live else None
        say_progress(record, "", start_month="2025-01", went_live=went_live, build_finished=is_live)
        enter_actuals(record, "2025-02", "", **figures)
        record.refresh_from_db()
        return record

    return start


def two_steps(*rivals, **option):
    """By hand it is $6,000 a month. It interrupts 19% of tasks, and its build is 40 hours."""
    given = board_of(["Read", "Write"], **option)
    given["options"] += rivals
    return given


def rechecked(record):
    return {row["name"]: row for row in recheck_and_note(record).options}


def test_measured_interruptions_move_every_step(started, visit):
    record = started(two_steps(), volume=1000, handoffs=510, model_bill=100, build_hours=80)
    assert rechecked(record)["Ours"]["monthly"] == approx(100 + 0.3 * 6000)  # 1 − 0.7² is 51%
    assert so_far(record.to_file().course())[-1].net == approx(6000 - 1900 - 8000)
    assert (record.build_overrun, record.estimated_handoffs, record.actual_hours_freed) == approx((2, 0.19, 140))
    text = visit("actuals", record.pk).text
    assert "Tasks on which it interrupted someone" in text and "It interrupts someone on 51% of tasks" in text


@pytest.mark.parametrize(
    ("interrupted", "shares", "forecasts", "wanted"),
    [
        (0, [1, 1], [0.1, 0.2], [0, 0]),
        (0.52, [1, 1], [0.1, 0.2], [0.2, 0.4]),
        (0.19, [1, 1], [0, 0], [0.1, 0.1]),
        (0.6, [0.2, 1], [0.5, 0], [1, 0.5]),
        (0.9, [0.2, 0.1], [0.5, 0.1], [1, 1]),
    ],
)
def test_interruptions_are_shared_out_in_proportion(interrupted, shares, forecasts, wanted):
    assert shared_out(interrupted, shares, forecasts) == approx(wanted)


@pytest.mark.parametrize("includes_caps", [True, False])
@pytest.mark.parametrize("failures", [None, "handed"])
def test_a_month_as_forecast_changes_nothing_whatever_the_caps(started, includes_caps, failures):
    given = example("claims")
    log = logged([(900, 50)], [(900, 50)] * 3, [(900, 50)], [(900, 50)], success=[1, 1, 0, 1])
    given["options"][0]["steps"][2] |= (
        {"runs": log, "max_turns": 2, "failures": failures} if failures else {"max_turns": 8}
    )
    if failures:
        del given["options"][0]["steps"][2]["turns"]
    given["options"][0]["handoff_includes_caps"] = includes_caps
    entry = assess(parsed(given), explore=False).result["options"][0]
    record = started(given, volume=3000, handoffs=3000 * entry["run"]["handoff_share"])
    assert rechecked(record)["Pipeline"]["monthly"] == approx(entry["monthly"]["total"])
    successor = assess(start_successor(record, "").decision.parsed(), explore=False).result
    assert successor["baseline"]["monthly"] == approx(entry["monthly"]["total"], rel=1e-5)


def test_an_overrun_scales_only_the_guesses_of_a_rival_pipeline(started):
    rival = board_of(["Read", "Write"], name="Rival", run_cost=0, reference=False)["options"][0]
    given = two_steps(rival) | {"guesses": ["options.Rival.steps.1.build_hours", "options.Rival.steps.1.handoff_share"]}
    row = rechecked(started(given, volume=1000, handoffs=380, build_hours=120))["Rival"]
    assert (row["build"], row["monthly"]) == approx(((20 + 10 + 30) * 100, (0.1 + 0.2) * 3000))


def test_a_successor_runs_the_pipeline_as_it_was_measured(started):
    agent = {"name": "Agent", "steps": [{"shape": "agent"}], "reference": True}
    like = {"name": "Call", "steps": [{"shape": "single_call"}], "reference": True, "like": "Agent"}
    record = started(two_steps(agent, like), volume=1000, handoffs=510, model_bill=100, build_hours=80)
    successor = start_successor(record, "")
    option = successor.decision.parsed().options[0]
    assert successor.running == "Ours" and option.running and option.run_cost == approx(0.1)
    assert [(step.build_hours, step.handoff_share) for step in option.steps] == [(20, 0.3)] * 2
    assert option.build_hours == 80


def test_a_successor_of_an_unfinished_build_has_the_hours_that_are_left(started):
    record = started(two_steps(build_overrun=2), is_live=False, build_hours=60)
    assert start_successor(record, "").decision.parsed().options[0].build_hours == approx(20)


def test_a_new_log_goes_to_the_agents_step(started, visit):
    log = logged(*[[(1_000_000, 0)]] * 5)  # $2 a run, on a quarter of 3,000 tasks
    record = started(example("claims"), volume=3000, handoffs=900, runs=log)
    assert "import a new log of “Trace the fault”" in visit("actuals", record.pk).text
    assert record.actual_cash == approx(1500 + 32.562)
    successor = assess(start_successor(record, "").decision.parsed(), explore=False).result
    assert successor["baseline"]["monthly"] == approx(rechecked(record)["Pipeline"]["monthly"], rel=1e-5)


def test_a_price_shock_moves_the_measured_bill(started):
    record = started(two_steps(), volume=1000, handoffs=510, model_bill=100)
    effect = effect_of(record.to_file(), "Own prices/default", 3)
    assert (effect.cash_before, effect.cash_after) == approx((100, 300))


def test_the_track_record_scales_a_pipelines_whole_build(db):
    decision = begin_decision(two_steps())
    assert change_draft(decision, "", "", lambda draft: scale_estimates(draft, "build_hours", 1.5)) == ["Ours"]
    assert decision.parsed().options[0].build_hours == approx(60)


def test_changes_name_rows_and_steps():
    before = example("claims")
    after = copy.deepcopy(before)
    steps = after["options"][0]["steps"]
    after["board"][0]["name"] = steps[0]["does"] = "Read it"
    after["board"][1]["minutes"], steps[0]["handoff_share"] = 4, 0.2
    after["board"].append({"name": "File it", "minutes": 1, "needs": "code"})
    del steps[3]
    assert [(change.what, change.before, change.after) for change in document_changes(before, after)] == [
        ("A row's name", "Read the claim", "Read it"),
        ("Step “Translate a letter” of Pipeline", "Single call. Build: 24 hours. Handed to a person: 10%", "none"),
        ("Row “File it”", "none", "Minutes by hand: 1 minute. What it needs: code"),
        ("Minutes by hand (“Look up the sale”)", "2 minutes", "4 minutes"),
        ("Handed to a person (Pipeline, “Read it”)", "8%", "20%"),
    ]


def cap_of(given):
    return cap_chart(AdjustableStep(Comparison.of(parsed(given)), 0, 2))


def test_a_cap_is_weighed_against_its_own_steps_handoffs():
    given = example("claims")
    given["options"][0]["steps"][2]["handoff_minutes"] = 0
    assert "no cap is suggested" in cap_of(given).lead


def test_a_long_step_elsewhere_does_not_lower_the_suggested_cap():
    given = example("claims")
    given["options"][0]["handoff_includes_caps"] = False
    given["board"][4] |= {"minutes": 600, "share": 1}
    given["options"][0]["steps"][2]["max_turns"] = 1
    assert cap_of(given).suggestion["value"] >= 16  # its p95


def test_a_board_is_explored_and_priced_on_other_models(visit, client):
    decision = begin_decision(example("claims"))
    text = visit("explore", decision.pk).text
    assert "Minutes by hand (“Write to the customer”)" in text and "what joins the steps of Pipeline" in text
    entries = assess(decision.parsed(), explore=False).result["options"]
    for option, entry in zip(decision.draft["options"], entries, strict=True):
        assert (
            money(entry["monthly"]["total" if entry["in_field"] else "model"], "USD")
            in visit("side_by_side", decision.pk, option["_key"]).text
        )
        assert option["name"] in visit("option", decision.pk, option["_key"]).text


def test_a_board_goes_from_the_pages_to_a_record_a_link_and_a_successor(visit, client):
    page = visit("home").send(title="Billing", several="").send(steps="Sort\t3\nLook up\t2\nApprove\t2\t10%")
    decision = Decision.objects.get()
    rows = [row["_key"] for row in decision.draft["board"]]
    page.send(**{f"{key}-needs": needs for key, needs in zip(rows, ("judgment", "code", "person"), strict=True)})
    decision.refresh_from_db()
    steps = [step["_key"] for step in decision.draft["options"][0]["steps"]]
    typed = {f"{key}-{name}": "5" for key in steps for name in ("build_hours", "handoff_share")}
    visit("compare", decision.pk).send(per_month="1000", hourly_rate="30")
    visit("compare", decision.pk).send(**typed)
    assert (
        "Chosen: Pipeline, as recommended"
        in visit("save_record", decision.pk).send(status="accepted", deciders="Ann").text
    )
    visit("compare", decision.pk).send(**{f"{steps[1]}-build_hours": "20"})
    visit("save_record", decision.pk).send(status="accepted", deciders="Ann")
    record = Record.objects.get()
    changes = visit("compare_revisions", record.pk).text
    assert "Build (Pipeline, “Look up”) 5 hours 20 hours" in changes and "Scripts alone" not in changes
    assert recomputed_differences(read_record(json.loads(record.to_file().model_dump_json()))) == []
    share(record.latest(), "")
    assert "The steps of Pipeline" in Page.at(client, ShareLink.objects.get().get_absolute_url()).text

    enter_first_live_month(record, "2025-01", volume=1000, handoffs=510, build_hours=76)
    successor = start_successor(record, "")
    assert successor.running == "Pipeline" and successor.decision.parsed().options[0].build_hours == approx(76)
    assert "Pipeline" in visit("compare", successor.decision.pk).text
    baseline = assess(successor.decision.parsed(), explore=False).result["baseline"]
    assert baseline["monthly"] == approx(rechecked(record)["Pipeline"]["monthly"], rel=1e-5)
