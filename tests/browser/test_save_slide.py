import pytest
from django.urls import reverse
from playwright.sync_api import expect

from advisor.services.decisions import begin_decision
from tests.helpers import case, decision


@pytest.mark.parametrize("name", ["advice-running-agent", "advice-close-call"])
def test_the_save_slide_fits_a_projector_with_a_recommendation(name, page):
    page.goto(reverse("save_record", args=[begin_decision(case(name)).pk]) + "?present=1")
    assert page.locator(".headline").inner_text().startswith(("Go with", "Lean towards"))
    assert page.evaluate("document.documentElement.scrollHeight") == 720


def test_the_save_slide_shows_every_safeguard(page):
    steps = [{"shape": "routing", "routes": [{"share": 1}]}, *({"shape": s} for s in ("voting", "chaining", "agent"))]
    page.goto(reverse("save_record", args=[begin_decision(decision(*steps)).pk]) + "?present=1")
    page.get_by_label("We choose").select_option("A")
    expect(page.locator(".form-check:has([name=ticked])").nth(14)).to_be_visible()
    for safeguard in page.locator(".form-check:has([name=ticked])").all():
        expect(safeguard).to_be_in_viewport(ratio=0.99)
