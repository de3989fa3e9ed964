"""The few inputs that stand beside the question about an agent's bill."""

from typing import Any

from advisor.core.document.prices import Model
from advisor.core.document.shapes import Agent
from advisor.drafts.draft import tables_of_kind
from advisor.drafts.lenders import is_reference
from advisor.forms.live import LiveForm


class _NumbersForm(LiveForm):
    def turns(self) -> list[str]:
        """Those of the agent whose bill is shown: the typical turns while its guess follows them, or else its own."""
        agents, options = tables_of_kind(self.draft, Agent), self.draft.get("options", [])
        agent = min(agents, key=lambda step: is_reference(options[step.path[1]]), default=None)
        if agent is None or self.input(agent, "turns").is_guess:
            return self.inputs("start", ["typical_turns", "exact_turns"], brief=True)
        return [] if "runs" in agent.table else self.inputs(agent, ["turns"], brief=True)

    def main_model(self) -> list[str]:
        models = tables_of_kind(self.draft, Model)
        if not models:
            return []
        main = next((model for model in models if model.path[1] == "default"), models[0])
        return self.inputs(main, ["catalogue", "input", "output"], brief=True)


class AgentBillForm(_NumbersForm):
    def layout(self) -> list[Any]:
        volume = self.inputs("task", ["per_month"], brief=True)
        return [*self.inputs("start", ["kind"], brief=True), *volume, *self.turns(), *self.main_model()]
