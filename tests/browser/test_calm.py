"""A room must be able to read the comparison: few words, and the answer on the first screen."""

import pytest
from django.urls import reverse
from playwright.sync_api import expect

from advisor.examples import EXAMPLES, example
from tests.browser.steps import expect_charts_drawn, field, type_in
from tests.review import Review

MOST_WORDS = 250
PROJECTOR, PHONE = {"width": 1280, "height": 720}, {"width": 390, "height": 844}
# The words that show before anything is unfolded, apart from those of the grid and the charts.
WORDS = """() => {
  const hidden = [...document.querySelectorAll("#shortlist, .chart, select, .visually-hidden")];
  hidden.forEach((each) => (each.style.display = "none"));
  const text = document.body.innerText;
  hidden.forEach((each) => (each.style.display = ""));
  return text.split(/\\s+/).filter((word) => /[\\p{L}\\d]/u.test(word));
}"""


def close_call():
    """The agent costs a little less, and the vendor wins as the smaller build."""
    given = example("leads") | {"title": "Support", "answers": {"unbounded_cost_accepted": "yes"}}
    given["task"] = {"per_month": "8000 to 12000", "minutes_by_hand": 6, "hourly_rate": 30, "builder_rate": 100}
    given["task"] |= {"tie_margin": 0.05, "life_months": 12}
    agent = {"name": "Agent", "build_hours": "300 to 500", "build_months": 1, "handoff_share": "0.25 to 0.35"}
    vendor = {"name": "Vendor", "fee_per_task": 0.56, "build_hours": 40, "build_months": 1}
    given["options"] = [agent | {"steps": [{"shape": "agent"}]}, vendor | {"handoff_share": "0.27 to 0.33"}]
    given.pop("guesses", None)
    return given


def open_comparison(page, given):
    review = Review(given=given)
    page.goto(reverse("compare", args=[review.decision.pk]))
    expect_charts_drawn(page)
    return review


def bottom_of(page, selector):
    box = page.locator(selector).first.bounding_box()
    return box["y"] + box["height"]


def what_misses(page, name, screen):
    page.set_viewport_size(screen)
    page.wait_for_timeout(100)  # the charts are drawn again at their new width
    tops = [plot.bounding_box()["y"] for plot in page.locator(".plot").all() if plot.is_visible()]
    ends = {part: bottom_of(page, f"#results {part}") for part in (".headline", ".flips")}
    ends["most of a chart"] = min(tops) + 150
    return [f"{name}: {part} ends at {end:.0f}" for part, end in ends.items() if end > screen["height"]]


def test_every_example_has_few_words_and_its_answer_on_the_first_screen(page):
    problems = []
    for name, given in [*((name, example(name)) for name in EXAMPLES), ("close call", close_call())]:
        page.set_viewport_size(PROJECTOR)
        open_comparison(page, given)
        if (count := len(page.evaluate(WORDS))) > MOST_WORDS:
            problems.append(f"{name}: {count} words")
        problems += what_misses(page, name, PROJECTOR) + what_misses(page, name, PHONE)
    assert problems == []


def test_a_close_call_is_said_once_with_what_it_gives_up(page):
    review = open_comparison(page, close_call())
    expect(page.locator(".reason")).to_contain_text("It is a close call, so the smaller build wins: Agent would cost")
    expect(page.locator(".caveat")).to_have_count(1)
    expect(page.locator("figure", has=page.locator("#chart-payback"))).to_contain_text("Agent ends only")
    page.goto(reverse("option", args=[review.decision.pk, review.option("Agent")["_key"]]))
    expect(page.locator(".standing")).to_contain_text("It is ahead of Vendor by about")
    expect(page.locator(".headline")).to_have_count(0)


@pytest.mark.parametrize("label", ["Tasks a month", "Hourly rate"])
def test_a_field_shows_a_long_range_whole(page, label):
    open_comparison(page, example("leads"))
    type_in(page, label, "25,000 to 36,000")
    assert field(page, label).evaluate("input => input.scrollWidth <= input.clientWidth")
