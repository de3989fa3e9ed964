import pytest
from django.urls import reverse
from playwright.sync_api import expect

from advisor.accounts.access import Role
from advisor.accounts.models import Invitation
from advisor.examples import example
from advisor.services.decisions import start_review
from advisor.services.editing import change_draft
from advisor.services.records import add_amendment
from advisor.services.room import presenting
from advisor.services.what_if import start_what_if
from tests.browser.accessibility import problems, unfold
from tests.browser.steps import click, field, type_in
from tests.courses import enter_first_live_month
from tests.helpers import logged
from tests.rooms import asked, topic


@pytest.fixture
def addresses(saved_record):
    """Every kind of page, on a decision that has something of everything."""
    given = example("code-check")
    given["task"] |= {"per_month": "400 to 900", "peak_per_minute": 30}
    given["answers"]["written_bar"] = "unsure"
    given["guesses"] = ["options.Mixed.build_hours"]
    agent = {"shape": "agent", "runs": logged([(900, 50)] * 3, [(900, 50)] * 9), "max_turns": 20}
    steps = [{"shape": "routing", "routes": [{"share": 0.5}] * 2}, agent, {"shape": "agent"}]
    given["options"].append({"name": "Mixed", "build_hours": 90, "steps": steps})
    record = saved_record(given, context="Why", review_on="2020-01-01")
    add_amendment(record, "", consequences="What follows")
    enter_first_live_month(record, "2027-01", volume=500, model_bill=90, handoffs=490, build_hours=70)
    start_what_if(record.decision)
    change_draft(record.decision, "", "", lambda draft: draft["task"].update(hourly_rate=90))
    pk, draft, blank = record.decision_id, record.decision.draft, start_review("Blank", "").pk
    piloted = saved_record("refunds")
    first, *_, mixed = draft["options"]
    routes = [
        *((name,) for name in ("home", "shapes", "vendor", "records", "estimate", "price_shock", "house_defaults")),
        *((name, pk) for name in ("answers", "verdict", "compare", "task", "models", "explore", "save_record")),
        *((name, record.pk) for name in ("record", "amend", "compare_revisions", "actuals", "import_actual_log")),
        *(("question", pk, key) for key in ("noisy_verdict", "unbounded_cost_accepted")),
        *(("slide", pk, name) for name in ("numbers", "shortlist", "payback", "advice")),
        *(("option", pk, option["_key"]) for option in (first, mixed)),
        ("compare", blank),
        ("pilot", blank),
        ("memo", piloted.pk, 1),
        *((name, piloted.decision_id) for name in ("pilot", "plan_pilot", "bring_pilot")),
        ("side_by_side", pk, first["_key"]),
        ("pick_model", pk, draft["models"]["default"]["_key"]),
        ("shared", record.latest().links.create().token),
    ]
    return [reverse(name, args=arguments) for name, *arguments in routes] + [
        f"/decisions/{pk}/working/?figure=today.monthly"
    ]


def test_every_page_meets_wcag_and_fits_its_width(page, addresses):
    found = []
    for address in addresses:
        page.goto(address)
        unfold(page)
        found += problems(page)
    assert not found, "\n".join(found)


def test_so_do_a_fault_an_import_and_the_pages_of_accounts(page, addresses, make_account, tmp_path):
    found = []
    page.goto(next(address for address in addresses if address.endswith("/compare/")))
    type_in(page, "Tasks a month", "lots")
    found += problems(page)
    page.goto(next(address for address in addresses if address.endswith("/log/")))
    for content, words in (("a,b\nx,y\n", "Read it that way"), ("input,output\n5,5\nx,5\n", "Use these runs")):
        (log := tmp_path / f"{words}.csv").write_text(content)
        field(page, "Drop files here").set_input_files(log)
        expect(page.locator("#preview")).to_contain_text(words)
        found += problems(page)

    admin = make_account(Role.ADMIN)
    for address in (reverse("invitation", args=[Invitation(name="New", made_by=admin).issue()]), reverse("sign_in")):
        page.goto(address)
        found += problems(page)
    field(page, "Username").fill(admin.username)
    field(page, "Password").fill(admin.typed_password)
    click(page, "button", "Sign in")
    for address in (*map(reverse, ("people", "account", "change_password")), reverse("person", args=[admin.pk])):
        page.goto(address)
        found += problems(page)
    assert not found, "\n".join(found)


def test_the_rooms_pages_meet_wcag_and_fit_their_width(new_page, leads):
    slide, phone = new_page(), new_page()
    found = []

    def look(page, address, stay=False):
        page.goto(address)
        found.extend(problems(page))
        if page.evaluate("document.documentElement.scrollHeight > innerHeight"):
            found.append(f"{page.locator('h1').inner_text()} scrolls")
        if not stay:
            page.goto("about:blank")  # or it would follow the room while the test moves that on

    address = reverse("room", args=[leads.pk])
    look(slide, address)
    room = presenting.open_room(leads)
    look(phone, reverse("join_room"))
    look(phone, f"{reverse('join_room')}?code={room.code}", stay=True)
    field(phone, "Your name").fill("W" * 40)
    click(phone, "button", "Join")
    look(slide, address)
    for name, answers in (
        ("question:unbounded_cost_accepted", ["yes", "no"]),
        (topic(leads, "Volume"), ["20", "400", "400", "9000"]),
        (topic(leads, "Single call"), [("object", "A long objection. " * 27, True)] * 30),
    ):
        asked(room, name, *answers, reveal=False)
        look(slide, address)
        look(phone, reverse("room_seat"))
        presenting.reveal(room, room.stage)
        look(slide, address)
        look(phone, reverse("room_seat"))
    assert not found, "\n".join(found)
