import os

import pytest
from django.test import Client

from advisor.drafts.resolved import recent_documents
from advisor.views.results import recent_assessments

pytest_plugins = ["tests.fixtures.installations", "tests.fixtures.reviews", "tests.fixtures.trials"]

PASSWORD = "three green kettles"
DATABASE_FIXTURES = {"db", "transactional_db", "install", "new_postgres"}


def pytest_collection_modifyitems(items):
    """Mark every test that reaches a database, so that `-m database` finds it in any folder.

    The browser tests are the longest. They go first, so that no core waits for one at the end.
    """
    items.sort(key=lambda test: "browser" not in test.fixturenames)
    for test in items:
        if DATABASE_FIXTURES.intersection(test.fixturenames) or test.get_closest_marker("django_db"):
            test.add_marker("database")


@pytest.fixture(autouse=True)
def _nothing_kept_from_another_test():
    """That one may have had other prices, limits or stored logs."""
    recent_documents.forget()
    recent_assessments.forget()


@pytest.fixture
def make_account(db):
    """Make an account, which ends the time alone: from then on every visitor must sign in."""
    from advisor.accounts.models import Account

    def make(role, username=None, name=""):
        account = Account(username=username or role.name.lower(), name=name, role=role)
        account.set_password(PASSWORD)
        account.save()
        account.typed_password = PASSWORD
        return account

    return make


@pytest.fixture
def client_as(make_account):
    """A client signed in to a new account with the given role."""

    def sign_in(role, username=None, name=""):
        client = Client()
        client.account = make_account(role, username, name)
        client.force_login(client.account)
        return client

    return sign_in


@pytest.fixture(scope="session")
def missing_tool():
    """Skip for want of a program and say what to run. In CI that is a failure."""

    def give_up(advice):
        if os.environ.get("CI", "").lower() in ("true", "1"):
            pytest.fail(advice, pytrace=False)
        pytest.skip(advice)

    return give_up


@pytest.fixture
def saved_record(db):
    """A record of an example, or of a decision document, saved as accepted with the advised option."""
    from advisor.core.assess import assess
    from advisor.examples import example
    from advisor.models import Record
    from advisor.models.records import stamp
    from advisor.records.data import RevisionData
    from advisor.records.freezing import frozen
    from advisor.services.decisions import begin_decision
    from advisor.services.records import add_revision

    def save(given="leads", **details):
        decision = begin_decision(example(given) if isinstance(given, str) else given)
        figures = frozen(decision.portable(), assess(decision.parsed()))
        details = {"status": "accepted", "chosen": figures["advised"], "deciders": ["The team"]} | details
        record = Record(decision=decision)
        add_revision(record, RevisionData(**figures, **stamp(1, ""), **details))
        return record

    return save
