"""The sentences that lead a page: what fits, the one recommendation, and what stands under it.

A starting guess must never pick the winner, so an option is named only once its build and hand-offs are confirmed.
"""

import math

from advisor.core.display import listed
from advisor.core.document.board import in_quotes
from advisor.core.document.counted_share import FEWEST_CASES
from advisor.core.document.input_path import InputPath
from advisor.core.document.origins import STARTING
from advisor.core.document.schema import TODAY
from advisor.core.document.shortlist import (
    cases_behind_handoffs,
    guessed_fallback,
    has_shapes,
    unconfirmed_steps,
)
from advisor.core.figure import known
from advisor.core.pricing.comparison import BY_HAND, Comparison
from advisor.core.report import assumptions, break_even, notes
from advisor.core.report.batches import out_of_date
from advisor.core.report.board import board_advice
from advisor.core.report.cautions import about_the_choice
from advisor.core.report.leaning import Leaning, leaning
from advisor.core.report.missing import blanks_that_could_decide, costs_nothing_today, missing_numbers
from advisor.core.report.objections import exclusions
from advisor.core.report.options import cost_per_good_result
from advisor.core.report.reading import is_new
from advisor.core.report.recommendation import recommendation, spending, why_not_the_verdict
from advisor.core.report.result import BoardAdvice, Findings, Headline, OptionResult, Wanted

_UNCONFIRMED_WORDS = {
    "fee_per_task": "fee",
    "build_hours": "build hours",
    "handoff_share": "hand-off share",
    "rescues": "share of misses rescued",
    "error_share": "share of wrong results",
    "catch_share": "share of flaws caught",
}


def headline(comparison: Comparison, result: Findings) -> Headline:
    verdict, options, best = result["verdict"], result["options"], comparison.best
    own = verdict_option(comparison, result)
    missing = missing_numbers(comparison.document)
    standing_in = _standing_in(comparison)
    blanks = [] if missing else blanks_that_could_decide(comparison)
    is_settled = can_advise(comparison)
    of_the_board = None if missing else _of_the_board(comparison, result)
    leans = leaning(comparison, result) if is_settled else None
    if is_settled and leans is None and of_the_board and of_the_board["wins_once_trimmed"]:
        leans = Leaning([])
    subject = best if is_settled else _most_promising(comparison, own)
    entry = None if subject == BY_HAND else options[subject]

    shapes = verdict["shapes"] or []
    differs = is_settled and bool(shapes) and (best == BY_HAND or not _is_as_the_verdict(comparison, best, shapes))
    told: Headline = {
        "fits": _fits(result),
        "verdict_option": None if own is None else options[own]["name"],
        "winner": result["best"] if is_settled else None,
        "differs": differs,
        "break_even_hours": None,
        "break_even_value": None,
        "subject": entry["name"] if entry else TODAY,
        "to_fill_in": missing
        + blanks
        + [wanted for at in _unconfirmed(comparison) for wanted in _wanted_of(comparison, options[at], at)],
        "recommendation": "",
        "spending": spending(result, entry, bool(comparison.document.task.growth)) if entry and not missing else None,
        "why": why_not_the_verdict(result, comparison, own) if differs else None,
        "reason": None,
        "notes": [],
        "leans": leans is not None,
        "to_settle": leans.to_settle if leans else None,
        "sureness": notes.sureness(result) if is_settled else None,
        "likeliest_flip": notes.likeliest_flip(result) if is_settled else None,
        "pays": "",
    }
    weighty: list[str | None] = []
    asides: list[str] = []
    if of_the_board:
        told["board"] = of_the_board
    if verdict["shapes"] == [] and not comparison.candidates:
        told["winner"], told["recommendation"] = TODAY, "Leave the job with people: every step of it needs a person."
        told["to_fill_in"] = []
    elif is_settled:
        told["recommendation"] = recommendation(result, leans is not None)
        close = notes.close_call(result)
        told["reason"] = close[0] if close else told["why"]
        weighty = [*(leans.notes if leans else []), told["why"], *about_the_choice(comparison, options)]
        told["notes"] += close + (leans.notes if leans else [])
        asides = close + notes.helped_by_the_margin(result) + notes.crossover(result)
        told["notes"] += asides[len(close) :]
        told["notes"] += [_left_out(comparison, at) for at in _unconfirmed(comparison)]
        told["notes"] += [
            _excluded(options[at])
            for at in comparison.candidates
            if options[at]["excluded"] and options[at]["confirmed"] and at != comparison.baseline
            if not (differs and at == own)  # which `why` says
        ]
        told["notes"] += [note for at in comparison.field for note in assumptions.raised_by_our_guess(comparison, at)]
        told["notes"] += assumptions.free_errors(comparison, result, entry) if entry else []
        told["notes"] += assumptions.counted_as_free(comparison)
    elif blanks and not standing_in:
        told["recommendation"] = _asking_for(blanks[:1], comparison)
    elif missing:
        told["recommendation"] = _asking_for(missing, comparison)
        if entry and is_new(result) and [wanted["input"] for wanted in missing] == ["task.value_per_task"]:
            told["break_even_value"], told["notes"] = break_even.value(entry, result["currency"])
    else:
        told["recommendation"] = _asking_to_confirm(comparison, standing_in)
        if entry and not comparison.options[subject].option.is_pipeline:
            told["break_even_hours"], told["notes"] = break_even.build_hours(comparison, result, subject)
    outdated = [out_of_date(options[at]) for at in comparison.candidates if "outdated" in options[at]]
    unlikely = notes.many_people(entry) if entry and not missing else []
    told["notes"] = [*outdated, *told["notes"], *unlikely]
    told["caveats"] = _ranked(told, [*outdated, *weighty, *unlikely], [] if missing else result["warnings"], asides)
    steps = of_the_board["sentence"] if of_the_board and is_settled else ""
    told["pays"] = " ".join(
        filter(None, [told["recommendation"], steps, told["spending"], told["why"], *told["notes"]])
    )
    return told


