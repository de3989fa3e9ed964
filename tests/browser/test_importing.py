import pytest
from django.urls import reverse
from playwright.sync_api import expect

from tests.browser.accessibility import problems
from tests.browser.steps import click, field

RESULTS = "id,model,success,correct,latency,cost,input_tokens,output_tokens,note\n" + "".join(
    f"T-{n},Single call,true,{n % 4 > 0},{1200 + n},0.002,900,80,A customer wrote this\n" for n in range(20)
)


@pytest.mark.parametrize("width", [1280, 360])
def test_a_pilot_is_asked_about_changed_and_used_with_one_choice_of_its_file(page, leads, tmp_path, width):
    page.set_viewport_size({"width": width, "height": 720})
    page.goto(reverse("bring_pilot", args=[leads.pk]))
    (path := tmp_path / "results.csv").write_text(RESULTS)
    field(page, "Drop files here").set_input_files(path)
    page.get_by_label("disagree").select_option("correct")
    page.get_by_label("Milliseconds").check()
    assert not problems(page)
    page.get_by_role("button", name="Read it that way").click()
    expect(page.locator("#preview")).to_contain_text("15 right, 5 failed")

    page.get_by_label("Yes, so it is").check()
    page.get_by_text("Change how it is read").click()
    page.locator("#column-cost").focus()
    page.locator("#column-cost").select_option("(none)")
    expect(page.locator("#preview")).to_contain_text("Not used: success, cost, note")
    expect(page.locator("#column-cost")).to_be_focused()
    expect(page.get_by_label("Yes, so it is")).to_be_checked()
    assert not problems(page)
    click(page, "button", "Use these results")
    expect(page.locator("#results")).to_contain_text("25%")
