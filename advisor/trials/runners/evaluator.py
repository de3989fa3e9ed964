"""A draft and a critique, again and again, until the critic passes it."""

from advisor.core.document.shapes import Evaluator
from advisor.trials.conversation import Caller, Ending, Job, Verdict, joined
from advisor.trials.replies import ending_of
from advisor.trials.verdicts import passes, reason_in

VERDICT = Verdict("FAIL", is_required=False)


def prompts(step: Evaluator, task: str) -> dict[str, str]:
    critique = (
        "You review a draft that was written to these instructions:\n\n{instructions}\n\n"
        "If the draft meets them, reply with only PASS. If not, reply FAIL and say briefly what to change."
    )
    return {"draft": task, "critique": critique}


async def run(step: Evaluator, job: Job, caller: Caller) -> Ending:
    text = job.text
    for _ in range(step.max_rounds):
        draft = ending_of(await caller.ask("draft", text))
        if draft.handed:
            return draft
        critique = await caller.ask("critique", joined(job.request, draft=draft.answer), verdict=VERDICT)
        if critique.refusal:
            return Ending(draft.answer, critique.refusal)
        if passes(critique.text) is not False:  # a critic that can't be understood has nothing more to give
            return draft
        text = joined(job.text, your_last_draft=draft.answer, what_to_change=reason_in(critique.text))
    return Ending(draft.answer, "The critic passed no draft within the cap on rounds.")
