"""Pages whose fields are saved as they are typed in, with results that follow."""

import re
import threading
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import wraps
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.cache import patch_vary_headers

from advisor.accounts.access import actor_name
from advisor.drafts.draft import Draft, DraftTable, find_table
from advisor.drafts.inputs import inputs_named
from advisor.forms.edits import Edits, save_edits
from advisor.forms.inputs import FieldState, TableForm
from advisor.models import Decision
from advisor.server.unsaved import plain

REMOVED = "Someone has removed the part that you were editing, so that change was not saved. Reload the page."


_following_up = threading.Lock()


def one_follow_up_at_a_time(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
    """Draws and flips cost several keystrokes' worth of work. On a busy server they wait, so that typing needn't."""

    @wraps(view)
    def sparing(request: HttpRequest, **arguments: Any) -> HttpResponse:
        if request.method != "GET" or not request.htmx:  # type: ignore[attr-defined]
            return view(request, **arguments)
        if not _following_up.acquire(blocking=False):
            return HttpResponse(status=204, headers={"HX-Trigger": "busy", "Cache-Control": "no-store"})
        try:
            return view(request, **arguments)
        finally:
            _following_up.release()

    return sparing


@dataclass
class LivePage:
    request: HttpRequest
    decision: Decision
    edits: Edits = field(default_factory=Edits)

    def save(self, also: Callable[[Draft], object] | None = None) -> None:
        if self.request.method == "POST":
            self.edits = save_edits(self.decision, self.request.POST, actor_name(self.request), also)

    @property
    def is_keystroke(self) -> bool:
        """Such a request skips the draws and flips, which follow in a request of their own."""
        return self.request.method == "POST" and bool(self.request.htmx)  # type: ignore[attr-defined]

    def form(self, table: DraftTable | str, keys: Iterable[str], brief: bool = False) -> TableForm:
        found = find_table(self.decision.draft, table) if isinstance(table, str) else table
        assert found is not None
        return TableForm(self.decision, found, keys, self.edits, brief)

    def respond(
        self, page: str, fragment: str, results: dict[str, Any], forms: Callable[[], dict[str, Any]]
    ) -> HttpResponse:
        """The whole page, or for htmx its results and whatever has changed about its fields."""
        request = self.request
        context = results | {"decision": self.decision, "fragment": fragment, "keystroke": self.is_keystroke}
        # A keystroke's answer fills in only the rows that are open. Its follow-up brings the rest.
        context["open_rows"] = [int(row) for row in re.findall(r"row-([0-9]{1,3})", request.POST.get("open_rows", ""))]
        if request.htmx:  # type: ignore[attr-defined]
            if self.edits.gone:
                return plain(REMOVED, 409)
            response = render(request, "decision/_live.html", context | {"states": self._changed_states()})
        elif request.method == "POST" and self.edits.all_saved:
            return redirect(request.get_full_path())
        else:
            response = render(request, page, context | forms() | {"gone": self.edits.gone and REMOVED})
        patch_vary_headers(response, ["HX-Request"])
        return response

    def _changed_states(self) -> list[FieldState]:
        slots = inputs_named(self.decision.draft, list(self.edits.was)).values()
        states = (FieldState(slot, self.edits) for slot in slots)
        return [state for state in states if state.digest != self.request.POST.get(f"seen-{state.slot.name}")]
