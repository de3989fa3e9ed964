"""The page that logs and pilots share, used as a browser without scripts would."""

import json
import os
import re
import time

import pytest
from django.conf import settings
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client

from advisor import pilots
from advisor.core.assess import assess
from advisor.models import Decision, RememberedMapping, RunLog
from advisor.services import uploads
from tests.pages import Page

TWO_GRADES = "id,model,success,correct,latency,note\n" + "".join(
    f"{n},Single call,true,{n < 15},1200,SECRET\n" for n in range(20)
)


@pytest.fixture(autouse=True)
def no_uploads():
    uploads.sweep(everything=True)


@pytest.fixture
def bring(leads, visit):
    def brought(*texts):
        files = [SimpleUploadedFile(f"{'ab'[at]}.txt", text.encode()) for at, text in enumerate(texts)]
        return visit("bring_pilot", leads.pk).send(files=files)

    return brought


def press(page, button, **fields):
    """A browser sends no radio button that isn't ticked."""
    token = page.value("preview")
    address, filled = page.filled(preview=token)
    for radio in re.findall(r'<input type="radio"[^>]*>', page.html):
        filled.pop(re.search(r'name="([^"]+)"', radio)[1], None)
    fields = {re.sub(r"^(column|unit|outcome|differ)_", r"\1-", name): value for name, value in fields.items()}
    return Page(page.client, page.client.post(address, filled | fields | {button: token}, follow=True))


def measured(decision):
    decision.refresh_from_db()
    return assess(decision.parsed()).result["pilot"]["options"][0]


def kept_files():
    return list(settings.UPLOADS_DIR.glob("*/file-*"))


def settled(page):
    return press(page, "again", column_outcome="correct", unit_seconds="ms")


def test_questions_come_first_and_their_answers_give_what_is_stored(leads, bring):
    page = bring(TWO_GRADES)
    assert "'success' and 'correct' disagree" in page.text
    assert "correct (True)" in page.text
    assert 'name="use"' not in page.html
    assert "Some questions" in press(page, "use").text
    page = settled(page)
    for words in (
        "15 right, 5 failed 1.2 s",
        "Outcome correct",
        "Unit of the time: Milliseconds",
        "Not used: success, note",
    ):
        assert words in page.text
    press(page, "use", failures="handed")
    assert (measured(leads)["right_share"], measured(leads)["seconds"]) == (0.75, pytest.approx(1.2))
    assert not kept_files()


def test_a_choice_that_was_changed_and_not_read_again_is_shown_before_it_is_used(leads, bring):
    page = press(settled(bring(TWO_GRADES)), "use", failures="handed", note="March", column_seconds="(none)")
    assert "nothing is stored yet" in page.text
    assert "pilot" not in Decision.objects.get(pk=leads.pk).draft
    assert page.value("note") == "March"
    press(page, "use", failures="handed")
    assert measured(leads)["seconds"] is None


def test_an_earlier_reading_is_stored_as_it_was_shown(leads, bring):
    earlier = settled(bring(TWO_GRADES))
    assert "20 right" in press(earlier, "again", column_outcome="success").text
    press(earlier, "use", failures="handed")
    assert measured(leads)["right_share"] == 0.75


def test_a_mapping_is_remembered_once_used_and_costs_no_second_reading(bring, monkeypatch):
    page = settled(bring(TWO_GRADES))
    assert not RememberedMapping.objects.exists()
    press(page, "use", failures="handed")
    assert "SECRET" not in str(RememberedMapping.objects.get().mapping)
    readings, read = [], pilots.read_pilot
    monkeypatch.setattr(pilots, "read_pilot", lambda *given: readings.append(1) or read(*given))
    again = bring(TWO_GRADES.replace("1200", "3000").replace(",", ";"))
    assert "were remembered" in again.text
    assert "15 right, 5 failed 3 s" in again.text
    assert len(readings) == 1
    assert "disagree" in press(again, "afresh").text
    assert "disagree" in bring(TWO_GRADES.replace("note", "remark")).text


def test_a_rate_starts_from_the_decisions_own_and_answers_of_one_upload_are_asked_again(leads, bring):
    leads.draft["task"] |= {"currency": "EUR", "dollar_rate": 0.8}
    leads.save()
    text = "case,option,outcome,cost_eur\n" + "".join(f"{n},Single call,right,0.4\n" for n in range(10))
    for _ in range(2):
        page = bring(text, text)
        assert page.value("dollar_rate") == "0.8"
        page = press(page, "again")
        assert "share 10 case ids" in page.text
        page = press(page, "again", differ_0="cases")
        assert "20 cases" in page.text
        assert "$0.50" in page.text
        press(page, "use")
    assert measured(leads)["dollars"] == pytest.approx(0.5)


def test_any_column_can_set_options_apart(bring):
    page = bring("case,team,outcome\n1,north,right\n2,south,wrong\n3,south,right\n")
    assert "south 2 1 right, 1 wrong" in press(page, "again", apart="team").text


