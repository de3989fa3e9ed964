"""The comparison, used as a browser without scripts would."""

import re

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from advisor.core.assess import assess
from advisor.drafts import marks
from advisor.examples import example
from advisor.models import Decision
from advisor.runlogs import read_logs
from advisor.services.decisions import begin_decision
from advisor.services.editing import change_draft
from advisor.services.run_logs import use_log_for_step
from tests.helpers import CASES
from tests.pages import Page

AGENT = ("no", "no", "yes", "yes")


def latest():
    return Decision.objects.latest("pk")


def named(name):
    return next(option for option in latest().draft["options"] if option["name"] == name)


def of(name, **texts):
    """The fields of one option."""
    return {f"{named(name)['_key']}-{key}": text for key, text in texts.items()}


def entry(name):
    return next(found for found in assess(latest().parsed(), False).result["options"] if found["name"] == name)


@pytest.fixture
def started(visit):
    def start(*answers):
        page = visit("home").send(title="A task")
        for answer in answers:
            page = page.send(answer=answer, **({"cost_accepted_by": "Finance"} if "Who accepts" in page.text else {}))
        return visit("compare", latest().pk)

    return start


@pytest.fixture
def estimated(reviewed):
    return reviewed("yes", "yes", "yes", per_month="5000", build_hours="40", handoff_share="8")


def test_five_numbers_on_the_start_reach_a_recommendation(started):
    page = started("yes", "yes", "yes")
    assert "Single call fits. Does it pay?" in page.text and "Shortlist" not in page.text and "turns" not in page.text
    page = page.send(per_month="5000", minutes_by_hand="6", hourly_rate="40", build_hours="40", handoff_share="8")
    # $18,340 a month for the 11.75 months after a build of a quarter of a month, less $4,000.
    assert "Go with Single call: after its build it saves about $211,000 in staff time over 12 months" in page.text
    assert "Cash spent a month $27 + $33 upkeep Time freed a month, not cash 460 hours" in page.text
    assert "Hours freed a month: 460 hours" in page.follow("hours_freed").text


def test_the_start_asks_for_turns_only_when_a_candidate_loops(started, estimated):
    assert "Typical agent turns" not in estimated.text
    assert "Typical agent turns" in estimated.send(do="shortlist_shape:agent").text
    assert "Typical agent turns" in started(*AGENT).text


def test_a_winner_that_new_answers_rule_out_gets_a_notice_and_can_come_back(estimated, visit):
    page = visit("question", latest().pk, "one_call_enough")
    for answer in ("no", "yes", "no", "no", "no", "no"):
        page = page.send(answer=answer)
    page = visit("compare", latest().pk)
    assert "Your answers now rule out Single call" in page.text and "Go with" not in page.text
    assert "Single call × 1.5" in page.text
    bring_back = f"bring_back:{named('Single call')['_key']}"
    assert "Say what share" in page.send(handles="", do=bring_back).text
    page = page.send(handles="55 to 65", do=bring_back)
    assert "does part of the task" in page.text and "now rule out" not in page.text
    assert named("Single call")["handoff_share"] == "0.35 to 0.45"


def test_a_new_product_is_asked_what_a_result_is_worth(started):
    page = started(*AGENT).send(per_month="900", minutes_by_hand="0", hourly_rate="0")
    assert "If nobody does it today, say so" in page.text
    page = page.send(who="nobody", build_hours="300", handoff_share="15")
    assert "is worth more than $" in page.text and "Go with" not in page.text
    page = page.send(value_per_task="12")
    assert "Go with Agent: after its build it earns about" in page.text
    assert "by hand" not in page.text.replace("People, by hand", "").lower()


def test_with_a_running_system_savings_are_against_it(started):
    page = started(*AGENT).send(who="system")
    page = page.send(
        per_month="6000",
        minutes_by_hand="10",
        hourly_rate="30",
        **of("Our current system", run_cost="0.02", handoff_share="20"),
        **of("Agent", build_hours="100", handoff_share="5"),
    )
    assert "on what runs today" in page.text
    assert entry("Agent")["saving"] == pytest.approx(
        4500 + 120 + 13.33 - 83.33 - entry("Agent")["monthly"]["model"], 0.01
    )
    assert "runs today" not in page.send(who="people").text
    assert page.follow("/compare/").send(who="system").value(*of("Our current system", run_cost="")) == "0.02"


def test_an_absurd_code_review_is_questioned_and_starts_from_its_kind(started):
    page = started("yes", "yes", "yes").send(
        kind="reviewing_a_change", per_month="131,246", minutes_by_hand="10", hourly_rate="100"
    )
    assert "the full-time work of about 120 people" in page.text and "214,495" not in page.text
    assert "These sizes are our assumptions" in page.text
    assert entry("Single call")["run"]["cost"] == pytest.approx(0.0504)


