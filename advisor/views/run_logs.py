"""Importing a log: read it, show what was found, and store its numbers only once the team agrees."""

import secrets
from collections.abc import Callable
from typing import Any

from django.contrib import messages
from django.core.cache import caches
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse

from advisor.accounts.access import Role, actor_name, requires
from advisor.core.document.runs import Runs
from advisor.core.document.shapes import Agent
from advisor.drafts.draft import KEY, TableRemoved
from advisor.drafts.inputs import is_new
from advisor.files.errors import FileError
from advisor.files.mapping import FileMapping, Unsettled
from advisor.forms.run_logs import ColumnsForm, LogMonthForm, UploadForm
from advisor.runlogs import TEMPLATE_CSV, read_logs
from advisor.services.run_logs import use_log_as_actuals, use_log_for_step
from advisor.views.lookups import decision_or_404, table_or_404
from advisor.views.records import record_or_404
from advisor.views.responses import download, render_either

PROGRESS_STEP = 2  # percent. Each report is a write to the disk


@requires(Role.EDITOR)
def import_log(request: HttpRequest, pk: int, key: str) -> HttpResponse:
    decision = decision_or_404(pk)
    step = table_or_404(decision.draft, key, Agent)
    option = decision.draft["options"][step.path[1]]

    def use(runs: Runs) -> None:
        try:
            use_log_for_step(decision, key, runs, actor_name(request), request.POST.get("failures", ""))
        except TableRemoved as error:
            raise Http404(str(error)) from None

    context = {"decision": decision, "subject": option["name"], "back": reverse("option", args=[pk, option[KEY]])}
    context |= {"asks_about_failures": True, "is_fallback": "rescues" in step.table, "is_new": is_new(decision.draft)}
    return _importing(request, use, context)


@requires(Role.EDITOR)
def import_actual_log(request: HttpRequest, pk: int) -> HttpResponse:
    record = record_or_404(pk)

    def use(runs: Runs) -> None:
        form = LogMonthForm(request.POST)
        if not form.is_valid():
            raise ValueError(form.errors["month"][0])
        use_log_as_actuals(record, form.cleaned_data["month"], runs, actor_name(request))

    context = {"subject": record.title, "back": reverse("actuals", args=[pk]), "month_form": LogMonthForm()}
    return _importing(request, use, context)


def _importing(request: HttpRequest, use: Callable[[Runs], None], context: dict[str, Any]) -> HttpResponse:
    """The page, a preview of the posted files, or the yes to a preview. `use` raises ValueError with a sentence."""
    form = UploadForm(token=request.POST.get("token", ""))
    context |= {"form": form, "token": form.initial["token"]}
    if "use" in request.POST:
        try:
            runs = _use_preview(request.POST["use"], use)
        except ValueError as error:
            context["error"] = str(error)
        else:
            messages.success(request, f"Imported {len(runs.turns):,} runs.")
            return redirect(context["back"])
    elif request.method == "POST":
        context |= _preview(request, context["token"])
    return render_either(request, "runs/import.html", "runs/_preview.html", context)


def _use_preview(preview: str, use: Callable[[Runs], None]) -> Runs:
    previews, key = caches["previews"], f"runs-{preview[:32]}"
    runs = previews.get(key) if preview.isalnum() else None
    if runs is None:
        raise ValueError("That preview has expired, so nothing was stored. Choose the files again.")
    use(runs)
    previews.delete(key)
    return runs


def _preview(request: HttpRequest, token: str) -> dict[str, Any]:
    previews, upload = caches["previews"], UploadForm(files=request.FILES)
    if not upload.is_valid():
        return {"error": upload.errors["files"][0]}
    reported = -1

    def report(share: float) -> None:
        nonlocal reported
        percent = int(share * 100) // PROGRESS_STEP * PROGRESS_STEP
        if percent > reported:
            reported = percent
            previews.set(f"progress-{token}", percent)

    try:
        mapping = FileMapping(ColumnsForm.chosen_in(request.POST))
        log = read_logs(upload.cleaned_data["files"], mapping=mapping, progress=report)
    except Unsettled as error:
        return {"error": str(error), "columns_form": ColumnsForm(error)}
    except FileError as error:
        return {"error": str(error)}
    finally:
        previews.delete(f"progress-{token}")
    preview = secrets.token_hex(16)
    previews.set(f"runs-{preview}", log.runs)
    return {"log": log, "summary": log.summary(), "preview": preview, "unlisted": log.skipped_count - len(log.skipped)}


@requires(Role.EDITOR)
def progress(request: HttpRequest, token: str) -> HttpResponse:
    return render(request, "runs/_progress.html", {"percent": caches["previews"].get(f"progress-{token[:32]}")})


@requires(Role.VIEWER)
def vendor(request: HttpRequest) -> HttpResponse:
    return render(request, "runs/vendor.html")


@requires(Role.VIEWER)
def template(request: HttpRequest) -> HttpResponse:
    return download(TEMPLATE_CSV, "runs.csv", "text/csv")
