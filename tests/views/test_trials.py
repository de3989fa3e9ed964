"""A trial on the pages, from its cases to the decision's pilot. The queue is worked by hand here."""

import io
import json
import re
import threading
import time
import zipfile
from datetime import timedelta
from functools import partial
from html import unescape

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.urls import reverse
from django.utils import timezone
from django_tasks_db.models import DBTaskResult

from advisor.drafts.inputs import write_inputs
from advisor.exports import FORMATS
from advisor.models import Decision, Trial, TrialCall, TrialCases, TrialLimits
from advisor.server.workers import work_once
from advisor.services import trial_job, trials
from advisor.services.decisions import begin_decision, set_archived
from advisor.services.editing import change_draft
from advisor.services.trial_limits import this_month
from advisor.services.trial_setup import holdings_of
from tests.fixtures.trials import KEY, cases_csv, decision_with
from tests.trials.stand_in import Say

pytestmark = pytest.mark.django_db(transaction=True)
OPTIONS = {"Quick": {"shape": "single_call"}, "Careful": {"shape": "chaining", "links": 2}}
MARKUP = "<script>alert(1)</script>"


class Pages:
    def __init__(self, client, **more):
        self.client, self.decision = client, begin_decision(decision_with(OPTIONS, **more))
        self.set_up_at, self.start_at = (reverse(n, args=[self.decision.pk]) for n in ("set_up_trial", "start_trial"))

    def text(self, address, posted=None):
        response = self.client.post(address, posted, follow=True) if posted else self.client.get(address)
        assert response.status_code == 200
        return " ".join(response.content.decode().split())

    def hidden(self, address, name):
        return unescape(re.search(rf'name="{name}" value="([^"]*)"', self.text(address))[1])

    def set_up(self, **fields):
        return self.text(self.set_up_at, {"material": self.hidden(self.set_up_at, "material")} | fields)

    def start(self, budget=1, concurrency=2, seal=None):
        posted = {"seal": seal or self.hidden(self.start_at, "seal"), "budget": budget, "concurrency": concurrency}
        return self.text(self.start_at, posted)

    def run(self, cases=3, **start):
        self.set_up(pasted=cases if isinstance(cases, str) else cases_csv(cases))
        self.start(**start)
        work_once()
        return Trial.objects.first()

    @property
    def draft(self):
        return Decision.objects.get(pk=self.decision.pk).draft


@pytest.fixture
def pages(client, stand_in):
    trial_job.closing.clear()
    return Pages(client)


def in_the_background(stand_in, until_calls):
    worker = threading.Thread(target=work_once)
    worker.start()
    while len(stand_in.requests) < until_calls and worker.is_alive():
        time.sleep(0.01)
    return worker


def test_from_cases_to_the_pilot_with_the_measured_sizes(pages, stand_in):
    stand_in.answer = lambda request: Say("card" if "2" in request.user else "pin", usage=(60, 4))
    pages.set_up(pasted=cases_csv(4))
    before = pages.text(pages.start_at)
    assert "tiny at 127.0.0.1" in before and "should cost about $0.1" in before and not stand_in.requests
    assert "$2 in and $8 out" in before
    assert "Waiting to start" in pages.start()
    work_once()
    trial = Trial.objects.get()
    after = pages.text(trial.get_absolute_url())
    assert "Every option was right on 75% of 4 cases" in after and "forecast 1,700" in after
    assert trial.history().spent == pytest.approx(stand_in.ledger) == this_month().spent
    assert KEY not in before + after
    pages.text(trial.get_absolute_url(), {"use": "", "taken": ["task-answer_tokens"]})
    document = Decision.objects.get().parsed()
    assert [option.piloted.means["wrong"] for option in document.options] == [0.25, 0.25]
    assert (document.task.answer_tokens, document.task.instruction_tokens) == (4, 1200)


def test_a_critics_prompt_is_offered_as_the_helpers_brief(pages, stand_in):
    pages.decision.draft["options"][0]["steps"][0] |= {"shape": "evaluator"}
    pages.decision.save()
    stand_in.answer = lambda request: Say("PASS", usage=(100, 2)) if "You review" in request.system else "pin"
    pages.text(pages.run(cases=1).get_absolute_url(), {"use": "", "taken": ["task-brief_tokens"]})
    assert 70 < pages.draft["task"]["brief_tokens"] < 100  # most of the call, beside a short request and draft


