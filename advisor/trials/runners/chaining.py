"""Calls in a row, each given what the one before wrote."""

from advisor.core.document.shapes import Chaining
from advisor.trials.conversation import Caller, Ending, Job, joined
from advisor.trials.replies import ending_of


def prompts(step: Chaining, task: str) -> dict[str, str]:
    first = "Don't answer yet. In one or two sentences, note what in the request bears on the answer."
    middle = "Don't answer yet. Check the notes against the request, and write them again, corrected and as brief."
    roles = [first, *[middle] * (step.links - 2), "Use the notes, and give only the final answer."]
    return {f"link_{number}": f"{task}\n\n{role}" for number, role in enumerate(roles, 1)}


async def run(step: Chaining, job: Job, caller: Caller) -> Ending:
    ending = Ending()
    for number in range(1, step.links + 1):
        ending = ending_of(await caller.ask(f"link_{number}", joined(job.text, notes=ending.answer)))
        if ending.handed:
            break
    return ending
