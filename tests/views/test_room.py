import json
import re

import pytest
from django.core.cache import cache
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client
from django.urls import reverse

from advisor.accounts.access import Role
from advisor.models import Ballot, Record, Room
from advisor.services.decisions import start_review
from advisor.services.room import limits, presenting
from tests.pages import Page
from tests.rooms import asked, joined, reloaded, topic

HTMX = {"HX-Request": "true"}
FIRST = "question:steps_knowable"


@pytest.fixture
def room(leads):
    cache.clear()
    return presenting.open_room(leads)


def poll(page):
    """What the page's own timer asks."""
    return page.client.get(re.search(r'hx-get="([^"]+)"', page.html)[1].replace("&amp;", "&"), headers=HTMX)


def export(client, record, kind):
    return client.get(reverse("export", args=[record.pk, kind])).getvalue().decode()


def test_the_slide_gives_a_qr_code_and_a_short_code_at_the_address_that_phones_reach(visit, leads, settings, client_as):
    slide = visit("room", leads.pk).send(do="open")
    room = Room.objects.get()
    assert room.spaced_code in slide.text and 'src="data:image/svg+xml' in slide.html and "--room" in slide.text
    settings.ADVISOR_URL = "http://advisor.test"
    slide = Page.at(client_as(Role.EDITOR), slide.url)
    assert f"http://advisor.test/room/?code={room.code}" in slide.links and "--room" not in slide.text
    assert "You're in" in joined(room, "With no account").text


def test_until_the_reveal_the_slide_is_the_same_whatever_was_answered(visit, room, leads):
    phone = joined(room, "One")
    for name, answers in ((FIRST, ("yes", "no")), (topic(leads, "Volume"), ("7", "9000"))):
        visit("room", leads.pk).send(ask=name)
        slides = []
        for answer in answers:
            reloaded(phone).send(answer=answer)
            slides.append(re.sub(r'name="(csrfmiddlewaretoken|once)" value="[^"]*"', "", visit("room", leads.pk).html))
        assert slides[0] == slides[1] and "1 of 1" in slides[0]


def test_a_phone_shows_what_is_asked_and_nothing_of_the_decision_or_the_others(room, leads):
    phone = joined(room, "One")
    asked(room, topic(leads, "Volume"), "7,654", reveal=False)
    text = reloaded(phone).text
    assert "How many leads are there a month?" in text
    assert not [words for words in (leads.title, "400", "654", "Guest 0", room.spaced_code) if words in text]


def test_the_presenter_takes_an_answer_and_the_phones_go_on_to_the_next_question(visit, db):
    decision = start_review("Blank", "")
    slide = visit("room", decision.pk).send(do="open")
    phone = joined(Room.objects.get(), "One")
    assert poll(phone).status_code == 204
    slide = slide.send(ask=FIRST)
    assert "Nobody has answered yet" in slide.send(do="reveal").text
    assert b"Could you draw the steps" in poll(phone).content
    reloaded(phone).send(answer="no")
    assert b"1 of 1" in poll(slide).content
    revealed = reloaded(slide).send(do="reveal")
    assert "Yes 0" in revealed.text and "No 1" in revealed.text and poll(slide)["HX-Refresh"] == "true"
    revealed.send(answer="yes")
    decision.refresh_from_db()
    assert decision.draft["answers"] == {"steps_knowable": "yes"} and "need judgment" in reloaded(phone).text
    reloaded(phone).send(answer="no")
    assert "Script fits" in reloaded(slide).send(do="reveal").send(answer="no").text


def test_a_yes_to_the_bill_needs_a_name(visit, room, leads):
    asked(room, "question:unbounded_cost_accepted", "yes")
    refused = visit("room", leads.pk).send(answer="yes")
    assert "A yes needs a name" in refused.text
    refused.send(answer="yes", accepted_by="Finance")
    leads.refresh_from_db()
    assert leads.draft["cost_accepted_by"] == "Finance"


def test_the_reveal_draws_each_estimate_and_the_flip_and_offers_the_spread(visit, room, leads):
    asked(room, topic(leads, "Hand-offs: Single call"), "5", "50%", "5")
    slide = visit("room", leads.pk)
    figure = json.loads(re.search(r'type="application/json">(.*?)</script>', slide.html)[1])
    assert sorted(figure["data"][0]["x"]) == [0.05, 0.05, 0.5]
    assert [0.05 < line["x0"] < 0.5 for line in figure["layout"]["shapes"]] == [True]
    assert "The disagreement matters: 2 favour Single call and 1 favours Draft and check." in slide.text
    taken = slide.send(value=re.search(r'name="value"\s+value="([^"]+ to [^"]+)"', slide.html)[1])
    assert "Now using the range 5% to 50%" in taken.text
    leads.refresh_from_db()
    share = leads.parsed().options[0].handoff_share
    assert (share.low, share.high) == (0.05, 0.5)


def test_a_number_that_a_colleague_has_changed_is_not_overwritten(visit, room, leads):
    asked(room, topic(leads, "Volume"), "300")
    slide = visit("room", leads.pk)
    visit("compare", leads.pk).send(per_month="900")
    assert "Someone has changed" in slide.send(value="300").text
    assert visit("compare", leads.pk).value("per_month") == "900"