def test_a_capped_agents_ceiling_is_accepted_beside_it(estimated):
    page = estimated.send(do="shortlist_shape:agent").send(**of("Agent", build_hours="50", handoff_share="1"))
    assert "At most $1.11 a run, or $5,539 for a month of such runs" in page.text.replace(" ,", ",")
    assert "Go with Single call" in page.text and "open-ended" not in page.text
    assert "Go with Agent" in page.send(**of("Agent", ceiling_accepted_by="Dana")).text


def test_an_agent_without_a_ceiling_leads_to_the_cost_question(estimated, visit):
    page = visit("option", latest().pk, named("Agent")["_key"]).send(max_turns="").follow("/compare/")
    assert "It has no ceiling" in page.text and page.follow("unbounded_cost_accepted")


def test_a_taken_value_shows_its_source_and_typing_over_it_makes_it_the_options_own(estimated):
    page = estimated.send(do="shortlist_shape:routing")
    assert re.search(rf'name="{next(iter(of("Routing", build_hours="")))}"[^>]*placeholder="60"', page.html)
    page = page.send(**of("Routing", build_hours="70"))
    assert named("Routing")["build_hours"] == 70
    page = page.send(**of("Routing", build_hours=""))
    assert entry("Routing")["build"] == 6000
    assert "Take Routing off" not in page.send(do=f"set_aside:{named('Routing')['_key']}").html


@pytest.mark.parametrize(
    ("added", "name"),
    [
        ("quote", "Vendor's quote"),
        ("running", "Our current system"),
        ("branch", "One more branch"),
        ("agent_for_misses", "An agent for the misses"),
    ],
)
def test_each_addition_is_one_click_and_our_guesses_at_it_never_win(added, name, estimated):
    page = estimated.send(do=f"add:{added}")
    assert page.value(*of(name, upkeep_per_month="")) is not None
    assert not entry(name)["reference"] and not entry(name)["confirmed"] and f"Go with {name}" not in page.text


def test_an_empty_quote_shows_no_figures_and_has_a_wait_only_once_it_states_one(estimated, visit):
    assert not [link for link in estimated.send(do="add:quote").links if "figure=options.Vendor" in link]
    page = visit("option", latest().pk, named("Vendor's quote")["_key"]).send(do="add_wait").send(tool_seconds="30")
    assert "The vendor's wait" in page.text and not entry("Vendor's quote")["ruled_out"]


def test_the_ladder_has_every_shape_of_an_example_and_saves_none(visit, leads):
    page = visit("compare", leads.pk)
    assert page.html.count('class="to-win"') == 9 and len(latest().draft["options"]) == 4
    assert "Times the cost of a single call: 5" in page.follow(r"Voting\.times_a_call").text
    page.send(do="shortlist_shape:voting")
    assert (named("Voting")["like"], named("Voting")["reference"]) == ("Single call", False)


def test_the_notice_of_a_conversion_comes_with_the_first_keystroke_and_stays_until_dismissed(visit):
    visit("home").send(
        open="", file=SimpleUploadedFile("d.toml", (CASES / "advice-released-guesses.toml").read_bytes())
    )
    page = visit("compare", latest().pk)
    assert "nobody had estimated" not in page.text
    assert "nobody had estimated" in page.type(per_month="77").content.decode()
    assert "nobody had estimated" not in Page.at(page.client, page.url).send(do="dismiss").text


def test_an_edit_that_changes_the_fields_draws_them_again(started):
    page = started("yes", "yes", "yes")
    assert "HX-Reselect" not in page.type(per_month="9")
    response = page.type(who="nobody")
    assert response["HX-Reselect"] and "task-value_per_task" in response.content.decode()


def import_a_log_of_failures(visit, failures):
    rows = "".join(f"{run},2000,100,{'true' if run < 51 else 'false'}\n" for run in range(300))
    log = SimpleUploadedFile("log.csv", f"run_id,input_tokens,output_tokens,success\n{rows}".encode())
    preview = visit("import_log", latest().pk, named("Agent")["steps"][0]["_key"]).send(files=log)
    assert "17% of these runs succeeded" in preview.text
    return preview.send(use=re.search(r'name="use" value="(\w+)"', preview.html)[1], failures=failures)


@pytest.mark.parametrize(("failures", "shares"), [("handed_off", (0.83, 0)), ("go_out_wrong", (0, 0.83))])
def test_a_logs_failures_are_shown_asked_about_and_priced(failures, shares, reviewed, visit):
    reviewed(*AGENT)
    assert "priced as if" not in import_a_log_of_failures(visit, failures).text
    assert logged_shares() == pytest.approx(shares)