def test_a_choice_that_cannot_work_can_be_taken_back(bring):
    page = bring("case,option,outcome,request\n" + "".join(f"{n},Single call,right,Ask {n}\n" for n in range(60)))
    refused = press(page, "again", column_option="request")
    assert "more than 50 options" in refused.text
    assert "60 right" in press(refused, "again", column_option="option").text


def test_files_are_kept_only_for_their_uploader_and_only_briefly(bring):
    page = bring(TWO_GRADES)
    assert "preview has expired" in Client().post(page.url, {"preview": page.value("preview")}).content.decode()
    press(page, "cancel")
    assert not kept_files()
    page = bring(TWO_GRADES)
    [kept] = kept_files()
    os.utime(kept.parent, (time.time() - uploads.KEPT_FOR - 1,) * 2)
    assert "preview has expired" in settled(page).text
    uploads.sweep()
    assert not kept_files()
    assert "is empty" in bring(" ").text
    assert not kept_files()


def test_a_header_stays_text(bring):
    assert "<script>x" not in bring('id,<script>x,"two\nlines"\n1,<script>x,1\n2,0,0\n').html


def lines(records):
    return "\n".join(map(json.dumps, records))


def harness_sample(number, **more):
    """As lm-evaluation-harness writes one with --log-samples."""
    asked = {"gen_args_0": {"arg_0": f"What is {number} and 1?", "arg_1": {"until": ["\n"], "temperature": 0.0}}}
    return {
        "doc_id": number,
        "doc": {"id": f"q{number}", "question": f"What is {number} and 1?", "answer": number + 1, "label": number % 2},
        "target": str(number + 1),
        "arguments": asked,
        "resps": [[str(number + 1)]],
        "filtered_resps": [str(number + 1)],
        "filter": "none",
        "doc_hash": f"d{number}",
        "prompt_hash": f"p{number}",
        "target_hash": f"t{number}",
    } | more


def test_the_samples_of_lm_evaluation_harness_come_in(leads, bring):
    plain = lines(harness_sample(n, metrics=["exact_match"], exact_match=float(n < 12)) for n in range(20))
    assert "Not named 20 12 right, 8 failed" in bring(plain).text

    two_metrics = lines(harness_sample(n, acc=float(n < 12), acc_norm=float(n < 14)) for n in range(20))
    assert "14 right, 6 failed" in press(bring(two_metrics), "again", column_outcome="acc_norm").text

    filters = {"strict-match": 10, "flexible-extract": 16}
    both = lines(
        harness_sample(n, filter=name, exact_match=float(n < filters[name])) for name in filters for n in range(20)
    )
    page = press(bring(both), "again", differ_0="options")
    assert "strict-match 20 10 right, 10 failed" in page.text
    press(page, "use", failures="handed", **{"option-0": "none", "option-1": leads.draft["options"][0]["_key"]})
    assert (measured(leads)["cases"], measured(leads)["right_share"]) == (20, 0.8)


def braintrust_row(number):
    """A row of an experiment, as Braintrust exports it. Each input was tried twice."""
    times = {"start": 1.77e9 + number, "end": 1.77e9 + number + 2.5, "duration": 2.5}
    return {
        "id": f"3f2a-{number}",
        "created": "2026-03-01T10:00:00Z",
        "span_id": f"s{number}",
        "root_span_id": f"s{number}",
        "span_attributes": {"name": "eval", "type": "eval"},
        "input": f"Where is order {number % 10}?",
        "output": "On its way",
        "expected": "On its way",
        "error": None,
        "scores": {"Factuality": 1 if number % 10 < 7 else 0.4, "Levenshtein": 0.5 + number / 100},
        "metrics": times | {"prompt_tokens": 900, "completion_tokens": 100, "tokens": 1000, "estimated_cost": 0.004},
        "metadata": {"model": "Single call"},
    }


def test_an_experiment_from_braintrust_comes_in(leads, bring):
    page = bring(json.dumps({"events": [braintrust_row(n) for n in range(20)], "cursor": "7"}, indent=1))
    page = press(page, "again", column_outcome="scores.Factuality", column_case="input")
    press(page, "use", failures="handed", pass_at="0.6")
    keys = ("cases", "tries", "right_share", "input_tokens", "output_tokens", "dollars", "seconds")
    assert [measured(leads)[key] for key in keys] == pytest.approx([10, 2, 0.7, 900, 100, 0.004, 2.5])


def test_a_logs_words_are_asked_about_and_its_columns_can_be_changed(reviewed):
    rows = "".join(f"{n},1000,100,300,{'escalated' if n < 4 else 'success'}\n" for n in range(10))
    page = reviewed("no", "no", "yes", "yes").follow("/options/k").follow("/log/")
    page = page.send(pasted="run_id,input_tokens,output_tokens,written,outcome\n" + rows)
    page = press(page, "again", outcome_0="failed")
    assert "Succeeded 60%" in page.text
    page = press(page, "again", column_output_tokens="written")
    assert "Tokens out 3,000" in page.text
    assert "Say what becomes" in press(page, "use").text
    assert not RunLog.objects.exists()
    press(page, "use", failures="keep")
    assert Decision.objects.get().parsed().options[0].steps[0].runs.output_tokens.sum() == 3000
