"""The released form for some inputs of one table. A page now has one `LiveForm` for all its tables."""

from collections.abc import Iterable
from typing import Any

from advisor.drafts.draft import DraftTable
from advisor.forms.live import LiveForm
from advisor.models import Decision
from advisor.services.live_edits import Edits


class TableForm(LiveForm):
    def __init__(
        self, decision: Decision, place: DraftTable, keys: Iterable[str], edits: Edits, brief: bool = False
    ) -> None:
        self.wanted = (place, list(keys), brief)
        super().__init__(decision, edits)
        self.prefix = place.key
        self.fields = {name.removeprefix(f"{place.key}-"): field for name, field in self.fields.items()}
        self.helper.layout.fields = list(self.fields)

    def layout(self) -> list[Any]:
        return self.inputs(*self.wanted)
