import json
import re
import tomllib

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from plotly import graph_objects

from advisor.charts.pilots import further_cases_chart, pilot_charts
from advisor.core.assess import assess
from advisor.examples import example
from advisor.models import Decision, Record
from advisor.services import restructuring
from advisor.services.decisions import begin_decision
from advisor.services.pilots import stamp_of
from advisor.services.superseding import start_successor
from tests.pages import Page


def cells(cases=50, **failing):
    """Each option fails on that many of the first cases."""
    rows = [
        f"{case},{name},{'fail' if case < count else 'pass'}"
        for name, count in failing.items()
        for case in range(cases)
    ]
    return "\n".join(["case,option,outcome", *rows])


def result_of(decision):
    decision.refresh_from_db()
    return assess(decision.parsed()).result


def handoffs(decision):
    return {entry["name"]: round(entry["run"]["handoff_share"], 6) for entry in result_of(decision)["options"]}


@pytest.fixture
def preview(visit):
    return lambda decision, text: visit("bring_pilot", decision.pk).send(pasted=text)


def use(page, **answers):
    """A browser sends no radio button that isn't ticked."""
    address, fields = page.filled(use=re.search(r'name="use" value="(\w+)"', page.html)[1])
    fields = {name: value for name, value in fields.items() if name not in ("failures", "adds")}
    return Page(page.client, page.client.post(address, fields | answers, follow=True))


@pytest.fixture
def piloted(leads, preview):
    use(preview(leads, cells(**{"Single call": 12})), failures="handed")
    leads.refresh_from_db()
    return leads


def test_the_plans_count_is_where_the_answer_really_changes(leads, visit, preview):
    count = int(
        re.search(r"If Single call hands off more than (\d+) of 50, build Draft", visit("plan_pilot", leads.pk).text)[1]
    )
    for failed, winner in ((count, "Single call"), (count + 1, "Draft and check")):
        use(preview(leads, cells(**{"Single call": failed})), failures="handed", adds="no")
        assert result_of(leads)["headline"]["winner"] == winner


def test_a_provisional_verdict_leads_to_a_plan_before_it_has_numbers(visit):
    page = visit("home").send(title="A task").send(answer="yes").send(answer="yes").send(answer="unsure")
    plan = page.follow("pilot/plan")
    assert "Run your best prompt on 50 real cases" in plan.text and "This needs the task's numbers" in plan.text


def test_a_plan_is_saved_as_a_proposed_record_that_waits_and_never_unseats_an_accepted_one(leads, visit, client):
    stale = visit("plan_pilot", leads.pk)
    saved = visit("plan_pilot", leads.pk).send(owner="<b>Ops</b>", due="2199-01-05")
    record = Record.objects.get()
    assert record.status == "proposed" and "&lt;b&gt;Ops&lt;/b&gt; runs it by 5 January 2199" in " ".join(
        saved.html.split()
    )
    assert "hands off more than" in client.get(f"/records/{record.pk}/export/madr/").content.decode()
    assert "Someone has saved this record" in stale.send(owner="Other", due="2199-01-05").text
    assert "waits for a pilot" not in visit("save_record", leads.pk).send(deciders="Eng", status="accepted").text
    assert "would take it out of force" in visit("plan_pilot", leads.pk).text


def test_the_import_asks_about_failures_and_strange_names_and_has_no_default(leads, preview):
    page = preview(leads, cells(**{"single_call": 5, "Big model": 2}))
    assert "checked" not in re.search(r"would you notice a failure.*?</fieldset>", page.html, re.DOTALL)[0]
    refused = use(page)
    assert "Say whether you would notice" in refused.text and "Choose their option" in refused.text
    shown = use(refused, failures="wrong", **{"option-1": "new:single_call"})
    assert "fill in what a wrong result costs" in shown.text
    shown = shown.send(error_cost="2")
    assert "fill in how often people get it wrong" in shown.text
    assert re.search("Go with|Lean towards", shown.send(error_share_by_hand="2").text)
    assert [entry["name"] for entry in result_of(leads)["options"] if "measured" in entry] == [
        "Single call",
        "Big model",
    ]


def test_further_cases_are_added_once_and_a_colleagues_pilot_is_not_replaced_unseen(piloted, preview):
    mine, theirs = (preview(piloted, cells(**{"Single call": failed})) for failed in (8, 0))
    for _ in range(2):
        use(mine, failures="handed", adds="yes")
    assert (result_of(piloted)["pilot"]["cases"], handoffs(piloted)["Single call"]) == (100, 0.2)
    told = use(theirs, failures="handed", adds="no")
    assert "Someone has changed this decision's pilot" in told.text and result_of(piloted)["pilot"]["cases"] == 100
    use(told, failures="handed", adds="no")
    assert handoffs(piloted)["Single call"] == 0


def test_the_pages_show_the_value_in_use_and_what_it_rests_on(piloted, visit, client):
    page = visit("compare", piloted.pk)
    assert "24% in the pilot. You had 8%" in page.text and "Pilot Draft and check too" in page.text
    assert "not in use: the pilot measured 24%" in visit("option", piloted.pk, piloted.draft["options"][0]["_key"]).text
    assert "a pilot of 50 cases" in page.follow(r"Single%20call\.lifetime").text
    assert "Worth of 50 more cases" in visit("pilot", piloted.pk).follow(r"figure=pilot\.\d+\.worth").text


