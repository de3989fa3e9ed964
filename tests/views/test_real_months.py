"""A record's real months, on its pages. Every figure here is worked by hand.

A task of 1,000 a month costs $3,000 by hand and $400 with the option: a bill of $100, and 100 hand-offs at $3.
Its build is 100 hours at $100, and takes a month. The calendar starts in January 2025.
"""

import json

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from advisor.cli import main
from advisor.core.analysis.so_far import so_far
from advisor.core.assess import assess
from advisor.models import Decision, Record
from advisor.models.portfolio import outlooks, totals
from advisor.services.actuals import enter_actuals, say_progress
from advisor.services.decisions import set_archived
from advisor.services.records import add_amendment, amend_record, recheck_and_note
from advisor.services.superseding import start_successor
from tests.pages import Page

approx = pytest.approx
AS_FORECAST = {"volume": 1000, "model_bill": 100, "handoffs": 100}
OURS = {
    "name": "Ours",
    "steps": [{"shape": "single_call"}],
    "run_cost": 0.1,
    "handoff_share": 0.1,
    "build_hours": 100,
    "build_months": 1,
}
VENDOR = {"name": "Vendor", "fee_per_task": 2, "handoff_share": 0.1, "build_months": 1}
RIVAL = OURS | {"name": "Rival", "run_cost": 0.2, "build_hours": 110, "build_months": 2}


def decision(*options, **task):
    return {
        "format": 1,
        "title": "Sorting mail",
        "answers": {"unbounded_cost_accepted": "yes"},
        "task": {"per_month": 1000, "minutes_by_hand": 6, "hourly_rate": 30, "builder_rate": 100} | task,
        "models": {"default": {"input": 2, "output": 8}},
        "options": list(options or [OURS]),
    }


@pytest.fixture
def started(saved_record):
    def start(given=None, *, live=None, built=False, details=None, **months):
        """Each month is given as m2={...}, for February."""
        given = given or decision()
        record = saved_record(given, **{"chosen": given["options"][0]["name"]} | (details or {}))
        say_progress(record, "", start_month="2025-01", went_live=live and f"2025-{live:02}", build_finished=built)
        for name, figures in months.items():
            enter_actuals(record, f"2025-{int(name[1:]):02}", "", **figures)
        record.refresh_from_db()
        return record

    return start


def nets(record):
    return [row.net for row in so_far(record.to_file().course())]


def lifetimes(record):
    return {row["name"]: row["lifetime"] for row in recheck_and_note(record).options}


def check(record, tmp_path):
    (tmp_path / "record.json").write_text(record.to_file().model_dump_json())
    return main(["check", str(tmp_path / "record.json")])


def test_a_bill_for_test_calls_does_not_make_it_live(started, visit):
    record = started(m1={"build_hours": 20, "model_bill": 5})
    assert "Still building, and $2,005 behind" in visit("actuals", record.pk).text
    assert (record.build_overrun, record.actual_cash) == (None, None)
    assert lifetimes(record)["Ours"] == approx(8000 + 0.8 * 3000 + 10.2 * 400)  # a fifth of its build is done


def test_a_live_month_does_not_erase_the_build(started, visit):
    record = started(live=2, m2=AS_FORECAST | {"build_hours": 0})
    assert "it is $7,400 behind" in visit("actuals", record.pk).text
    enter_actuals(record, "2025-03", "", **AS_FORECAST, build_hours=2)
    assert nets(record) == approx([-7400, -4800])
    assert lifetimes(record)["Ours"] == approx(9800 + 9 * 400)
    assert (record.build_overrun, record.estimated_handoffs) == (None, None)


def test_a_finished_build_costs_its_own_hours_and_joins_the_track_record(started, visit):
    record = started(live=2, m1={"build_hours": 30}, m2=AS_FORECAST)
    page = visit("actuals", record.pk).send(build_finished="yes")
    assert "Only 30 of its 100 hours are entered" in page.text and not record.to_file().progress.build_finished
    assert "its build is finished" in page.send(build_finished="yes", confirm="30").text
    record.refresh_from_db()
    assert nets(record) == approx([-3000, -400])
    assert (record.build_overrun, record.estimated_handoffs) == approx((0.3, 0.1))


def test_a_finished_build_with_no_hours_entered_costs_its_plan(started):
    assert nets(started(live=2, built=True, m2=AS_FORECAST)) == approx([-7400])


