"""The same call several times at once. The commonest answer wins, and a check counts its flags."""

from collections import Counter

from advisor.core.document.shapes import Voting
from advisor.trials.conversation import Caller, Ending, Job, Verdict
from advisor.trials.replies import bare, ending_of
from advisor.trials.verdicts import flags


def prompts(step: Voting, task: str) -> dict[str, str]:
    return {"vote": task}


async def run(step: Voting, job: Job, caller: Caller) -> Ending:
    is_voted = job.draw < step.voted_share
    calls = [("vote", job.text)] * (step.votes if is_voted else 1)
    replies = await caller.ask_together(calls, Verdict("FLAG") if job.is_check else None)
    if job.is_check:
        votes = [flags(reply) for reply in replies]
        needed = step.threshold if is_voted else 1
        return Ending(f"{sum(votes)} of {len(votes)} flagged it", flagged=sum(votes) >= needed, votes=votes)
    endings = [ending_of(reply) for reply in replies]
    ballots = [None if ending.handed else bare(ending.answer).replace(" ", "") for ending in endings]
    (winner, most), *others = Counter(ballots).most_common()
    if others and others[0][1] == most:
        return Ending("", "The vote was tied.")
    return endings[ballots.index(winner)]