def can_advise(comparison: Comparison) -> bool:
    """Whether the best option may be named."""
    waits = missing_numbers(comparison.document) or blanks_that_could_decide(comparison) or _standing_in(comparison)
    return bool(comparison.candidates) and not waits


def _ranked(told: Headline, weighty: list[str | None], warnings: list[str], asides: list[str]) -> list[str]:
    """First what could change the choice, then what is left out of it, and then what only explains it."""
    gaps = [note for note in told["notes"] if note not in asides]
    ranked = dict.fromkeys([*weighty, *gaps, *warnings, *asides])
    return [caveat for caveat in ranked if caveat and caveat != told["reason"]]


def _of_the_board(comparison: Comparison, result: Findings) -> BoardAdvice | None:
    """Of the best pipeline on the shortlist."""
    pipelines = [at for at in comparison.candidates if comparison.options[at].option.is_pipeline]
    priced = [at for at in pipelines if not comparison.options[at].run.is_excluded]
    if not priced:
        return None
    best = min(priced, key=lambda at: (at != comparison.best, at not in comparison.field, comparison.cost(at).lifetime))
    return board_advice(comparison, result, best)


def _is_as_the_verdict(comparison: Comparison, position: int, shapes: list[str]) -> bool:
    """A board's verdict is a pipeline, whichever steps the team has kept."""
    option = comparison.options[position].option
    return option.is_pipeline if comparison.document.board else has_shapes(option, shapes)


def _fits(result: Findings) -> str:
    verdict = result["verdict"]
    if verdict["shapes"] == []:
        return "Every step needs a person."
    if not verdict["shapes"]:
        return "The questions aren't finished, so no shape is known to fit."
    return f"{verdict['name']} fits{', provisionally' if verdict['provisional'] else ''}."


def verdict_option(comparison: Comparison, result: Findings) -> int | None:
    """The candidate that stands for the verdict: the closest in shape, then the confirmed, then the cheapest."""
    shapes = result["verdict"]["shapes"]
    if not shapes:
        return None

    def rank(position: int) -> tuple[bool, bool, bool, bool, float]:
        entry = result["options"][position]
        is_best = position == comparison.best
        return (
            not is_best,
            entry["shapes"] != shapes,
            bool(entry["excluded"]),
            not entry["confirmed"],
            entry["lifetime"] or 0,
        )

    fitting = (at for at in comparison.candidates if _is_as_the_verdict(comparison, at, shapes))
    return min(fitting, key=rank, default=None)


def _unconfirmed(comparison: Comparison) -> list[int]:
    return [position for position in comparison.candidates if not comparison.roles[position].confirmed]