def test_without_a_key_the_page_says_how_to_switch_trials_on(client, monkeypatch):
    monkeypatch.setattr("advisor.trials.endpoints.setting", lambda variable: "")
    pages = Pages(client)
    assert "Trials are off on this server" in pages.set_up(pasted=cases_csv(1))
    assert "can't start yet" in pages.text(pages.start_at, {"seal": "x", "budget": 1, "concurrency": 1})
    assert not Trial.objects.exists()


def test_the_example_comes_with_its_cases(client, stand_in):
    client.post(reverse("home"), {"example": "messages"})
    start = client.get(reverse("start_trial", args=[Decision.objects.get().pk]))
    assert len(start.context["ready"].plan.runs) == 72


def test_one_case_shows_every_call_with_an_edited_prompt_and_text_stays_text(pages, stand_in):
    stand_in.answer = lambda request: MARKUP
    step = pages.draft["options"][1]["steps"][0]["_key"]
    pages.set_up(pasted=f"request,expected\n{MARKUP},x", sample="", **{f"prompt-{step}-link_1": "Look: {instructions}"})
    work_once()
    shown = pages.text(Trial.objects.get().get_absolute_url())
    assert shown.count("<rect") == 3 and "Look: Name the topic." in shown
    shown += pages.text(pages.set_up_at) + pages.text(reverse("trial_answers", args=[Trial.objects.get().pk]))
    assert MARKUP not in shown and "&lt;script&gt;" in shown


def test_bad_cases_are_refused_and_what_was_typed_stays(pages):
    shown = pages.set_up(files=SimpleUploadedFile("mine.csv", b"a,b\n1,2\n"), instructions="Long thought.")
    assert "mine.csv needs a column called request" in shown and "Long thought." in shown
    assert not TrialCases.objects.exists()


def test_a_stale_set_up_writes_only_its_own_change_and_a_clash_is_told(pages):
    stale = {"was-instructions": "Name the topic.", "instructions": "Name the topic."}
    pages.set_up(instructions="Theirs.")
    pages.text(pages.set_up_at, stale | {"tries": "2"})
    assert pages.draft["trial"].items() >= {"instructions": "Theirs.", "tries": 2}.items()
    told = pages.text(pages.set_up_at, stale | {"instructions": "Mine."})
    assert "Someone else has changed this" in told and pages.draft["trial"]["instructions"] == "Theirs."
    chosen = {"instructions": "Mine.", "theirs-instructions": "Theirs.", "keep_mine": "instructions"}
    pages.text(pages.set_up_at, stale | chosen)
    assert pages.draft["trial"]["instructions"] == "Mine."


def test_a_start_from_a_stale_page_or_beside_another_trial_is_refused(pages):
    pages.set_up(pasted=cases_csv(1))
    seal = pages.hidden(pages.start_at, "seal")
    pages.set_up(pasted=cases_csv(2))
    assert "have changed since" in pages.start(seal=seal)
    pages.start()
    assert "running already" in pages.start() and Trial.objects.count() == 1


def test_an_admins_limits_hold_with_what_running_trials_may_yet_spend(pages, client):
    pages.text(reverse("trial_limits"), {"per_trial": "2", "per_month": "$3"})
    other = Pages(client)
    for each in (pages, other):
        each.set_up(pasted=cases_csv(1))
    assert "may spend $2 at most" in pages.start(budget=2.5)
    pages.start(budget=2)
    assert "Only $1 of this month" in other.start(budget=1.5)
    stale = {"per_trial": "1", "was-per_trial": "2", "per_month": "100", "was-per_month": "100"}
    pages.text(reverse("trial_limits"), stale)
    work_once()
    assert (TrialLimits.current().per_month, this_month().spent) == (3, 0)
    assert "An admin lowered the limits" in pages.text(Trial.objects.get().get_absolute_url())


def test_it_stops_at_its_budget_and_is_continued(pages, stand_in):
    trial = pages.run(cases=4, budget=0.005)
    address = trial.get_absolute_url()
    assert "The budget of $0.005" in pages.text(address) and 0 < len(stand_in.requests) < 12
    assert "spent already" in pages.text(address, {"continue": "", "budget": "0.00001"})
    pages.text(address, {"continue": "", "budget": "1"})
    work_once()
    assert "stopped early" not in pages.text(address) and len(stand_in.requests) == 12


def test_it_is_watched_and_stopped_while_the_decision_is_edited(pages, stand_in):
    stand_in.seconds = 0.1
    pages.set_up(pasted=cases_csv(50))
    pages.start()
    worker, address = in_the_background(stand_in, until_calls=5), Trial.objects.get().get_absolute_url()
    live = pages.client.get(address, headers={"HX-Request": "true"}).content.decode()
    assert "of 100 runs are done" in live and "<rect" in live and "<html" not in live
    pages.set_up(instructions="Something else.")
    pages.text(address, {"stop": ""})
    worker.join()
    assert pages.client.get(address, headers={"HX-Request": "true"})["HX-Refresh"] == "true"
    assert "measured an earlier design" in pages.text(address) and len(stand_in.requests) < 150
    assert Trial.objects.get().history().spent == pytest.approx(stand_in.ledger)


