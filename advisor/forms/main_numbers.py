"""The few inputs that stand beside the first comparison."""

from typing import Any

from advisor.core.document.prices import Model
from advisor.core.document.schema import Option
from advisor.core.document.shapes import Agent, Voting
from advisor.core.questions.rule import walk
from advisor.core.report.missing import REQUIRED
from advisor.drafts.draft import Draft, DraftTable, draft_tables
from advisor.forms.inputs import TableForm
from advisor.views.live import LivePage


def turns_form(page: LivePage, always: bool = False) -> TableForm | None:
    """The typical turns while a guess follows them, and after that the agent's own."""
    draft = page.decision.draft
    guesses = draft.get("guesses", [])
    agents = [found for found in draft_tables(draft) if found.kind is Agent]
    if (not agents and (always or not draft.get("options"))) or any(
        f"{found.prefix}turns" in guesses for found in agents
    ):
        return page.form("start", ["typical_turns", "exact_turns"], brief=True)
    own = next((found for found in agents if "runs" not in found.table), None)
    return page.form(own, ["turns"], brief=True) if own else None


def model_form(page: LivePage) -> TableForm | None:
    models = [found for found in draft_tables(page.decision.draft) if found.kind is Model]
    main = next((found for found in models if found.path[1] == "default"), models[0] if models else None)
    return page.form(main, ["catalogue", "input", "output"], brief=True) if main else None


def voting_forms(page: LivePage) -> list[TableForm]:
    """What a voting verdict needs besides the five numbers. Rates that a step states for itself are edited there."""
    draft = page.decision.draft
    if "voting" not in (walk(draft["answers"]).shapes or []):
        return []
    voter = next((found for found in draft_tables(draft) if found.kind is Voting), None)
    start, task = draft.get("start", {}), draft.get("task", {})
    rates: DraftTable | str = (
        voter if voter and "catch_share" in voter.table and "catch_share" not in start else "start"
    )
    by_hand = "error_share_by_hand" in task and "missed_by_hand_share" not in start
    return [
        page.form("task", ["flaw_share", "error_cost"], brief=True),
        page.form(rates, ["catch_share", "false_flag_share"], brief=True),
        page.form(*(("task", ["error_share_by_hand"]) if by_hand else ("start", ["missed_by_hand_share"])), brief=True),
    ]


def option_table(draft: Draft, name: str | None) -> DraftTable | None:
    return next((found for found in draft_tables(draft) if found.kind is Option and found.table["name"] == name), None)


def panel(page: LivePage, result: dict[str, Any] | None) -> dict[str, Any]:
    own = option_table(page.decision.draft, result["headline"]["verdict_option"]) if result else None
    return {
        "five": [page.form("task", REQUIRED, brief=True), turns_form(page), model_form(page)],
        "voting": voting_forms(page),
        "own": own,
        "own_form": own and page.form(own, ["build_hours", "handoff_share"], brief=True),
        "own_folded": own and [page.form(own, ["upkeep_per_month"]), page.form("task", ["builder_rate"])],
    }
