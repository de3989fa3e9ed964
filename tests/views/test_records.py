import dataclasses
import json

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client

from advisor import catalogue
from advisor.accounts.access import Role
from advisor.examples import example
from advisor.models import Decision, Record, Revision, ShareLink
from advisor.services.records import add_amendment
from tests.pages import Page


def upload(visit, data):
    Record.objects.update(archived=True)  # or the import would be recognised
    return visit("home").send(open="", file=SimpleUploadedFile("r.json", json.dumps(data).encode()))


def test_a_record_is_frozen_against_later_edits_and_prices(visit, leads, monkeypatch):
    visit("compare", leads.pk).send(catalogue="openai/gpt-4o")
    page = visit("save_record", leads.pk).send(deciders="Eng, Finance", ticked="Give it an exit to a person.")
    assert (
        "Chosen: Single call" in page.text and "exit to a person. committed to" in page.text and "$0.00675" in page.text
    )
    visit("compare", leads.pk).send(per_month="9000")
    dearer = dataclasses.replace(catalogue.listing("openai/gpt-4o"), prices={"input": 99, "output": 99})
    monkeypatch.setattr(catalogue, "listing", lambda *_: dearer)
    again = Page.at(page.client, page.url)
    assert again.text == page.text
    assert "400 × $0.00675" in again.follow(r"Single%20call\.monthly\.model").text
    with pytest.raises(ValueError, match="never changes"):
        Revision.objects.get().save()


def test_overruling_needs_a_reason_and_an_open_bill_needs_a_name(visit, leads):
    page = visit("save_record", leads.pk).send(
        chosen="Agent", status="accepted", deciders="Eng", context="Typed with care"
    )
    assert (
        "so say why" in page.text and "name who accepts it" in page.text and page.value("context") == "Typed with care"
    )
    page = page.send(reason="We want to learn", cost_accepted_by="Finance")
    assert "This overrules the advice, which was Single call. We want to learn" in page.text


def test_a_stale_page_never_freezes_figures_that_its_author_did_not_see(visit, leads):
    stale = visit("save_record", leads.pk)
    visit("compare", leads.pk).send(per_month="410")
    warned = stale.send(deciders="Eng")
    assert "figures have changed" in warned.text and "$2,050" in warned.text and not Record.objects.exists()
    warned.send(deciders="Eng")
    assert "Someone has saved this record" in warned.send(deciders="Finance").text
    assert Revision.objects.get().data().results["per_month"] == 410


def test_two_revisions_compare_by_answers_inputs_prices_and_money(visit, saved_record):
    record = saved_record()
    visit("compare", record.decision_id).send(per_month="800", input="3")
    visit("question", record.decision_id, "needs_judgment").send(answer="no")
    visit("save_record", record.decision_id).send(status="proposed")
    text = visit("compare_revisions", record.pk).text
    for change in (
        "Status accepted proposed",
        "judgment on text? yes no",
        "Tasks a month 400 800",
        "Input price (model default) $2 $3",
        "What fits Single call Script",
        "a month $2,000 $4,000 (+$2,000)",
    ):
        assert change in text


def test_a_record_is_superseded_when_its_successor_is_accepted_and_both_link(client, visit, saved_record):
    old = saved_record()
    client.post(f"/records/{old.pk}/supersede/")
    new = visit("save_record", Decision.objects.latest("pk").pk).send(deciders="Eng", status="proposed")
    assert "A successor is proposed" in visit("record", old.pk).text
    assert f"Supersedes Record {old.pk}" in new.follow("amend").send(status="accepted").text
    assert "Superseded by Record" in visit("record", old.pk).text
    assert [revision.status for revision in old.revisions.order_by("number")] == ["accepted", "superseded"]
    successor = Record.objects.latest("pk").pk
    assert "can't supersede itself, or one that" in visit("amend", old.pk).send(supersedes=successor).text


def test_deleting_archives_and_can_be_undone(client, visit, saved_record):
    record = saved_record()
    client.post(f"/decisions/{record.decision_id}/archive/")
    assert "No record has been saved" in visit("records").text and "None yet" in visit("home").text
    visit("record", record.pk).send(restore="")
    assert "Replying to leads" in visit("records").text


def test_the_log_searches_filters_and_sums_each_currency_apart(client, saved_record):
    saved_record(context="Der Große Plan", review_on="2020-01-01")
    saved_record("crm", status="rejected")
    euros = example("crm") | {"title": "In euros"}
    euros["task"] |= {"currency": "EUR", "dollar_rate": 0.9}
    saved_record(euros)

    def titles(query):
        return [record.title for record in client.get(f"/records/?{query}").context["page"]]

    assert titles("q=GROSSE+plan") == titles("due=on") == titles("shape=single_call") == ["Replying to leads"]
    assert titles("status=rejected&shape=script") == ["Copying a form into a CRM"]
    text = Page.at(client, "/records/").text
    assert "all costs come to $177.16 a month. That saves $1,823" in text and "all costs come to €36" in text


def test_the_log_pages_with_the_same_queries_however_long_it_is(client, saved_record, django_assert_num_queries):
    for _ in range(27):
        saved_record("payments")
    with django_assert_num_queries(10):
        assert len(client.get("/records/").context["page"]) == 25
    assert len(client.get("/records/?page=2").context["page"]) == 2


def test_a_share_link_shows_one_revision_and_nothing_else_until_it_is_revoked(client_as, saved_record):
    record, editor = saved_record(), client_as(Role.EDITOR)
    editor.post(f"/records/{record.pk}/share/", {"revision": 1})
    add_amendment(record, "", context="Added later")
    link = ShareLink.objects.get()
    response = Client().get(link.get_absolute_url())
    page = Page(Client(), response)
    assert response["Referrer-Policy"] == "no-referrer" and len(link.token) > 40
    assert "Replying to leads" in page.text and "Added later" not in page.text
    assert all(each.startswith((link.get_absolute_url(), "#")) for each in page.links)
    assert "A month by hand: $2,000" in page.follow("today.monthly").text
    editor.post(f"/records/{record.pk}/share/", {"revision": 1, "revoke": link.token})
    assert Client().get(link.get_absolute_url()).status_code == 404


def test_an_export_imports_again_without_loss_and_is_marked(client, visit, saved_record):
    record = saved_record("alerts", context="見積もり\n\nsecond")
    add_amendment(record, "", review_on=None, consequences="Changed")
    visit("actuals", record.pk).send(month="2025-01", volume="300")
    exported = client.get(f"/records/{record.pk}/export/json/").json()
    page = upload(visit, exported)
    assert "Imported on" in page.text and "agreed with a recomputation" in page.text
    again = client.get(f"{page.url}export/json/").json()
    assert again | {"number": record.pk, "imports": []} == exported


def test_an_import_with_altered_figures_is_flagged_and_shown_as_it_came(client, visit, saved_record):
    exported = client.get(f"/records/{saved_record().pk}/export/json/").json()
    exported["revisions"][0]["results"]["options"][0] |= {"lifetime": 12.5, "gain": 12.5}
    text = upload(visit, exported).text
    assert (
        "Its results differ from a recomputation" in text
        and "Single call.lifetime is 12.5" in text
        and "$12.50" in text
    )


def test_the_log_ignores_a_filter_that_does_not_exist_and_keeps_the_others(client, saved_record):
    saved_record()
    page = Page.at(client, "/records/?status=nonsense&shape=single_call&q=Leads")
    assert "Replying to leads" in page.text and "valid choice" not in page.text
    assert (page.value("shape"), page.value("q")) == ("single_call", "Leads")
