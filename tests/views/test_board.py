"""A board on the pages, from a pasted list to a recommendation."""

import tomllib

import pytest
from django.test import Client
from django.urls import reverse

from advisor.core.assess import assess
from advisor.drafts.draft import KEY
from advisor.drafts.inputs import write_inputs
from advisor.examples import example
from advisor.models import Decision
from advisor.services import history
from advisor.services.decisions import begin_decision
from advisor.services.editing import change_draft
from advisor.services.room import presenting
from advisor.services.room.recording import polls_to_record
from tests.pages import Page

PASTED = "Sort\t1\nLook <b>up</b>\t2\nDig\t15\t20%\nApprove\t2\t10%"
NEEDS = ("judgment", "code", "open", "person")


def draft():
    return Decision.objects.get().draft


def row(position, key=""):
    return draft()["board"][position][KEY] + (f"-{key}" if key else "")


def step(position, key):
    return f"{draft()['options'][0]['steps'][position][KEY]}-{key}"


def result():
    return assess(Decision.objects.get().parsed(), explore=False).result


def steps_of(name="Pipeline"):
    option = next(option for option in draft()["options"] if option["name"] == name)
    return [(step.get("does"), step["shape"]) for step in option["steps"]]


@pytest.fixture
def page(visit):
    return lambda name="board": visit(name, Decision.objects.get().pk)


@pytest.fixture
def drawn(visit, page):
    board = visit("home").send(title="Billing", several="").send(steps=PASTED)
    asked = board.send(**{row(at, "needs"): needs for at, needs in enumerate(NEEDS)}).send(do="go_on")
    assert "About the open step: Dig" in asked.text
    return asked.send(answer="yes").send(answer="yes", cost_accepted_by="Finance")


@pytest.fixture
def priced(drawn, page):
    page("compare").send(per_month="5000", hourly_rate="30")
    numbers = {
        step(at, key): typed for at in range(3) for key, typed in (("build_hours", "10"), ("handoff_share", "5"))
    }
    return page("compare").send(**numbers | {step(2, "build_hours"): "2000"})


def test_the_verdict_is_the_picture_and_the_review_starts_with_one_candidate(drawn):
    assert "A workflow with an agent in one step of four fits" in drawn.text
    assert "Agent Dig 20% of tasks 15 min by hand" in drawn.text
    assert "<b>up" not in drawn.html
    options = {entry["name"]: entry for entry in result()["options"]}
    assert [name for name, entry in options.items() if not entry["reference"]] == ["Pipeline"]
    assert set(options) == {"Pipeline", "Scripts alone", "Workflow alone", "One agent for everything"}
    assert options["Pipeline"]["build"] == 100 * (8 + 16 + 8 + 80)
    assert options["One agent for everything"]["build"] >= options["Pipeline"]["build"]


def test_one_click_leaves_a_step_to_people_and_one_brings_it_back_with_its_numbers(priced, page):
    assert "Leave “Dig” with people" in priced.text
    entry, keys = result()["options"][0], f"{draft()['options'][0][KEY]}:{row(2)}"
    for _ in range(2):
        left = page("compare").send(do=f"leave:{keys}")
    assert "Automate two of the four steps" in left.text
    assert result()["options"][0]["lifetime"] == pytest.approx(entry["lifetime"] + entry["steps"][2]["gain"])
    left.send(do=f"automate:{keys}")
    assert result()["options"][0] == entry


def test_the_references_follow_the_candidate_until_they_are_shortlisted(priced, page):
    def build_of_the_scripts():
        return next(entry["build"] for entry in result()["options"] if entry["name"] == "Scripts alone")

    assert build_of_the_scripts() == 1800
    key = next(option[KEY] for option in draft()["options"] if option["name"] == "Scripts alone")
    page("compare").send(do=f"shortlist:{key}").send(**{step(1, "build_hours"): "50"})
    page("compare").send(do=f"set_aside:{key}")
    assert build_of_the_scripts() == 1800


