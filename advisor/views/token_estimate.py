"""Estimate the tokens in some pasted text."""

from django.http import HttpRequest, HttpResponse
from django.urls import reverse

from advisor.accounts.access import Role, requires
from advisor.core.document.token_estimate import estimate_tokens
from advisor.forms.token_estimate import PastedTextForm
from advisor.views.responses import render_dialog

MOST_PASTED = 1_000_000


@requires(Role.VIEWER, to_change=Role.VIEWER)
def estimate(request: HttpRequest) -> HttpResponse:
    """The text is counted and dropped."""
    text = PastedTextForm(request.POST).typed("text")
    context = {
        "title": "Estimate tokens",
        "form": PastedTextForm(),
        "field": request.GET.get("field", ""),
        "tokens": estimate_tokens(text) if 0 < len(text) <= MOST_PASTED else None,
        "too_long": f"{MOST_PASTED:,}" if len(text) > MOST_PASTED else "",
        "back": reverse("home"),
    }
    counted = request.method == "POST" and bool(request.htmx)  # type: ignore[attr-defined]
    return render_dialog(request, "compare/_estimated.html" if counted else "compare/_estimate.html", context)