def _standing_in(comparison: Comparison) -> list[int]:
    """The unconfirmed candidates that the answer waits for."""
    unconfirmed = _unconfirmed(comparison)
    if comparison.baseline in unconfirmed and comparison.roles[comparison.baseline].is_empty_quote:
        return [comparison.baseline]  # every saving would be against a vendor that looks free
    in_field = [position for position in unconfirmed if position in comparison.field]
    return in_field or (unconfirmed if unconfirmed == comparison.candidates else [])


def _most_promising(comparison: Comparison, own: int | None) -> int:
    """The option whose figures a page shows while it can name no winner."""
    to_build = [position for position in comparison.field if position != comparison.baseline]
    task = comparison.document.task
    if comparison.best in to_build:
        return int(comparison.best)
    if to_build and task.is_new and not task.has_a_worth:
        # The first to pay, as a good result is worth more. One that gives no good result never does.
        return min(to_build, key=lambda at: known(cost_per_good_result(task, comparison.options[at].flow)) or math.inf)
    if own in to_build:
        return own
    if to_build:
        return min(to_build, key=lambda position: comparison.cost(position).lifetime)
    return BY_HAND if own is None else own


def _wanted_of(comparison: Comparison, entry: OptionResult, position: int) -> list[Wanted]:
    name, document = entry["name"], comparison.document
    if document.options[position].is_pipeline:
        return _wanted_of_the_steps(comparison, position)
    paths = {"rescues": guessed_fallback(document.options[position])}
    for at, step in enumerate(document.options[position].steps):
        if step.origin("catch_share") is STARTING:
            paths["catch_share"] = InputPath.option(name) / "steps" / at / "catch_share"
    return [
        {
            "input": str(paths.get(key, InputPath.option(name) / key)),
            "words": f"the {_UNCONFIRMED_WORDS[key]} of {name}",
        }
        for key in entry["unconfirmed"]
    ]


def _wanted_of_the_steps(comparison: Comparison, position: int) -> list[Wanted]:
    document, option = comparison.document, comparison.document.options[position]
    path = InputPath.option(option.name)
    wanted: list[Wanted] = [
        {
            "input": str(path / "steps" / at / key),
            "words": f"the {_UNCONFIRMED_WORDS[key]} of {in_quotes(str(option.steps[at].does))}",
        }
        for at, key in unconfirmed_steps(document, option)
    ]
    if "fee_per_task" in comparison.roles[position].unconfirmed:
        wanted.append({"input": str(path / "fee_per_task"), "words": f"the fee of {option.name}"})
    return wanted


def _lacking(comparison: Comparison, position: int) -> str:
    words = dict(_UNCONFIRMED_WORDS)
    if (cases := cases_behind_handoffs(comparison.document.options[position])) is not None:
        words["handoff_share"] += f" (from {FEWEST_CASES} cases or more, not {cases})"
    lacking = listed([words[key] for key in comparison.roles[position].unconfirmed])
    return f"{lacking} for each step" if comparison.document.options[position].is_pipeline else lacking


def _excluded(entry: OptionResult) -> str:
    if entry["excluded"] == ["cost_not_accepted"] and entry["bounded"]:
        return f"{entry['name']} is left out until someone accepts the most that it could cost."
    return f"{entry['name']} is left out: {listed(exclusions(entry))}."


def _left_out(comparison: Comparison, position: int) -> str:
    return f"{comparison.name(position)} is left out until you fill in its {_lacking(comparison, position)}."


def _asking_for(missing: list[Wanted], comparison: Comparison) -> str:
    if costs_nothing_today(comparison.document):
        return (
            "The task takes people no time now. If nobody does it today, say so, and say what a good result is worth."
        )
    return f"To get a recommendation, fill in {listed([wanted['words'] for wanted in missing])}."


def _asking_to_confirm(comparison: Comparison, positions: list[int]) -> str:
    if not positions:
        return "To get a recommendation, put an option on the shortlist."
    if len(positions) > 3:
        return "To get a recommendation, fill in the build hours and hand-off share of an option on the shortlist."
    each = [f"the {_lacking(comparison, at)} of {comparison.name(at)}" for at in positions]
    return f"To get a recommendation, fill in {', or '.join(each)}."