def test_a_new_picker_keeps_the_rows_numbers_and_says_whose_they_were(priced, page):
    turns = step(2, "turns")
    page("compare").client.post(priced.url, {turns: "30", f"was-{turns}": ""})
    changed = page("compare").send(**{step(2, "picker"): "chaining"})
    assert "given for another shape: agent" in changed.text
    assert changed.value(step(2, "build_hours")) == "2000"
    assert "given for another shape" not in changed.send(**{step(2, "picker"): "agent"}).text
    assert draft()["options"][0]["steps"][2]["turns"] == 30


def test_a_rename_and_a_move_keep_the_step_and_its_numbers(priced, page):
    before = result()["options"][0]["lifetime"]
    page().send(**{row(0, "name"): "Triage"}).send(do=f"down:{row(0)}")
    assert [name for name, _ in steps_of()] == ["Look <b>up</b>", "Triage", "Dig"]
    assert result()["options"][0]["lifetime"] == pytest.approx(before)


def test_a_step_follows_what_its_row_needs_and_what_is_answered(priced, page, visit):
    page().send(**{row(0, "needs"): "person", row(3, "needs"): "code"})
    assert [name for name, _ in steps_of()] == ["Look <b>up</b>", "Dig", "Approve"]
    page().send(**{row(0, "needs"): "judgment"})
    assert draft()["options"][0]["steps"][0]["build_hours"] == 10
    visit("question", Decision.objects.get().pk, "needs_to_act").send(answer="no")
    assert steps_of()[2] == ("Dig", "orchestrator")


def test_removing_a_row_that_a_step_does_says_so_first_and_can_be_undone(priced, page):
    key = row(0)
    asked = page().send(do=f"remove:{key}")
    assert "Pipeline has a step for “Sort”" in asked.text
    asked.send(do=f"remove_with_its_steps:{key}")
    assert len(steps_of()) == 2
    assert "already removed" in page().send(do=f"up:{key}").text
    history.undo(Decision.objects.get(), "")
    assert draft()["options"][0]["steps"][0]["build_hours"] == 10


def test_a_board_of_people_alone_has_no_candidate_and_the_pipeline_comes_back(priced, page):
    page().send(**{row(at, "needs"): "person" for at in range(3)})
    assert "Leave the job with people" in page("verdict").text
    assert "Leave the job with people" in page("compare").text
    page().send(**{row(2, "needs"): "open"})
    assert draft()["options"][0]["steps"][0]["build_hours"] == 2000


@pytest.mark.parametrize(
    ("pasted", "said"),
    [
        ("sort", "two rows are called 'sort'"),
        ("Pay\t1\t120%", "In the row 'Pay'"),
        ("\n".join(f"Step {letter}" for letter in "abcdefghijklmnopq"), "The row Step q is row 21"),
    ],
)
def test_rows_that_are_refused_stay_in_the_box(drawn, page, pasted, said):
    refused = page().send(steps=pasted)
    assert said in refused.text
    assert refused.value("steps") == pasted
    assert len(draft()["board"]) == 4


def test_a_field_that_is_refused_keeps_its_text_and_the_others_are_saved(drawn, page):
    refused = page().send(**{row(0, "name"): "Dig", row(1, "share"): "120", row(2, "minutes"): "9"})
    assert "two rows are called" in refused.text
    assert "can't be above 1 (100%)" in refused.text
    assert [(each["name"], each["minutes"]) for each in draft()["board"][::2]] == [("Sort", 1), ("Dig", 9)]


def test_a_review_that_turns_to_a_board_keeps_what_was_typed(visit, page):
    asked = visit("home").send(title="A task").send(answer="yes")
    assert "Draw them on a board" in asked.text
    asked.send(answer="yes").send(answer="yes")
    page("compare").send(per_month="400", minutes_by_hand="12", hourly_rate="30", build_hours="70")
    assert "You had 12 minutes by hand" in page().send(steps="Sort, 4").text
    assert [(option["name"], option["build_hours"]) for option in draft()["options"]] == [("Single call", 70)]
    page().send(**{row(0, "minutes"): "4", "do": f"remove:{row(0)}"})
    assert (draft()["task"]["minutes_by_hand"], draft()["task"]["per_month"]) == (12, 400)