def test_no_tasks_while_it_is_built_overturn_nothing(started, tmp_path):
    assert check(started(m1={"volume": 0, "build_hours": 0}), tmp_path) == 0


@pytest.mark.parametrize("counts_as", ["partial", "left_out"])
def test_a_first_month_of_three_days_holds_once_it_is_marked(started, visit, client, tmp_path, counts_as):
    record = started(live=2, m2={"volume": 10, "handoffs": 9, "model_bill": 1})
    assert "mark that month as partial" in visit("actuals", record.pk).text
    page = Page.at(client, f"/records/{record.pk}/actuals/?month=2025-02").send(counts_as=counts_as)
    assert "Still holds" in page.text and "needs a look" not in page.text
    assert check(record, tmp_path) == 0
    assert nets(record) == approx([-10_000 + 30 - 27 - 1])


def test_ten_tasks_weigh_as_ten(started):
    few = {"volume": 10, "handoffs": 9, "counts_as": "partial"}
    record = started(live=2, m2=AS_FORECAST, m3=AS_FORECAST, m4=AS_FORECAST, m5=few)
    assert record.actual_handoffs == approx(309 / 3010)
    assert recheck_and_note(record).values["task", "per_month"] == 1000


def test_the_months_between_and_a_blank_bill_are_filled_in_at_the_measured_rates(started):
    record = started(live=2, m2={"volume": 1000, "model_bill": 200, "handoffs": 200}, m11={"volume": 1000})
    assert nets(record) == approx([-10_000 + 2200 * months for months in range(1, 11)])
    assert (record.actual_cash, recheck_and_note(record).remaining_months) == approx((200, 1))


def test_a_vendors_invoice_replaces_its_forecast_fee(started, visit):
    record = started(decision(VENDOR), live=2)
    page = visit("actuals", record.pk)
    assert "Model bill" not in page.text
    assert "Still holds" in page.send(month="2025-02", volume="1000", handoffs="100", fees="1,800").text
    assert nets(record) == approx([900]) and lifetimes(record)["Vendor"] == approx(10 * 2100)
    enter_actuals(record, "2025-02", "", fees=3600)
    found = recheck_and_note(record)
    assert (found.cause, found.values["options", 0, "fee_per_task"]) == ("fees", approx(4))
    assert nets(record) == approx([-900]) and Record.objects.get().actual_cash == approx(3600)


@pytest.mark.parametrize("invoice", [1800, 2000])
def test_a_yearly_commitment_stands_whether_or_not_an_invoice_shows_it(started, invoice):
    record = started(decision(VENDOR | {"fee_minimum_per_year": 24_000}), live=2, m2={"volume": 1000, "fees": invoice})
    assert lifetimes(record) == approx({"Vendor": 10 * 2300, "today": 10 * (3000 + 2000)})
    assert start_successor(record, "").decision.parsed().options[0].committed_months == 11


def test_a_contracts_years_run_from_when_it_went_live(started):
    given = decision(VENDOR | {"fee_minimum_per_year": 48_000}, growth=0.1, growth_per="month", life_months=24)
    record = started(given, live=2, m12={"volume": 1000 * 1.1**11})
    short_in_its_first_year = 48_000 - sum(1800 * 1.1**k for k in range(1, 13))
    assert lifetimes(record)["Vendor"] == approx(
        sum(2100 * 1.1**k for k in range(12, 24)) + short_in_its_first_year / 12
    )


def test_more_hand_offs_than_tasks_is_a_question(started, visit):
    record = started(live=2)
    page = visit("actuals", record.pk)
    assert "Does Tasks count those" in page.send(month="2025-02", volume="100", handoffs="900").text
    assert "than the 1,000 tasks expected. How many" in page.send(month="2025-02", handoffs="1200").text
    assert "How many tasks were there?" in page.send(month="2025-02", handoffs="5", counts_as="partial").text
    assert not record.actuals.exists()


@pytest.mark.parametrize("worth", [{"value_per_task": 3}, {"revenue_per_month": 3000}])
def test_a_new_product_that_earns_a_sixth_needs_a_look(started, worth):
    given = decision(today="nothing", minutes_by_hand=0, **worth)
    record = started(given, live=2, built=True, m2={"volume": 1000 / 6})
    assert not record.overturned
    assert "can't repay its build within its life of 12 months: it ends $5,233 behind" in record.reasons_to_look


