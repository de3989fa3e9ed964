"""Every route, walked as each kind of visitor.

A new route needs a row in RULES. If its address has arguments, give them in `url_arguments`.
"""

import copy

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import transaction
from django.test import Client
from django.urls import URLResolver, get_resolver, reverse

from advisor.accounts.access import Role
from advisor.accounts.models import Invitation
from advisor.models import Decision
from advisor.runlogs import read_logs
from advisor.services.room.presenting import open_room
from advisor.services.running import start_from_log
from tests.logs_with_tools import table_of
from tests.rooms import joined

# The least role that may read a route (GET), and the least that may send to it (POST).
ANYONE = (Role.PUBLIC, Role.PUBLIC)
TEAM = (Role.VIEWER, Role.EDITOR)
SIGNED_IN = (Role.VIEWER, Role.VIEWER)
EDITORS = (Role.EDITOR, Role.EDITOR)
ADMINS = (Role.ADMIN, Role.ADMIN)

RULES = {
    "health": ANYONE,
    "sign_in": ANYONE,
    "sign_out": ANYONE,
    "sso_start": ANYONE,
    "sso_callback": ANYONE,
    "invitation": ANYONE,
    "account": SIGNED_IN,
    "change_password": SIGNED_IN,
    "people": ADMINS,
    "person": ADMINS,
    "person_reset_link": ADMINS,
    "person_remove": ADMINS,
    "invitation_withdraw": ADMINS,
    **dict.fromkeys(["home", "shapes", "vendor", "runs_template", "records"], TEAM),
    **dict.fromkeys(["decision", "question", "answers", "verdict", "compare", "task", "models", "pick_model"], TEAM),
    **dict.fromkeys(["option", "levers", "side_by_side", "explore", "slide", "save_record", "download_decision"], TEAM),
    **dict.fromkeys(["working", "bill_working", "revision_working"], TEAM),
    **dict.fromkeys(["record", "revision", "compare_revisions", "export", "actuals"], TEAM),
    **dict.fromkeys(["add_option", "copy_decision", "archive_decision", "undo", "redo", "what_if"], EDITORS),
    **dict.fromkeys(["amend", "supersede", "share", "import_log", "import_actual_log", "import_progress"], EDITORS),
    **dict.fromkeys(["running", "running_working"], TEAM),
    **dict.fromkeys(["start_from_a_log", "add_workflow", "pull_lever"], EDITORS),
    "restore_record": EDITORS,
    **dict.fromkeys(["pilot", "plan_pilot", "batch", "board"], TEAM),
    **dict.fromkeys(["bring_pilot", "change_pilot"], EDITORS),
    **dict.fromkeys(["set_up_trial", "start_trial", "trial", "trial_case", "trial_answers"], TEAM),
    "grade_trial": EDITORS,
    "trial_limits": ADMINS,
    "estimate": SIGNED_IN,
    "room": EDITORS,
    **dict.fromkeys(["join_room", "room_seat"], ANYONE),
    "shared": ANYONE,
    "shared_working": ANYONE,
    "shared_memo": ANYONE,
    **dict.fromkeys(["memo", "price_shock"], TEAM),
    "house_defaults": ADMINS,
}
QUERIES = dict.fromkeys(["working", "revision_working", "shared_working"], "?figure=today.monthly")
QUERIES["bill_working"] = "?figure=p95.run"
QUERIES["running_working"] = "?figure=month"
# The link holder opens these first. Holding them must open nothing else.
SECRET_LINKS = ["invitation", "shared"]
# These answer 404 until a provider is set. test_single_sign_on.py walks them with one.
SWITCHED_OFF = ["sso_start", "sso_callback"]