def logged_shares():
    agent = next(option for option in latest().parsed().options if option.name == "Agent")
    return agent.handoff_share, agent.error_share


def test_the_share_that_failed_goes_with_its_log(reviewed, visit):
    reviewed(*AGENT)
    before, step = logged_shares(), named("Agent")["steps"][0]["_key"]
    import_a_log_of_failures(visit, "handed_off")
    flawless = read_logs([SimpleUploadedFile("log.csv", b"run_id,input_tokens,output_tokens,success\n1,9,5,yes\n")])
    use_log_for_step(latest(), step, flawless.runs, "Ann")
    assert logged_shares() == (0, 0)
    visit("option", latest().pk, named("Agent")["_key"]).send(do=f"forget_log:{step}")
    assert logged_shares() == before


def test_a_share_that_an_older_draft_copied_from_its_log_goes_with_it_too(reviewed, visit):
    reviewed(*AGENT)
    before, step = logged_shares(), named("Agent")["steps"][0]["_key"]
    import_a_log_of_failures(visit, "keep")

    def copy_the_share(draft):
        agent = next(option for option in draft["options"] if option["name"] == "Agent")
        marks.state(agent, "handoff_share", 0.83, "measured from the log")

    change_draft(latest(), "Importing a log", "Ann", copy_the_share)
    assert latest().portable()["options"][0]["steps"][0]["failures"] == "handed"
    visit("option", latest().pk, named("Agent")["_key"]).send(do=f"forget_log:{step}")
    assert logged_shares() == before


def test_a_logs_failures_can_be_priced_later_and_the_typical_turns_return_without_it(reviewed, visit):
    reviewed(*AGENT, typical_turns="12")
    page, step = import_a_log_of_failures(visit, "keep"), named("Agent")["steps"][0]["_key"]
    assert "priced as if 90% do" in page.text
    assert "the log measured 83%" in page.send(do=f"handed_off:{step}").text
    visit("option", latest().pk, named("Agent")["_key"]).send(do=f"forget_log:{step}")
    visit("compare", latest().pk).send(typical_turns="20")
    assert latest().portable()["options"][0]["steps"][0]["turns"] == {"median": 20, "p95": 44}


def test_a_single_call_is_asked_for_warm_starts_and_told_when_caching_costs_more(estimated, visit):
    visit("models", latest().pk).send(cache_read="0.2", cache_write="4")
    page = visit("option", latest().pk, named("Single call")["_key"])
    assert "Cache hits" not in page.text
    assert "Caching costs Single call" in page.send(warm_share="5").text
    page = Page.at(page.client, page.url).send(warm_share="90")
    assert "Caching costs" not in page.text and entry("Single call")["run"]["cost"] < 0.0054
    page.send(warm_share="")
    assert "cache_hit" not in named("Single call")["steps"][0]


def test_the_catch_rate_on_the_page_is_the_one_that_the_vote_uses(reviewed, visit):
    page = reviewed("yes", "yes", "no", "no", "no", "no", "yes", "no")
    page.send(flaw_share="5", error_cost="2k", catch_share="70", false_flag_share="5", missed_by_hand_share="10")
    of_the_vote = f"{named('Voting')['steps'][0]['_key']}-catch_share"
    visit("option", latest().pk, named("Voting")["_key"]).send(**{of_the_vote: "40"})
    page = visit("compare", latest().pk)
    assert page.value("catch_share") == "40"
    page.send(catch_share="60")
    assert named("Voting")["steps"][0]["catch_share"] == 0.6


def test_the_building_panel_is_that_of_the_option_in_the_headline(visit):
    given = example("leads")
    given["task"]["per_month"] = 9000
    text = visit("slide", begin_decision(given).pk, "numbers").text
    assert "Draft and check: after its build" in text and "Building Draft and check" in text


def test_the_rate_on_show_can_be_confirmed_for_a_new_currency(estimated, visit):
    page = visit("task", latest().pk).send(currency="EUR", dollar_rate="0.9").send(currency="CHF")
    assert "say how many CHF one US dollar buys" in page.text and "This is the new rate" in page.text
    page.send(confirm="task-dollar_rate")
    assert (latest().draft["task"]["currency"], latest().draft["task"]["dollar_rate"]) == ("CHF", 0.9)


def test_one_click_puts_an_agent_beside_the_verdict(saved_record, visit):
    page = visit("compare", saved_record("refunds").decision_id)
    assert 'value="shortlist_shape:agent">An agent<' in page.html
    page = page.send(do="shortlist_shape:agent")
    assert "Build, Agent" in page.text and 'value="shortlist_shape:agent">An agent<' not in page.html
