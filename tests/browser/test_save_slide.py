import pytest
from django.urls import reverse

from advisor.services.decisions import begin_decision
from tests.helpers import case


@pytest.mark.parametrize("name", ["advice-running-agent", "advice-close-call"])
def test_the_save_slide_fits_a_projector_with_a_recommendation(name, page):
    page.goto(reverse("save_record", args=[begin_decision(case(name)).pk]) + "?present=1")
    assert page.locator(".headline").inner_text().startswith("Go with")
    assert page.evaluate("document.documentElement.scrollHeight") == 720
