"""Whatever an answer swaps in out of band must have a place on the page, or htmx logs an error and shows nothing."""

import html
import re

import pytest
from django.urls import reverse

from advisor.examples import example
from advisor.services.decisions import begin_decision, start_review
from advisor.services.what_if import start_what_if
from tests.pages import Page

HTMX = {"HX-Request": "true"}


def homeless(page, answer):
    """With those of the requests that follow it."""
    text = answer.content.decode()
    swapped = [re.search(r'\bid="([^"]+)"', tag)[1] for tag in re.findall(r"<[^>]*hx-swap-oob[^>]*>", text)]
    found = [name for name in swapped if f'id="{name}"' not in page.html]
    if not answer.has_header("HX-Reselect"):
        for address in re.findall(r'hx-get="([^"]+)"[^>]*data-follow-up', text):
            found += homeless(page, page.client.get(html.unescape(address), headers=HTMX))
    return found


def pages_of(decision):
    pk, options = decision.pk, decision.draft.get("options", [])
    yield from (reverse(name, args=[pk]) for name in ("compare", "task", "models", "pilot", "board"))
    yield from (reverse("slide", args=[pk, name]) for name in ("numbers", "shortlist"))
    yield from (reverse("option", args=[pk, option["_key"]]) for option in options[:1])
    yield reverse("question", args=[pk, "unbounded_cost_accepted"])


@pytest.mark.parametrize("name", ["leads", "claims", "refunds", "payments", "a new review"])
def test_every_part_of_an_answer_has_its_place(client, db, name):
    decision = start_review("New", "") if name == "a new review" else begin_decision(example(name))
    if name == "payments":
        start_what_if(decision)
    found, typed = [], 0
    for address in pages_of(decision):
        page = Page.at(client, address)
        fields = [field for form in page.forms for field in form["fields"] if not field.startswith(("was-", "seen-"))]
        for field in [field for field in fields if re.search("-(per_month|build_hours|input|minutes)$", field)][:2]:
            typed += 1
            found += [(address, part) for part in homeless(page, page.type(**{field: str(40 + typed)}))]
            page = Page.at(client, address)
    assert typed > 3
    assert found == []
