"""`advisor trial`: run a decision's candidates on its cases, and write the results as a pilot."""

import argparse
import asyncio
import atexit
import gc
import json
import signal
import sys
import textwrap
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import IO, Any, TypeVar

from advisor.commands.terminal import aligned, read_as
from advisor.core.display import listed, money
from advisor.core.document.inputs import Input
from advisor.core.document.schema import DocumentError
from advisor.drafts.decision_file import loads, open_decision, read_bytes
from advisor.files.errors import FileError
from advisor.trials.budget import Budget
from advisor.trials.cases import read_cases
from advisor.trials.endpoints import Endpoint, destinations, endpoints_of
from advisor.trials.engine import CONCURRENCY, MAX_CONCURRENCY, run_trial
from advisor.trials.folder import ANSWERS, PILOT, Folder, opened_folder
from advisor.trials.for_pages import cells_of
from advisor.trials.forecast import Estimate, estimate, forecasts
from advisor.trials.plan import TrialPlan, plan_trial
from advisor.trials.reasoning import rooms_of
from advisor.trials.refusal import TrialRefused
from advisor.trials.results import COLUMNS, TrialResults
from advisor.trials.search_tool import read_table

T = TypeVar("T")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="FILE", help="a decision file with a [trial] table")
    parser.add_argument(
        "--budget",
        required=True,
        type=read_as(Input("Budget", "run_money", fixed=True)),
        metavar="DOLLARS",
        help="the most that it may spend, counting what it has spent in that folder already",
    )
    parser.add_argument("--out", required=True, type=Path, metavar="DIR", help="the folder for its results")
    parser.add_argument(
        "--concurrency",
        type=read_as(Input("Concurrency", "count", low=1, high=MAX_CONCURRENCY)),
        default=CONCURRENCY,
        metavar="N",
        help=f"calls at once; default {CONCURRENCY}",
    )
    parser.add_argument("--json", action="store_true", help="print one line of JSON")


def run(arguments: argparse.Namespace) -> int:
    atexit.register(gc.freeze)  # or Python spends half a second at its exit collecting the client libraries' types
    try:
        plan = _plan(arguments.file)
        endpoints = endpoints_of(plan)
        rooms = rooms_of(plan, endpoints)
        with opened_folder(arguments.out, plan) as folder:
            if not arguments.json:
                likely = estimate(plan, rooms, folder.history.calls)
                print(_opening(plan, endpoints, likely, arguments.budget), file=sys.stderr)
            stopped = _run_until_stopped(plan, endpoints, folder, arguments)
            results = TrialResults(plan, folder.history)
            folder.write_results(results)
    except (FileError, DocumentError, TrialRefused) as error:
        print(textwrap.indent(str(error), f"{arguments.file}: "), file=sys.stderr)
        return 2
    except OSError as error:
        print(f"Can't write in {arguments.out}: {error.strerror}.", file=sys.stderr)
        return 2
    summary = _summary(results, folder, stopped)
    print(json.dumps(summary, allow_nan=False) if arguments.json else _report(summary, arguments))
    return 1 if summary["stopped"] else 0


def _plan(path: Path) -> TrialPlan:
    given = loads(read_bytes(path))
    if isinstance(given, dict):
        given.pop("pilot", None)  # it may name the very file that this trial is to write
    _, document, _ = open_decision(path, given)
    if not (document.trial and document.trial.cases):
        raise TrialRefused("trial.cases is missing. Add a [trial] table with cases, instructions and grader.")

    def read(key: str, name: str, reader: Callable[[str, IO[bytes]], T]) -> T:
        try:
            with (path.parent / name).open("rb") as file:
                return reader(name, file)
        except OSError as error:
            raise TrialRefused(f"trial.{key} names {name}, which can't be read: {error.strerror}.") from None

    tables = [read(f"tables.{key}", name, partial(read_table, key)) for key, name in document.trial.tables.items()]
    return plan_trial(document, read("cases", document.trial.cases, read_cases), tables)


