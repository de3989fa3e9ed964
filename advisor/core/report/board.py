"""A board as its part of the result: each row, what each step of a pipeline gains, and what to make of that."""

import math
from typing import NamedTuple

from advisor.core.analysis.step_gains import lifetimes_with_only
from advisor.core.display import about, counted, listed, percent
from advisor.core.document.board import in_quotes
from advisor.core.document.input_path import InputPath
from advisor.core.figure import Num, derived, known, named, raw, where
from advisor.core.pricing.comparison import Comparison, Priced
from advisor.core.pricing.pipeline import rows_done, share_of_the_job
from advisor.core.report.ledger import Figures, Ledger
from advisor.core.report.result import BoardAdvice, BoardRow, Findings, OptionResult, StepResult

MOST_NAMED = 3


def board_result(comparison: Comparison, figures: Figures) -> list[BoardRow]:
    task, rows = comparison.document.task, []
    for row in comparison.document.board:
        ledger = Ledger(figures, str(InputPath.row(row.name)))
        hours = named(task.per_month * row.minutes_a_task / 60, "Hours a month by hand", "hours")
        errors = (
            task.per_month * share_of_the_job(task, row.minutes_a_task) * task.error_share_by_hand * task.error_cost
        )
        entry: BoardRow = {
            "name": row.name,
            "needs": row.needs,
            "share": float(raw(row.share)),
            "minutes": float(raw(row.minutes)) if row.states("minutes") else None,
            "hours": ledger.put("hours", hours, "Hours a month by hand", "hours"),
            "monthly": ledger.put("monthly", hours * task.hourly_rate + errors, "A month by hand, with its errors"),
        }
        rows.append(entry)
    return rows


def with_their_rows(
    comparison: Comparison, priced: Priced, steps: list[StepResult], gains: list[float], ledger: Ledger
) -> list[StepResult]:
    """A pipeline's steps, each with what it does for its row."""
    document, option, run = comparison.document, priced.option, priced.run
    task, volume = document.task, document.task.per_month
    done = {one.row.name: one for one in rows_done(document.board, option, run)}
    # Its bill may rest on a known cost, or on prices that change. Each step has its part of that.
    scale = priced.money.model / where(raw(run.metered_cost) > 0, run.metered_cost, 1)
    passing = 1 - option.review_share * option.review_catch_share
    found: list[StepResult] = []
    for at, (entry, step, metered, gain) in enumerate(zip(steps, option.steps, run.steps, gains, strict=True)):
        one, key = done[str(step.does)], f"steps.{at}"
        model = named(metered.share * metered.cost * scale, "Model bill a month", "money")
        freed = named(volume * (one.row.minutes_a_task - one.minutes) / 60, "Hours freed a month", "hours")
        by_people = share_of_the_job(task, one.row.minutes_a_task * one.left) * task.error_share_by_hand
        each_error = task.error_cost if step.error_cost is None else step.error_cost
        errors = one.wrong * passing * each_error + by_people * task.error_cost
        cost = model + volume * (one.minutes / 60 * task.hourly_rate + errors)
        found.append(
            {
                **entry,
                "does": str(step.does),
                "ruled_out": document.is_beyond(step),
                "build_hours": float(raw(step.build_hours)),
                "handed_share": ledger.put(f"{key}.handed_share", one.handed, "Handed off at this step", "share"),
                "monthly": {
                    "model": ledger.put(f"{key}.monthly.model", model),
                    "hours_freed": ledger.put(f"{key}.monthly.hours_freed", freed, "Hours freed a month", "hours"),
                    "cost": ledger.put(f"{key}.monthly.cost", cost, "A month of this step, with people and errors"),
                },
                "gain": ledger.put(f"{key}.gain", _worked_gain(priced, gain, (freed, model, step.build_hours))),
            }
        )
    return found


def _worked_gain(priced: Priced, gain: float, rests_on: tuple[Num, ...]) -> Num:
    lifetime = priced.flow.lifetime
    note = (
        "The same sums as for its lifetime cost, with this row done by hand: without the step's build, model bill and "
        "errors. Our defaults for the months until it is live, and for its upkeep, follow the smaller build."
    )
    without = derived(
        raw(lifetime) + gain, "Lifetime cost with this step left to people", "money", note, *rests_on, lifetime
    )
    return named(without - lifetime, "Gain of this step", "money")


