import shutil
import subprocess

import pytest
from playwright.sync_api import expect

from advisor.models import Decision
from advisor.views import follow_ups
from tests.browser.steps import click, expect_charts_drawn, field, open_example, press, start_review, type_in


def five_numbers(page):
    for label, text in {"Tasks a month": "400", "Minutes by hand": "10", "Hourly rate": "$30"}.items():
        type_in(page, label, text)


def test_from_the_home_page_to_a_saved_record(page):
    start_review(page, "<b>見積もり</b>", "yyy")
    expect(page.get_by_role("heading", level=1)).to_have_text("Single call fits")
    click(page, "link", "Does it pay?")
    five_numbers(page)
    click(page, "button", "See the comparison")
    expect(page.locator("#chart-monthly")).to_contain_text("$215.49")
    page.locator("#every-shape summary").click()
    page.get_by_role("link", name="$0.0054").first.click()
    expect(page.get_by_role("dialog")).to_contain_text("Mean cost of a run: $0.0054")
    page.keyboard.press("Escape")
    type_in(page, "Build, Single call", "12")
    expect(field(page, "Upkeep a month")).to_have_value("10")
    page.get_by_role("button", name="Confirm handed to a person").click()
    expect(page.locator(".headline")).to_contain_text("Go with Single call")
    click(page, "button", "Shortlist Chaining")
    click(page, "link", "Decide, and save")
    field(page, "We choose").select_option("Chaining")
    field(page, "Why overrule").fill("Easier to test")
    field(page, "Deciders").fill("Eng, Finance")
    field(page, "Put a check in code").check()
    click(page, "button", "Save the record")
    expect(page.get_by_role("heading", level=1)).to_contain_text("<b>見積もり</b>")
    expect(page.locator(".plot")).to_have_count(2)
    expect_charts_drawn(page)


def test_typing_keeps_its_focus_marks_bad_input_and_is_announced_once(page):
    open_example(page, "Replying to leads")
    page.evaluate(
        "window.said = []; const region = document.getElementById('announcement');"
        "new MutationObserver(() => said.push(region.textContent)).observe(region, {childList: true})"
    )
    volume = field(page, "Tasks a month")
    volume.clear()
    volume.press_sequentially("200 to 8000", delay=200)
    expect(page.locator("#announcement")).to_contain_text("after its build it saves")
    assert len(page.evaluate("said")) == 1
    expect(volume).to_be_focused()
    expect(volume).to_have_value("200 to 8000")
    expect(page.locator("#shortlist")).to_contain_text("% of the time")
    type_in(page, "Tasks a month", "lots")
    expect(page.locator(".invalid-feedback")).to_contain_text("can't be read as a number")
    assert "Out of date" in page.locator("#results").evaluate("node => getComputedStyle(node, '::before').content")


def test_fields_that_an_edit_brings_come_without_a_loss_of_focus_or_text(page):
    open_example(page, "Replying to leads")
    reviewed = field(page, "Reviewed by a person, Agent")
    reviewed.press_sequentially("12.5 to 30", delay=160)
    expect(field(page, "Minutes for a review, Agent")).to_be_visible()
    expect(reviewed).to_be_focused()
    expect(reviewed).to_have_value("12.5 to 30")
    field(page, "Who does it today").select_option("nobody")
    type_in(page, "Worth of a good result", "4")
    expect(page.locator(".headline")).to_contain_text("how long it takes to review")
    page.get_by_role("link", name="Go to its field").click()
    expect(field(page, "Minutes for a review, Agent")).to_be_focused()
    page.keyboard.type("2")
    expect(page.locator(".headline")).to_contain_text("earns about")
    assert Decision.objects.get().draft["options"][2]["review_share"] == "0.125 to 0.3"


@pytest.mark.parametrize("name", ["Replying to leads", "Research reports", "Tickets that the workflow"])
def test_the_recommendation_both_charts_and_the_first_rows_fit_a_projector(name, page):
    open_example(page, name)
    expect_charts_drawn(page)
    for part in (page.locator(".recommendation"), *page.locator(".plot").all(), page.locator(".typed tr").nth(1)):
        expect(part).to_be_in_viewport(ratio=0.99)


