"""What the import page takes in: a step's log, a month's actuals, and a pilot."""

from collections.abc import Callable
from typing import Any

from django.contrib import messages
from django.core.cache import caches
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse

from advisor import pilots, runlogs
from advisor.accounts.access import Role, actor_name, requires
from advisor.core.display import percent
from advisor.core.document.shapes import Agent
from advisor.core.report.paths import paths_sentence
from advisor.drafts.draft import KEY, TableRemoved
from advisor.drafts.inputs import is_new
from advisor.files.mapping import FileMapping
from advisor.forms.importing import LogFailuresForm, LogMonthForm
from advisor.forms.pilots import IntakeForm
from advisor.forms.running import VolumeForm
from advisor.models import Decision, Record
from advisor.pilots import Results
from advisor.pilots.tally import tally
from advisor.runlogs import Log
from advisor.services.pilots import use_pilot
from advisor.services.run_logs import use_log_as_actuals, use_log_for_step
from advisor.services.running import start_from_log
from advisor.views.import_page import Context, ImportPage
from advisor.views.lookups import decision_or_404, table_or_404
from advisor.views.records import record_or_404


class LogPage(ImportPage[Log]):
    kind, vocabulary, template = "log", runlogs.VOCABULARY, "importing/_log.html"

    def read(self, files: list[Any], mapping: FileMapping, progress: Callable[[float], None]) -> Log:
        return runlogs.read_logs(files, mapping=mapping, progress=progress)

    def totals(self, found: Log) -> Context:
        paths = found.runs.paths
        return {"log": found, "summary": found.summary(), "paths": paths_sentence(paths) if paths else ""}

    def say_imported(self, found: Log) -> None:
        messages.success(self.request, f"Imported {len(found.runs.turns):,} runs.")


class StepLogPage(LogPage):
    def __init__(self, request: HttpRequest, decision: Decision, key: str) -> None:
        self.decision, self.key, self.step = decision, key, table_or_404(decision.draft, key, Agent)
        option = decision.draft["options"][self.step.path[1]]
        context = {"decision": decision, "stage": "compare", "subject": option["name"]}
        super().__init__(request, decision.draft, reverse("option", args=[decision.pk, option[KEY]]), context)

    def use_form(self, data: Any, found: Log) -> LogFailuresForm:
        share = found.runs.success_share
        succeeded = percent(share) if share is not None and share < 1 else ""
        return LogFailuresForm(
            data, succeeded, is_new=is_new(self.decision.draft), is_fallback="rescues" in self.step.table
        )

    def use(self, found: Log, form: LogFailuresForm) -> None:
        try:
            use_log_for_step(self.decision, self.key, found.runs, actor_name(self.request), form.failures)
        except TableRemoved as error:
            raise Http404(str(error)) from None
        self.say_imported(found)


class FirstLogPage(LogPage):
    """It starts a decision."""

    def __init__(self, request: HttpRequest) -> None:
        super().__init__(request, {}, reverse("home"), {"subject": "Home", "is_a_start": True})

    def use_form(self, data: Any, found: Log) -> VolumeForm:
        return VolumeForm(data, found)

    def asks_the_same(self, before: Log, after: Log) -> bool:
        """A volume that was offered for one reading must not pass as confirmed for another."""
        return self.posted.get("per_month") != VolumeForm(None, before).initial["per_month"]

    def use(self, found: Log, form: VolumeForm) -> None:
        decision = start_from_log(found, self.file_names[0], form.cleaned_data["per_month"], actor_name(self.request))
        self.back = reverse("running", args=[decision.pk])


class ActualLogPage(LogPage):
    def __init__(self, request: HttpRequest, record: Record) -> None:
        self.record = record
        document = record.latest().data().document
        super().__init__(request, document, reverse("actuals", args=[record.pk]), {"subject": record.title})

    def use_form(self, data: Any, found: Log) -> LogMonthForm:
        return LogMonthForm(data)

    def use(self, found: Log, form: LogMonthForm) -> None:
        use_log_as_actuals(self.record, form.cleaned_data["month"], found.runs, actor_name(self.request))
        self.say_imported(found)


class PilotPage(ImportPage[Results]):
    kind, vocabulary, template = "pilot", pilots.VOCABULARY, "importing/_pilot.html"

    def __init__(self, request: HttpRequest, decision: Decision) -> None:
        self.decision = decision
        context = {"decision": decision, "stage": "pilot"}
        super().__init__(request, decision.draft, reverse("pilot", args=[decision.pk]), context)

    def read(self, files: list[Any], mapping: FileMapping, progress: Callable[[float], None]) -> Results:
        return pilots.read_pilot(files, mapping)

    def totals(self, found: Results) -> Context:
        return {"results": found, "tally": tally(found.rows)}

    def use_form(self, data: Any, found: Results) -> IntakeForm:
        return IntakeForm(data, self.decision, found, replacing=self.request.GET.get("replace", ""))

    def asks_the_same(self, before: Results, after: Results) -> bool:
        """A pass mark is for one column of scores, and an option is chosen by its place in the list."""
        graded_by = [
            (each.reading.mapping.columns.get("outcome"), each.reading.mapping.units.get("outcome"))
            for each in (before, after)
        ]
        return before.rows.names == after.rows.names and graded_by[0] == graded_by[1]

    def use(self, found: Results, form: IntakeForm) -> None:
        use_pilot(self.decision, found.rows, form.intake(), actor_name(self.request))


@requires(Role.EDITOR)
def import_log(request: HttpRequest, pk: int, key: str) -> HttpResponse:
    return StepLogPage(request, decision_or_404(pk), key).respond()


@requires(Role.EDITOR)
def start_from_a_log(request: HttpRequest) -> HttpResponse:
    return FirstLogPage(request).respond()


@requires(Role.EDITOR)
def import_actual_log(request: HttpRequest, pk: int) -> HttpResponse:
    return ActualLogPage(request, record_or_404(pk)).respond()


@requires(Role.EDITOR)
def bring_pilot(request: HttpRequest, pk: int) -> HttpResponse:
    return PilotPage(request, decision_or_404(pk)).respond()


@requires(Role.EDITOR)
def progress(request: HttpRequest, token: str) -> HttpResponse:
    return render(request, "importing/_progress.html", {"percent": caches["previews"].get(f"progress-{token[:32]}")})