class _Step(NamedTuple):
    name: str
    gain: float
    hours: float


def board_advice(comparison: Comparison, result: Findings, position: int) -> BoardAdvice | None:
    """Of the pipeline at that position. None while it has no price."""
    entry = result["options"][position]
    if entry["lifetime"] is None or any(step["gain"] is None for step in entry["steps"]):
        return None
    steps = [_Step(step["does"], step["gain"] or 0, step["build_hours"]) for step in entry["steps"]]
    paying = sorted((step for step in steps if step.gain >= 0), key=_gain_an_hour, reverse=True)
    losing = sorted((step for step in steps if step.gain < 0), key=lambda step: step.gain)
    choices = [[step.name for step in paying[:count]] for count in (len(paying), 1, 2)]
    trimmed, *early = lifetimes_with_only(comparison, position, choices).tolist()
    best = raw(comparison.flow(comparison.best).lifetime)
    is_worth_it = bool(paying) and (position == comparison.best or trimmed < best)
    without = raw(comparison.flow(comparison.baseline).lifetime)
    captured = [(without - cost) / (without - trimmed) for cost in early] if without > trimmed else []
    return {
        "option": entry["name"],
        "sentence": " ".join(_sentences(result, entry, paying, losing, best - trimmed)) if is_worth_it else "",
        "leave": [step.name for step in losing],
        "order": [step.name for step in paying],
        "first": _build_first(paying, captured) if is_worth_it and not entry.get("running") else "",
        "wins_once_trimmed": is_worth_it and position != comparison.best and entry["in_field"],
    }


def _gain_an_hour(step: _Step) -> float:
    return step.gain / step.hours if step.hours else math.inf


def _sentences(
    result: Findings, entry: OptionResult, paying: list[_Step], losing: list[_Step], lead: float
) -> list[str]:
    rows, currency = len(result["board"]), result["currency"]
    if len(paying) == rows:
        told = ["Automate every step." if rows > 1 else "Automate its one step."]
    else:
        told = [f"Automate {counted(len(paying))} of the {counted(rows)} steps."]
    largest = max(paying, key=lambda step: step.gain)
    if len(paying) > 1 and largest.gain:  # as an amount, since the steps' gains don't add up to the pipeline's
        told.append(f"{in_quotes(largest.name)} gains the most, about {about(largest.gain, currency)}.")
    if losing:
        names = [in_quotes(step.name) for step in losing[:MOST_NAMED]]
        names += [f"{counted(len(losing) - MOST_NAMED)} more"] if len(losing) > MOST_NAMED else []
        cost = about(-sum(step.gain for step in losing), currency)
        they, save = ("it", "it saves") if len(losing) == 1 else ("they", "they save")
        told.append(f"Leave {listed(names)} with people: {they} would cost {cost} more than {save}.")
    if losing and entry["name"] == result["best"] and entry["gain"] is not None:
        gain = about(entry["gain"] + lead, currency)
        told.append(
            f"The figures here still include {'it' if len(losing) == 1 else 'them'}: without, the gain is {gain}."
        )
    if entry["name"] != result["best"] and entry["in_field"]:
        told.append(f"{entry['name']} would then be best, by about {about(lead, currency)}.")
    return told


def _part(share: float) -> str:
    return "half" if abs(share - 0.5) < 0.025 else "nearly all" if share > 0.95 else percent(share, 2)


def _build_first(paying: list[_Step], captured: list[float]) -> str:
    """By gain for each hour of build. What a step captures alone is after the build that joins the steps."""
    if len(paying) < 2 or not captured:
        return ""
    first, second = paying[:2]
    told = f"Build {in_quotes(first.name)} first: it gains most for each hour of build"
    if captured[0] > 0:
        told += ". Built alone, it must also repay the work that joins the steps, "
        told += f"and brings {_part(captured[0])} of the whole gain"
    if len(paying) > 2 and known(captured[1]) and captured[1] > 0:
        told += f". With {in_quotes(second.name)} too, that is {_part(captured[1])}"
    return f"{told}."