def test_tasks_that_nobody_has_said_are_live_are_asked_about(started, visit):
    page = visit("actuals", started(m2={"volume": 1000, "handoffs": 990}).pk)
    assert "nobody has said that it went live" in page.text
    assert "before its start month" in page.send(went_live="2024-12").text
    assert "hasn't begun" in page.send(went_live="2162-01").text
    assert "Overturned" in page.send(went_live="2025-02").text


def test_what_two_people_say_of_its_progress_is_merged(started, visit):
    record = started()
    mine = visit("actuals", record.pk)
    visit("actuals", record.pk).send(went_live="2025-02")
    assert "changed this to 2025-02 Yours is not saved yet: 2025-03" in mine.send(went_live="2025-03").text
    assert "It went live in 2025-02, and its build is finished" in mine.send(build_finished="yes").text


def test_the_start_month_is_that_of_the_first_acceptance(saved_record):
    record = saved_record(decision(), status="proposed")
    assert record.said().start_month is None and not record.calendar_steps.exists()
    first = add_amendment(record, "", status="accepted")
    assert record.to_file(add_amendment(record, "", context="Later")).start_month == f"{first.saved_at:%Y-%m}"


def test_a_recheck_goes_on_with_the_rollout(started):
    record = started(decision(OURS | {"rollout_months": 4}), live=2, built=True, m2={"volume": 125}, m3={"volume": 375})
    assert recheck_and_note(record).values["task", "per_month"] == approx(1000)
    assert lifetimes(record)["Ours"] == approx(9 * 400 + (0.375 + 0.125) * 2600)
    assert nets(record) == approx([-10_000 + 325, -10_000 + 1300])


def test_a_rival_is_built_from_the_month_reached_while_the_choice_does_the_work(started):
    record = started(decision(OURS, RIVAL), live=2, built=True, m4=AS_FORECAST)
    assert lifetimes(record) == approx({"today": 8 * 3000, "Ours": 8 * 400, "Rival": 11_000 + 2 * 400 + 6 * 500})


def test_a_contract_has_fewer_months_to_run(started):
    old = VENDOR | {"fee_per_task": 0, "fee_per_month": 2000, "running": True, "committed_months": 6}
    record = started(decision(OURS, old), live=2, built=True, m4=AS_FORECAST)
    assert lifetimes(record)["Ours"] == approx(8 * 400 + 2 * 2000)
    assert nets(record) == approx([-10_100, -10_200, -10_300])


def test_growth_goes_on_from_the_measured_volume_and_a_successor_starts_there(started):
    given = decision(OURS, RIVAL, growth=0.1, growth_per="month")
    record = started(given, live=2, built=True, m1={"build_hours": 120}, m3={"volume": 2420, "model_bill": 242})
    assert lifetimes(record)["Ours"] == approx(sum(0.4 * 2420 * 1.1**k for k in range(1, 10)))
    assert recheck_and_note(record).changes["volume"] == "the volume is 2,420 a month, against a forecast of 1,210"
    assert (record.actual_cash, record.grown_cash) == approx((242, 121))
    document = start_successor(record, "").decision.parsed()
    ours, rival = document.options
    assert (document.task.per_month, document.task.growth, document.task.life_months) == approx((2662, 0.1, 12))
    assert (ours.running, ours.build_hours, rival.build_months) == (True, 120, 2)


def test_a_successor_of_a_build_under_way_has_only_its_rest(started):
    record = started(decision(OURS | {"build_months": 4}), m1={"build_hours": 25, "model_bill": 5})
    [ours] = start_successor(record, "").decision.parsed().options
    assert (ours.running, ours.build_hours, ours.build_months, ours.run_cost) == (False, 75, 3, 0.1)


@pytest.mark.parametrize(("chosen", "saving", "hours"), [("Ours", 2600, 90), ("Better", 2750, 95)])
def test_a_chain_keeps_what_it_has_saved(started, saved_record, chosen, saving, hours):
    record = started(live=2)
    better = OURS | {"name": "Better", "handoff_share": 0.05, "build_hours": 5}
    for choice in ("Ours", chosen):
        successor = saved_record(decision(OURS | {"running": True}, better), chosen=choice, status="proposed")
        amend_record(successor, {"status": "accepted"}, "", seen_revision=1, supersedes=record)
        record = successor
    [company] = totals(Record.objects.all())
    assert (company.sums["count"], company.sums["saving"], company.sums["hours"]) == approx((1, saving, hours))
    assert outlooks(Record.objects.all(), "2162-01")["USD"].freed == approx(12 * hours)


