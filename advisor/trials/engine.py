"""Take a trial's runs in turn, from wherever it last stopped, until they are done or it must stop."""

import asyncio
from collections.abc import Awaitable, Callable
from dataclasses import replace
from itertools import product

from advisor.core.document.prices import Rates
from advisor.core.document.shapes import Agent, Orchestrator
from advisor.core.document.steps import Step
from advisor.trials.budget import Budget, Stopped
from advisor.trials.client import CallFailed, Question
from advisor.trials.conversation import Job
from advisor.trials.endpoints import Endpoint
from advisor.trials.graders import GRADING, grading_prompt, is_right
from advisor.trials.journal import GRADER, Call, History, Journal, Run
from advisor.trials.known_providers import OWN_SERVER
from advisor.trials.lane import Lane
from advisor.trials.meter import Meter
from advisor.trials.metered_model import MeteredModel
from advisor.trials.option_run import is_within_share, run_option
from advisor.trials.plan import INSTRUCTIONS, PlannedRun, PlannedStep, TrialPlan
from advisor.trials.reasoning import rooms_of

CONCURRENCY, MAX_CONCURRENCY = 8, 256
# Cases that may fail in a row before the provider is taken to be down: at the start, and once it has answered.
FAILURES_AT_FIRST, FAILURES_LATER = 5, 25
LOOPS = ("turn", "worker")  # the prompts that are sent with tools
Watcher = Callable[[Budget], Awaitable[None]]  # runs beside the trial, and may halt it


async def run_trial(
    plan: TrialPlan,
    endpoints: dict[str, Endpoint],
    journal: Journal,
    history: History,
    limit: float,
    concurrency: int = CONCURRENCY,
    watcher: Watcher | None = None,
) -> str | None:
    """Why it stopped, or None when every run was tried. `limit` counts what the history has spent."""
    from advisor.trials.providers import connected  # an extra, and slow to load

    # Runs that failed before go last, or a few bad cases would stop it at the same place each time.
    unfinished = (run for run in plan.runs if run.key not in history.runs or history.runs[run.key].awaits_the_grader)
    pending = sorted(unfinished, key=lambda run: run.key in history.failures and run.key not in history.runs)
    if not pending:
        return None
    budget, rooms = Budget(limit, history.spent, concurrency), rooms_of(plan, endpoints)
    async with connected(endpoints, plan.settings) as clients:
        models = {
            name: MeteredModel(
                client,
                Rates.of(plan.document.models[name]),
                limit=rooms[name].tokens,
                is_limit_ours=plan.settings.max_output_tokens is None,
                may_queue=endpoints[name].may_queue,
                may_truncate=endpoints[name].provider is OWN_SERVER,
            )
            for name, client in clients.items()
        }
        for call, model in product(history.calls, models.values()):
            if model.client.name == call.model and call.prompt not in LOOPS:  # whose transcripts aren't kept whole
                model.learn(Question(call.system, call.sent, call.limit or model.limit), call.usage)
        watching = asyncio.ensure_future(watcher(budget)) if watcher else None
        queue = _RunQueue(plan, Meter(models, budget, journal, history.calls), dict(history.runs))
        try:
            await queue.take_all(pending)
        finally:
            if watching:
                watching.cancel()
    return budget.stopped if queue.tried < len(pending) else None