@pytest.fixture
def url_arguments(make_account, saved_record):
    """By route name, or else by the argument's own name for all the routes that share it."""
    colleague = make_account(Role.ADMIN, "colleague")
    invitation = Invitation(name="Newcomer", made_by=colleague)
    token = invitation.issue()
    record = saved_record("payments")
    pk, draft = record.decision_id, record.decision.draft
    option, shared = draft["options"][0], {"token": record.latest().links.create().token}
    ran = {"document": draft, "cases": [{"id": "1", "request": "Hello"}], "forecasts": {}, "state": "ended"}
    trial = record.decision.trials.create(**ran, budget=1, concurrency=1, alive_at=record.decision.created_at)
    record_views = ("records", "actuals", "amending")
    of_a_record = [name for name, route in routes() if route.view.__module__.endswith(record_views)]
    log = read_logs([SimpleUploadedFile("log.csv", table_of([["a"]]))])
    by_route = {
        **{name: {"pk": record.pk} for name in (*of_a_record, "import_actual_log")},
        **{name: {"pk": record.pk, "number": 1} for name in ("revision", "revision_working", "memo")},
        "running_working": {"pk": start_from_log(log, "log.csv", 10, "").pk},
        **{name: {"pk": pk, "key": option["_key"]} for name in ("option", "levers", "side_by_side")},
        "pull_lever": {"pk": pk, "key": option["_key"], "name": "caching"},
        "batch": {"pk": pk, "key": "none"},
        "export": {"pk": record.pk, "kind": "madr"},
        "question": {"pk": pk, "key": "unbounded_cost_accepted"},
        "pick_model": {"pk": pk, "key": draft["models"]["default"]["_key"]},
        "import_log": {"pk": pk, "key": option["steps"][0]["_key"]},
        **{name: {"pk": trial.pk} for name in ("trial", "trial_answers", "grade_trial")},
        "trial_case": {"pk": trial.pk, "number": 1},
        "shared": shared,
        "shared_working": shared,
        "shared_memo": shared,
        "invitation": {"token": token},
        "invitation_withdraw": {"pk": invitation.pk},
        **{name: {"pk": colleague.pk} for name in ("person", "person_reset_link", "person_remove")},
    }
    by_argument = {"pk": pk, "name": "cost", "token": "none"}
    return lambda name: by_route.get(name) or {key: by_argument[key] for key in dict(routes())[name].converters}


def routes(resolver=None, outer=None):
    """Each route's name, with its view and the arguments that its address takes."""
    for entry in (resolver or get_resolver()).url_patterns:
        converters = (outer or {}) | entry.pattern.regex.groupindex
        if isinstance(entry, URLResolver):
            yield from routes(entry, converters)
        else:
            yield entry.name or str(entry.pattern), Route(entry.callback, converters)


class Route:
    def __init__(self, view, converters):
        self.view, self.converters = view, converters


def send(visitor, account, method, address):
    """One request, whose changes are then undone."""
    cookies = copy.deepcopy(visitor.cookies)
    with transaction.atomic():
        if account:
            visitor.force_login(account)
        response = visitor.generic(method, address)
        transaction.set_rollback(True)
    visitor.cookies = cookies
    return response


def test_every_route_states_the_rule_that_is_expected_of_it():
    stated = [(name, getattr(route.view, "access_rule", None)) for name, route in routes()]
    assert dict(stated) == RULES
    assert [(name, rule) for name, rule in stated if rule != RULES[name]] == []  # two routes can share a name


def test_each_route_lets_in_exactly_those_whom_its_rule_names(url_arguments, make_account, subtests):
    link_holder = Client()
    for link in SECRET_LINKS:
        assert link_holder.get(reverse(link, kwargs=url_arguments(link))).status_code == 200
    visitors = [("stranger", Role.PUBLIC, Client(), None), ("link holder", Role.PUBLIC, link_holder, None)]
    guest = joined(open_room(Decision.objects.get(pk=url_arguments("room")["pk"])), "A guest").client
    visitors.append(("guest", Role.PUBLIC, guest, None))
    visitors += [(role.label, role, Client(), make_account(role)) for role in (Role.VIEWER, Role.EDITOR, Role.ADMIN)]
    for name in RULES:
        with subtests.test(name):
            assert_lets_in(name, reverse(name, kwargs=url_arguments(name)) + QUERIES.get(name, ""), visitors)


def assert_lets_in(name, address, visitors):
    for who, role, visitor, account in visitors:
        for method, needed in zip(("GET", "POST"), RULES[name], strict=True):
            response = send(visitor, account, method, address)
            status, story = response.status_code, f"{method} {address} as {who}"
            asked_to_sign_in = status == 401 or response.get("Location", "").startswith(f"{reverse('sign_in')}?")
            assert "default-src 'self'" in response["Content-Security-Policy"], story
            if role >= needed:
                assert not asked_to_sign_in and status != 403 and status < 500, story
                assert status != 404 or method == "POST" or name in SWITCHED_OFF, story
            elif role is Role.PUBLIC:
                assert asked_to_sign_in, story
            else:
                assert status == 403, story
