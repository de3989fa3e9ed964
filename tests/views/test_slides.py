"""A presenter reaches a recommendation without leaving the slides."""

import re

import pytest

from advisor.examples import example
from advisor.services.decisions import begin_decision
from advisor.services.room import presenting
from tests.rooms import asked, topic

pytestmark = pytest.mark.django_db


def test_the_numbers_and_the_shortlist_lead_to_one_recommendation_on_every_slide(visit):
    verdict = visit("home").send(title="A task").send(answer="yes").send(answer="yes").send(answer="yes")
    pk = verdict.url.split("/")[2]
    numbers = visit("slide", pk, "numbers").send(per_month="400", minutes_by_hand="10", hourly_rate="30")
    assert "To get a recommendation, fill in" in numbers.text
    numbers.follow("present/shortlist").send(build_hours="20", handoff_share="15")
    for name in ("numbers", "shortlist", "cost", "payback", "advice"):
        assert "Go with Single call" in visit("slide", pk, name).text


def test_an_option_is_added_on_the_shortlists_slide_which_stays_open(visit):
    slide = visit("slide", begin_decision(example("leads")).pk, "shortlist")
    after = slide.send(do="add:quote")
    assert after.url == slide.url
    assert "Fee for a finished task" in after.text and "Fee for a finished task" not in slide.text


@pytest.mark.parametrize("name", ["numbers", "shortlist", "cost", "payback", "advice"])
def test_a_slide_opens_before_any_question_is_answered(visit, name):
    pk = visit("home").send(title="A task").url.split("/")[2]
    assert "To get a recommendation" in visit("slide", pk, name).text


def test_the_slide_keys_lead_on_from_the_room(visit, leads):
    def keys():
        return re.findall(r'data-key="arrow(\w+) \w+"\s*>(\w+)', visit("room", leads.pk).html)

    assert keys() == [("right", "Questions"), ("left", "Save")]
    asked(presenting.open_room(leads), topic(leads, "Single call"), "agree")
    assert keys() == [("left", "Advice"), ("right", "Save")]