class _RunQueue:
    def __init__(self, plan: TrialPlan, meter: Meter, earlier: dict[str, Run]) -> None:
        self.plan, self.meter, self.budget, self.earlier = plan, meter, meter.budget, earlier
        self.tools = tuple(table.as_tool() for table in plan.tables)
        self.tried = 0
        self.failing: set[str] = set()  # the cases that have failed since the last answer
        self.answered_before = 0
        self.dearest_run: dict[str, float] = {}  # of each option, so far

    async def take_all(self, pending: list[PlannedRun]) -> None:
        under_way: dict[asyncio.Task[None], PlannedRun] = {}

        async def wait_for_one() -> None:
            done, _ = await asyncio.wait(under_way, return_when=asyncio.FIRST_COMPLETED)
            for task in done:
                del under_way[task]
                task.result()

        try:
            for rank, run in enumerate(pending):
                while under_way and not self._has_room([*under_way.values(), run]):
                    await wait_for_one()
                if self.budget.stopped:
                    break
                under_way[asyncio.create_task(self._take(run, rank))] = run
            while under_way:
                await wait_for_one()
        finally:
            for task in under_way:
                task.cancel()
            await asyncio.gather(*under_way, return_exceptions=True)

    def _has_room(self, runs: list[PlannedRun]) -> bool:
        """Near the end of the budget, fewer runs start, so that it buys whole runs and not the halves of many."""

        def likely_most(run: PlannedRun) -> float:
            model = self.meter.models[next(iter(run.option.steps[0].step.models_used().values()))]
            held = model.dearest(
                Question(self.plan.settings.instructions, run.case.request + run.case.context, model.limit)
            )
            return held + self.dearest_run.get(run.option.name, 2 * held)

        if len(runs) > self.budget.pace.most:
            return False
        return sum(map(likely_most, runs)) <= self.budget.limit - self.budget.spent

    async def _take(self, run: PlannedRun, rank: int) -> None:
        try:
            await self._grade(run, self.earlier.get(run.key) or await self._run(run, rank), rank)
        except Stopped:
            return
        except CallFailed as failure:
            await self.meter.journal.failed(run.key, str(failure))
            if self.meter.answered > self.answered_before:
                self.failing, self.answered_before = set(), self.meter.answered
            self.failing.add(run.case.id)
            if len(self.failing) >= (FAILURES_LATER if self.meter.answered else FAILURES_AT_FIRST):
                self.budget.halt(f"{len(self.failing)} cases in a row could not be run. {failure}")
        self.tried += 1

    async def _run(self, run: PlannedRun, rank: int) -> Run:
        settings, case = self.plan.settings, run.case
        calls: list[Call] = []
        lanes: list[Lane] = []

        def lane_for(planned: PlannedStep) -> Lane:
            step, at = planned.step, planned.position
            prompts = {
                name: text.replace(INSTRUCTIONS, settings.instructions) for name, text in planned.prompts.items()
            }
            keeps = "1h" if is_within_share(run, step.hour_write_share) else "5m"
            cache, clock = "" if step.cache_hit is None else keeps, lanes[-1].clock if lanes else 0
            lanes.append(Lane(self.meter, run.key, rank, at, step.model, prompts, cache, calls, str(at), clock))
            return lanes[-1]

        rate = float(self.plan.document.task.dollar_rate)
        ending = await run_option(run, Job(case.request, case.context, tools=self.tools, dollar_rate=rate), lane_for)
        cost = sum(call.reply.cost for call in calls)
        self.dearest_run[run.option.name] = max(self.dearest_run.get(run.option.name, 0), cost)
        tool_cost, tool_seconds = _stated_tools(run, {lane.step for lane in lanes}, calls)
        return Run(
            key=run.key,
            outcome="handed" if ending.handed else "",
            answer=ending.answer,
            handed=ending.handed,
            graded_by="" if ending.handed else self.plan.grader,
            flagged=ending.flagged,
            votes=ending.votes,
            calls=len(calls),
            input_tokens=sum(call.usage.input_tokens for call in calls),
            output_tokens=sum(call.usage.output_tokens for call in calls),
            cached_tokens=sum(call.usage.cached_tokens for call in calls),
            cost=cost,
            wait_seconds=lanes[-1].clock,
            summed_seconds=sum(call.seconds for call in calls),
            tool_cost=tool_cost / rate,
            tool_seconds=tool_seconds,
        )

    async def _grade(self, planned: PlannedRun, run: Run, rank: int) -> None:
        """The answer was paid for, so it is kept whatever becomes of the grader's call. Raises Stopped."""
        try:
            run = replace(run, outcome=run.outcome or await self._outcome(planned, run, rank), ungraded="")
        except (CallFailed, Stopped) as failure:
            await self.meter.journal.ended(replace(run, ungraded=str(failure)))
            if isinstance(failure, Stopped):
                raise
        else:
            await self.meter.journal.ended(run)

    async def _outcome(self, planned: PlannedRun, run: Run, rank: int) -> str:
        if self.plan.is_check:
            return "right" if run.flagged == planned.case.flawed else "wrong"
        settings = self.plan.settings
        prompts = {GRADING: grading_prompt(settings.instructions, settings.bar)}
        judge = Lane(
            self.meter, run.key, rank, GRADER, settings.grader_model, prompts, "", [], GRADING, run.wait_seconds
        )
        right = await is_right(self.plan.grader, planned.case, run.answer, judge)
        return "" if right is None else "right" if right else "wrong"


def _loops(step: Step) -> bool:
    return isinstance(step, Agent) or (isinstance(step, Orchestrator) and step.worker_turns > 1)


def tool_uses(step: Step, calls: list[Call]) -> int:
    """How often a step that made these calls pays its tool cost: once, or once a turn in a loop."""
    return sum(call.prompt in LOOPS for call in calls) if _loops(step) else int(bool(calls))


def _stated_tools(run: PlannedRun, steps_run: set[int], calls: list[Call]) -> tuple[float, float]:
    """The cost and time of scripts and real tools, which a trial doesn't run, and which its pilot must not drop."""
    cost = seconds = 0.0
    for position, step in enumerate(run.option.option.steps):
        billed = waited = float(position in steps_run) if step.calls_a_model else float(step.share)
        if _loops(step):
            turns = [call for call in calls if call.step == position and call.prompt in LOOPS]
            billed = len(turns)
            waited = max((int(call.place.rpartition(".")[2]) for call in turns), default=0)  # the longest loop's
        cost += billed * step.tool_cost
        seconds += waited * step.tool_seconds
    return cost, seconds
