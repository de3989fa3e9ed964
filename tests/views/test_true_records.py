"""A record never says what isn't so: on its page, on a share link, in the log or in an export."""

import datetime
import io
import json

import openpyxl
import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from advisor.cli import main
from advisor.drafts.draft import without_keys
from advisor.examples import example
from advisor.models import Decision, Record, Revision, ShareLink
from advisor.services import sharing
from advisor.services.decisions import begin_decision
from advisor.services.superseding import start_successor
from tests.courses import enter_first_live_month
from tests.helpers import case, result
from tests.pages import Page
from tests.releases.stored import FIRST, unzipped
from tests.server.test_once import double_click


def latest(record=None):
    return (record or Record.objects.latest("pk")).latest().data()


def exported(client, record, kind, revision=1):
    content = client.get(f"/records/{record.pk}/export/{kind}/?revision={revision}").content
    if kind != "xlsx":
        return content.decode()
    rows = (row for sheet in openpyxl.load_workbook(io.BytesIO(content)) for row in sheet.values)
    return "\n".join(" | ".join(str(cell) for cell in row if cell) for row in rows)


@pytest.fixture
def supersede(visit):
    def save(old, **values):
        return visit("save_record", start_successor(old, "").decision.pk).send(
            status="accepted", deciders="Eng", **values
        )

    return save


def test_a_stale_change_of_status_writes_only_what_its_author_changed(visit, saved_record):
    record = saved_record()
    stale = visit("amend", record.pk)
    visit("amend", record.pk).send(status="rejected", context="Too dear", ticked="Give it an exit to a person.")
    assert "yours are kept, and it is rejected" in stale.send(review_on="2030-01-01").text
    data = latest()
    assert (data.status, data.context, data.review_on) == ("rejected", "Too dear", datetime.date(2030, 1, 1))


@pytest.mark.parametrize("name", ["amend", "save_record"])
def test_a_detail_that_both_changed_shows_both_values_and_the_rest_stays_theirs(name, visit, saved_record):
    record = saved_record()
    stale = visit(name, record.pk if name == "amend" else record.decision_id)
    visit("amend", record.pk).send(status="rejected", context="Too dear")
    page = stale.send(context="Worth it")
    assert "Status Rejected" in page.text
    assert "Context. Someone else has changed this to Too dear Yours is not saved yet: Worth it" in page.text
    assert (page.value("context"), latest().context) == ("Worth it", "Too dear")
    page.send(context="Worth it").send(keep_mine="context")
    assert (latest().status, latest().context) == ("rejected", "Worth it")


def test_saving_again_starts_from_the_last_choice(visit, leads):
    visit("save_record", leads.pk).send(chosen="today").send(reason="Not this year", deciders="Eng")
    visit("save_record", leads.pk).send(status="accepted")
    assert (latest().number, latest().chosen, latest().reason) == (2, "today", "Not this year")


def test_new_advice_says_that_the_choice_changes_and_asks_who_decided(visit, saved_record):
    record = saved_record(deciders=["Ann", "Bob"])
    visit("compare", record.decision_id).send(per_month="2000")
    page = visit("save_record", record.decision_id)
    assert "changes the choice from Single call, which Ann, Bob decided on, to Draft and check" in page.text
    assert "Name at least one person" in page.send(status="accepted").text and record.latest_number() == 1


def test_picking_another_option_asks_who_decided_with_scripts_or_without(visit, saved_record):
    page = visit("save_record", saved_record(deciders=["Ann"]).decision_id)
    picked = page.type(chosen="today").text
    assert "changes the choice" in picked and "hx-swap-oob" in picked and 'value="Ann"' not in picked
    assert "hx-swap-oob" not in page.type(chosen="today", deciders="Bob").text
    asked = page.send(chosen="today")
    assert "These decided on the last choice" in asked.text and latest().number == 1
    asked.send(reason="Later")
    assert (latest().chosen, latest().deciders) == ("today", ["Ann"])


def test_nobody_accepts_the_bill_of_an_option_that_was_not_chosen(visit, leads):
    page = visit("save_record", leads.pk).send(chosen="Single call", cost_accepted_by="Finance", deciders="Eng")
    assert "Accepts the" not in page.text and latest().cost_accepted_by == ""


