"""No figure of a month is lost or misread: to a colleague, a slip, another choice or another currency."""

import pytest

from advisor.core.document.runs import Runs
from advisor.models import Actual
from advisor.services.actuals import enter_actuals
from advisor.services.run_logs import use_log_as_actuals
from tests.courses import enter_first_live_month
from tests.helpers import case, logged
from tests.pages import Page
from tests.server.test_once import double_click


@pytest.fixture
def record(saved_record):
    record = saved_record()
    enter_actuals(record, "2025-10", "Ann", volume=400, build_hours=16)
    return record


@pytest.fixture
def opened(client, record):
    return Page.at(client, f"/records/{record.pk}/actuals/?month=2025-10")


def stored():
    keys = ("volume", "model_bill", "build_hours")
    return {actual.month: tuple(actual.content[key] for key in keys) for actual in Actual.objects.all()}


def test_a_figure_that_was_not_touched_is_not_written(record, opened):
    enter_actuals(record, "2025-10", "Bob", model_bill=90, build_hours=20)
    assert "tasks from 400 to 410" in opened.send(volume="410").text
    assert stored() == {"2025-10": (410, 90, 20)}


def test_a_figure_that_both_changed_shows_both_and_keeps_what_was_typed(record, opened):
    enter_actuals(record, "2025-10", "Bob", volume=900, model_bill=90)
    page = opened.send(volume="410", build_hours="")
    assert "changed this to 900 Yours is not saved yet: 410" in page.text
    assert stored()["2025-10"] == (900, 90, 16)
    page.send(keep_mine="volume")
    assert stored() == {"2025-10": (410, 90, None)}


def test_adding_a_month_that_exists_asks_first_and_never_moves_it(record, visit):
    page = visit("actuals", record.pk).send(month="2025-10", volume="5")
    assert "changed this to 400 Yours is not saved yet: 5" in page.text
    assert stored()["2025-10"][0] == 400
    page.send(month="2025-11")
    assert stored() == {"2025-10": (400, None, 16), "2025-11": (5, None, None)}
    page.send(keep_mine="volume")
    assert stored()["2025-10"] == (5, None, 16)


def test_a_program_replaces_a_figure_as_it_did_and_can_take_that_back(client, record):
    page = Page(client, client.post(f"/records/{record.pk}/actuals/", {"month": "2025-10", "volume": 5}, follow=True))
    assert "tasks from 400 to 5" in page.text and stored() == {"2025-10": (5, None, 16)}
    page.send(restore=record.actual_changes.first().pk)
    assert stored() == {"2025-10": (400, None, 16)}


def test_changing_the_date_moves_the_month_and_the_move_can_be_taken_back(record, opened):
    page = double_click(opened, month="2025-11")
    assert "Moved 2025-10 to 2025-11" in page.text and stored() == {"2025-11": (400, None, 16)}
    page.send(restore=record.actual_changes.first().pk)
    assert stored() == {"2025-10": (400, None, 16)}


def test_a_month_is_not_moved_onto_another(record, opened):
    enter_actuals(record, "2025-11", "", volume=7)
    page = opened.send(month="2025-11", volume="410")
    assert "nothing was moved onto it. It has tasks 7" in page.text and page.value("volume") == "410"
    assert stored() == {"2025-10": (400, None, 16), "2025-11": (7, None, None)}


def test_a_change_to_a_month_that_has_gone_keeps_what_was_typed(record, opened, visit):
    visit("actuals", record.pk).send(remove="2025-10")
    page = opened.send(volume="410")
    assert "moved or removed 2025-10" in page.text and not stored()
    page.send(volume=page.value("volume"))
    assert stored() == {"2025-10": (410, None, 16)}


def test_a_removed_month_is_named_and_comes_back_with_its_log(record, visit):
    use_log_as_actuals(record, "2025-10", Runs.from_inline(logged([(100, 10)])), "Ann")
    before = Actual.objects.get().data()
    page = double_click(visit("actuals", record.pk), remove="2025-10")
    assert "Removed 2025-10: tasks 400, build hours 16, log imported" in page.text and not stored()
    double_click(page, restore=record.actual_changes.first().pk)
    assert Actual.objects.get().data() == before and record.actual_changes.count() == 4