def test_deleting_stops_a_trial_and_keeps_only_what_it_spent(pages, stand_in):
    stand_in.seconds = 0.05
    pages.set_up(pasted=cases_csv(50))
    pages.start()
    worker = in_the_background(stand_in, until_calls=3)
    pages.text(pages.set_up_at, {"delete": "", "confirm": holdings_of(pages.decision).stamp})
    worker.join()
    assert not (Trial.objects.exists() or TrialCases.objects.exists() or TrialCall.objects.exists())
    assert this_month().spent == pytest.approx(stand_in.ledger) and len(stand_in.requests) < 150


def test_a_trial_from_an_old_backup_waits_to_be_continued(pages, stand_in):
    pages.set_up(pasted=cases_csv(1))
    pages.start()
    Trial.objects.update(alive_at=timezone.now() - timedelta(days=2))
    work_once()
    assert "more than a day ago" in Trial.objects.get().stopped and not stand_in.requests


def test_a_trial_whose_task_was_taken_by_a_server_that_died_is_queued_again(pages, stand_in):
    pages.set_up(pasted=cases_csv(1))
    pages.start()
    DBTaskResult.objects.update(status="RUNNING")
    Trial.objects.update(alive_at=timezone.now() - 2 * trial_job.SILENCE)
    for _ in range(2):
        trial_job.requeue_the_silent()
    assert DBTaskResult.objects.ready().count() == 1
    work_once()
    assert len(Trial.objects.get().history().runs) == 2


def test_archiving_its_decision_stops_a_trial(pages, stand_in):
    pages.set_up(pasted=cases_csv(1))
    pages.start()
    set_archived(pages.decision, True)
    work_once()
    assert "archived" in Trial.objects.get().stopped and not stand_in.requests


def test_an_error_on_the_server_is_logged_without_its_words(pages, stand_in, monkeypatch, caplog):
    async def fail(self, run):
        raise ValueError(run.answer)

    stand_in.answer = lambda request: "Private answer"
    monkeypatch.setattr("advisor.services.trial_job._Journal.ended", fail)
    assert "(ValueError)" in pages.run(cases=1).stopped
    assert "ValueError" in caplog.text and "Private" not in caplog.text


def test_the_example_says_how_to_use_the_key_or_the_server_that_is_set(client, stand_in, monkeypatch):
    for variable in ("OPENAI_API_KEY", "GOOGLE_API_KEY", "GEMINI_API_KEY"):
        monkeypatch.delenv(variable, raising=False)
    client.post(reverse("home"), {"example": "messages"})
    told = str(client.get(reverse("set_up_trial", args=[Decision.objects.get().pk])).context["obstacle"])
    assert "set OPENAI_API_KEY" in told and "a model of Anthropic, whose" in told and "your own server" in told


def test_no_case_answer_or_key_reaches_a_record_an_export_or_a_share_link(pages, stand_in, saved_record, caplog):
    stand_in.answer = lambda request: f"Private answer {KEY}"
    trial = pages.run(cases="case,request,context,expected\nPrivate id,Private request,Private context,Private\n")
    offered = list(pages.client.get(trial.get_absolute_url()).context["use_form"].fields["taken"].choices)
    pages.text(trial.get_absolute_url(), {"use": "", "taken": [name for name, _ in offered]})
    record = saved_record(Decision.objects.get().portable())
    token, download = record.latest().links.create().token, reverse("download_decision", args=[pages.decision.pk])
    addresses = [
        *(reverse("export", args=[record.pk, kind]) for kind in FORMATS),
        *(reverse(name, args=[token]) for name in ("shared", "shared_memo")),
        *(reverse("record", args=[record.pk]), download, f"{download}?format=json"),
    ]
    for address in addresses:
        response = pages.client.get(address)
        content = response.getvalue()
        if zipfile.is_zipfile(io.BytesIO(content)):
            parts = zipfile.ZipFile(io.BytesIO(content))
            content = b"".join(map(parts.read, parts.namelist()))
        assert response.status_code == 200 and b"Sorting messages" in content, address
        assert b"Private" not in content and KEY.encode() not in content, address
    race = pages.text(reverse("trial_case", args=[trial.pk, 1]))
    assert "Private answer [key]" in race and KEY not in race + caplog.text and "Private" not in caplog.text


