"""The portfolio, a model's price shock, the track record, house defaults, risks and the memo."""

import csv
import io

import pytest
from openpyxl import load_workbook

from advisor.core.display import about, payback
from advisor.examples import example
from advisor.models import Decision, HouseDefaults, Record
from advisor.models.portfolio import totals
from advisor.records.risks import LEAK_WARNING, obliged_by
from advisor.services.decisions import set_archived
from tests.courses import enter_first_live_month
from tests.pages import Page

MODEL = "openai/gpt-4o"


def decision(title="A task", option=None, **task):
    """By hand it costs $5,000 a month. A run is 1,000 tokens in, which is $0.0025 on MODEL."""
    sizes = {"instruction_tokens": 1000, "request_tokens": 0, "context_tokens": 0, "answer_tokens": 0}
    own = {"name": "Ours", "build_hours": 10, "handoff_share": 0.1, "steps": [{"shape": "single_call"}]}
    return {
        "format": 1,
        "title": title,
        "answers": {"unbounded_cost_accepted": "yes"},
        "task": {"per_month": 1000, "minutes_by_hand": 10, "hourly_rate": 30, "builder_rate": 100} | sizes | task,
        "models": {"default": {"catalogue": MODEL}, "small": {"input": 0.5, "output": 1}},
        "options": [own | (option or {})],
    }


def test_the_log_keeps_cash_hours_and_currencies_apart_and_names_who_accepted_an_open_bill(saved_record, visit):
    two_models = {"steps": [{"shape": "single_call"}, {"shape": "single_call", "model": "small"}], "fee_per_task": 0.01}
    saved_record(decision("Both", two_models))
    saved_record(decision("Open", {"steps": [{"shape": "agent"}], "run_cost": 0.1}), cost_accepted_by="The CFO")
    saved_record(decision("Abroad", currency="EUR", dollar_rate=2))
    saved_record(decision("Not yet"), status="proposed")
    set_archived(saved_record(decision("Gone")).decision, True)
    dollars, euros = totals(Record.objects.all())
    assert (dollars.sums["cash"], dollars.sums["hours"], dollars.sums["ceiling"]) == pytest.approx((112, 300, 13))
    assert dict(dollars.by_provider) == pytest.approx({"openai": 102.5, "Own prices": 0.5, "Vendors": 9}, abs=0.001)
    assert (euros.currency, euros.sums["cash"]) == ("EUR", pytest.approx(5))
    text = visit("records").text
    assert "should spend $112 a month in cash, and free 300 hours" in text.replace(" ,", ",")
    assert "Open Accepted by The CFO" in text


def test_actuals_stand_beside_the_forecast_of_just_those_records_with_the_owner_of_a_look(saved_record, visit):
    measured, _ = saved_record(decision("Measured"), deciders=["Support"]), saved_record(decision("Other"))
    enter_first_live_month(measured, "2025-01", volume=1200, model_bill=40, handoffs=300)
    text = visit("records").text
    assert "Real cash a month, of 1 measured $40 forecast $2.50" in text
    assert "Real hours freed, of 1 measured 150 forecast 150" in text
    assert "more than twice the forecast of 10%. Support" in text


def test_columns_sort_and_the_whole_table_downloads_with_its_text_as_text(saved_record, client, monkeypatch):
    monkeypatch.setattr("advisor.views.decision_log.PER_PAGE", 2)
    for title, volume in (("=1+1", 2000), ("Small", 500), ("Large", 9000)):
        saved_record(decision(title, per_month=volume))
    assert [record.title for record in client.get("/records/?sort=-cash").context["page"]] == ["Large", "=1+1"]
    rows = list(csv.DictReader(io.StringIO(client.get("/records/?sort=cash&export=csv").content.decode("utf-8-sig"))))
    assert [(row["Title"], row["Cash a month"]) for row in rows] == [
        ("Small", "1.25"),
        ("'=1+1", "5"),
        ("Large", "22.5"),
    ]
    sheet = load_workbook(io.BytesIO(client.get("/records/?q=1%2B1&export=xlsx").content)).active
    assert (sheet.max_row, sheet["B2"].value, sheet["B2"].data_type, sheet["G2"].value) == (2, "=1+1", "s", 5)


def test_a_doubled_price_overturns_just_the_thin_ones_and_moves_a_real_bill_too(saved_record, client):
    saved_record(decision("Thin", instruction_tokens=100_000, minutes_by_hand=1))
    enter_first_live_month(saved_record(decision("Billed")), "2025-01", volume=1000, model_bill=3000)
    saved_record(decision("Roomy"))
    saved_record(decision("Elsewhere", {"steps": [{"shape": "single_call", "model": "small"}]}))
    page = client.get("/records/what-if/")
    found = {record.title: (effect.is_overturned, effect.cash_after) for record, effect in page.context["effects"]}
    assert found == {"Thin": (True, 500), "Billed": (True, pytest.approx(6000)), "Roomy": (False, 5)}
    assert not Record.objects.filter(overturned=True).exists()
    retired = Page.at(client, f"/records/what-if/?model={MODEL}&change=retired").text
    assert "3 of the 3 that use it" in retired and "Otherwise it gives way to doing it by hand" in retired


