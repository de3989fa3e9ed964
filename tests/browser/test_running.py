import pytest
from playwright.sync_api import expect

from tests.browser.accessibility import problems
from tests.browser.steps import click, expect_charts_drawn, field, type_in
from tests.logs_with_tools import DRAWABLE, table_of


@pytest.mark.parametrize("width", [1280, 360])
def test_from_the_home_page_to_a_priced_workflow(page, tmp_path, width):
    page.set_viewport_size({"width": width, "height": 720})
    page.goto("/")
    click(page, "link", "We already run one")
    (path := tmp_path / "log.csv").write_bytes(table_of(DRAWABLE))
    field(page, "Drop files here").set_input_files(path)
    field(page, "How many tasks").fill("10k")
    click(page, "button", "Use these runs")
    expect(page.locator("h1")).to_contain_text("at guessed prices")
    type_in(page, "Input price", "2")
    type_in(page, "Output price", "10")
    expect(page.locator("h1")).to_contain_text("Our agent costs")
    if width == 1280:
        expect_charts_drawn(page)
    assert not problems(page)
    click(page, "button", "Price the workflow")
    expect(page.locator("#workflow")).to_be_in_viewport()
    click(page, "link", "See whether it pays")
    click(page, "link", "Today")
    expect(page.locator("#workflow")).to_contain_text("guesses until you give them")
