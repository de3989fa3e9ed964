"""A plan, a worker for each of its subtasks, and a merge."""

import json
import re
from functools import partial

from advisor.core.document.shapes import Orchestrator
from advisor.trials.conversation import Caller, Ending, Job, joined
from advisor.trials.replies import ending_of, json_in
from advisor.trials.runners.agent import loop

_BULLET = re.compile(r"\s*(\d+[.)]|[-*•])\s+")


def prompts(step: Orchestrator, task: str) -> dict[str, str]:
    plan = (
        f"Don't answer yet. Split the work into at most {step.max_workers} subtasks, and write only those, one a line."
    )
    return {
        "plan": f"{task}\n\n{plan}",
        "worker": f"{task}\n\nDo only your subtask, and report briefly what you found.",
        "merge": f"{task}\n\nWorkers have reported on the subtasks. Use their reports, and give only the final answer.",
    }


async def run(step: Orchestrator, job: Job, caller: Caller) -> Ending:
    plan = ending_of(await caller.ask("plan", job.text))
    subtasks = _subtasks(plan.answer)
    if plan.handed or not subtasks:
        return Ending(plan.answer, plan.handed or "The plan could not be understood.")

    async def work(subtask: str, worker: Caller) -> Ending:
        tools = job.tools if step.worker_turns > 1 else ()  # one turn could never read a result
        return await loop(worker, "worker", joined(job.text, your_subtask=subtask), tools, step.worker_turns)

    reports = await caller.together([partial(work, subtask) for subtask in subtasks[: step.max_workers]])
    if failed := [report for report in reports if report.handed]:
        return failed[0]
    found = "\n\n".join(report.answer for report in reports)
    merged = ending_of(await caller.ask("merge", joined(job.request, reports=found)))
    if len(subtasks) > step.max_workers:
        return Ending(merged.answer, "The plan needed more workers than the cap allows.")
    return merged


def _subtasks(plan: str) -> list[str]:
    """A line each, or the items of a list in JSON."""
    lines = [line.strip() for line in plan.splitlines() if re.search(r"[^\s`]", line) and not line.startswith("```")]
    if lines and lines[0].startswith(("[", "{")):
        value = json_in(plan)
        if isinstance(value, dict):
            value = next((item for item in value.values() if isinstance(item, list)), None)
        items = value if isinstance(value, list) else []
        return [item if isinstance(item, str) else json.dumps(item, ensure_ascii=False) for item in items if item]
    listed = [line[bullet.end() :] for line in lines if (bullet := _BULLET.match(line))]
    return [line for line in listed or lines if re.search(r"\w", line) and not line.endswith(":")]
