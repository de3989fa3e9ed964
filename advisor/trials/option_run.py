"""One option on one case: its steps in order, its checks, and its fallbacks."""

from collections.abc import Callable
from dataclasses import replace

from advisor.trials.client import CallFailed
from advisor.trials.conversation import Caller, Ending, Job
from advisor.trials.plan import PlannedRun, PlannedStep
from advisor.trials.runners import RUNNERS
from advisor.trials.verdicts import passes

# Multiples of these, past the point, spread evenly. So a share of 0.25 gets close to a quarter of even a few cases.
_GOLDEN, _SILVER, _BRONZE = 0.6180339887, 0.4142135624, 0.3027756377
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
        if ending.flagged is not None:
            return ending
        passed = False if ending.handed else passes(ending.answer, yes_passes=False)
        if passed is None:
            raise CallFailed(
                "An answer gave no clear verdict of PASS or FLAG. Have its prompt ask for that word first."
            )
        return Ending(ending.answer, flagged=not passed)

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


def is_within_share(run: PlannedRun, share: float) -> bool:
    """For a share that has nothing to do with which cases take a step, or are voted on."""
    return bool((run.position + 0.5) * _BRONZE % 1 < share)