def test_a_reference_can_be_chosen_with_a_reason(client, visit):
    page = visit("save_record", begin_decision(case("advice-released-guesses")).pk)
    page = page.send(chosen="Routing", status="accepted", deciders="Eng")
    assert "so say why" in page.text
    assert "guesses that the team had not confirmed" in page.send(reason="We have one").text
    record = Record.objects.get()
    assert visit("save_record", record.decision_id).value("chosen") == "Routing"
    assert all("Routing" in exported(client, record, kind) for kind in ("madr", "xlsx"))
    enter_first_live_month(record, "2025-01", volume=400, model_bill=3)
    assert "Routing" in visit("actuals", record.pk).text
    assert result(without_keys(start_successor(record, "").decision.draft))["baseline"]["name"] == "Routing"


def test_the_reason_can_be_corrected_and_a_program_that_omits_it_keeps_it(client, visit, saved_record):
    record = saved_record(chosen="today", reason="Not tihs year")
    assert "so say why" in visit("amend", record.pk).send(reason="").text
    visit("amend", record.pk).send(reason="Not this year")
    client.post(f"/records/{record.pk}/amend/", {"revision": 2, "status": "rejected", "deciders": "Eng"})
    assert (latest().number, latest().reason) == (3, "Not this year")


def test_a_record_that_keeps_the_work_by_hand_leads_with_what_that_costs(visit, saved_record):
    lead = visit("record", saved_record(chosen="today", reason="Later").pk).text.split("This overrules")[0]
    assert "All costs a month $2,000" in lead and "Single call" not in lead


def test_a_cleared_predecessor_stays_cleared(visit, saved_record, supersede):
    old = saved_record()
    supersede(old, supersedes="")
    visit("save_record", Decision.objects.latest("pk").pk).send(status="accepted")
    assert (latest().number, latest(old).status) == (2, "accepted")


def test_a_predecessor_is_chosen_by_title_and_confirmed(visit, leads, saved_record):
    old = saved_record("crm")
    page = visit("save_record", leads.pk)
    assert f"Copying a form into a CRM (record {old.pk}, accepted)" in page.text
    page = page.send(status="accepted", deciders="Eng", supersedes=old.pk)
    assert f"Yes, this replaces record {old.pk}: Copying a form" in page.text and latest(old).status == "accepted"
    page.send(status="accepted", deciders="Eng", confirm=old.pk)
    assert latest(old).status == "superseded"


def test_a_second_successor_and_a_revival_are_refused_with_what_was_typed(visit, saved_record, supersede):
    old = saved_record()
    supersede(old)
    page = supersede(old, context="Typed with care")
    assert "is already in force" in page.text and page.value("context") == "Typed with care"
    assert "is in force in its place" in visit("amend", old.pk).send(status="accepted").text
    assert "The 1 accepted should" in visit("records").text


def test_rejecting_a_successor_offers_to_restore_the_old_record(visit, saved_record, supersede):
    old = saved_record()
    page = supersede(old).follow("amend").send(status="rejected")
    assert all("Restore it as accepted" in each.text for each in (page, visit("record", old.pk)))
    text = double_click(page, restore_record="").text
    assert [each.status for each in old.revisions.order_by("number")] == ["accepted", "superseded", "accepted"]
    assert "Superseded by" not in text and "Restore it" not in text


def test_a_superseded_records_link_and_exports_say_one_thing(client, saved_record, supersede):
    old = saved_record()
    link = sharing.share(old.latest(), "").get_absolute_url()
    assert "tag accepted" in Page.at(client, link).html
    supersede(old)
    page, new = Page.at(client, link), Record.objects.latest("pk")
    assert "no longer stands" in page.text and "tag accepted" not in page.html
    madr, workbook = exported(client, old, "madr"), exported(client, old, "xlsx")
    assert "status: superseded" in madr and f"Superseded by: record {new.pk}" in madr and ": accepted" not in madr
    for row in (f"Record | {old.pk}", "Revision | 1", "Status | superseded", f"Superseded by | record {new.pk}"):
        assert row in workbook
    assert f"Record {old.pk}, revision 1. Superseded" in workbook


