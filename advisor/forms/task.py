"""Every input of the task."""

from typing import Any

from advisor.core.document.inputs import inputs_of
from advisor.core.document.steps import Sizes
from advisor.core.report.missing import REQUIRED
from advisor.forms.live import LiveForm, grid


class TaskForm(LiveForm):
    def layout(self) -> list[Any]:
        about = self.inputs("decision", ["title", "example"] if "example" in self.draft else ["title"])
        return [
            grid(*about, *self.inputs("task", [*REQUIRED, "builder_rate", "life_months", "counted_as"])),
            self.fold("Wait limit and peak", "task", ["wait_limit_seconds", "peak_per_minute"]),
            self.fold("Errors and flaws", "task", ["error_cost", "error_share_by_hand", "flaw_share"]),
            self.fold("Token sizes", "task", inputs_of(Sizes)),
            self.fold("Currency", "task", ["currency", "dollar_rate"]),
        ]
