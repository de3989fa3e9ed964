"""One runner for each shape. Each has `prompts(step, task)`, its default prompts by name, and `run(step, job, caller)`.

`task` is the team's instructions, with a line on how to reply.
"""

from types import ModuleType

from advisor.trials.runners import agent, chaining, evaluator, orchestrator, routing, sectioning, single_call, voting

RUNNERS: dict[str, ModuleType] = {
    "single_call": single_call,
    "chaining": chaining,
    "routing": routing,
    "sectioning": sectioning,
    "voting": voting,
    "evaluator": evaluator,
    "orchestrator": orchestrator,
    "agent": agent,
}
