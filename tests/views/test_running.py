"""From the log of an agent that runs, to its bill, its paths, a workflow and a record."""

import json

import plotly.graph_objects as go
import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from advisor import catalogue
from advisor.charts.paths import paths_chart
from advisor.core.analysis.logged_bill import logged_bill
from advisor.core.assess import assess
from advisor.models import Decision, RunLog
from advisor.services import history
from advisor.services.decisions import begin_decision
from advisor.services.running import price_the_workflow
from tests import helpers
from tests.logs_with_tools import DRAWABLE, ODD, table_of
from tests.pages import Page
from tests.review import Review
from tests.views.test_import_page import press

AGENT, WORKFLOW = "Our agent", "Workflow for the common paths"


@pytest.fixture
def preview(visit):
    return lambda content: visit("start_from_a_log").send(files=[SimpleUploadedFile("log.csv", content)])


@pytest.fixture
def start(preview):
    """The page and its review, at $3 and $10 a million tokens unless it is left `unpriced`."""

    def started(runs=DRAWABLE, unpriced=False, **columns):
        page = press(preview(table_of(runs, **columns)), "use", per_month="10k")
        return page if unpriced else page.send(input="3", output="10"), Review.of(Decision.objects.latest("pk"))

    return started


def cost_of(runs):
    return sum((1000 + 500 * turn) * 3e-6 + 100 * 1e-5 for tools in runs for turn in range(len(tools) + 1))


def test_the_volume_that_the_dates_imply_is_offered_and_a_blank_stores_nothing(preview):
    page = preview(table_of(DRAWABLE, date=lambda run: f"2026-03-{run % 4 + 1:02}"))
    assert page.value("per_month") == "304"
    assert "40 runs in 4 days" in page.text
    assert "Say how many tasks" in press(page, "use", per_month="").text
    assert "This " in press(page, "use", per_month="-3").text
    assert not Decision.objects.exists()
    assert not RunLog.objects.exists()


def test_sending_it_twice_starts_one_decision(preview):
    page = preview(table_of(DRAWABLE))
    for _ in range(2):
        assert "Where it goes" in press(page, "use", per_month="500").text
    assert Decision.objects.count() == 1


def test_an_unknown_model_asks_for_its_prices_until_it_has_them(start):
    page, _ = start(unpriced=True, model="house-llm-7")
    assert "We have no prices for house-llm-7" in page.text
    assert "at guessed prices" in page.text
    assert "at guessed prices" in (page := page.send(input="3")).text
    assert "guessed" not in page.send(output="10").text


def test_it_is_priced_at_the_model_that_took_most_tokens(start):
    main = catalogue.COMMON[0]
    page, review = start(unpriced=True, model=lambda run: main.partition("/")[2] if run else "gpt-4o-mini")
    assert review.model.catalogue == main
    assert "The log names 2 models" in page.text
    assert "guessed" not in page.text


def test_the_bill_is_the_logs_with_no_cap_and_its_parts_open_their_workings(start):
    runs = [*DRAWABLE, ["find"] * 150]
    page, review = start(runs)
    assert f"Our agent costs ${10_000 * cost_of(runs) / 41:,.0f} a month" in page.text
    review.decision.refresh_from_db()
    assert review.resolved(AGENT).steps[0].max_turns is None
    assert "Cost of all the logged runs" in page.follow("figure=resent").text
    assert Page.at(page.client, review.decision.get_absolute_url()).text == page.text


def test_the_parts_by_hand():
    calls = [(1000, 100, 0, 1000), (1500, 100, 1000, 500), (800, 100, 0, 0)]
    step = {"shape": "agent", "runs": helpers.logged(calls, *[[(1000, 0, 0, 0)]] * 14), "tool_cost": 0.001}
    prices = {"input": 2, "output": 10, "cache_read": 0.2, "cache_write": 2.5}
    given = helpers.decision(step, task={"per_month": 15_000_000}, model=prices, running=True)
    bill = logged_bill(helpers.parsed(given), 0, 0)
    by_hand = {"first": 2500 + 14 * 2000, "resent": 200 + 1600, "transcript": 1250, "output": 3000, "tools": 17_000}
    assert {part.key: part.month for part in bill.parts} == pytest.approx(by_hand)
    assert bill.month == pytest.approx(sum(by_hand.values()))
    assert bill.dearest.month == pytest.approx(2500 + 1800 + 1250 + 3000 + 3000 + 3000 / 2)
    assert bill.is_as_logged


