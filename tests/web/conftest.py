import pytest
from django.urls import reverse

from advisor.examples import example
from advisor.models import Decision
from tests.pages import Page


@pytest.fixture
def visit(client, db):
    return lambda name, *arguments: Page.at(client, reverse(name, args=arguments))


@pytest.fixture
def leads(db):
    return Decision.begin(example("leads"))


@pytest.fixture
def reviewed(visit):
    """The comparison of a new review with these answers."""

    def review(*answers, **numbers):
        page = visit("home").send(title="A task")
        for answer in answers:
            page = page.send(
                answer=answer, **({"cost_accepted_by": "Finance"} if "Who accepts it" in page.text else {})
            )
        return page.follow("compare").send(
            **{"per_month": "400", "minutes_by_hand": "10", "hourly_rate": "$30"} | numbers
        )

    return review