def test_an_overturned_records_link_and_exports_say_so(client, saved_record, tmp_path):
    record = saved_record()
    link = sharing.share(record.latest(), "").get_absolute_url()
    enter_first_live_month(record, "2025-01", volume=400, handoffs=300)
    (tmp_path / "r.json").write_text(exported(client, record, "json"))
    main(["export", str(tmp_path / "r.json"), "--format", "madr", "--out", str(tmp_path)])
    page = Page.at(client, link)
    texts = [page.text, next(tmp_path.glob("*.md")).read_text(), exported(client, record, "xlsx")]
    assert all("its last recheck overturned it" in text for text in texts) and "tag accepted" not in page.html


def test_a_link_to_a_choice_that_was_since_changed_says_so(client, visit, saved_record):
    record = saved_record()
    link = sharing.share(record.latest(), "").get_absolute_url()
    visit("save_record", record.decision_id).send(chosen="Draft and check").send(reason="Safer", deciders="Bob")
    assert "no longer stands: revision 2 chose Draft and check" in Page.at(client, link).text


def test_the_workbook_lists_the_safeguards(client, visit, leads):
    visit("save_record", leads.pk).send(deciders="Eng", ticked="Give it an exit to a person.")
    assert "Give it an exit to a person. | yes" in exported(client, Record.objects.get(), "xlsx")


def test_archiving_ends_links_for_good_and_refuses_new_ones(client, visit, saved_record):
    record = saved_record()
    link, stale = sharing.share(record.latest(), "").get_absolute_url(), visit("record", record.pk)
    client.post(f"/decisions/{record.decision_id}/archive/")
    assert "can't be shared" in stale.send(revision="1").text
    visit("record", record.pk).send(restore="")
    assert client.get(link).status_code == 404 and not ShareLink.objects.exists()


def test_the_page_and_every_export_have_one_date(client, visit, saved_record, settings, monkeypatch, tmp_path):
    settings.TIME_ZONE = "America/Los_Angeles"
    monkeypatch.setattr("django.utils.timezone.now", lambda: datetime.datetime(2026, 12, 26, 3, tzinfo=datetime.UTC))
    record = saved_record()
    assert "25 December 2026" in visit("record", record.pk).text
    for kind in ("madr", "xlsx", "json"):
        assert "2026-12-25" in (text := exported(client, record, kind)) and "2026-12-26" not in text


@pytest.mark.parametrize("upkeep", [0, 1e-9, 0.001])
def test_an_option_that_saves_nothing_is_said_to(upkeep, client, saved_record):
    given = example("leads")
    script = {"name": "Mere script", "steps": [{"shape": "script"}], "handoff_share": 1, "build_hours": 1}
    given["options"].append(script | {"upkeep_per_month": upkeep})
    madr = exported(client, saved_record(given), "madr").partition("### Mere script")[2]
    assert "it saves nothing." in madr and "(payback: never)" in madr and "a month more" not in madr


def test_the_log_finds_a_record_by_number_notes_options_and_plain_letters(client, saved_record):
    wanted = saved_record(example("leads") | {"notes": {"needs_judgment": "Ask Søren"}}, deciders=["Zoë"])
    other = saved_record("payments", context=f"After {wanted.pk} years")

    def found(words):
        return [record.pk for record in client.get("/records/", {"q": words}).context["page"]]

    for words in (f"#{wanted.pk}", f"record {wanted.pk:04}", "soren", "draft and check", "zoe", "ZOË"):
        assert found(words) == [wanted.pk], words
    assert found(str(wanted.pk)) == [wanted.pk, other.pk]


@pytest.mark.parametrize("which", range(3))
def test_the_successor_of_a_first_method_record_runs_what_was_built(which, visit):
    stored = unzipped(FIRST / "guessed_records.json.gz")[which]["record"]
    options = stored["revisions"][0]["results"]["options"]
    chosen = next(entry["name"] for entry in options if entry["lifetime"] is not None and not entry["ruled_out"])
    stored["revisions"][0] |= {"status": "accepted", "chosen": chosen}
    visit("home").send(open="", file=SimpleUploadedFile("r.json", json.dumps(stored).encode()))
    record = Revision.objects.get().record
    enter_first_live_month(record, "2025-01", volume=500, model_bill=10)
    successor = start_successor(record, "")
    found = result(without_keys(successor.decision.draft))
    running = next(entry for entry in found["options"] if entry["name"] == chosen)
    assert successor.running == found["baseline"]["name"] == chosen
    assert (running["build"], running["run"]["cost"]) == (0, 0.02)
