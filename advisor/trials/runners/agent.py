"""A loop in which the model picks each tool call, until it answers or meets a cap."""

import math
from collections.abc import Sequence

from advisor.core.document.counts import MOST
from advisor.core.document.shapes import Agent
from advisor.trials.conversation import Caller, Ending, Job, Tool, ToolCall, Turn
from advisor.trials.replies import ending_of, json_in


def prompts(step: Agent, task: str) -> dict[str, str]:
    return {"turn": f"{task}\n\nUse any tools that you have as often as you need. Then give only the final answer."}


async def run(step: Agent, job: Job, caller: Caller) -> Ending:
    most_spent = (step.max_spend or math.inf) / job.dollar_rate
    tool_cost = step.tool_cost / job.dollar_rate
    return await loop(caller, "turn", job.text, job.tools, step.max_turns or MOST, most_spent, tool_cost)


async def loop(
    caller: Caller,
    prompt: str,
    text: str,
    tools: Sequence[Tool],
    max_turns: int,
    max_spend: float = math.inf,
    tool_cost: float = 0,
) -> Ending:
    turns: list[Turn] = []
    spent = 0.0
    while len(turns) < max_turns:
        reply = await caller.ask(prompt, text, tools=tools, turns=turns)
        if reply.refusal or not reply.tool_calls:
            return ending_of(reply)
        spent += reply.cost + tool_cost
        if spent >= max_spend - 1e-9:
            return Ending("", "It reached its cap on spending.")
        turns.append(Turn(reply, tuple(_result(call, tools) for call in reply.tool_calls)))
    return Ending("", "It reached its cap on turns.")


def _result(call: ToolCall, tools: Sequence[Tool]) -> str:
    """A call that makes no sense gets an error, from which the model may recover."""
    tool = next((tool for tool in tools if tool.name == call.name), None)
    if tool is None:
        return f"Error: there is no such tool. The tools are: {', '.join(tool.name for tool in tools) or 'none'}."
    arguments = json_in(call.arguments)
    query = arguments.get("query") if isinstance(arguments, dict) else None
    if not isinstance(query, str | int | float):
        return 'Error: give the arguments as {"query": "words to look for"}.'
    return tool.use(str(query))
