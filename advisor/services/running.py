"""Start a decision from the log of an agent that runs, and price the workflow that its paths suggest."""

from typing import Any

from django.db import transaction

from advisor import catalogue
from advisor.core.analysis.logged_bill import logged_agent
from advisor.core.analysis.suggested_workflow import suggested_workflow
from advisor.core.document.runs import Runs
from advisor.core.document.schema import Document
from advisor.core.document.shapes import Agent
from advisor.drafts import from_a_log, marks, page_state, shortlist
from advisor.drafts.draft import KEY, Draft
from advisor.drafts.resolved import check_draft, resolved
from advisor.models import Decision, RunLog
from advisor.runlogs import Log
from advisor.runlogs.stated_cost import catalogue_id
from advisor.services.decisions import review_draft
from advisor.services.editing import change_draft

TOOK_THE_CONVERSATION = "A task's exchanges, and their sizes, now come from the log. That applies to every option."


def start_from_log(log: Log, file_name: str, per_month: Any, actor: str) -> Decision:
    """Raises DocumentError."""
    draft = review_draft(f"The agent in {file_name[:150]}")
    marks.state(draft["task"], "per_month", per_month)
    from_a_log.take_the_conversation(draft, log.runs)
    with transaction.atomic():
        from_a_log.add_logged_agent(draft, RunLog.keep(log.runs), listed_model(log.main_model))
        return Decision.objects.create(title=check_draft(draft).title, draft=draft, created_by=actor)


def listed_model(logged_name: str) -> str | None:
    """Its id in the catalogue, if that has its prices."""
    model_id = catalogue_id(logged_name)
    return model_id if model_id and catalogue.is_priced(catalogue.listing(model_id).prices) else None


def why_no_workflow(document: Document, position: int, at: int) -> str:
    """Empty when the step's log suggests one."""
    option = document.options[position]
    step = option.steps[at]
    assert isinstance(step, Agent) and step.runs
    if not (step.runs.paths and step.runs.paths.common):
        return "No path in this log occurs twice, so it suggests no workflow."
    if option.is_pipeline or step.is_fallback or step.states("share"):
        return "This agent takes only a part of the work, so add a routing step to a copy of its option instead."
    return ""


def price_the_workflow(decision: Decision, actor: str) -> str:
    """Returns the option's key. Asked again of the same log, it adds nothing. Raises ValueError, with a sentence."""

    def edit(draft: Draft) -> str:
        document = resolved(draft)
        if (place := logged_agent(document)) is None:
            raise ValueError("Nothing that runs today has a log any more, so nothing was added.")
        if refusal := why_no_workflow(document, *place):
            raise ValueError(refusal)
        today = draft["options"][place[0]]
        agent = today["steps"][place[1]]
        if option := from_a_log.workflow_of(draft, agent):
            shortlist.shortlist(draft, option)
        else:
            runs: Runs = document.options[place[0]].steps[place[1]].runs  # type: ignore[attr-defined]
            if from_a_log.take_the_conversation(draft, runs):
                page_state.add_notice(draft, TOOK_THE_CONVERSATION)
            workflow = suggested_workflow(runs, resolved(draft).task)
            rest = RunLog.keep(workflow.rest) if workflow.rest else ""
            option = from_a_log.add_workflow(draft, today, agent, workflow, rest)
        return str(option[KEY])

    return change_draft(decision, "Pricing the suggested workflow", actor, edit)
