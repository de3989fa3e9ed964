"""The few inputs that stand beside the comparison, and beside the question about an agent's bill."""

from typing import Any

from advisor.core.document.prices import Model
from advisor.core.document.schema import Option
from advisor.core.document.shapes import Agent, Voting
from advisor.core.questions.rule import walk
from advisor.core.report.missing import REQUIRED
from advisor.drafts.draft import DraftTable, tables_of_kind
from advisor.drafts.guesses import is_guess
from advisor.forms.layout import Fold
from advisor.forms.live import LiveForm, Section, grid
from advisor.models import Decision
from advisor.services.live_edits import Edits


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


class MainNumbersForm(_NumbersForm):
    def __init__(self, decision: Decision, edits: Edits, verdict_option: str | None) -> None:
        self.verdict_option = verdict_option
        super().__init__(decision, edits)

    def layout(self) -> list[Any]:
        basics = self.inputs("task", REQUIRED, brief=True)
        parts = [grid(*basics, *self.turns(ask_without_agent=not self.draft.get("options")), *self.main_model())]
        if "voting" in (walk(self.draft["answers"]).shapes or []):
            parts.append(self.voting())
        for option in tables_of_kind(self.draft, Option):
            if option.table["name"] == self.verdict_option:
                parts.append(self.building(option))
        return parts

    def voting(self) -> Section:
        """What a voting verdict needs besides. A rate that is stated elsewhere than in `start` is edited there."""
        start, task = self.draft.get("start", {}), self.draft.get("task", {})
        votes = tables_of_kind(self.draft, Voting)
        vote_has_rates = votes and "catch_share" in votes[0].table and "catch_share" not in start
        names = self.inputs("task", ["flaw_share", "error_cost"], brief=True)
        names += self.inputs(votes[0] if vote_has_rates else "start", ["catch_share", "false_flag_share"], brief=True)
        if "error_share_by_hand" in task and "missed_by_hand_share" not in start:
            names += self.inputs("task", ["error_share_by_hand"], brief=True)
        else:
            names += self.inputs("start", ["missed_by_hand_share"], brief=True)
        return Section("compare/_voting.html", grid(*names))

    def building(self, option: DraftTable) -> Section:
        folded = self.inputs(option, ["upkeep_per_month"]) + self.inputs("task", ["builder_rate"])
        return Section(
            "compare/_building.html",
            grid(*self.inputs(option, ["build_hours", "handoff_share"], brief=True)),
            Fold("Upkeep and the builder's rate", grid(*folded), is_open=self.has_trouble(folded)),
            decision=self.decision,
            option=option,
        )
