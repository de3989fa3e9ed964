"""What is asked of a team whose agent runs already: its volume, and the prices where the log doesn't give them."""

from dataclasses import replace
from typing import Any

from django import forms

from advisor.core.display import number, show
from advisor.core.document.inputs import inputs_of
from advisor.core.document.prices import Model
from advisor.core.document.schema import Task
from advisor.drafts.draft import tables_of_kind
from advisor.forms.layout import laid_out
from advisor.forms.live import LiveForm
from advisor.forms.typed_field import TypedField
from advisor.models import Decision
from advisor.runlogs import Log
from advisor.services.live_edits import Edits


class VolumeForm(forms.Form):
    helper = laid_out("per_month")

    def __init__(self, data: Any, log: Log) -> None:
        runs = len(log.runs.turns)
        implied, said = log.dates.a_month(runs), "The log doesn't say: it has no dates, or covers less than a day."
        if implied:
            said = (
                f"The log has {runs:,} runs in {show(log.dates.days, 'days', digits=2)}, which comes to "
                f"{number(implied)} a month. Change that if the log is only a sample."
            )
        super().__init__(data, initial={"per_month": number(implied) if implied else ""})
        described = replace(inputs_of(Task)["per_month"], label="How many tasks does it do a month?", help=said)
        self.fields["per_month"] = TypedField(described, required=True)
        self.fields["per_month"].error_messages["required"] = "Say how many tasks it does a month."


class RunningForm(LiveForm):
    def __init__(self, decision: Decision, edits: Edits, model_name: str) -> None:
        self.model_name = model_name
        super().__init__(decision, edits)

    def layout(self) -> list[Any]:
        model = next(model for model in tables_of_kind(self.draft, Model) if model.path[1] == self.model_name)
        prices = self.inputs(model, ["catalogue", "input", "output", "cache_read"], brief=True)
        return [*self.inputs("task", ["per_month"], brief=True), *prices]