def test_earlier_estimates_can_be_looked_at_again_but_unrevealed_ones_cannot(visit, room, leads):
    asked(room, topic(leads, "Volume"), "300", "450")
    asked(room, topic(leads, "Minutes by hand"), "77", reveal=False)
    slide = visit("room", leads.pk)
    earlier = Page.at(slide.client, slide.url + next(link for link in slide.links if "look=" in link))
    assert "Both estimates give the same answer" in earlier.text and "Use the range" in earlier.text
    assert "1 of 2 answered" in Page.at(slide.client, f"{slide.url}?look={room.present_round().pk}").text


def test_a_phone_that_comes_back_has_its_answer_and_is_counted_once(room):
    phone = joined(room, "One")
    asked(room, FIRST, reveal=False)
    asleep = reloaded(phone)
    for _ in range(2):
        asleep.type(answer="no")
    scanned_again = Page.at(phone.client, f"/room/?code={room.code}")
    assert "Counted: No" in scanned_again.text and (room.guests.count(), Ballot.objects.count()) == (1, 1)
    asked(room, "question:needs_judgment", reveal=False)
    late = asleep.send(answer="yes")
    assert "wasn't counted" in late.text and "need judgment" in late.text and Ballot.objects.get().answer == "no"


def test_what_is_refused_stays_in_its_field(room, leads):
    phone = joined(room, "One")
    asked(room, topic(leads, "Agent"), reveal=False)
    refused = reloaded(phone).send(answer="object", objection="x" * 501)
    assert "the limit is 500" in refused.text and refused.value("objection") == "x" * 501


def test_a_removed_guest_and_a_closed_room_are_told_so_and_stop_asking(visit, room, leads):
    removed, other = joined(room, "One"), joined(room, "Two")
    slide = visit("room", leads.pk).send(remove=room.guests.get(name="One").pk)
    assert b"has removed you" in poll(removed).content and poll(other).status_code == 204
    slide.send(do="close")
    last = poll(other).content
    assert b"has closed" in last and b"hx-get" not in last
    assert Client().get(f"/room/?code={Room.objects.get().code}").status_code == 404


def test_a_phone_that_sends_too_much_is_slowed_and_the_others_are_not(room):
    asked(room, FIRST, reveal=False)
    hasty, other = joined(room, "One"), joined(room, "Two")
    statuses = [hasty.type(answer="yes").status_code for _ in range(limits.MOST_ANSWERS_A_MINUTE + 1)]
    assert statuses[-2:] == [200, 429] and other.type(answer="no").status_code == 200


def test_dissent_is_kept_as_text_in_the_record_the_memo_and_madr(visit, room, leads, client):
    asked(room, FIRST, "yes", "no", "yes")
    asked(room, topic(leads, "Minutes by hand"), "8", "12", "1")
    signed, unsigned = ("object", "<b>Untried</b>\n# [x](y)", True), ("go_along", "Who is on call?", False)
    asked(room, topic(leads, "Single call"), signed, unsigned, "agree", reveal=False)
    assert "aren't revealed" in visit("save_record", leads.pk).text
    presenting.reveal(room, room.stage)
    page = visit("save_record", leads.pk).send(deciders="Eng")
    record = Record.objects.get()
    markdown, memo = export(client, record, "madr"), visit("memo", record.pk, 1)
    for text in (page.text, markdown):
        assert "Yes 2, no 1, unsure 0. The review took: yes." in text and "1, 8 and 12 minutes" in text
        assert "Agree 1, go along 1, object 1." in text and "Guest 0" in text and "Who is on call?" in text
    assert "Guest 0 wrote: “<b>Untried</b>" in memo.text and "object 1" in memo.text
    assert "<b>Untried" not in page.html + memo.html + markdown and "\n# [x]" not in markdown
    assert "Guest 1" not in page.html + markdown + export(client, record, "json")


def test_dissent_outlives_an_import_and_a_later_revision(visit, room, leads, client):
    asked(room, topic(leads, "Single call"), ("object", "Untried", False))
    visit("save_record", leads.pk).send(deciders="Eng")
    first = Record.objects.get()
    exported = SimpleUploadedFile("r.json", export(client, first, "json").encode())
    Record.objects.update(archived=True)  # or else it would be recognised
    visit("home").send(open="", file=exported)
    Record.objects.update(archived=False)
    for record in (first, Record.objects.exclude(pk=first.pk).get()):
        visit("save_record", record.decision_id).send(deciders="Eng, Finance")
        latest = record.latest().data()
        assert latest.number == 2 and [poll.objections[0].text for poll in latest.polls] == ["Untried"]


def test_a_record_with_no_room_has_no_new_key_and_a_later_room_shows_as_a_change(visit, saved_record, client):
    record = saved_record()
    assert "polls" not in export(client, record, "json") and "What the room" not in export(client, record, "madr")
    asked(presenting.open_room(record.decision), topic(record.decision, "Single call"), "object")
    visit("save_record", record.decision_id).send(deciders="The team")
    assert "object 1" in visit("compare_revisions", record.pk).text
