from playwright.sync_api import expect

from tests.browser.steps import click, field, start_review


def test_clearing_the_name_under_a_yes_brings_the_focus_back_to_it(page, browser_problems):
    start_review(page, "Alerts", "nny")
    question = page.url
    field(page, "Who accepts").fill("Finance")
    click(page, "button", "Yes")
    page.goto(question)
    field(page, "Who accepts").fill("")
    field(page, "Tasks a month").focus()
    expect(page.locator("#trouble")).to_contain_text("A yes needs a name, so Finance is kept")
    expect(field(page, "Who accepts")).to_be_focused()
    assert all("400" in problem for problem in browser_problems)
    browser_problems.clear()
