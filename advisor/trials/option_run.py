"""One option on one case: its steps in order, its checks, and its fallbacks."""

from collections.abc import Callable
from dataclasses import replace

from advisor.trials.conversation import Caller, Ending, Job
from advisor.trials.plan import PlannedRun, PlannedStep
from advisor.trials.replies import passes
from advisor.trials.runners import RUNNERS

# Multiples of these, past the point, spread evenly. So a share of 0.25 gets close to a quarter of even a few cases.
_GOLDEN, _SILVER = 0.6180339887, 0.4142135624
CallerFor = Callable[[PlannedStep], Caller]


async def run_option(run: PlannedRun, job: Job, caller_for: CallerFor) -> Ending:
    async def take(planned: PlannedStep, earlier: str = "") -> Ending:
        own = replace(job, earlier=earlier, is_check=planned.is_check, draw=(run.position + 0.5) * _SILVER % 1)
        return await RUNNERS[planned.step.shape].run(planned.step, own, caller_for(planned))

    if run.case.flawed is not None:
        # A pilot measures the last check, on every case, and takes each check to be independent of the others.
        measured = ([one for one in run.option.steps if one.is_check] or run.option.steps)[-1]
        endings = {one.position: await take(one) for one in run.option.steps if one is measured or _takes(run, one)}
        ending = endings[measured.position]
        if ending.flagged is None:
            return Ending(ending.answer, flagged=bool(ending.handed) or not passes(ending.answer, yes_passes=False))
        return ending

    ending = Ending()
    for planned in run.option.steps:
        if not _takes(run, planned) or planned.step.is_fallback != bool(ending.handed):
            continue
        if not planned.is_check:
            ending = await take(planned, "" if planned.step.is_fallback else ending.answer)
        elif (await take(planned, ending.answer)).flagged:
            ending = Ending(ending.answer, "A check flagged it.")
    return ending


def _takes(run: PlannedRun, planned: PlannedStep) -> bool:
    return bool((run.position + 0.5 + planned.position * _SILVER) * _GOLDEN % 1 < planned.step.share)