def test_the_track_record_shows_from_three_records_and_is_applied_once(saved_record, leads, visit):
    for hours in (10, 20, 40):
        assert "Your last" not in visit("compare", leads.pk).text
        enter_first_live_month(saved_record(decision()), "2025-01", volume=1000, handoffs=150, build_hours=hours)
    page = visit("compare", leads.pk).send(build_hours="10 to 30")
    assert "Your last 3 builds took 2 times their estimate" in page.text and "handed off 1.5 times" in page.text
    applied = page.send(do="track_record:build_hours")
    assert applied.value("build_hours") == "10 to 30"
    assert "× 2 by the track record: 34.6 hours" in applied.text
    again = visit("compare", leads.pk).send(do="track_record:build_hours")
    assert "× 2 by the track record: 34.6 hours" in again.text
    assert "no estimate of your own that it hasn't" in again.text


def test_a_new_review_starts_from_the_house_and_never_follows_it(visit):
    models = {"0-catalogue": MODEL, "0-discount": "20", "1-catalogue": "openai/gpt-4o-mini", "1-input": "0.1"}
    visit("house_defaults").send(currency="jpy", dollar_rate="150", hourly_rate="¥4,000", life_months="24", **models)
    page = visit("home").send(title="New").send(answer="yes").send(answer="yes").send(answer="yes").follow("compare")
    assert page.value("hourly_rate") == "4000" and "house default" in page.text
    assert page.value("builder_rate") == "15,000"  # still our guess, in yen
    before = Decision.objects.get().draft
    assert before["models"]["default"]["discount"] == 0.2
    visit("house_defaults").send(hourly_rate="9000", **{"1-input": "7"})
    assert Decision.objects.get().draft == before
    page.send(catalogue="openai/gpt-4o-mini")
    assert Decision.objects.get().parsed().models["default"].input == 0.1


def test_the_house_sets_the_discount_rate_and_the_freed_time_that_becomes_money(visit):
    visit("house_defaults").send(discount_rate="12", freed_time_used="50")
    visit("home").send(title="New")
    task = Decision.objects.get().parsed().task
    assert (task.discount_rate, task.freed_time_used, task.origin("discount_rate").kind) == (0.12, 0.5, "house")


def test_bad_house_defaults_are_refused_and_a_colleagues_are_shown_before_they_are_replaced(visit):
    mine = visit("house_defaults")
    assert "say how many EUR" in mine.send(currency="EUR").text
    assert "not in the catalogue" in mine.send(**{"0-catalogue": "openai/gpt-40"}).text
    assert "Give an id, or else both prices" in mine.send(**{"0-input": "2"}).text
    visit("house_defaults").send(hourly_rate="50")
    told = mine.send(hourly_rate="60")
    assert "changed this to 50 Yours is not saved yet: 60" in told.text
    assert visit("house_defaults").value("hourly_rate") == "50"
    assert told.send(keep_mine="hourly_rate").value("hourly_rate") == "60"


def test_a_discount_stays_with_its_model_when_a_colleague_removes_the_one_above(visit):
    visit("house_defaults").send(**{"0-catalogue": "openai/gpt-4o", "1-catalogue": "openai/gpt-4o-mini"})
    mine = visit("house_defaults")
    visit("house_defaults").send(**{"0-catalogue": "", "2-input": "1", "2-output": "2"})
    mine.send(**{"1-discount": "20", "2-catalogue": "openai/gpt-4o"})
    assert HouseDefaults.current().values["models"] == [
        {"catalogue": "openai/gpt-4o-mini", "discount": 0.2},
        {"input": 1, "output": 2},
        {"catalogue": "openai/gpt-4o"},
    ]


@pytest.mark.parametrize("first", [0, 1])
def test_an_amount_is_not_merged_unseen_into_another_currency(visit, first):
    changes = [{"currency": "JPY", "dollar_rate": "150"}, {"hourly_rate": "60"}]
    mine = visit("house_defaults")
    visit("house_defaults").send(**changes.pop(first))
    told = mine.send(**changes[0])
    assert "one of you changed the currency" in told.text
    assert HouseDefaults.current().version == 1
    told.send(currency="JPY")
    assert HouseDefaults.current().values["task"] == {"currency": "JPY", "dollar_rate": 150, "hourly_rate": 60}


def test_each_risk_adds_safeguards_and_one_that_is_unticked_shows_as_not_committed_to(leads, visit, client):
    risks = ["outside_text", "private_data", "sends_out"]
    page, (first, second, *_) = visit("save_record", leads.pk), obliged_by(risks)
    assert "make it send them" not in page.type(risks=risks[:2]).content.decode()
    assert "make it send them" in page.type(risks=risks).content.decode()
    text = page.send(deciders="Eng", risks=risks, ticked=[second]).text
    assert LEAK_WARNING in text and f"{first} not committed to" in text and f"{second} committed to" in text
    record = Record.objects.get()
    assert f"[ ] {first}" in client.get(f"/records/{record.pk}/export/madr/").content.decode()
    visit("amend", record.pk).send(context="Later")
    assert record.latest().data().risks == risks
    assert visit("save_record", leads.pk).html.count(" checked") == 4


def test_the_memo_has_the_range_the_worst_month_and_the_evidence_and_opens_by_its_link(saved_record, visit):
    record = saved_record(example("refunds"), review_on="2199-06-30")
    data, token = record.latest().data(), record.latest().links.create().token
    low, high = data.entry["payback_range"]
    assert low < data.entry["payback_months"] < high
    for page in (visit("memo", record.pk, 1), visit("shared_memo", token)):
        assert "To spend about $9,000 (90 hours of work) to build Chaining" in page.text
        assert f"{payback(low)} to {payback(high)}, 9 times in 10" in page.text
        assert f"Cash in the worst month {about(data.entry['worst_month']['cash'])} Model bills and fees" in page.text
        assert "In a pilot of 40 cases it got 78%" in page.text and "30 June 2199" in page.text
