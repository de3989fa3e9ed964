"""Every input of the task."""

from typing import Any

from advisor.core.document.inputs import inputs_of
from advisor.core.document.steps import Sizes
from advisor.core.report.missing import REQUIRED
from advisor.drafts.inputs import EARNS, is_new, kind_of, worth_key
from advisor.forms.layout import Fold
from advisor.forms.live import LiveForm, Section, grid


class TaskForm(LiveForm):
    def layout(self) -> list[Any]:
        about = self.inputs("decision", ["title", "example"] if "example" in self.draft else ["title"])
        basics, errors = [*REQUIRED], ["error_cost", "error_share_by_hand", "flaw_share"]
        if is_new(self.draft):  # nobody does it by hand
            basics.remove("minutes_by_hand")
            errors.remove("error_share_by_hand")
        has_a_board = bool(self.draft.get("board"))
        if has_a_board:  # its rows have the minutes, and each runs once
            basics.remove("minutes_by_hand")
            errors.remove("flaw_share")
        conversation = self.inputs("task", [] if has_a_board else ["exchanges"]) + self.inputs(
            "start", ["typical_turns", "exact_turns"]
        )
        sizes = self.fold("Token sizes", "task", inputs_of(Sizes))
        if kind := kind_of(self.draft):
            sizes.fields.insert(0, Section("compare/_basis.html", kind=kind))
        return [
            grid(
                *about,
                *self.inputs("task", [*basics, "growth", "growth_per", "builder_rate", "life_months", "counted_as"]),
            ),
            self.fold("For finance", "task", ["discount_rate", "freed_time_used"]),
            *(
                []
                if has_a_board
                else [self.fold("If nobody does it today", "task", ["today", EARNS, worth_key(self.draft)])]
            ),
            self.fold("Errors and flaws", "task", errors),
            sizes,
            Fold("Turns and conversations", grid(*conversation), is_open=self.has_trouble(conversation)),
            self.fold("Wait limit and peak", "task", ["wait_limit_seconds", "peak_per_minute"]),
            self.fold("Close calls", "task", ["tie_margin"]),
            self.fold("Currency", "task", ["currency", "dollar_rate"]),
        ]
