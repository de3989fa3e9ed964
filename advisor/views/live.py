"""Pages whose fields are saved as they are typed in, with results that follow."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.cache import patch_vary_headers

from advisor.accounts.access import actor_name
from advisor.drafts.draft import KEY, Draft
from advisor.drafts.inputs import inputs_named
from advisor.drafts.memo import notices
from advisor.drafts.shortlist import lately_ruled_out
from advisor.forms.field_state import FieldState
from advisor.forms.live import read_live_fields
from advisor.models import Decision
from advisor.server.unsaved import text_response
from advisor.services.live_edits import Edits, save_edits

REMOVED = "Someone has removed the part that you were editing, so that change was not saved. Reload the page."
ALREADY_REMOVED = "Someone had already removed that, so nothing was changed. This is the decision as it stands."


def _lately_ruled_out(draft: Draft) -> list[dict[str, str]]:
    return [{"key": option[KEY], "name": option["name"]} for option in lately_ruled_out(draft)]


@dataclass
class LivePage:
    request: HttpRequest
    decision: Decision
    edits: Edits = field(default_factory=Edits)

    def save(self, also: Callable[[Draft], object] | None = None) -> None:
        if self.request.method == "POST":
            self.edits = save_edits(self.decision, read_live_fields(self.request.POST), actor_name(self.request), also)

    @property
    def is_keystroke(self) -> bool:
        """Such a request skips the draws and flips, which follow in a request of their own."""
        return self.request.method == "POST" and bool(self.request.htmx)  # type: ignore[attr-defined]

    def respond(
        self,
        page: str,
        fragment: str,
        results: dict[str, Any],
        forms: Callable[[], dict[str, Any]],
        redraws: bool = False,
    ) -> HttpResponse:
        """The whole page, or for htmx its results and whatever has changed about its fields.

        `forms` gives the rest of the whole page's context. On a page that `redraws`, an edit can change which fields
        there are. Its answer is then the whole page, from which htmx takes the fields as well as the results.
        """
        request = self.request
        context = results | {"decision": self.decision, "fragment": fragment, "keystroke": self.is_keystroke}
        context |= {"notices": notices(self.decision.draft), "ruled_out": _lately_ruled_out(self.decision.draft)}
        if request.htmx:  # type: ignore[attr-defined]
            if self.edits.gone:
                return text_response(REMOVED, 409)
            shown = request.POST.get("outline") if redraws else None
            made = forms() if shown else {}
            if shown and shown != made["form"].outline_digest:
                response = render(request, page, context | made | {"redraw": True})
                response["HX-Reselect"] = "#results > *"
            else:
                states = self._changed_states()
                response = render(request, "decision/_live.html", context | {"states": states, "in_parts": True})
        elif request.method == "POST" and self.edits.all_saved:
            return redirect(request.get_full_path())
        else:
            response = render(request, page, context | forms() | {"gone": REMOVED if self.edits.gone else ""})
        patch_vary_headers(response, ["HX-Request"])
        return response

    def _changed_states(self) -> list[FieldState]:
        inputs = inputs_named(self.decision.draft, list(self.edits.was))
        states = {name: FieldState(draft_input, self.edits) for name, draft_input in inputs.items()}
        return [state for name, state in states.items() if state.digest != self.request.POST.get(f"seen-{name}")]
