"""A trial in a browser, with the server's own workers and a stand-in model."""

import pytest
from django.urls import reverse
from playwright.sync_api import expect

from advisor.models import Decision, Trial
from advisor.server.workers import background_workers
from tests.browser.accessibility import problems, unfold
from tests.browser.steps import click, field, open_example, press
from tests.trials.stand_in import Say


@pytest.fixture
def working(stand_in, transactional_db):
    stand_in.answer = lambda request: Say(reply_to(request))
    with background_workers():
        yield


def reply_to(request):
    if "You review" in request.system:
        return "PASS"
    return "It is <b>delivery</b>" if "Notes:" in request.user else "refund"


def set_up_the_example(page, cases):
    open_example(page, "bike shop")
    page.goto(reverse("pilot", args=[Decision.objects.get().pk]))
    click(page, "link", "Set up a trial")
    field(page, "name at your own server").fill("tiny")
    field(page, "Or paste them").fill("request,expected\n" + "".join(f"Parcel {n}?,delivery\n" for n in range(cases)))


def test_from_pasted_cases_through_blind_grades_to_the_pilot(page, working, stand_in):
    set_up_the_example(page, cases=2)
    field(page, "An answer is right when").select_option("by_hand")
    click(page, "button", "Try one case")
    page.get_by_text("This try cost").wait_for(timeout=90_000)
    expect(page.locator(".race rect")).to_have_count(5)
    expect(page.locator(".card > .said").nth(1)).to_have_text("It is <b>delivery</b>")

    click(page, "link", "See what all the cases will cost")
    click(page, "button", "Start the trial")
    page.get_by_text("2 cases will count once graded").wait_for(timeout=90_000)
    click(page, "link", "Grade the answers, blind")
    press(page, "h", "u")
    expect(page.get_by_text("4 to go")).to_be_visible()
    for _ in range(4):
        expect(page.locator("main")).not_to_contain_text("Two-step chain")
        press(page, "r" if page.get_by_text("It is <b>").count() else "w")
    click(page, "link", "See the results")
    expect(page.get_by_role("heading", level=1)).to_have_text("Two-step chain was right most often: 100% of 2 cases")
    expect(page.get_by_role("row", name="Two-step chain")).to_contain_text("forecast 2")

    click(page, "button", "Make it the decision's pilot")
    expect(page.get_by_role("heading", name="A pilot of 2 cases")).to_be_visible()
    page.goto(reverse("set_up_trial", args=[Decision.objects.get().pk]))
    click(page, "button", "Delete all cases and answers")
    click(page, "button", "Delete them all")
    expect(page.locator("main")).not_to_contain_text("Parcel")
    assert not Trial.objects.exists() and Decision.objects.get().parsed().pilot


def test_a_trial_is_stopped_and_continued_and_its_pages_meet_wcag(new_page, working, stand_in):
    page, found = new_page(reduced_motion="reduce"), []

    def check():
        unfold(page)
        found.extend(problems(page))

    set_up_the_example(page, cases=30)
    field(page, "An answer is right when").select_option("by_hand")
    check()
    click(page, "button", "See what it will cost")
    check()
    stand_in.answer = lambda request: Say(reply_to(request), seconds=0 if "Parcel 0?" in request.user else 2)
    field(page, "Calls at once").fill("1")
    click(page, "button", "Start the trial")
    expect(page.locator(".race rect")).to_have_count(5)
    check()
    click(page, "button", "Stop")
    expect(page.get_by_text("It stopped early")).to_be_visible()
    check()
    stand_in.answer = reply_to
    click(page, "button", "Continue")
    page.get_by_text("30 cases will count once graded").wait_for(timeout=90_000)
    assert len(stand_in.requests) == 30 * 5

    click(page, "link", "Grade the answers, blind")
    press(page, "r", "w")
    check()
    for name in ("Results", "Answers side by side", "Watch a race", "Next case"):
        click(page, "link", name)
        check()
    page.goto(reverse("trial_limits"))
    check()
    assert not found, "\n".join(found)
