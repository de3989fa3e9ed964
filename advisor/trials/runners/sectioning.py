"""Parts that run at once and don't see each other, and then a merge."""

from advisor.core.document.shapes import Sectioning
from advisor.trials.conversation import Caller, Ending, Job, Verdict, joined
from advisor.trials.replies import ending_of
from advisor.trials.verdicts import flags


def prompts(step: Sectioning, task: str) -> dict[str, str]:
    sections = {
        f"section_{number}": f"{task}\n\nThis work has {step.branches} parts, done at once. Do only part {number}."
        for number in range(1, step.branches + 1)
    }
    merge = f"{task}\n\nThe parts of this work are done. Put them together, and give only the final answer."
    return sections | {"merge": merge} if step.merge == "model" else sections


async def run(step: Sectioning, job: Job, caller: Caller) -> Ending:
    sections = [(f"section_{number}", job.text) for number in range(1, step.branches + 1)]
    replies = await caller.ask_together(sections, Verdict("FLAG", is_required=False) if job.is_check else None)
    if not job.is_check and (failed := [ending for ending in map(ending_of, replies) if ending.handed]):
        return failed[0]
    if step.merge == "model":
        parts = "\n\n".join(reply.text for reply in replies)
        merged = ending_of(await caller.ask("merge", joined(job.request, parts=parts)))
    else:
        merged = Ending("\n\n".join(dict.fromkeys(reply.text for reply in replies)))
    # Guardrails must all pass, whatever a merge makes of them.
    return Ending(merged.answer, flagged=any(map(flags, replies))) if job.is_check else merged
