"""Forms that are saved when they are sent keep what was typed, and never erase a colleague's save."""

import pytest
from django.urls import reverse
from playwright.sync_api import expect

from advisor.models import HouseDefaults, Record, TrialCases
from advisor.services.trial_setup import begin_example
from tests.browser.steps import click, field

pytestmark = pytest.mark.without_charts


def keys(page, label, text):
    field(page, label).select_text()
    field(page, label).press_sequentially(text, delay=20)


@pytest.fixture(params=[True, False], ids=["with scripts", "without scripts"])
def two_pages(request, new_page):
    def at(address):
        pages = [new_page(java_script_enabled=request.param) for _ in range(2)]
        for page in pages:
            page.goto(address)
        return pages

    return at


def test_a_context_outlasts_a_colleagues_save_of_the_record(two_pages, saved_record):
    mine, theirs = two_pages(reverse("save_record", args=[saved_record().decision_id]))
    for page, context in ((mine, "Worth it"), (theirs, "Too dear")):
        page.get_by_text("Context, consequences").click()
        keys(page, "Context", context)
    keys(theirs, "Consequences", "A rota")
    click(theirs, "button", "Save the record")
    click(mine, "button", "Save the record")
    expect(mine.locator(".conflict")).to_contain_text("Too dear")
    click(mine, "button", "Keep both")
    saved = Record.objects.get().latest().data()
    assert (saved.context, saved.consequences) == ("Too dear\nWorth it", "A rota")


def test_a_context_that_is_left_for_a_moment_outlasts_it_too_and_still_conflicts(page, new_page, leads):
    theirs = new_page()
    for person, context in ((page, "Worth it"), (theirs, "Too dear")):
        person.goto(reverse("save_record", args=[leads.pk]))
        keys(person, "Deciders", "Eng")
        person.get_by_text("Context, consequences").click()
        keys(person, "Context", context)
    click(page, "link", "Comparison")
    click(theirs, "button", "Save the record")
    click(page, "link", "Decide, and save")
    expect(field(page, "Context")).to_have_value("Worth it")
    click(page, "button", "Save the record")
    click(page, "button", "Take theirs")
    page.goto(reverse("save_record", args=[leads.pk]))
    expect(field(page, "Context")).to_have_value("Too dear")


def test_two_people_who_save_different_house_defaults_keep_both(two_pages):
    mine, theirs = two_pages(reverse("house_defaults"))
    for page, label, model in ((theirs, "Compare over", "openai/gpt-4o"), (mine, "Hourly rate", "openai/gpt-4o-mini")):
        keys(page, label, "36")
        keys(page, "Catalogue id", model)
        click(page, "button", "Save the defaults")
    assert HouseDefaults.current().values == {
        "task": {"hourly_rate": 36, "life_months": 36},
        "models": [{"catalogue": "openai/gpt-4o"}, {"catalogue": "openai/gpt-4o-mini"}],
    }


def test_pasted_cases_do_not_replace_a_colleagues_unseen(two_pages):
    mine, theirs = two_pages(reverse("set_up_trial", args=[begin_example("messages", "").pk]))
    for page, request in ((theirs, "Their case"), (mine, "My case")):
        keys(page, "Or paste them", f"request\n{request}")
        with page.expect_navigation():
            page.get_by_role("button", name="Save", exact=True).click()
    expect(mine.locator(".merging")).to_contain_text("Someone has stored other cases")
    expect(mine.locator(".first-cases")).to_contain_text("Their case")
    assert [case["request"] for case in TrialCases.objects.get().cases] == ["Their case"]
    click(mine, "button", "See what it will cost")
    assert [case["request"] for case in TrialCases.objects.get().cases] == ["My case"]


@pytest.mark.parametrize("name", ["house_defaults", "actuals"])
def test_what_was_typed_is_there_after_back_until_it_is_saved_or_dropped(page, saved_record, name):
    address = reverse(name, args=[saved_record().pk] if name == "actuals" else [])
    label = "Model bill" if name == "actuals" else "Hourly rate"
    page.goto(address)
    keys(page, label, "4500")
    click(page, "link", "Shapes")
    page.go_back()
    expect(field(page, label)).to_have_value("4500")
    page.reload()
    expect(page.locator("#word")).to_contain_text("not saved yet")
    click(page, "button", "Drop it")
    expect(field(page, label)).to_have_value("")
    keys(page, label, "60")
    click(page, "button", "Save")
    page.reload()
    expect(page.locator("#word")).to_be_empty()
    expect(field(page, label)).to_have_value("" if name == "actuals" else "60")