def test_a_record_that_is_imported_again_is_recognised(started, visit):
    record = started(live=2, m2=AS_FORECAST)
    exported = json.loads(record.to_file().model_dump_json())

    def upload():
        return visit("home").send(open="", file=SimpleUploadedFile("r.json", json.dumps(exported).encode()))

    assert f"That is record {record.pk}, which is here already" in upload().text
    exported["actuals"][0]["volume"] = 900
    assert "the file has revisions or actuals that it lacks" in upload().text
    assert Record.objects.count() == Decision.objects.count() == 1
    set_archived(record.decision, True)
    upload(), upload()
    copy = Record.objects.get(archived=False)
    assert copy.said() == record.said() and copy.outturns.get().hours_freed == approx(80)


def test_two_revisions_that_choose_differently_show_the_change_in_the_money(started, visit):
    record = started(decision(OURS, RIVAL))
    add_amendment(record, "", chosen="Rival")
    text = visit("compare_revisions", record.pk).text
    assert "build $10,000 $11,000 (+$1,000)" in text and "cash a month $100 $200 (+$100)" in text
    assert "gain over its life $18,600 $14,000 (−$4,600)" in text


@pytest.mark.parametrize("status", ["rejected", "superseded", "deprecated"])
def test_a_retired_record_is_never_said_to_hold(started, visit, status):
    record = started(live=2, m2=AS_FORECAST)
    add_amendment(record, "", status=status)
    text = visit("actuals", record.pk).text
    assert f"Not in force: this record is {status}" in text and "Still holds" not in text


def test_cash_above_the_accepted_ceiling_is_flagged(started):
    agent = OURS | {"steps": [{"shape": "agent", "max_turns": 2, "turns": 2}]}
    record = started(decision(agent), live=2, built=True, details={"cost_accepted_by": "Finance"}, m2=AS_FORECAST)
    assert (record.ceiling, record.reasons_to_look) == (approx(100), "")
    enter_actuals(record, "2025-03", "", volume=1000, model_bill=130)
    assert (
        record.reasons_to_look == "In 2025-03 it spent $130 in cash, above the ceiling of $100 that Finance accepted."
    )


@pytest.mark.parametrize(
    ("fees", "ceiling"),
    [
        ({"fee_per_attempt": 0.5, "fee_per_month": 100, "seats": 10, "fee_per_seat": 30}, 2900),
        ({"included_tasks": 950}, 100),
        ({"fee_minimum_per_year": 36_000}, 3000),
    ],
)
def test_a_month_at_the_ceiling_has_every_kind_of_fee(saved_record, fees, ceiling):
    assert saved_record(decision(VENDOR | fees), chosen="Vendor").ceiling == approx(ceiling)


def test_the_portfolio_adds_up_the_coming_year_beside_what_happened(started, visit):
    started(decision(OURS | {"rollout_months": 2}), live=2, m2={"volume": 250, "model_bill": 40, "handoffs": 50})
    say_progress(started(decision(VENDOR)), "", start_month="2025-04")
    outlook = outlooks(Record.objects.all(), "2025-03")["USD"]
    assert [month["spent"] for month in outlook.coming] == approx([75, 100, *[1900] * 10])
    assert [month["freed"] for month in outlook.coming] == approx([67.5, 90, *[180] * 10])
    [past] = outlook.past
    assert [past[key] for key in ("spent", "forecast_spent", "freed", "forecast_freed")] == approx([40, 25, 20, 22.5])
    assert "$22,800 in cash over the coming twelve months, and free 2,160 hours" in visit("records").text


def test_real_hand_offs_take_the_place_of_a_logs_in_the_recheck_and_in_a_successor(started):
    log = {"turns": [1, 1, 2, 2], "success": [1, 0, 1, 0], "input_tokens": [900] * 6, "output_tokens": [50] * 6}
    logged = OURS | {"steps": [{"shape": "agent", "runs": log, "max_turns": 1, "failures": "handed"}]}
    given = decision(logged)
    record = started(given, live=2, m2={"volume": 1000, "handoffs": 600})
    assert record.latest().data().results["options"][0]["run"]["handoff_share"] == 0.75
    successor = assess(start_successor(record, "").decision.parsed())
    assert successor.result["options"][0]["run"]["handoff_share"] == approx(0.6)
