"""The options that a log gives: the agent that runs today, and the workflow that its paths suggest."""

import hashlib
import math

from advisor.core.analysis.suggested_workflow import SuggestedRoute, SuggestedWorkflow, conversation_of
from advisor.core.document.runs import Runs
from advisor.core.report.paths import path_words
from advisor.drafts import first_options, house, lenders, marks
from advisor.drafts.additions import running_option
from advisor.drafts.draft import Draft, add_keys
from advisor.drafts.resolved import resolved

AGENT_NAME, WORKFLOW_NAME = "Our agent", "Workflow for the common paths"
FROM_THE_LOG = "measured from the log"
_LONGEST_ROUTE_NAME = 120


def add_logged_agent(draft: Draft, stored_log: str, catalogue_id: str | None) -> None:
    """For a new review. A model that the catalogue lacks has no prices yet, whatever the house usually runs."""
    model = draft["models"]["default"] = {"catalogue": catalogue_id} if catalogue_id else {}
    if catalogue_id:
        house.take_negotiated(draft, model, catalogue_id)
    option = first_options.new_option(draft, AGENT_NAME) | {"running": True}
    option["handoff_includes_caps"] = False  # no cap has cut its runs, so one that is added hands off more
    step = first_options.add_step(draft, option, "agent")
    step["runs"] = stored_log
    marks.keep_at_its_default(step, "max_turns")  # it runs already, so a cap is for the team to state
    draft["options"].append(option)
    add_keys(draft)


def take_the_conversation(draft: Draft, runs: Runs) -> bool:
    """Or one call of any other shape would be held against a whole logged conversation. What the team gave stays.

    Returns whether the task has changed.
    """
    task = draft.setdefault("task", {})
    if marks.is_own(task, "exchanges") or runs.exchanges is None:
        return False
    has_changed = runs.exchanges != resolved(draft).task.exchanges
    for key, value in conversation_of(runs).items():
        if not marks.is_own(task, key):
            marks.state(task, key, value, FROM_THE_LOG)
    if has_changed and not marks.is_own(start := draft.setdefault("start", {}), "typical_turns"):
        marks.state(start, "typical_turns", math.ceil(runs.turns_percentile(0.5) / runs.exchanges), FROM_THE_LOG)
    return has_changed


def runs_from_a_log(draft: Draft) -> bool:
    """Whether what runs today is priced from one."""
    return any("runs" in step for step in (running_option(draft) or {}).get("steps", []))


def workflow_of(draft: Draft, step: Draft) -> Draft | None:
    """The option that was made from this step's log, under whatever name it has now."""
    return next((option for option in draft["options"] if option.get("id") == _workflow_id(step)), None)


def _workflow_id(step: Draft) -> str:
    return f"paths-{hashlib.sha256(step['runs'].encode()).hexdigest()[:8]}"


def add_workflow(draft: Draft, today: Draft, agent: Draft, workflow: SuggestedWorkflow, stored_rest: str) -> Draft:
    """`agent` is the step of `today` that has the log. The router sees every task, and passes the rest to the agent.

    The agent takes them by its `share`. With `rescues`, the option would hand off far less than today's does, on no
    evidence, and would win on that.
    """
    option = first_options.new_option(draft, WORKFLOW_NAME) | {"id": _workflow_id(agent)}
    option["like"] = today.get("like", today["name"])
    copied = first_options.copied_from(today)["steps"]
    at = next(at for at, step in enumerate(today["steps"]) if step is agent)
    steps = [_routing(agent, workflow)]
    if workflow.rest:
        steps.append(_for_the_rest(copied[at], workflow, stored_rest))
    option["steps"] = [*copied[:at], *steps, *copied[at + 1 :]]
    draft["options"].append(option)
    add_keys(draft)
    if lenders.lender_of(draft, option) is not today:
        lenders.start_from(draft, option, today, ["handoff_share", "handoff_minutes", "error_share"])
    return option


def _routing(agent: Draft, workflow: SuggestedWorkflow) -> Draft:
    step: Draft = {"shape": "routing", "routes": [_route(route) for route in workflow.routes]}
    if "model" in agent:
        step["model"] = agent["model"]
    if workflow.rest:
        passed_on = SuggestedRoute([], workflow.rest_share, 0, 0, 0, 0)
        step["routes"].append(_route(passed_on) | {"name": "Any other, which goes to the agent"})
    if isinstance(each := agent.get("tool_cost"), int | float):  # a workflow still has to call the tools
        turns = sum(route.share * route.tool_turns for route in workflow.routes)
        marks.state(step, "tool_cost", round(each * turns, 10), FROM_THE_LOG)
    return step


def _route(suggested: SuggestedRoute) -> Draft:
    name = path_words(suggested.tools)
    route: Draft = {"name": name if len(name) <= _LONGEST_ROUTE_NAME else f"…{name[1 - _LONGEST_ROUTE_NAME :]}"}
    measured = {
        "share": round(suggested.share, 9),
        "instruction_tokens": suggested.first_input,
        "request_tokens": 0,  # it is inside the first input, as the reasoning is inside the output
        "context_tokens": suggested.context,
        "answer_tokens": suggested.output,
        "reasoning_tokens": 0,
    }
    for key, value in measured.items():
        marks.state(route, key, value, FROM_THE_LOG)
    return route


def _for_the_rest(step: Draft, workflow: SuggestedWorkflow, stored_rest: str) -> Draft:
    step["runs"] = stored_rest
    marks.guess_afresh(step, ["max_turns"])  # something new needs a ceiling, and our guess cuts no logged run
    marks.leave_to_us(step, "failures")  # those of the whole log come with the shares that it takes from today's
    marks.state(step, "share", round(workflow.rest_share, 9), FROM_THE_LOG)
    return step