def test_the_last_keystroke_is_saved_when_the_page_is_left_at_once(page):
    open_example(page, "Replying to leads")
    field(page, "Tasks a month").fill("777")
    click(page, "link", "More about the task")
    expect(field(page, "Tasks a month")).to_have_value("777")


def test_what_is_typed_offline_stays_and_is_saved_on_return(page, browser_problems):
    open_example(page, "Replying to leads")
    expect_charts_drawn(page)
    page.context.set_offline(True)
    field(page, "Tasks a month").fill("900")
    expect(page.get_by_role("alert")).to_contain_text("can't be reached")
    page.context.set_offline(False)
    expect(page.locator("#shortlist")).to_contain_text("$4,500", timeout=15_000)
    assert all("ERR_INTERNET" in problem or "htmx:" in problem for problem in browser_problems)
    browser_problems.clear()


def test_a_clash_is_settled_on_the_page_and_other_fields_catch_up(page, new_page):
    open_example(page, "Replying to leads")
    other = new_page()
    other.goto(page.url)
    type_in(other, "Tasks a month", "900")
    type_in(other, "Hourly rate", "44")
    type_in(page, "Tasks a month", "50")
    expect(field(page, "Hourly rate")).to_have_value("44")
    page.get_by_role("button", name="Take theirs").click()
    expect(field(page, "Tasks a month")).to_have_value("900")
    expect(page.locator(".conflict")).to_have_count(0)


def test_a_team_picks_a_model_types_a_range_reads_a_flip_and_chooses_a_cap(page):
    open_example(page, "Payments that match no invoice")
    expect(page.locator(".flips")).to_contain_text("Agent is worth building from 24 payments a month.")
    click(page, "link", "Search the catalogue")
    field(page, "Search by maker").fill("gpt-4o mini")
    expect(page.locator("#found button").first).to_have_text("openai/gpt-4o-mini")
    click(page, "button", "openai/gpt-4o-mini")
    expect(field(page, "Input price")).to_have_attribute("placeholder", "0.15")
    click(page, "link", "The comparison")
    type_in(page, "Tasks a month", "10-60")
    expect(page.locator(".chart").last).to_contain_text("90% interval")
    click(page, "link", "Edit Agent")
    type_in(page, "Agent turns", "median 8, p95 20")
    button = page.get_by_role("button", name="Use a cap of")
    suggested = button.get_attribute("data-value")
    button.click()
    expect(button).to_have_count(0)
    assert Decision.objects.get().draft["options"][0]["steps"][0]["max_turns"] == int(suggested)
    page.get_by_text("Token sizes").click()
    page.get_by_role("link", name="Estimate instructions").click()
    field(page, "Paste a prompt").fill("one two three")
    page.get_by_role("button", name="Use it").click()
    expect(page.locator("[name$=-instruction_tokens][type=text]")).to_have_value("3")


def test_a_log_is_imported_a_record_saved_and_actuals_overturn_it(page, tmp_path):
    rows = (f"{run},{turn},{2000 + 300 * turn},100\n" for run in range(100) for turn in range(3 + run % 9))
    (log := tmp_path / "log.csv").write_text("run_id,turn,input_tokens,output_tokens\n" + "".join(rows))
    open_example(page, "Payments that match no invoice")
    type_in(page, "Tasks a month", "200")
    click(page, "link", "Edit Agent")
    click(page, "link", "Import a log")
    field(page, "Drop files here").set_input_files(log)
    expect(page.locator("#preview")).to_contain_text("median 7, p95 11")
    expect(page.locator("#preview .warnings")).to_contain_text("no cache counts")
    click(page, "button", "Use these runs")
    expect(page.locator("#results")).to_contain_text("Measured on 100 runs")
    expect_charts_drawn(page)
    click(page, "link", "Record")
    field(page, "Deciders").fill("Eng")
    field(page, "Status").select_option("accepted")
    click(page, "button", "Save the record")
    click(page, "link", "Actuals and recheck")
    expect(page.locator(".headline")).to_contain_text("Still holds")
    for label, text in {"month": "2025-01", "volume": "200", "model_bill": "$1,500"}.items():
        page.locator(f"#id_{label}").fill(text)
    click(page, "button", "Save and recheck")
    expect(page.get_by_text("nobody has said that it went live")).to_be_visible()
    for label in ("start_month", "went_live"):
        page.locator(f"#id_{label}").fill("2025-01")
    click(page, "button", "Save how far it has come")
    expect(page.locator(".headline")).to_contain_text("Overturned")
    expect(page.locator(".headline")).to_contain_text("the model bill is $7.50 a task")
    expect_charts_drawn(page)
    click(page, "button", "Start the superseding decision")
    expect(page.get_by_text("will supersede record")).to_be_visible()