def test_grading_by_hand_is_blind_and_any_grade_can_be_corrected(pages, stand_in):
    stand_in.answer = lambda request: "Long reply" if "Notes" in request.user else "Short reply"
    pages.set_up(grader="by_hand")
    trial = pages.run(cases=1)
    grading, answers = (reverse(name, args=[trial.pk]) for name in ("grade_trial", "trial_answers"))
    race = reverse("trial_case", args=[trial.pk, 1])
    assert "Short reply" not in pages.text(answers) + pages.text(race)
    assert "no pilot yet" in pages.text(trial.get_absolute_url(), {"use": ""})
    for _ in range(2):
        shown, runs = pages.text(grading), pages.hidden(grading, "runs")
        assert "Quick" not in shown and "Careful" not in shown
        pages.text(grading, {"runs": runs, "outcome": "right" if "Long reply" in shown else "wrong"})
    assert "Careful was right most often" in pages.text(trial.get_absolute_url())
    assert "Short reply" in pages.text(race)
    assert "their grade stands" in pages.text(grading, {"runs": runs, "outcome": "handed"})
    pages.text(grading, {"runs": runs, "outcome": "handed", "shown": trial.history().runs[runs].outcome})
    assert trial.history().runs[runs].outcome == "handed"


def test_a_models_grades_are_marked_and_no_case_or_answer_reaches_the_document(pages, stand_in):
    stand_in.answer = lambda request: "PASS" if "You grade" in request.system else "Private answer"
    pages.set_up(grader="model", bar="Is polite.")
    trial = pages.run(cases="case,request\nPrivate id,Private request\n")
    assert "model-labelled" in pages.text(reverse("trial_answers", args=[trial.pk]))
    pages.text(trial.get_absolute_url(), {"use": ""})
    frozen = Decision.objects.get().portable()
    assert "model-labelled" in frozen["pilot"]["note"] and "Private" not in json.dumps(frozen)


def test_an_agent_searches_an_uploaded_table_and_its_turns_are_offered(client, stand_in):
    search = Say(tool=("search_crm", '{"query": "7"}'))
    pages = Pages(client)
    pages.decision.draft["options"][0]["steps"][0] |= {"shape": "agent", "max_turns": 5}
    pages.decision.save()
    pages.set_up(tables=SimpleUploadedFile("crm.csv", b"id,plan\n7,gold\n"))
    stand_in.answer = lambda request: search if "tools" in request.body and not request.tool_results else "pin"
    trial, step = pages.run(cases=2), pages.draft["options"][0]["steps"][0]["_key"]
    pages.text(trial.get_absolute_url(), {"use": "", "taken": [f"{step}-turns"]})
    assert pages.draft["options"][0]["steps"][0]["turns"] == [2, 2]


@pytest.mark.parametrize("served_as", ["", "tiny"])
def test_with_every_default_a_model_that_reasons_is_right_within_the_suggested_budget(client, stand_in, served_as):
    client.post(reverse("home"), {"example": "messages"})
    decision, material = Decision.objects.get(), TrialCases.objects.get()
    material.cases = material.cases[:6]
    material.save()
    if served_as:
        decision.draft["models"]["default"]["served_as"] = served_as
        decision.save()

    def answer(request):
        topic = next(case["expected"] for case in material.cases if case["request"] in request.user)
        return Say("PASS" if "You review" in request.system else topic, thinks=900)

    stand_in.answer = answer
    trial_job.closing.clear()
    start = reverse("start_trial", args=[decision.pk])
    page = client.get(start).context
    client.post(start, page["form"].initial | {"seal": page["ready"].seal})
    work_once()
    shown = client.get(Trial.objects.get().get_absolute_url()).context
    assert shown["unfinished"] is None
    assert shown["results"].headline() == "Every option was right on 100% of 6 cases"


def test_trying_one_case_corrects_the_estimate_and_the_reasoning_is_offered(pages, stand_in):
    stand_in.answer = lambda request: Say("pin", thinks=5000)
    pages.set_up(pasted=cases_csv(5), sample="")
    assert "1,000 tokens more for a model that may reason" in pages.text(pages.start_at)
    work_once()
    likely = pages.client.get(pages.start_at).context["likely"]
    trial = pages.run(cases=5, budget=likely.budget)
    assert likely.expected == pytest.approx(trial.history().spent, rel=0.05)
    model = pages.draft["models"]["default"]["_key"]
    pages.text(trial.get_absolute_url(), {"use": "", "taken": [f"{model}-reasoning_tokens", "task-answer_tokens"]})
    assert (pages.draft["models"]["default"]["reasoning_tokens"], pages.draft["task"]["answer_tokens"]) == (5000, 2)
    assert "earlier design" not in pages.text(trial.get_absolute_url())


