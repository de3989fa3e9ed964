import re

from django.core.files.uploadedfile import SimpleUploadedFile

from advisor.drafts.decision_file import loads
from advisor.models import Decision, Record, RunLog
from advisor.services.records import add_amendment
from tests.helpers import result

ROWS = [f"SECRET-{run},{turn},{1000 * turn},100,gpt-4o,1" for run in range(1, 11) for turn in range(1, 6 * run + 1)]
LOG = "\n".join(["run_id,turn,input_tokens,output_tokens,model,success", *ROWS, "SECRET-x,1,SECRET,1,,", ""])


def send(page, content=LOG, **more):
    return page.send(files=SimpleUploadedFile("log.csv", content.encode()), **more)


def use(preview, **more):
    return preview.send(use=re.search(r'name="use" value="(\w+)"', preview.html)[1], **more)


def test_a_log_is_previewed_then_prices_its_step_and_stays_with_the_record(client, visit, reviewed):
    option = reviewed("no", "no", "yes", "yes").follow("/options/k")
    preview = send(option.follow("/log/"))
    assert (
        "Runs 10 Calls 330" in preview.text
        and "log.csv, line 332: its count of input tokens is not a number" in preview.text
    )
    assert not RunLog.objects.exists()
    page = use(preview)
    for words in (
        "measured",
        "median 30 turns, p95 60, longest 60",
        "Your guess was median 8",
        "only 10 runs",
        "made on gpt-4o",
        "successes",
    ):
        assert words in page.text
    assert page.value("max_turns") == "60"
    pk = Decision.objects.get().pk
    downloaded = client.get(f"/decisions/{pk}/download/").content
    assert result(loads(downloaded))["options"][0]["run"]["calls"] == 33 and b"SECRET" not in downloaded
    record = visit("save_record", pk).send(deciders="Eng", chosen="today")
    page.send(do=re.search(r'value="(forget_log:\w+)"', page.html)[1])
    assert not Decision.objects.get().parsed().options[0].steps[0].runs
    assert result(Record.objects.get().latest().data().document)["options"][0]["run"]["calls"] == 33
    assert "Still holds" in record.follow("actuals").text


def test_the_guess_comes_back_when_the_log_is_dropped(reviewed):
    page = use(send(reviewed("no", "no", "yes", "yes").follow("/options/k").follow("/log/")))
    assert page.send(do=re.search(r'value="(forget_log:\w+)"', page.html)[1]).value("turns") == "median 8, p95 17.6"


def test_unknown_columns_are_mapped_on_the_page_and_a_bad_file_changes_nothing(client, reviewed):
    page = reviewed("no", "no", "yes", "yes").follow("/options/k").follow("/log/")
    before = Decision.objects.get().draft
    assert "cut off" in send(page, LOG[:-9]).text
    columns = {"column-run_id": "a", "column-input_tokens": "b", "column-output_tokens": "c"}
    assert "Tokens in 5 Tokens out 6" in send(page, "a,b,c\n1,5,6\n").send(**columns).text
    assert "preview has expired" in client.post(page.url, {"use": "0" * 32}).content.decode()
    assert Decision.objects.get().draft == before


def test_actuals_overturn_a_record_which_the_log_shows_and_the_successor_starts_from(client, visit, saved_record):
    record = saved_record()
    frozen = record.latest().data()
    page = visit("actuals", record.pk).send(start_month="2025-01", went_live="2025-01", build_finished="yes")
    page = page.send(month="2025-01", volume="400", handoffs="30", build_hours="18")
    assert "Still holds" in page.text and "It paid back in 2025-01" in page.text
    assert "more hand-offs than tasks" in page.send(month="2025-01", handoffs="401").send(keep_mine="handoffs").text
    page = page.send(month="2025-02", volume="400", handoffs="300")
    assert (
        "Overturned" in page.text and "The cause: hand-offs are 41.3% of tasks, against a forecast of 8%" in page.text
    )
    assert [each.pk for each in client.get("/records/?due=on").context["page"]] == [record.pk]
    assert record.latest().data() == frozen
    client.post(f"/records/{record.pk}/supersede/")
    option = Decision.objects.latest("pk").draft["options"][0]
    assert (option["handoff_share"], option["build_hours"], option["running"]) == (0.4125, 18, True)
    page.send(remove="2025-02")
    assert not Record.objects.get().overturned


def test_a_new_log_is_an_actual_and_only_an_accepted_record_takes_one(visit, saved_record):
    record = saved_record("payments", chosen="Agent")
    assert (
        "a run in the new log costs" in use(send(visit("import_actual_log", record.pk)), month="2025-03").text.lower()
    )
    add_amendment(record, "", status="rejected")
    assert "Only an accepted record" in use(send(visit("import_actual_log", record.pk)), month="2025-04").text
