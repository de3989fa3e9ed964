"""The part of the result that takes most of the time: the draws and the flips."""

from collections.abc import Callable
from typing import Literal

from advisor.core.analysis.flips import Flip, each_flip, nearest_first
from advisor.core.analysis.plausibility import is_plausible, surprise
from advisor.core.analysis.uncertainty import (
    chance_best,
    chance_cheapest,
    drawn,
    has_ranges,
    interval,
    luck_of_a_month,
    payback_range,
    ranges,
    saving_band,
    worst_month,
)
from advisor.core.figure import Num, known
from advisor.core.pricing.comparison import BY_HAND, Comparison
from advisor.core.pricing.time_limit import OutOfTime, stop_if_out_of_time, stopping_when
from advisor.core.report.flip_sentences import flip_sentence
from advisor.core.report.pilot import with_advice
from advisor.core.report.result import Findings, FlipResult, OptionResult

MOST_RANGES = 200  # each is drawn 10,000 times, and all are held at once
_LEFT_OUT_WORDS = {
    "ranges": "The ranges were left out, since this decision is too large to draw in time. Each counts at its middle.",
    "flips": "This decision is too large to search in time, so more numbers than those listed may change the answer.",
}


def explored(findings: Findings, comparison: Comparison, time_is_up: Callable[[], bool] | None = None) -> Findings:
    """Once `time_is_up`, what hasn't been worked out is left out, and the result says so."""
    left_out: list[Literal["ranges", "flips"]] = []
    found: list[Flip] = []
    if "pilot" in findings:
        findings = {**findings, "pilot": with_advice(findings["pilot"], comparison)}
    with stopping_when(time_is_up):
        try:
            if time_is_up and len(ranges(comparison)) > MOST_RANGES:
                raise OutOfTime
            findings = with_uncertainty(findings, comparison)
        except OutOfTime:
            findings = _without_draws(findings)
            left_out.append("ranges")
        try:
            for flip in each_flip(comparison):
                found.append(flip)  # one by one, so that those found in time are kept
        except OutOfTime:
            left_out.append("flips")
    return {
        **findings,
        "flips": [_flip_result(comparison, flip) for flip in nearest_first(found)],
        "left_out": left_out,
        "warnings": [*(_LEFT_OUT_WORDS[part] for part in left_out), *findings["warnings"]],
    }


def _without_draws(findings: Findings) -> Findings:
    return {
        **findings,
        "today": {**findings["today"], "lifetime_range": None, "gain_range": None, "chance_best": None},
        "options": [
            {
                **entry,
                "monthly": {**entry["monthly"], "model_range": None},
                "lifetime_range": None,
                "gain_range": None,
                "worst_month": None,
                "payback_range": None,
                "chance_best": None,
                "saving_band": None,
            }
            for entry in findings["options"]
        ],
        "has_ranges": False,
    }


def with_uncertainty(findings: Findings, comparison: Comparison) -> Findings:
    draws = drawn(comparison)
    if comparison.document.task.tie_margin:
        findings = {**findings, "chance_cheapest": chance_cheapest(draws, comparison.best)}
    if comparison.document.task.growth:
        findings = _with_gains_without_growth(findings, comparison.with_values({("task", "growth"): 0.0}))
    return {
        **findings,
        "today": {
            **findings["today"],
            "lifetime_range": interval(draws.backdrop.today.lifetime),
            "gain_range": interval(_gain(draws, BY_HAND)),
            "chance_best": chance_best(draws, BY_HAND),
        },
        "options": [
            _with_draws(entry, position, comparison, draws, findings["horizon_months"])
            for position, entry in enumerate(findings["options"])
        ],
        "has_ranges": has_ranges(comparison),
    }


def _with_gains_without_growth(findings: Findings, level: Comparison) -> Findings:
    options: list[OptionResult] = [
        {**entry, "gain_without_growth": known(_gain(level, position))} if entry.get("calendar") else entry
        for position, entry in enumerate(findings["options"])
    ]
    return {**findings, "options": options}


def _with_draws(
    entry: OptionResult, position: int, comparison: Comparison, draws: Comparison, horizon: float
) -> OptionResult:
    stop_if_out_of_time()
    at_medians, in_draws = comparison.options[position], draws.options[position]
    volume, volumes = comparison.document.task.per_month, draws.document.task.per_month
    luck, calendar = luck_of_a_month(at_medians, volume, volumes), entry.get("calendar")
    worst = worst_month(calendar["cash"], in_draws, luck) if calendar else None
    band = saving_band(draws, in_draws, horizon)
    if "lifetime_earned" in entry:
        entry = {**entry, "lifetime_earned_range": interval(draws.backdrop.today.lifetime - in_draws.flow.lifetime)}
    return {
        **entry,
        "monthly": {**entry["monthly"], "model_range": interval(in_draws.money.model * luck)},
        "lifetime_range": interval(in_draws.flow.lifetime),
        "gain_range": interval(_gain(draws, position)),
        "worst_month": {"month": worst[0], "cash": worst[1]} if worst else None,
        "payback_range": payback_range(draws, in_draws),
        "chance_best": chance_best(draws, position),
        "saving_band": {"months": band["months"], "low": band["low"], "high": band["high"]} if band else None,
    }


def _gain(comparison: Comparison, position: int) -> Num:
    """Its interval is not the difference of two lifetimes' intervals, since a draw moves both together."""
    return comparison.flow(comparison.baseline).lifetime - comparison.flow(position).lifetime


def _flip_result(comparison: Comparison, flip: Flip) -> FlipResult:
    return {
        "input": flip.stated.key,
        "value": flip.value,
        "best": comparison.name(flip.best),
        "stated": float(flip.stated.value),
        "sentence": flip_sentence(comparison, flip),
        "plausible": is_plausible(flip),
        "surprise": known(surprise(flip)),
    }
