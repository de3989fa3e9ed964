"""Each release's database opens whole after an upgrade. Under scripts/with-postgres that is an upgrade there."""

import re
import tomllib

import pytest
from django.forms.models import model_to_dict

from advisor.accounts.models import Account
from advisor.core.display import money
from advisor.drafts.house import scale_estimates
from advisor.models import Decision, PilotNumbers, Record, RunLog
from advisor.models.portfolio import outlooks, totals
from advisor.services.editing import change_draft
from advisor.services.records import recheck_and_note
from advisor.services.superseding import start_successor
from tests.pages import Page
from tests.releases.stored import SECOND, assert_holds, assert_is_in, assert_same_document, every, expected, unzipped
from tests.review import Review

pytestmark = pytest.mark.usefixtures("upgraded")
of_the_second_release = pytest.mark.parametrize("release", [SECOND], ids=["2"])

DECISION_PAGES = ("", "answers/", "verdict/", "task/", "models/", "explore/", "pilot/", "trial/", "room/", "save/")
MEASURED_COLUMNS = ("actual_cash", "actual_hours_freed", "actual_handoffs")


@every("decisions")
def test_a_decision_has_the_values_guesses_and_figures_that_it_had(release, number, then, client):
    assert_is_in(then["draft"], Decision.objects.get(pk=number))
    assert_same_document(then["draft"], tomllib.loads(client.get(f"/decisions/{number}/download/").text))


@every("decisions")
def test_a_decisions_pages_open_and_change_nothing(release, number, then, client):
    address = f"/decisions/{number}/"
    comparison = Page.at(client, f"{address}compare/")
    assert then["draft"]["document"]["title"] in comparison.text
    options = {link.partition("#")[0] for link in comparison.links if re.match(rf"{address}options/\w+/", link)}
    assert options
    for page in (*options, *(address + page for page in DECISION_PAGES)):
        assert client.get(page, follow=True).status_code == 200, page
    assert_is_in(then["draft"], Decision.objects.get(pk=number))


@every("decisions")
def test_a_decision_takes_an_edit_which_can_be_undone(release, number, then, client):
    decision = Decision.objects.get(pk=number)
    Page.at(client, f"/decisions/{number}/compare/").send(per_month="12,345")
    decision.refresh_from_db()
    assert decision.parsed().task.per_month == 12_345
    client.post(f"/decisions/{number}/undo/")
    assert_is_in(then["draft"], decision)


@every("decisions", having="edits")
def test_undo_and_redo_walk_the_whole_history(release, number, then, client):
    decision = Decision.objects.get(pk=number)
    standing = [edit for edit in then["edits"] if edit["after"] is None]
    undone = then["edits"][len(standing) :]
    states = [*(edit["before"] for edit in standing), then["draft"], *(edit["after"] for edit in undone)]

    def press(button, edit):
        client.force_login(Account.objects.get(name=edit["actor"]))
        client.post(f"/decisions/{number}/{button}/")

    for edit in reversed(standing):
        press("undo", edit)
        assert_is_in(edit["before"], decision)
    for edit, after in zip(then["edits"], states[1:], strict=True):
        press("redo", edit)
        assert_is_in(after, decision)


@every("decisions", having="before_what_if")
def test_an_open_what_if_is_discarded_and_a_colleagues_edit_kept(release, number, then, client):
    client.post(f"/decisions/{number}/what-if/", {"do": "discard"})
    assert_is_in(then["after_discarding"], Decision.objects.get(pk=number))


@every("decisions", having="before_what_if")
def test_discarding_everyones_edits_gives_the_draft_from_before_the_what_if(release, number, then, client):
    client.post(f"/decisions/{number}/what-if/", {"do": "discard_all"})
    assert_is_in(then["before_what_if"], Decision.objects.get(pk=number))


@every("records")
def test_a_record_is_listed_as_it_was(release, number, then):
    record = Record.objects.get(pk=number)
    assert model_to_dict(record, then["columns"]) == pytest.approx(then["columns"])
    assert [revision.supersedes_id for revision in record.revisions.order_by("number")] == then["revisions_supersede"]


@every("records")
def test_a_records_pages_show_what_it_stored(release, number, then, client):
    address = f"/records/{number}/"
    for revision in Record.objects.get(pk=number).revisions.all():
        results, page = revision.data().results, Page.at(client, revision.get_absolute_url())
        assert (results["headline"].get("recommendation") or results["headline"]["pays"]) in page.text
        for entry in results["options"]:
            assert entry["name"] in page.text
        assert money(results["options"][0]["lifetime"], results["currency"]) in page.text
        assert client.get(f"{revision.get_absolute_url()}memo/").status_code == 200
    for page in ("compare/", "amend/", "actuals/", "export/madr/", "export/xlsx/"):
        assert client.get(address + page, follow=True).status_code == 200, page
    assert then["columns"]["title"] in Page.at(client, "/records/").text


@every("records")
def test_a_recheck_finds_what_it_found(release, number, then):
    record = Record.objects.get(pk=number)
    found = recheck_and_note(record)
    assert found.overturned == then["recheck"]["overturned"]
    assert found.needs_a_look == then["recheck"]["needs_a_look"]
    record.refresh_from_db()
    measured = {column: then["columns"][column] for column in MEASURED_COLUMNS}
    assert model_to_dict(record, measured) == pytest.approx(measured)


