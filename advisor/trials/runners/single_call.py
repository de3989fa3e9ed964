"""One call."""

from advisor.core.document.shapes import SingleCall
from advisor.trials.conversation import Caller, Ending, Job, Verdict
from advisor.trials.replies import ending_of
from advisor.trials.verdicts import flags


def prompts(step: SingleCall, task: str) -> dict[str, str]:
    return {"call": task}


async def run(step: SingleCall, job: Job, caller: Caller) -> Ending:
    reply = await caller.ask("call", job.text, verdict=Verdict("FLAG") if job.is_check else None)
    return Ending(reply.text, flagged=flags(reply)) if job.is_check else ending_of(reply)
