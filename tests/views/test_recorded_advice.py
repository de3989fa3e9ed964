"""The save page, the record, its recheck, its successor and the log follow the one shortlist and the one winner."""

import json
import re

import pytest

from advisor.cli import main
from advisor.drafts.differences import result_changes
from advisor.drafts.draft import without_keys
from advisor.models import Decision, Record
from advisor.services import sharing
from advisor.services.decisions import begin_decision
from advisor.services.superseding import start_successor
from tests.courses import enter_first_live_month
from tests.helpers import case, result
from tests.pages import Page


def choices(page):
    select = re.search(r'<select name="chosen".*?</select>', page.html, re.DOTALL)[0]
    return [label.strip() for label in re.findall(r"<option[^>]*>([^<]*)", select)]


def with_references():
    given = case("advice-released-guesses") | {"guesses": []}
    given["options"][1:] = [
        {"name": "Routing", "like": "Single call", "reference": True, "steps": [{"shape": "routing"}]},
        {"name": "Chaining", "like": "Single call", "handoff_share": 0.05, "steps": [{"shape": "chaining"}]},
    ]
    return given


def test_the_save_page_offers_the_shortlist_and_advises_the_winner_alone(visit):
    given = case("advice-released-guesses")
    given["options"].append({"name": "Empty quote", "fee_per_task": 0})
    given["guesses"].append("options.Empty quote.fee_per_task")
    page = visit("save_record", begin_decision(given).pk)
    assert choices(page) == ["By hand, as today", "Single call (advised)"] and page.value("chosen") == "Single call"
    assert "or has no price" in page.send(chosen="Empty quote", deciders="Eng").text
    assert not Record.objects.exists()


def test_without_a_winner_nothing_is_advised_and_the_record_says_so(visit):
    given = case("advice-released-guesses")
    given["guesses"].append("options.Single call.build_hours")
    page = visit("save_record", begin_decision(given).pk)
    assert choices(page) == ["Choose one", "By hand, as today", "Single call"] and page.value("chosen") == ""
    assert "fill in the build hours of Single call" in page.text and "Choose an option" in page.send(deciders="A").text
    text = page.send(chosen="Single call", deciders="Eng").text
    assert "saved with no recommendation" in text and "overrules" not in text and " wins " not in text


def test_a_new_product_with_no_worth_yet_is_asked_for_it_and_cannot_be_saved(visit):
    given = case("advice-new-product")
    del given["task"]["value_per_task"]
    page = visit("save_record", begin_decision(given).pk)
    assert "fill in what a good result is worth" in page.text and 'name="chosen"' not in page.html


def test_who_accepted_a_ceiling_beside_the_option_is_not_asked_again(visit):
    page = visit("save_record", begin_decision(case("advice-running-agent")).pk)
    assert "Finance accepts its ceiling. $" in page.text and "for a month of such runs" in page.text
    assert "Finance accepts" not in page.type(chosen="Our agent").text
    text = page.send(deciders="Eng").text
    assert "Accepts the ceiling Finance" in text and "open" not in text.partition("Chosen:")[2][:900]


def test_a_record_and_its_link_lead_with_the_recommendation_and_keep_references_apart(client, visit, saved_record):
    record = saved_record(case("advice-released-guesses"))
    link = Page.at(client, sharing.share(record.latest(), "").get_absolute_url())
    for page in (visit("record", record.pk), link):
        # 12 months of $2,000 by hand, less $200 of hand-offs, $30 of upkeep and $2 of calls, and a build of $4,000
        assert "Go with Single call: after its build it saves about $17,200" in page.text
        assert "against doing it by hand" in page.text and "Routing earns its place only if" in page.text
        assert "$5,072" not in page.text  # the lifetime cost of Routing, on our guesses


@pytest.mark.parametrize("name", ["new-product", "running-agent", "one-more-branch", "released-guesses"])
def test_every_figure_of_a_record_opens_its_working(name, client, visit, saved_record):
    page = visit("record", saved_record(case(f"advice-{name}")).pk)
    figures = {link for link in page.links if "figure=" in link}
    assert len(figures) > 15 and {client.get(link).status_code for link in figures} == {200}


def test_a_record_that_overrules_leads_with_the_figures_of_what_was_chosen(visit, saved_record):
    record = saved_record(case("advice-close-call"), chosen="Agent", reason="To learn")
    lead, advice = visit("record", record.pk).text.split("This overrules the advice, which was Single call")
    assert "Chosen: Agent. Cash a month $23.68" in lead and "Gain over the life $20,004" in lead
    assert "Lean towards" not in lead and "Lean towards Single call" in advice