def _opening(plan: TrialPlan, endpoints: dict[str, Endpoint], likely: Estimate, budget: float) -> str:
    places = listed(destinations(endpoints))
    cost = f"Expect about {money(likely.expected, digits=2)}, and never more than {money(budget)}"
    return f"{len(plan.runs):,} runs of {len(plan.cases):,} cases go to {places}. {cost}. Ctrl+C stops it."


def _run_until_stopped(
    plan: TrialPlan, endpoints: dict[str, Endpoint], folder: Folder, arguments: argparse.Namespace
) -> str | None:
    """The first interruption lets the calls under way end, since they are paid for. The second doesn't wait."""
    handlers = {number: signal.getsignal(number) for number in (signal.SIGINT, signal.SIGTERM)}
    interrupted = "It was interrupted."

    async def watch(budget: Budget) -> None:
        loop = asyncio.get_running_loop()

        def interrupt(*_: Any) -> None:
            for number in handlers:
                signal.signal(number, signal.default_int_handler)
            loop.call_soon_threadsafe(budget.halt, interrupted)

        for number in handlers:
            signal.signal(number, interrupt)
        told = {""}
        while True:
            if budget.waiting not in told:
                told.add(budget.waiting)
                print(f"Waiting, and trying again. {budget.waiting}", file=sys.stderr)
            if sys.stderr.isatty():
                progress = f"{len(folder.history.runs):,} of {len(plan.runs):,} runs, {money(budget.spent)} spent"
                print(f"{progress}   ", end="\r", file=sys.stderr)
            await asyncio.sleep(0.5)

    try:
        return asyncio.run(
            run_trial(plan, endpoints, folder, folder.history, arguments.budget, arguments.concurrency, watch)
        )
    except KeyboardInterrupt:
        return interrupted
    finally:
        for number, handler in handlers.items():
            signal.signal(number, handler)


def _summary(results: TrialResults, folder: Folder, stopped: str | None) -> dict[str, Any]:
    notes, forecast = results.notes(), forecasts(results.plan)
    if folder.set_aside:
        notes.append(f"This is a new trial. The files that were in the folder are now in {folder.set_aside}.")
    if waiting := len(results.awaiting_grades):
        notes.append(
            f"{waiting:,} of the cases await grades. Read {ANSWERS}, type right, wrong or handed as each outcome in "
            f"{PILOT}, and run this again: it keeps them, and fills in the runs that were handed."
        )
    return {
        "spent": results.history.spent,
        "spent_in_doubt": results.history.spent_in_doubt,
        "stopped": results.why_unfinished(stopped),
        "options": [option | {"forecast": forecast[option["name"]]} for option in results.options()],
        "not_run": results.not_run,
        "ungraded": results.ungraded,
        "notes": [*results.faults(), *notes],
    }


def _report(summary: dict[str, Any], arguments: argparse.Namespace) -> str:
    rows = [["A run of", "Runs", *(heading for heading, _ in COLUMNS.values()), ""]]
    for option in summary["options"]:
        rows.append([option["name"], f"{option['runs']:,}", *cells_of(option), ""])
        rows.append(["  forecast", "", *cells_of(option["forecast"]), ""])
    lines = [*aligned(rows), "", f"Spent {money(summary['spent'])} of {money(arguments.budget)}."]
    if doubt := summary["spent_in_doubt"]:
        lines.append(f"{money(doubt)} of that is for calls with no usable reply, counted at their dearest.")
    lines += summary["notes"]
    if cases := list(dict.fromkeys(run["case"] for run in summary["not_run"])):
        lines.append(f"Cases not run: {', '.join(cases[:20])}{', and more' if len(cases) > 20 else ''}.")
    if stopped := summary["stopped"]:
        why = "" if stopped in summary["notes"] else f" {stopped}"
        lines.append(f"Stopped early.{why} The same command goes on from here.")
    return "\n".join([*lines, f"The pilot is {arguments.out / PILOT}."])
