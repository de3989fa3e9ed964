import re

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from advisor.drafts.decision_file import dumps, loads
from advisor.examples import EXAMPLES
from advisor.models import Decision
from tests.helpers import CASES, decision, result
from tests.pages import Page


def draft():
    return Decision.objects.latest("pk").draft


def test_the_lead_reply_case_typed_in(reviewed):
    page = reviewed("yes", "yes", "yes").follow("/task/").send(exact_turns="on").follow("/compare/")
    assert all(figure in page.text for figure in ("$0.0054", "$0.0592", "$2.16", "$23.68"))
    assert "pays back within 12 months if it takes under" in page.text
    assert "recommended" not in page.text.replace("can be recommended", "")
    confirmed = page.send(build_hours="12").send(confirm=page.name("handoff_share"))
    assert "Go with Single call" in confirmed.text


def test_the_unmatched_payments_case_typed_in(reviewed):
    page = reviewed("no", "no", "yes", "yes", per_month="15", minutes_by_hand="12", input="0", output="0")
    page = page.send(build_hours="16", handoff_share="0", upkeep_per_month="0")
    assert "Keep doing it by hand" in page.text
    assert "it would take 18 months to repay its build, and the comparison is over 12" in page.text


def test_a_blank_is_never_priced_as_zero(reviewed):
    page = reviewed("yes", "no", hourly_rate="")
    assert "fill in the hourly rate" in page.text
    assert Decision.objects.get().parsed().options[0].build_hours == 8
    page.send(build_hours="")
    assert Decision.objects.get().parsed().options[0].build_hours == 8
    assert "Build is blank. Type 0 if you mean none." in page.send(build_hours="20").send(build_hours="").text


def test_a_changed_answer_asks_only_what_is_newly_needed_and_keeps_the_rest(reviewed, visit):
    reviewed("yes", "yes", "yes")
    pk = Decision.objects.get().pk
    page = visit("question", pk, "steps_knowable").send(answer="no", note="Odd <b>cases</b>")
    assert "Would one more branch" in page.text
    assert "Single call fits" in page.send(answer="yes").text
    assert "Odd <b>cases</b>" in visit("answers", pk).text


def test_the_cost_question_shows_three_bills_and_needs_a_name(visit):
    page = visit("home").send(title="Research").send(answer="no").send(answer="no").send(answer="yes")
    page = page.send(per_month="400", exact_turns="on")
    assert "Typical 8 $0.0592 $23.68" in page.text and "Runaway no ceiling 50 $1 $400" in page.text
    assert "A month of such runs: $400" in page.follow("runaway.month").text
    refused = page.send(answer="yes", note="kept")
    assert "A yes needs a name" in refused.text and refused.value("note") == "kept"
    assert "Agent fits" in refused.send(answer="yes", cost_accepted_by="Finance").text


def test_a_voting_verdict_is_not_priced_until_its_five_numbers_are_in(reviewed):
    page = reviewed("yes", "yes", "no", "no", "no", "no", "yes", "no")
    assert "fill in how many tasks have a flaw" in page.text and "Cost a month" not in page.text
    assert "No threshold is marked" not in page.text
    page = page.send(flaw_share="5", error_cost="2k", catch_share="70", false_flag_share="5", missed_by_hand_share="10")
    assert Decision.objects.get().parsed().task.error_share_by_hand == pytest.approx(0.005)
    assert "flags needed, not 3" in page.text
    assert "The cheapest threshold is" in page.follow("/options/k").text


@pytest.mark.parametrize("name", EXAMPLES)
def test_every_link_from_an_example_opens_and_shows_no_broken_number(name, client, visit):
    start = Page(client, client.post("/", {"example": name}, follow=True))
    assert "example numbers" in start.text
    seen, waiting = set(), list(start.links)
    while waiting:
        link = waiting.pop().partition("#")[0]
        kind = re.sub(r"figure=options\.[^.]*|on=[^&]*", "", link)
        if link.startswith("/decisions/") and kind not in seen:
            seen.add(kind)
            response = client.get(link, follow=True)
            assert response.status_code == 200, link
            if "html" in response["Content-Type"]:
                page = Page(client, response)
                assert not re.search(r"\b(nan|inf|None)\b", page.text), link
                waiting += page.links
    assert len(seen) > 30


def test_a_working_goes_down_to_the_inputs(visit, leads):
    text = visit("compare", leads.pk).follow(r"Single%20call\.monthly\.model").text
    assert "Model bill a month: $2.16" in text and "400 × $0.0054" in text
    assert "Instructions default 1,200 tokens" in text


@pytest.mark.parametrize(
    "case", ["core-every-shape", "bills-caching", "bills-ranges", "bills-long-context", "bills-no-price"]
)
def test_an_uploaded_file_opens_on_every_page_and_downloads_with_the_same_result(case, client, visit):
    content = (CASES / f"{case}.toml").read_bytes()
    visit("home").send(open="", file=SimpleUploadedFile("d.toml", content))
    pk = Decision.objects.get().pk
    for option in draft()["options"]:
        assert option["name"] in visit("option", pk, option["_key"]).send(name=option["name"]).text
    for name in ("task", "models", "explore", "save_record"):
        visit(name, pk)
    for kind in ("toml", "json"):
        assert result(loads(client.get(f"/decisions/{pk}/download/?format={kind}").content)) == result(loads(content))


def test_a_bad_upload_names_the_key_and_stores_nothing(visit):
    page = visit("home").send(open="", file=SimpleUploadedFile("d.toml", b"format = 1\n[task]\nper_month = -4"))
    assert "task.per_month can't be negative" in page.text
    assert not Decision.objects.exists()


def test_a_path_that_a_document_names_is_never_opened(visit, tmp_path):
    (log := tmp_path / "log.csv").write_text("run_id,input_tokens,output_tokens\n1,5,5\n")
    content = dumps(decision({"shape": "agent", "runs": str(log)}))
    page = visit("home").send(open="", file=SimpleUploadedFile("d.toml", content.encode()))
    assert "the web app opens no path. Import that log" in page.text
    assert "Import" in page.follow("/options/k").text


def test_a_title_stays_text_in_pages_and_file_names(client, visit):
    page = visit("home").send(title='<script>見積もり</script> "a/b"')
    assert "<script>見積" not in page.html and '<script>見積もり</script> "a/b"' in page.text
    header = client.get(next(link for link in page.links if "download" in link))["Content-Disposition"]
    assert header == "attachment; filename*=utf-8''script-%E8%A6%8B%E7%A9%8D%E3%82%82%E3%82%8A-script-a-b.toml"


def test_pasted_text_is_counted_and_not_stored(client, leads):
    response = client.post("/tokens/", {"text": "Reply to this lead, please. " * 100}, headers={"HX-Request": "true"})
    assert "About 700 tokens" in response.content.decode() and "estimate" in response.content.decode()
    assert not leads.edits.exists()