def test_a_count_shows_its_interval(leads, visit):
    assert "24% (15% to 35%)" in visit("compare", leads.pk).send(handoff_share="12/50").text


def test_its_rows_follow_a_rename_and_no_later_option_inherits_them(piloted, visit):
    key = piloted.draft["options"][0]["_key"]
    visit("option", piloted.pk, key).send(name="One call")
    assert handoffs(piloted)["One call"] == 0.24
    restructuring.remove_option(piloted, key, "")
    visit("option", piloted.pk, restructuring.add_option(piloted, "single_call", "")).send(name="One call")
    assert not any("measured" in entry for entry in result_of(piloted)["options"])


def test_removing_it_brings_the_typed_numbers_back(piloted, visit, client):
    client.post(f"/decisions/{piloted.pk}/pilot/change/", {"remove": stamp_of(piloted)})
    assert handoffs(piloted)["Single call"] == 0.08
    client.post(f"/decisions/{piloted.pk}/undo/")
    assert handoffs(piloted)["Single call"] == 0.24


def test_it_offers_to_settle_an_unsure_answer_and_waits_to_be_asked(db, visit, client):
    decision = begin_decision(example("refunds"))
    assert "Single call got 68% of 40 cases right" in visit("pilot", decision.pk).text
    for answer in ("yes", "no"):  # the second comes from a stale page
        client.post(f"/decisions/{decision.pk}/pilot/change/", {"settle": f"one_call_enough:{answer}"})
    decision.refresh_from_db()
    assert decision.draft["answers"]["one_call_enough"] == "yes"
    result = result_of(decision)
    for chart in (*pilot_charts(result), further_cases_chart(result)):
        assert graph_objects.Figure(json.loads(re.sub(r"var\([^\"]*", "red", json.dumps(chart.figure)))).data


def test_a_download_and_a_record_hold_its_numbers_and_the_recheck_holds_actuals_to_its_interval(db, visit, client):
    decision = begin_decision(example("refunds"))
    downloaded = tomllib.loads(client.get(f"/decisions/{decision.pk}/download/").content.decode())
    assert result_of(begin_decision(downloaded)) == result_of(decision)
    assert "A pilot of 40 cases" in visit("save_record", decision.pk).send(status="accepted", deciders="Eng").text
    record = Record.objects.get()
    visit("actuals", record.pk).send(start_month="2025-01", went_live="2025-01", build_finished="yes")
    assert (
        "outside the interval"
        not in visit("actuals", record.pk).send(month="2025-01", volume="1000", handoffs="200").text
    )
    assert (
        "outside the interval" in visit("actuals", record.pk).send(month="2025-02", volume="1000", handoffs="440").text
    )
    exported = SimpleUploadedFile("record.json", client.get(f"/records/{record.pk}/export/json/").content)
    Record.objects.update(archived=True)  # or the import would be recognised
    assert "agreed with a recomputation" in visit("home").send(open="", file=exported).text
    assert handoffs(start_successor(record, "").decision) == {"Single call": 0.25, "Chaining": 0.32}


def test_a_file_that_only_names_its_results_waits_for_them(db, visit, preview):
    decision = begin_decision(example("leads") | {"pilot": {"results": "../pilot.csv", "failures": "handed"}})
    assert "Bring it on the Pilot page" in visit("pilot", decision.pk).text
    use(preview(decision, cells(**{"Single call": 12})), failures="handed")
    assert handoffs(Decision.objects.get())["Single call"] == 0.24


@pytest.mark.parametrize(("past", "winner"), [(0, "Single call"), (1, "Draft and check")])
def test_a_plan_of_further_cases_counts_the_earlier_ones(past, winner, leads, visit, preview):
    use(preview(leads, cells(**{"Single call": 3})), failures="handed")
    plan = Page.at(visit("home").client, f"/decisions/{leads.pk}/pilot/plan/?cases=50").text
    count = int(re.search(r"If Single call hands off more than (\d+) of 50, build Draft", plan)[1])
    use(preview(leads, cells(**{"Single call": count + past})), failures="handed", adds="yes")
    assert result_of(leads)["headline"]["winner"] == winner


def test_an_answer_that_a_pilot_settles_leads_to_the_questions_that_it_opens(db, visit, client):
    decision = begin_decision(example("refunds"))
    settled = client.post(f"/decisions/{decision.pk}/pilot/change/", {"settle": "one_call_enough:no"})
    assert settled.url == f"/decisions/{decision.pk}/questions/dependent_steps/"
    assert "The questions aren't finished, and the record will say so" in visit("save_record", decision.pk).text


def test_a_pilots_owner_and_deadline_are_not_taken_for_the_decisions(leads, visit):
    visit("plan_pilot", leads.pk).send(owner="Ops", due="2199-01-05")
    page = visit("save_record", leads.pk)
    assert not page.value("deciders") and not page.value("review_on")


def test_names_on_the_chart_stay_apart_when_options_score_alike(leads, preview):
    use(preview(leads, cells(**{"Single call": 5, "Draft and check": 5})), failures="handed")
    layout = pilot_charts(result_of(leads))[1].figure["layout"]
    first, second = (label["ay"] for label in layout["annotations"])
    assert abs(first - second) * layout["height"] > 16