@pytest.mark.parametrize(("step", "option"), [({"max_turns": 1}, {}), ({}, {"run_cost": 0.5})])
def test_the_parts_add_up_to_a_bill_that_a_cap_or_a_known_cost_has_moved(step, option):
    step = step | {"shape": "agent", "runs": helpers.logged([(1000, 100), (1500, 100)])}
    document = helpers.parsed(helpers.decision(step, running=True, **option))
    bill = logged_bill(document, 0, 0)
    cost = assess(document, explore=False).result["options"][0]["run"]["cost"]
    assert sum(part.month for part in bill.parts) == pytest.approx(cost * document.task.per_month)
    assert not bill.is_as_logged


def test_the_levers_follow_before_any_cost_of_people_is_known(start):
    page, review = start()
    assert review.task.minutes_by_hand in (None, 0)
    assert "Make it a candidate" in page.text
    assert "to see what caching would save" in page.text
    assert "to see what caching would save" not in page.send(cache_read="0.3").text


def test_a_log_without_paths_says_how_to_get_them(start):
    page, _ = start([[], []])
    assert "importing it again would add its paths" in page.text
    assert "Price the workflow" not in page.text


def test_the_chart_is_valid_and_a_name_stays_text(start):
    page, review = start([["<b>bold</b>", *(f"step_{number}" for number in range(12))], []] * 2)
    assert "<b>bold" not in page.html
    chart = paths_chart(review.resolved(AGENT).steps[0].runs.paths)
    go.Figure(json.loads(json.dumps(chart.figure)))
    assert chart.figure["data"][0]["text"][:2] == ["(no tool)", "&lt;b&gt;bold&lt;/b&gt;"]
    assert chart.figure["data"][0]["text"][-2:] == ["(6 more)", "step_11"]


def test_the_reading_offers_an_answer_and_changes_none(start, visit):
    _, review = start()
    page = visit("question", review.decision.pk, "steps_knowable")
    assert "90% of runs take one of 3 paths. You could draw these. That points to Yes" in page.text
    assert "our judgment" in page.text
    assert "each tool's arguments" in page.text
    review.decision.refresh_from_db()
    assert review.draft["answers"] == {}


def test_the_workflow_takes_the_common_paths_and_leaves_the_odd_runs_to_the_agent(start, client):
    _, review = start()
    for _ in range(2):
        client.post(reverse("add_workflow", args=[review.decision.pk]))
    review.decision.refresh_from_db()
    assert review.candidates == [AGENT, WORKFLOW]
    task, entry = review.task, review.entry(WORKFLOW)
    router = (task.brief_tokens + task.request_tokens) * 3e-6 + 10 * 1e-5
    routes = 26 * (2500 * 3e-6 + 400 * 1e-5) + 10 * (2000 * 3e-6 + 300 * 1e-5)
    assert entry["run"]["cost"] == pytest.approx(router + (routes + cost_of(ODD)) / 40)
    assert not entry["confirmed"]
    assert entry["build"] > 0


def test_a_workflow_still_answers_each_exchange_of_a_conversation(start):
    _, review = start([["", "find", "", "track"]] * 2)
    review.decision.refresh_from_db()
    assert review.task.exchanges == 3
    price_the_workflow(review.decision, "")
    assert review.entry(WORKFLOW)["run"]["calls"] == 3 * 2
    assert review.entry(AGENT)["run"]["calls"] == 5


def test_the_workflow_hands_off_as_todays_agent_does_until_the_team_says(start):
    _, review = start()
    review.decision.refresh_from_db()
    price_the_workflow(review.decision, "")
    review.type(AGENT, handoff_share="30")
    assert review.resolved(WORKFLOW).handoff_share == 0.3
    assert not review.entry(WORKFLOW)["confirmed"]
    review.type(WORKFLOW, handoff_share="12", build_hours="200")
    assert review.entry(WORKFLOW)["confirmed"]


def test_the_workflow_can_be_undone_and_is_known_again_in_a_download(start):
    _, review = start([["a"], ["a"], ["b"], ["b"]])
    price_the_workflow(review.decision, "")
    reopened = begin_decision(review.decision.portable())
    price_the_workflow(reopened, "")
    assert Review.of(reopened).candidates == [AGENT, WORKFLOW]
    assert review.resolved(WORKFLOW).shapes == ["routing"]
    history.undo(review.decision, "")
    assert review.candidates == [AGENT]


def test_a_record_keeps_the_reading_that_it_was_saved_with(start, visit):
    _, review = start()
    review.type("task", minutes_by_hand="6", hourly_rate="40")
    price_the_workflow(review.decision, "")
    review.save(AGENT)
    record = Decision.objects.get().record
    Decision.objects.update(draft=review.draft | {"options": []})
    markdown = visit("record", record.pk).client.get(reverse("export", args=[record.pk, "madr"])).content.decode()
    for text in (visit("record", record.pk).text, visit("memo", record.pk, 1).text, markdown):
        assert "90% of runs take one of 3 paths." in text
    assert "| find → order → refund | 20 | 50% |" in markdown