@every("records", having="months_of_the_choice")
def test_actuals_stay_with_their_option_when_it_is_renamed_and_saved_again(release, number, then, client):
    record = Record.objects.get(pk=number)
    if record.status == "superseded":
        assert start_successor(record, "").running == record.chosen
        return
    position = list(expected(release)["decisions"][str(record.decision_id)]["draft"]["options"]).index(record.chosen)
    key = record.decision.draft["options"][position]["_key"]
    Page.at(client, f"/decisions/{record.decision_id}/options/{key}/").send(**{f"{key}-name": "Another name"})
    saving = Page.at(client, f"/decisions/{record.decision_id}/save/")
    saving.send(chosen="Another name", **({"reason": "It runs."} if record.latest().data().overrules else {}))
    record.refresh_from_db()
    assert record.chosen == "Another name"
    measured = {column: then["columns"][column] for column in ("build_overrun", "actual_handoffs")}
    assert model_to_dict(record, measured) == pytest.approx(measured) and record.actual_cash


@of_the_second_release
def test_what_its_method_inferred_is_written_down_and_the_portfolio_has_its_months(release):
    said = {record.pk: record.said() for record in Record.objects.all()}
    live = {number: each.went_live for number, each in said.items() if each.build_finished}
    assert live == {1: "2026-09", 2: "2026-10", 3: "2026-09", 5: "2026-11"}
    successor = Record.objects.get(pk=4)
    assert (successor.monthly_saving, successor.earlier_saving) == pytest.approx((0, 4440.8))
    [company] = totals(Record.objects.all())
    assert outlooks(Record.objects.all(), "2162-01")["USD"].spent == pytest.approx(12 * company.sums["cash"])


@of_the_second_release
def test_each_record_exports_all_that_it_did(release, client):
    for number in expected(release)["records"]:
        stored = unzipped(release / "exports" / f"{number}.json.gz")
        assert_holds(stored, client.get(f"/records/{number}/export/json/").json())


@of_the_second_release
def test_a_share_link_still_opens_for_anyone(release, client):
    link = Record.objects.get(pk=1).latest().links.get().get_absolute_url()
    client.logout()
    assert "Renamed after it ran" in Page.at(client, link).text


@of_the_second_release
def test_a_trial_keeps_its_answers(release, client):
    assert "Every option was right on 75% of 4 cases" in Page.at(client, "/trials/1/").text
    assert "Request 2." in Page.at(client, "/trials/1/cases/2/").text
    assert "card" in Page.at(client, "/trials/1/answers/").text


@of_the_second_release
def test_what_a_room_said_goes_into_the_next_revision(release, client):
    saved = Page.at(client, "/decisions/15/save/").send(context="Saved again.")
    before, after = (revision.data().polls for revision in Record.objects.get(pk=6).revisions.order_by("number"))
    heard = {"asked", "asked_at", "counts", "estimates", "objections"}
    assert [poll.model_dump(include=heard) for poll in after] == [poll.model_dump(include=heard) for poll in before]
    assert not any(poll.findings or poll.outdated for poll in after)  # that release didn't keep what a reveal showed
    assert "Nobody has tried it." in saved.text


@of_the_second_release
def test_own_prices_come_back_when_the_catalogue_model_is_given_up(release, client):
    Page.at(client, "/decisions/8/compare/").send(catalogue="")
    model = Decision.objects.get(pk=8).parsed().models["default"]
    assert (model.input, model.output) == (1.5, 6)


@of_the_second_release
def test_a_draft_keeps_the_houses_negotiated_models(release, client):
    Page.at(client, "/decisions/17/compare/").send(catalogue="openai/gpt-4o")
    assert Decision.objects.get(pk=17).parsed().models["default"].discount == 0.2


@of_the_second_release
def test_a_new_review_starts_from_the_stored_house_defaults(release, client):
    Page.at(client, "/").send(title="A new review")
    document = Decision.objects.get(title="A new review").parsed()
    assert (document.task.currency, document.task.hourly_rate) == ("EUR", 40)
    assert document.models["default"].discount == 0.2


@of_the_second_release
def test_a_held_guess_stays_as_stated_while_the_build_changes(release, client):
    for number in (5, 6):
        Page.at(client, f"/decisions/{number}/compare/").send(build_hours="500")
        document = Decision.objects.get(pk=number).portable()
        assert document["options"][0]["build_hours"] == 500
        assert document["options"][0]["upkeep_per_month"] == 333
        assert "options.Single call.upkeep_per_month" in document["guesses"]


@of_the_second_release
def test_a_guess_of_ours_still_follows_the_build(release, client):
    Page.at(client, "/decisions/1/compare/").send(build_hours="500")
    assert Decision.objects.get(pk=1).portable()["options"][0]["upkeep_per_month"] == pytest.approx(416.67, abs=0.01)


@of_the_second_release
def test_a_scaled_estimate_is_not_scaled_again(release, client):
    Page.at(client, "/decisions/13/compare/").send(do="track_record:build_hours")
    assert_is_in(expected(release)["decisions"]["13"]["draft"], Decision.objects.get(pk=13))


@of_the_second_release
@pytest.mark.parametrize("table", [RunLog, PilotNumbers])
def test_stored_numbers_get_the_name_that_they_have_when_they_come_again(release, table):
    names = [str(row) for row in table.objects.all()]
    assert names
    assert [table.named(table.inline(name)) for name in names] == names


@of_the_second_release
def test_what_the_pages_remembered_of_a_value_becomes_its_origin(release):
    scaled = Review.of(Decision.objects.get(pk=14))
    assert change_draft(scaled.decision, "", "", lambda draft: scale_estimates(draft, "build_hours", 2)) == []
    assert Decision.objects.get(pk=17).parsed().models["default"].origin("catalogue").kind == "house"
    fallbacks = [option for option in Decision.objects.get(pk=3).parsed().options if option.has_fallback]
    assert [option.origin("run_cost").is_stored for option in fallbacks] == [False, False]
    repriced = Review.of(Decision.objects.get(pk=8))
    repriced.type(repriced.draft["models"]["default"], catalogue="")
    assert repriced.model.origin("input").kind == "typed"
