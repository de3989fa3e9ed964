import pytest
from django.urls import reverse
from playwright.sync_api import expect

from advisor.core.questions.rule import COST_QUESTION, FIRST_QUESTION
from advisor.models import Decision
from tests.browser.steps import click, field, open_example, press, saved, start_review, type_in

pytestmark = pytest.mark.without_charts

SHARE = "Handed to a person, Single call"


def draft():
    return Decision.objects.get().draft


def slowly_type_150(page):
    field(page, SHARE).select_text()
    for key in "150":
        with saved(page):
            page.keyboard.press(key)
    expect(page.locator(".invalid-feedback")).to_be_visible()


def test_a_field_that_is_left_invalid_goes_back_to_its_value_with_a_word(page):
    open_example(page, "Replying to leads")
    before = draft()
    slowly_type_150(page)
    page.keyboard.press("Tab")
    expect(field(page, SHARE)).to_have_value("8")
    expect(page.locator("#word")).to_contain_text("“150” was not saved")
    expect(page.locator(".invalid-feedback, .conflict")).to_have_count(0)
    slowly_type_150(page)
    click(page, "link", "Verdict")
    expect(page.locator("#word")).to_contain_text("It is back at 8")
    assert draft() == before


def test_a_note_is_saved_before_leaving_and_two_notes_are_settled_on_the_page(page, new_page):
    start_review(page, "Notes", "")
    other = new_page()
    other.goto(page.url)
    for person, note in ((page, "Ask legal"), (other, "Ask sales")):
        person.get_by_text("Add a note").click()
        field(person, "Note").fill(note)
        person.get_by_role("link", name="Comparison").click()
        page.wait_for_url("**/compare/")
    expect(other.locator(".conflict")).to_contain_text("Ask legal")
    other.get_by_role("button", name="Keep both").click()
    expect(field(other, "Note")).to_have_value("Ask legal\nAsk sales")
    field(other, "Note").press("Control+End")
    other.keyboard.type(" too", delay=150)
    click(other, "button", "Yes")
    assert draft()["answers"] == {FIRST_QUESTION: "yes"}
    assert draft()["notes"][FIRST_QUESTION] == "Ask legal\nAsk sales too"


def test_the_save_slide_keeps_what_was_typed_across_slides_and_choices(page, leads):
    page.goto(reverse("save_record", args=[leads.pk]) + "?present=1")
    field(page, "Deciders").fill("Eng, Finance")
    field(page, "We choose").select_option("Agent")
    field(page, "Why overrule").fill("It will grow")
    for tick in (0, -1):
        page.get_by_role("checkbox").nth(tick).check()
    field(page, "We choose").select_option("Single call")
    expect(field(page, "Why overrule")).to_have_count(0)
    field(page, "We choose").select_option("Agent")
    expect(field(page, "Why overrule")).to_have_value("It will grow")
    page.keyboard.press("Escape")
    press(page, "ArrowLeft", "ArrowRight")
    expect(field(page, "Why overrule")).to_have_value("It will grow")
    expect(field(page, "Deciders")).to_have_value("Eng, Finance")
    expect(page.get_by_role("checkbox", checked=True)).to_have_count(2)


def test_the_slides_have_what_if_undo_and_the_catalogue(page, leads):
    page.goto(reverse("slide", args=[leads.pk, "numbers"]))
    click(page, "button", "What if")
    type_in(page, "Tasks a month", "1200")
    expect(page.get_by_role("region", name="What if")).to_contain_text("400 → 1,200")
    click(page, "button", "Undo")
    expect(field(page, "Tasks a month")).to_have_value("400")
    assert page.evaluate("document.documentElement.scrollHeight") == 720
    click(page, "link", "Search the catalogue")
    expect(page.get_by_role("navigation", name="Slides")).to_be_visible()
    field(page, "Search by maker").fill("gpt-4o mini")
    click(page, "button", "openai/gpt-4o-mini")
    assert page.url.endswith("/present/numbers/")
    assert draft()["models"]["default"]["catalogue"] == "openai/gpt-4o-mini"


BROKEN_FIGURES = r"""() => {
  const broken = [], texts = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
  while (texts.nextNode()) for (const found of texts.currentNode.data.matchAll(/\$?\d[\d,.]*\d/g)) {
    const range = new Range();
    range.setStart(texts.currentNode, found.index);
    range.setEnd(texts.currentNode, found.index + found[0].length);
    if (new Set([...range.getClientRects()].map((box) => Math.round(box.top))).size > 1) broken.push(found[0]);
  }
  return broken;
}"""


@pytest.fixture
def phone(new_page):
    return new_page(viewport={"width": 390, "height": 800})


def test_on_a_phone_figures_stay_whole_the_bill_comes_first_and_a_range_can_be_typed(phone, leads):
    phone.goto(reverse("compare", args=[leads.pk]))
    expect(field(phone, "Tasks a month")).to_have_attribute("inputmode", "text")
    click(phone, "button", "What if")
    type_in(phone, "Tasks a month", "1200000")
    for name, *arguments in (["compare"], ["save_record"], ["slide", "advice"], ["question", COST_QUESTION]):
        phone.goto(reverse(name, args=[leads.pk, *arguments]))
        assert phone.evaluate(BROKEN_FIGURES) == [], name
        assert phone.evaluate("document.documentElement.scrollWidth") == 390, name
    assert phone.locator(".bill").bounding_box()["y"] < phone.locator(".answers").bounding_box()["y"]