def test_a_download_opens_with_the_same_figures_and_goes_on_following(priced, client, visit):
    before = result()
    downloaded = client.get(f"/decisions/{Decision.objects.get().pk}/download/").content.decode()
    Decision.objects.all().delete()
    reopened = begin_decision(tomllib.loads(downloaded))
    assert result() == before
    visit("compare", reopened.pk).send(**{step(1, "build_hours"): "50"})
    assert next(entry["build"] for entry in result()["options"] if entry["name"] == "Scripts alone") == 5800


def test_an_undo_passes_a_colleagues_edit_of_another_step(priced):
    for actor, at in (("Ana", 0), ("Ben", 1)):
        values = {step(at, "build_hours"): 77}
        change_draft(Decision.objects.get(), "Build", actor, lambda draft, values=values: write_inputs(draft, values))
    assert history.undo(Decision.objects.get(), "Ana").startswith("Undone")
    assert [each["build_hours"] for each in draft()["options"][0]["steps"][:2]] == [10, 77]


def test_every_page_of_it_opens(priced, page, visit):
    for name in ("answers", "task", "models", "explore", "pilot", "plan_pilot", "set_up_trial"):
        assert page(name).text
    for name in ("numbers", "shortlist", "cost", "payback", "advice"):
        assert "Board Verdict" in visit("slide", Decision.objects.get().pk, name).text
    for option in draft()["options"]:
        assert option["name"] in visit("option", Decision.objects.get().pk, option[KEY]).text
    assert "Lifetime cost with this step left to people" in priced.follow(r"steps\.0\.gain").text


def test_a_step_is_reviewed_alone_once_and_the_two_link_to_each_other(priced, page, visit):
    whole, keys = Decision.objects.get(), f"{draft()['options'][0][KEY]}:{row(2)}"
    own = result()["options"][0]["steps"][2]
    stale = page("compare")
    assert "a step of Billing" in page("compare").send(do=f"review_alone:{keys}").text
    stale.send(do=f"review_alone:{keys}")
    alone = whole.parts.get()
    found = assess(alone.parsed(), explore=False).result
    entry = found["options"][0]
    assert (alone.title, found["per_month"], found["verdict"]["shapes"]) == ("Dig", 1000, ["agent"])
    assert (entry["confirmed"], entry["build"]) == (True, 200_000)
    assert entry["hours_freed"] == pytest.approx(own["monthly"]["hours_freed"])
    assert entry["monthly"]["model"] == pytest.approx(own["monthly"]["model"])
    assert f"/decisions/{alone.pk}/" in visit("compare", whole.pk).links


def test_the_room_answers_a_row_blind_and_estimates_a_step(visit, page):
    visit("home").send(title="Billing", several="").send(steps="Sort, 2\nFile, 1")
    room = presenting.open_room(Decision.objects.get())
    phones = [Page.at(Client(), f"{reverse('join_room')}?code={room.code}") for _ in range(2)]
    phones = [phone.send(name=f"Guest {number}") for number, phone in enumerate(phones)]

    def answered(*answers):
        for phone, answer in zip(phones, answers, strict=True):
            Page.at(phone.client, phone.url).send(answer=answer)
        assert "It goes to" not in page("room").text
        return page("room").send(do="reveal")

    page("room").send(ask=f"question:{row(0, 'needs')}")
    revealed = answered("judgment", "open")
    assert "Judgment on text 1 It goes to a single call" in revealed.text
    following = revealed.send(answer="judgment")
    assert "What does “File” need?" in following.text
    assert "A workflow fits" in answered("code", "code").send(answer="code").text
    page("compare").send(per_month="2000", hourly_rate="30")
    page("room").send(ask=f"estimate:{step(0, 'build_hours')}")
    revealed = answered("1", "9000")
    assert "can't be said yet" in revealed.text  # as the advice waits for the steps' other numbers
    others = {step(0, "handoff_share"): "5", step(1, "handoff_share"): "5", step(1, "build_hours"): "10"}
    page("compare").send(**others)
    assert "The disagreement matters" in page("room").send(do="work_out").text
    first = polls_to_record(Decision.objects.get(), [])[0]
    assert (first.counts["open"], first.outcome) == (1, "The review took: judgment on text.")


def test_a_board_is_not_offered_a_job_that_nobody_does(visit, db):
    page = visit("compare", begin_decision(example("claims")).pk)
    assert ("A vendor that we pay" in page.text, "Nobody: it is new" in page.text) == (True, False)
