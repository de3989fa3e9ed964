"""The few inputs that stand beside the question about an agent's bill."""

from typing import Any

from advisor.core.document.prices import Model
from advisor.core.document.shapes import Agent
from advisor.drafts.draft import tables_of_kind
from advisor.drafts.guesses import is_guess
from advisor.forms.live import LiveForm


class _NumbersForm(LiveForm):
    def turns(self, ask_without_agent: bool) -> list[str]:
        """The typical turns while a guess follows them, and after that the agent's own."""
        agents = tables_of_kind(self.draft, Agent)
        a_guess_follows = any(is_guess(self.draft, agent.path_of("turns")) for agent in agents)
        if a_guess_follows or (ask_without_agent and not agents):
            return self.inputs("start", ["typical_turns", "exact_turns"], brief=True)
        without_log = [agent for agent in agents if "runs" not in agent.table]
        return self.inputs(without_log[0], ["turns"], brief=True) if without_log else []

    def main_model(self) -> list[str]:
        models = tables_of_kind(self.draft, Model)
        if not models:
            return []
        main = next((model for model in models if model.path[1] == "default"), models[0])
        return self.inputs(main, ["catalogue", "input", "output"], brief=True)


class AgentBillForm(_NumbersForm):
    def layout(self) -> list[Any]:
        volume = self.inputs("task", ["per_month"], brief=True)
        return [*volume, *self.turns(ask_without_agent=True), *self.main_model()]
