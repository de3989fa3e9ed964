"""Importing a log: read it, show what was found, and store its numbers only once the team agrees."""

import secrets
from collections.abc import Callable
from typing import Any

from django.contrib import messages
from django.core.cache import caches
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse

from advisor.accounts.access import Role, actor_name, requires
from advisor.core.document.runs import Runs
from advisor.core.document.shapes import Agent
from advisor.drafts import operations
from advisor.drafts.draft import KEY
from advisor.forms.records import MonthField
from advisor.models import Actual, RunLog
from advisor.runlogs import COLUMNS, TEMPLATE_CSV, LogError, UnknownColumns, read_logs
from advisor.views.actuals import NOT_ACCEPTED
from advisor.views.common import decision_or_404, download, render_either, table_or_404
from advisor.views.records import record_or_404

MAX_UPLOADS = 100


@requires(Role.EDITOR)
def import_log(request: HttpRequest, pk: int, key: str) -> HttpResponse:
    decision = decision_or_404(pk)
    option = decision.draft["options"][table_or_404(decision.draft, key, Agent).path[1]]

    def use(runs: Runs) -> None:
        stored, longest = RunLog.keep(runs), int(runs.turns.max())
        decision.change(
            "Importing a log",
            actor_name(request),
            lambda draft: operations.use_log(draft, table_or_404(draft, key, Agent), stored, longest),
        )

    return _importing(request, use, {"subject": option["name"], "back": reverse("option", args=[pk, option[KEY]])})


@requires(Role.EDITOR)
def import_actual_log(request: HttpRequest, pk: int) -> HttpResponse:
    record, month = record_or_404(pk), MonthField()

    def use(runs: Runs) -> None:
        if record.status != "accepted":
            raise ValueError(NOT_ACCEPTED)
        try:
            Actual.enter(record, month.clean(request.POST.get("month")), actor_name(request), runs=runs.to_inline())
        except ValidationError as error:
            raise ValueError(error.messages[0]) from None
        record.recheck()

    return _importing(
        request, use, {"subject": record.title, "back": reverse("actuals", args=[pk]), "month": month.initial}
    )


def _importing(request: HttpRequest, use: Callable[[Runs], None], context: dict[str, Any]) -> HttpResponse:
    previews, posted = caches["previews"], request.POST
    token = posted.get("token", "")
    context["token"] = token = (
        token if token.isascii() and token.isalnum() and len(token) == 32 else secrets.token_hex(16)
    )
    if "use" in posted:
        runs = previews.get(preview := f"runs-{posted['use'][:32]}") if posted["use"].isalnum() else None
        try:
            if runs is None:
                raise ValueError("That preview has expired, so nothing was stored. Choose the files again.")
            use(runs)
        except ValueError as error:
            context["error"] = str(error)
        else:
            previews.delete(preview)
            messages.success(request, f"Imported {len(runs.turns):,} runs.")
            return redirect(context["back"])
    elif request.method == "POST":
        context |= _preview(request, token)
    return render_either(request, "runs/import.html", "runs/_preview.html", context)


def _preview(request: HttpRequest, token: str) -> dict[str, Any]:
    previews, files = caches["previews"], request.FILES.getlist("files")
    if not 0 < len(files) <= MAX_UPLOADS:
        return {"error": f"Choose from 1 to {MAX_UPLOADS} files."}
    chosen = {ours: request.POST[f"column-{ours}"] for ours in COLUMNS if f"column-{ours}" in request.POST}
    reported = -1

    def report(share: float) -> None:
        nonlocal reported
        if int(share * 50) > reported:
            reported = int(share * 50)
            previews.set(f"progress-{token}", reported * 2)

    try:
        log = read_logs(files, chosen=chosen, progress=report)
    except UnknownColumns as error:
        mapping = [(ours, label, error.found.get(ours)) for ours, label in COLUMNS.items()]
        return {"error": str(error), "mapping": mapping, "headers": [header for header in error.headers if header]}
    except LogError as error:
        return {"error": str(error)}
    finally:
        previews.delete(f"progress-{token}")
    previews.set(f"runs-{(preview := secrets.token_hex(16))}", log.runs)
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
