"""The plan of a pilot: what to measure, on which options, what that costs, and what would change the answer."""

from typing import NotRequired

from typing_extensions import TypedDict  # pydantic needs this one before Python 3.12

from advisor.core.analysis.turning_points import Contest, TurningPoint, vote_of
from advisor.core.document.pilot import Pilot
from advisor.core.figure import known
from advisor.core.pricing.comparison import BY_HAND, Comparison
from advisor.core.report.missing import missing_numbers
from advisor.core.report.reading import is_new, shown_name
from advisor.core.report.result import Amount, Number, Result

USUAL_CASES = 50
CASE_COUNTS = (20, 50, 100, 200, 500, 1000)


class PlannedOption(TypedDict):
    name: str
    is_check: bool
    tries: int  # rows for each case
    run_cost: Amount  # with any fee
    cost: Amount  # of all its runs, and of grading them


class Plan(TypedDict):
    cases: int
    grading_minutes: Number
    options: list[PlannedOption]
    measure: list[str]
    cost: Amount  # this and those below are None while the task lacks a number
    leader: str | None  # in words: what the numbers so far would choose
    changes: list[str] | None
    unpriced_hours: NotRequired[Number]  # of grading, when the task has no hourly rate


def pilot_plan(comparison: Comparison, result: Result, cases: int = USUAL_CASES) -> Plan:
    document, tested = comparison.document, _worth_testing(comparison, result)
    minutes = document.pilot.grading_minutes if document.pilot else Pilot.model_fields["grading_minutes"].default
    can_be_priced = not missing_numbers(document)
    options = [_planned(comparison, position, cases, minutes if can_be_priced else None) for position in tested]
    plan: Plan = {
        "cases": cases,
        "grading_minutes": float(minutes),
        "options": options,
        "measure": _what_to_measure(result, options, cases),
        "cost": None,
        "leader": None,
        "changes": None,
    }
    if not can_be_priced:
        return plan
    if not document.task.hourly_rate:
        plan["unpriced_hours"] = len(options) * cases * float(minutes) / 60
    running = [position for position in comparison.field if position == comparison.baseline]
    contest = Contest(comparison, sorted({*tested, *running}))
    leaders_first = sorted(tested, key=lambda position: position != contest.leader)
    points = [point for position in leaders_first for point in contest.turning_points(position, cases)]
    return {
        **plan,
        "cost": sum(option["cost"] or 0 for option in options),
        "leader": shown_name(result, comparison.name(contest.leader)),
        "changes": [_sentence(comparison, point) for point in points],
    }


def _worth_testing(comparison: Comparison, result: Result) -> list[int]:
    """The candidates that could win, and the shape that an unsure answer would otherwise give.

    What runs today has real figures already.
    """
    otherwise = [doubt["otherwise"]["shapes"] for doubt in result["verdict"]["unsure"]]
    return [
        position
        for position, priced in enumerate(comparison.options)
        if (comparison.roles[position].may_compete or (priced.option.steps and priced.option.shapes in otherwise))
        and not (priced.run.is_excluded or priced.option.running or priced.option.is_pipeline)
    ]


def _planned(comparison: Comparison, position: int, cases: int, grading_minutes: float | None) -> PlannedOption:
    priced, vote = comparison.options[position], vote_of(comparison, position)
    run_cost = priced.run.cost + priced.option.fee_per_task
    grading = (grading_minutes or 0) / 60 * comparison.document.task.hourly_rate
    return {
        "name": priced.option.name,
        "is_check": vote is not None,
        "tries": int(vote.votes) if vote else 1,
        "run_cost": known(run_cost),
        "cost": None if grading_minutes is None else known(cases * (run_cost + grading)),
    }


def _what_to_measure(result: Result, options: list[PlannedOption], cases: int) -> list[str]:
    source = "from what people would really ask of it" if is_new(result) else "at random from recent work"
    told = [f"Pick {cases:,} real cases {source}, and use the same ones for every option."]
    if not all(option["is_check"] for option in options):
        told.append(
            "Mark each result right, wrong (it would have gone out, and shouldn't) or handed (it gave up, or you "
            "would have noticed)."
        )
    if any(option["is_check"] for option in options):
        told.append("For the vote, half of the cases need a known flaw. Note whether each single call flags its case.")
    told.append("Note each run's tokens or cost, and its wait, if you can.")
    return told + [f"“{doubt['text']}” is unsure. {doubt['measure']}" for doubt in result["verdict"]["unsure"]]


def _sentence(comparison: Comparison, point: TurningPoint) -> str:
    if point.is_above:
        amount = f"more than {point.count - 1:,}" if point.count > 1 else "any"
    else:
        amount = f"at most {point.count:,}" if point.count else "none"
    amount += f" of {point.out_of:,}"
    does = {
        "handed": f"leaves {amount} unfinished" if comparison.document.task.is_new else f"hands off {amount}",
        "wrong": f"gets {amount} wrong",
        "caught": f"catches {amount} flaws",
    }
    return f"If {comparison.name(point.position)} {does[point.counted]}, {_then(comparison, point)}."


def _then(comparison: Comparison, point: TurningPoint) -> str:
    if point.winner == BY_HAND:
        return "don't build it" if comparison.document.task.is_new else "do it by hand"
    name = "it" if point.winner == point.position else comparison.name(point.winner)
    if point.winner == comparison.baseline:
        return f"keep {name}"
    return f"buy {name}" if comparison.options[point.winner].option.is_quote else f"build {name}"