def test_the_page_counts_each_cause_and_continue_takes_a_raised_limit(pages, stand_in):
    stand_in.answer = lambda request: Say("pin", thinks=900 if "Request 2." in request.user else 0)
    pages.set_up(max_output_tokens="500")
    address = pages.run().get_absolute_url()
    shown = pages.text(address)
    assert "2 runs have no result. A reply was cut at our limit of 500 tokens" in shown
    assert "right on 100% of 2 cases" in shown
    pages.set_up(max_output_tokens="")
    pages.text(address, {"continue": "", "budget": "1"})
    work_once()
    assert "right on 100% of 3 cases" in pages.text(address)
    assert len(stand_in.requests) == 9 + 2


def test_answers_outlast_a_failed_grader_and_a_grade_by_hand_stands(pages, stand_in):
    stand_in.answer = lambda request: Say(status=500) if "You grade" in request.system else "pin"
    pages.set_up(grader="model", bar="Is polite.")
    trial = pages.run(cases=1)
    shown = pages.text(trial.get_absolute_url())
    assert "2 answers are kept, but not graded" in shown
    assert "Not run" not in shown

    first = next(iter(trial.history().runs))

    def while_a_person_grades(request):
        trials.grade(trial, [first], "wrong", shown="")  # a second time, that changes nothing
        connection.close()
        return "PASS"

    stand_in.answer = while_a_person_grades
    pages.text(trial.get_absolute_url(), {"continue": "", "budget": "1"})
    work_once()
    assert sorted(run.outcome for run in trial.history().runs.values()) == ["right", "wrong"]


def test_a_rate_limit_is_told_on_the_page_and_the_pilot_tab_shows_the_trial(pages, stand_in):
    stand_in.answer = lambda request: Say(status=429, headers={"Retry-After": "60"})
    pages.set_up(pasted=cases_csv(1))
    pages.start()
    worker, address = in_the_background(stand_in, until_calls=1), Trial.objects.get().get_absolute_url()
    while not Trial.objects.get().waiting and worker.is_alive():
        time.sleep(0.05)
    live, tab = pages.text(address), pages.text(reverse("pilot", args=[pages.decision.pk]))
    pages.text(address, {"stop": ""})
    worker.join()
    assert "is limiting the rate of calls" in live
    assert "is under way" in tab


def test_a_deployment_is_not_called_for_another_model(pages):
    model = pages.draft["models"]["default"]["_key"]
    for key, value in ("catalogue", "azure/gpt-6-luna"), ("deployment", "luna"), ("catalogue", "azure/gpt-6.2-sol"):
        change_draft(pages.decision, "", "", partial(write_inputs, values={f"{model}-{key}": value}))
    assert "deployment" not in pages.draft["models"]["default"]


def test_each_trial_and_the_list_show_what_ran(pages):
    address = pages.run(cases=1).get_absolute_url()
    model = pages.draft["models"]["default"]["_key"]
    listing = pages.set_up(instructions="Something else.", **{f"served_as-{model}": "other"})
    assert 'tiny <span class="muted">“Name the topic.”' in listing
    assert "What ran: tiny" in pages.text(address)
    assert "Name the topic." in pages.text(address)


def test_continue_says_when_the_design_has_changed_and_a_rename_is_no_change(pages, stand_in):
    address = pages.run(cases=4, budget=0.005).get_absolute_url()
    as_opened = {"continue": "", "budget": "1", "changes": pages.hidden(address, "changes")}
    option, model = pages.draft["options"][1]["_key"], pages.draft["models"]["default"]["_key"]
    pages.text(reverse("models", args=[pages.decision.pk]), {"do": f"rename:{model}", f"name-{model}": "Ours"})
    change_draft(pages.decision, "", "", lambda draft: write_inputs(draft, {f"{option}-name": "Thorough"}))
    assert list(pages.draft["models"]) == ["Ours"]
    assert "earlier design" not in pages.text(address)

    change_draft(pages.decision, "", "", lambda draft: write_inputs(draft, {f"{model}-effort": "none"}))
    told = pages.text(address, as_opened)
    assert "Reasoning effort went from the provider&#x27;s default to none" in told
    assert "Continue with the earlier design" in told
    assert not Trial.objects.get().is_active
    pages.text(address, as_opened | {"changes": pages.hidden(address, "changes")})
    assert Trial.objects.get().is_active