def test_a_record_whose_baseline_has_no_price_opens_everywhere(client, saved_record):
    given = case("advice-running-agent")
    given["models"]["none"] = {}
    given["options"][0]["steps"][0]["model"] = "none"
    record = saved_record(given, chosen="Our agent, capped")
    enter_first_live_month(record, "2025-01", volume=20_000)
    for page in ("", "revisions/1/memo/", "actuals/", "export/madr/", "export/xlsx/"):
        assert client.get(record.get_absolute_url() + page).status_code == 200, page


def test_a_new_product_is_never_done_by_hand(visit, saved_record):
    record = saved_record(case("advice-new-product"))
    enter_first_live_month(record, "2025-01", volume=5000, handoffs=250)
    for page in (
        visit("record", record.pk),
        visit("save_record", record.decision_id),
        visit("actuals", record.pk),
        visit("records"),
    ):
        assert "by hand" not in page.text.lower() and "earn" in page.text


def test_the_log_sums_savings_against_each_baseline_and_earnings_apart(visit, saved_record):
    saved_record(case("advice-new-product"))
    saved_record(case("advice-running-agent"))
    text = visit("records").text
    assert "all costs come to $42,884 a month. That saves $300 a month" in text
    assert "New products add $39,300 a month" in text and "$300 against Our agent" in text


def test_a_record_that_holds_far_over_its_forecast_needs_a_look_everywhere(
    client, visit, saved_record, tmp_path, capsys
):
    record, why = saved_record(case("advice-released-guesses")), "$9 a month in cash, more than twice the forecast"
    page = (
        visit("actuals", record.pk)
        .send(start_month="2025-01", went_live="2025-01", build_finished="yes")
        .send(month="2025-01", volume="400", model_bill="9")
    )
    assert "Still holds" in page.text and why in page.text and "Routing" not in page.text
    assert why in visit("record", record.pk).text and why in Page.at(client, "/records/?due=on").text
    path = tmp_path / "record.json"
    record.refresh_from_db()
    path.write_text(record.to_file().model_dump_json())
    assert main(["check", str(path)]) == 0 and "It needs a look. It spends $9" in capsys.readouterr().out
    assert main(["check", str(path), "--json"]) == 0 and why in json.loads(capsys.readouterr().out)["needs_a_look"][0]
    page.send(remove="2025-01")
    assert "No record matches" in Page.at(client, "/records/?due=on").text


def test_what_was_built_runs_in_the_successor_and_the_references_follow_it(saved_record):
    record = saved_record(with_references(), chosen="Chaining", reason="Fewer hand-offs")
    enter_first_live_month(record, "2025-01", volume=500, model_bill=10, handoffs=60, build_hours=90)
    assert start_successor(record, "Eng").running == "Chaining"
    draft = without_keys(Decision.objects.latest("pk").draft)
    found = result(draft)
    single_call, routing, chaining = found["options"]
    assert draft["options"][2]["running"] is True and found["baseline"]["name"] == "Chaining"
    assert (chaining["build"], chaining["run"]["cost"], chaining["monthly"]["upkeep"]) == (0, 0.02, 45)
    assert chaining["monthly"]["total"] == pytest.approx(10 + 60 * 5 + 45)
    assert routing["like"]["name"] == "Chaining" and routing["reference"]
    assert (routing["build"], routing["run"]["handoff_share"]) == pytest.approx((9000, 0.12))
    assert single_call["build"] == 4000


def test_an_overrun_confirms_no_guess_in_the_successor(saved_record):
    record = saved_record(with_references())
    enter_first_live_month(record, "2025-01", volume=400, build_hours=80, handoffs=80)
    chaining = result(without_keys(start_successor(record, "Eng").decision.draft))["options"][2]
    assert (chaining["unconfirmed"], chaining["build"]) == (["build_hours"], 12_000)


def test_the_system_that_was_replaced_stops_running(saved_record):
    record = saved_record(case("advice-running-agent"))
    enter_first_live_month(record, "2025-01", volume=20_000, handoffs=5000)
    old, chaining, capped = result(without_keys(start_successor(record, "Eng").decision.draft))["options"]
    assert (old["running"], capped["running"], chaining["like"]["name"]) == (False, True, "Our agent, capped")


def test_a_difference_names_the_recommendation_and_no_references_figures():
    before, after = with_references(), with_references()
    after["task"]["per_month"] = 40
    changes = {change.what: change for change in result_changes(result(before), result(after))}
    assert (changes["Recommended"].before, changes["Recommended"].after) == ("Single call", "By hand, as today")
    assert changes["Single call: people's time"].by == "−6 hours"
    assert not [what for what in changes if "Routing" in what]