def test_a_stale_restore_leaves_a_colleagues_month(record, visit):
    page, removal = visit("actuals", record.pk).send(remove="2025-10"), record.actual_changes.first().pk
    enter_actuals(record, "2025-10", "Bob", volume=900)
    assert "nothing was restored" in page.send(restore=removal).text and stored()["2025-10"][0] == 900


def test_a_month_that_has_not_begun_is_questioned_once(client, record, visit):
    page = visit("actuals", record.pk).send(month="2162-01", volume="400")
    assert "2162-01 hasn't begun" in page.text and "planned life" not in page.text
    assert "2163-01 hasn't begun" in page.send(confirm="2162-01", month="2163-01").text
    page.send(month="2162-01", confirm="2162-01")
    Page.at(client, f"/records/{record.pk}/actuals/?month=2162-01").send(volume="410")
    assert stored()["2162-01"][0] == 410


@pytest.mark.parametrize("as_released", [False, True])
def test_a_bill_keeps_its_currency(as_released, record, visit):
    enter_actuals(record, "2025-11", "", volume=400, model_bill=50)
    if as_released:
        Actual.objects.filter(month="2025-11").update(content={"month": "2025-11", "volume": 400, "model_bill": 50})
    stale = visit("actuals", record.pk)
    record.decision.draft["task"] |= {"currency": "JPY", "dollar_rate": "140 to 160" if as_released else 150}
    record.decision.save()
    page = visit("save_record", record.decision_id)
    page.client.post(page.url, page.filled(chosen="Single call", deciders="Eng")[1] | {"reason": "Built"})
    text = visit("actuals", record.pk).text
    assert "$50" in text and "Bills in USD are converted to JPY" in text
    file = record.to_file()
    assert file.actuals[1].measured_for(file.latest).model_bill == pytest.approx(7500, rel=0.01)
    assert "in JPY, so nothing was saved" in stale.send(month="2025-12", model_bill="60").text


def test_actuals_stay_with_the_option_that_ran(record, visit):
    enter_first_live_month(record, "2025-10", model_bill=50)
    visit("save_record", record.decision_id).send(chosen="Draft and check").send(reason="Safer", deciders="Bob")
    file = record.to_file()
    chosen = next(row for row in file.recheck().options if row["chosen"])
    assert (chosen["name"], chosen["build"]) == ("Draft and check", file.latest.entry["build"])
    assert chosen["monthly"] == pytest.approx(chosen["saved_monthly"])
    page = visit("actuals", record.pk)
    assert "What was measured of Single call stays with it" in page.text
    assert "holds the figures of Single call" in page.send(month="2025-10", handoffs="3").text


def test_correcting_an_old_volume_does_not_put_the_new_choice_in_service(record, visit):
    enter_actuals(record, "2025-11", "", volume=400)
    visit("save_record", record.decision_id).send(chosen="Draft and check").send(reason="Safer", deciders="Bob")
    enter_actuals(record, "2025-11", "", volume=410)
    assert next(row["build"] for row in record.to_file().recheck().options if row["chosen"]) == 2400


def test_actuals_follow_an_option_that_is_renamed(record, visit):
    enter_first_live_month(record, "2025-10", model_bill=50)
    visit("option", record.decision_id, record.decision.draft["options"][0]["_key"]).send(name="Our call")
    page = visit("save_record", record.decision_id)
    assert "changes the choice" not in page.text
    page.send(status="accepted")
    assert record.to_file().latest.chosen == "Our call" and "model_bill" in record.to_file().recheck().changes


def test_nobody_is_handed_a_new_products_tasks(saved_record, visit):
    record = saved_record(case("advice-new-product"))
    page = visit("actuals", record.pk).send(month="2025-01", volume="5000", handoffs="250")
    assert not any(words in page.html.lower() for words in ("by hand", "handed to", "hand-off"))