@pytest.mark.parametrize("keys", ["nnyn", "yynyyyyy"], ids=["the cost question", "the longest verdict"])
def test_a_presentation_runs_on_the_keyboard_and_every_slide_fits(keys, page):
    def fits():
        expect_charts_drawn(page)
        assert page.evaluate("[document.documentElement.scrollWidth, document.documentElement.scrollHeight]") == [
            1280,
            720,
        ], page.url

    start_review(page, "On the projector", "")
    click(page, "link", "Present")
    for key in keys:
        fits()
        press(page, key)
    fits()
    press(page, "ArrowRight")
    five_numbers(page)
    for label in ["real flaw", "Cost of an error", "one call catches", "one call flags", "people miss"] * (
        len(keys) > 4
    ):
        type_in(page, label, "20")
    fits()
    press(page, "PageDown")
    type_in(page, "Build,", "30 to 60")
    type_in(page, "Handed to a person,", "12")
    for key in ("PageDown", "ArrowRight", "ArrowRight"):
        fits()
        press(page, key)
    fits()
    expect(page.locator(".recommendation:not(.unsettled)")).to_be_visible()
    press(page, "ArrowRight")
    fits()
    field(page, "Deciders").focus()
    page.keyboard.type("Eng")
    press(page, "Enter")
    expect(page.locator(".record")).to_contain_text("Chosen:")


def test_a_record_prints_with_its_charts_and_inputs(page, saved_record, tmp_path, missing_tool):
    if not shutil.which("pdftotext"):
        missing_tool("Needs pdftotext. On Debian: sudo apt-get install poppler-utils")
    page.goto(saved_record().get_absolute_url())
    expect_charts_drawn(page)
    page.pdf(path=tmp_path / "record.pdf")
    text = subprocess.check_output(["pdftotext", tmp_path / "record.pdf", "-"], text=True)
    assert all(
        words in text for words in ("Chosen: Single call", "Pays back in", "Minutes by hand", "needn't pick them")
    )
    assert "Decision log" not in text and "Make a link" not in text


def test_on_a_busy_server_the_keystroke_is_answered_and_the_flips_come_later(page):
    open_example(page, "Payments that match no invoice")
    with follow_ups._following_up, page.expect_response(lambda response: response.status == 204):
        type_in(page, "Tasks a month", "10")
        expect(page.locator(".flips")).to_contain_text("Working out")
    expect(page.locator(".flips")).to_contain_text("Agent is worth building from 24")


def test_the_ladder_follows_a_keystroke(page):
    open_example(page, "Replying to leads")
    type_in(page, "Tasks a month", "1000")
    rung = page.locator("#ladder tr", has_text="Single call").first
    expect(page.locator("[data-for-fold]")).to_be_attached()
    expect(rung).to_contain_text("$2.16")  # it isn't fetched while it is folded away
    with follow_ups._following_up:
        page.locator("#every-shape summary").click()
        expect(rung).to_be_hidden()
    expect(rung).to_contain_text("$5.40")
    expect(rung).to_be_visible()
    expect(page.locator("[data-follow-up]")).to_have_count(0)
