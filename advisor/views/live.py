"""Pages whose fields are saved as they are typed in, with results that follow."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from typing import Any
from urllib.parse import quote

from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect, render
from django.utils.cache import patch_vary_headers

from advisor.accounts.access import actor_name
from advisor.drafts.draft import KEY, Draft
from advisor.drafts.inputs import inputs_named
from advisor.drafts.page_state import notices
from advisor.drafts.shortlist import lately_ruled_out
from advisor.forms.field_state import FieldState, InputState
from advisor.forms.live import read_live_fields
from advisor.models import Decision
from advisor.server.keystrokes_first import pause_for_keystrokes
from advisor.server.unsaved import text_response
from advisor.services.live_edits import Edits, LiveFields, save_edits
from advisor.services.what_if import start_what_if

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
            self.edits = save_edits(self.decision, self.receive(read_live_fields), actor_name(self.request), also)

    def receive(self, read: Callable[[QueryDict], LiveFields]) -> LiveFields:
        """What to save. When a what-if has ended under its author, they choose what becomes of what they typed."""
        sent, choice = read(self.request.POST), self.request.POST.get("after_what_if")
        if choice == "drop":
            return LiveFields({}, {})
        if choice == "again":
            start_what_if(self.decision, actor=actor_name(self.request))
        return replace(sent, what_if="") if choice else sent

    @property
    def is_keystroke(self) -> bool:
        """Such a request skips the draws and flips, which follow in a request of their own."""
        return self.request.method == "POST" and bool(self.request.htmx)  # type: ignore[attr-defined]

    @property
    def context(self) -> dict[str, Any]:
        return {"decision": self.decision, "keystroke": self.is_keystroke, "ended_what_if": self.edits.ended_what_if}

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
        context = results | self.context | {"fragment": fragment}
        context |= {"notices": notices(self.decision.draft), "ruled_out": _lately_ruled_out(self.decision.draft)}
        if request.htmx:  # type: ignore[attr-defined]
            response = self._answer_htmx(page, context, forms if redraws else None)
        elif request.method == "POST" and self.edits.all_saved:
            return redirect(request.get_full_path())
        else:
            response = render(request, page, context | forms() | {"gone": REMOVED if self.edits.gone else ""})
        patch_vary_headers(response, ["HX-Request"])
        return response

    def _answer_htmx(
        self, page: str, context: dict[str, Any], forms: Callable[[], dict[str, Any]] | None
    ) -> HttpResponse:
        request = self.request
        if self.edits.gone:
            return text_response(REMOVED, 409)
        if previewed := request.POST.get("preview"):
            if previewed in self.edits.held:  # it is only half typed, so it is too early to complain
                return HttpResponse(status=204)
            return render(request, context["fragment"], context | {"in_parts": True, "is_preview": True})
        outline = request.POST.get("outline")
        if forms and outline and outline != (made := forms())["form"].outline_digest:
            response = self._saying_what_is_held(render(request, page, context | made | {"redraw": True}))
            response["HX-Reselect"] = "#results > *"
            return response
        inputs = inputs_named(self.decision.draft, list(self.edits.typed))
        return self.answer_a_save((InputState(each, self.edits) for each in inputs.values()), context)

    def answer_a_save(self, states: Iterable[FieldState], context: dict[str, Any]) -> HttpResponse:
        pause_for_keystrokes()
        changed = [state for state in states if state.digest != self.request.POST.get(f"seen-{state.name}")]
        context = context | {"states": changed, "in_parts": True}
        return self._saying_what_is_held(render(self.request, "decision/_live.html", context))

    def _saying_what_is_held(self, response: HttpResponse) -> HttpResponse:
        response["Unsaved-Fields"] = quote(" ".join(sorted(self.edits.held)), safe=" ")
        return response
