"""On a projector, every slide shows what it is there to show, with no scrolling."""

from django.urls import reverse
from playwright.sync_api import expect

from advisor.core.questions.rule import COST_QUESTION
from advisor.examples import EXAMPLES, example
from advisor.services.decisions import begin_decision
from advisor.services.editing import change_draft
from advisor.services.room import presenting
from advisor.services.what_if import start_what_if
from advisor.templatetags.slides import slide_links
from tests.browser.steps import expect_charts_drawn
from tests.rooms import asked, topic

# The page itself, and each part of it that has more than it shows. The room's list of topics is meant to scroll.
CUT_OFF = """() => [...document.querySelectorAll("html, main, main *:not(svg *, textarea, .agenda ul)")]
  .filter((part) => part.checkVisibility() && part.clientHeight > 1)
  .filter((part) => part === document.documentElement || /auto|scroll/.test(getComputedStyle(part).overflowY))
  .map((part) => [part, part.scrollHeight - part.clientHeight, part.scrollWidth - part.clientWidth])
  .filter(([, down, across]) => down > 1 || across > 1)
  .map(([part, down, across]) => `${part.cloneNode().outerHTML} hides ${down} px below and ${across} px beside`)"""


def try_other_numbers(draft):
    draft["task"] |= {"per_month": "25000 to 36000", "builder_rate": 333, "life_months": 6}


def cut_off(page, address):
    page.goto(address)
    expect_charts_drawn(page)
    return [f"{page.title()}: {problem}" for problem in page.evaluate(CUT_OFF)]


def test_every_slide_of_every_example_fits_with_a_room_and_a_what_if_open(page):
    problems = []
    for name in EXAMPLES:
        decision = begin_decision(example(name))
        found = cut_off(page, reverse("slide", args=[decision.pk, "advice"]))  # which is larger with no what-if
        room, room_slide = presenting.open_room(decision), reverse("room", args=[decision.pk])
        estimates = asked(room, topic(decision, "Volume"), "10", "1,000", "1,500", "20,000")
        asked(room, f"question:{COST_QUESTION}", "yes", reveal=False)
        start_what_if(decision)
        change_draft(decision, "", "", try_other_numbers)
        addresses = [room_slide, f"{room_slide}?look={estimates.pk}"]
        addresses += [link.address for link in slide_links(decision, "")]
        addresses.append(reverse("question", args=[decision.pk, COST_QUESTION]) + "?present=1")
        found += [problem for address in addresses for problem in cut_off(page, address)]
        problems += [f"{name}, {problem}" for problem in found]
    assert not problems, "\n".join(problems)


def test_a_boards_steps_are_one_tick_away_on_the_shortlists_slide(page):
    page.goto(reverse("slide", args=[begin_decision(example("claims")).pk, "shortlist"]))
    expect(page.get_by_role("rowheader", name="Pays back in")).to_be_in_viewport()
    expect(page.locator(".board-lines")).to_be_hidden()
    page.get_by_label("Show each step and every input").check()
    expect(page.locator(".board-lines")).to_be_in_viewport()
