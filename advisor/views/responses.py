"""What the pages of a decision share."""

from typing import Any

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.urls import reverse
from django.utils.cache import patch_vary_headers
from django.utils.http import content_disposition_header

from advisor.core.assess import assess
from advisor.core.document.inputs import Table
from advisor.core.document.schema import DocumentError
from advisor.drafts.draft import DraftTable, find_table
from advisor.models import Decision


def decision_or_404(pk: int) -> Decision:
    return get_object_or_404(Decision, pk=pk)


def table_or_404(draft: dict[str, Any], key: str, kind: type[Table]) -> DraftTable:
    found = find_table(draft, key)
    if found is None or not issubclass(found.kind, kind):
        raise Http404("That part of the decision has been removed.")
    return found


def priced(decision: Decision, explore: bool = False) -> dict[str, Any]:
    """Template context: `assessment`, `result` and `working_url`, or else the `problems` that stop the pricing."""
    try:
        assessment = assess(decision.parsed(), explore)
    except DocumentError as error:
        return {"problems": error.problems}
    working_url = reverse("working", args=[decision.pk])
    return {"assessment": assessment, "result": assessment.result, "working_url": working_url}


def in_flow(request: HttpRequest, name: str, *arguments: object) -> str:
    """A page's address. In a presentation, it stays in the presentation."""
    return reverse(name, args=arguments) + ("?present=1" if request.GET.get("present") else "")


def download(content: bytes | str, name: str, content_type: str) -> HttpResponse:
    headers = {"Content-Disposition": content_disposition_header(True, name) or ""}
    return HttpResponse(content, content_type=content_type, headers=headers)


def render_either(request: HttpRequest, page: str, fragment: str, context: dict[str, Any]) -> HttpResponse:
    """One address gives the page, or its fragment to htmx."""
    response = render(request, fragment if request.htmx else page, context)  # type: ignore[attr-defined]
    patch_vary_headers(response, ["HX-Request"])
    return response


def render_dialog(request: HttpRequest, fragment: str, context: dict[str, Any]) -> HttpResponse:
    """What a `data-dialog` link shows in the dialog. Without JavaScript it is a page, which leads to `back`."""
    return render_either(request, "dialog.html", fragment, context | {"fragment": fragment})
