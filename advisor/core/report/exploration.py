"""The part of the result that takes most of the time: the draws and the flips."""

from advisor.core.analysis.flips import Flip, flips
from advisor.core.analysis.plausibility import is_plausible, surprise
from advisor.core.analysis.uncertainty import chance_best, drawn, has_ranges, interval, model_range, saving_band
from advisor.core.figure import known
from advisor.core.pricing.comparison import BY_HAND, Comparison
from advisor.core.report.flip_sentences import flip_sentence
from advisor.core.report.result import Findings, FlipResult, OptionResult


def explored(findings: Findings, comparison: Comparison) -> Findings:
    found = [_flip_result(comparison, flip) for flip in flips(comparison)]
    return {**with_uncertainty(findings, comparison), "flips": found}


def with_uncertainty(findings: Findings, comparison: Comparison) -> Findings:
    draws = drawn(comparison)
    return {
        **findings,
        "today": {
            **findings["today"],
            "lifetime_range": interval(draws.today.lifetime),
            "chance_best": chance_best(draws, BY_HAND),
        },
        "options": [
            _with_draws(entry, position, comparison, draws, findings["horizon_months"])
            for position, entry in enumerate(findings["options"])
        ],
        "has_ranges": has_ranges(comparison),
    }


def _with_draws(
    entry: OptionResult, position: int, comparison: Comparison, draws: Comparison, horizon: float
) -> OptionResult:
    at_medians, in_draws = comparison.options[position], draws.options[position]
    volume, volumes = comparison.document.task.per_month, draws.document.task.per_month
    band = saving_band(draws, in_draws, horizon)
    return {
        **entry,
        "monthly": {**entry["monthly"], "model_range": model_range(at_medians, in_draws, volume, volumes)},
        "lifetime_range": interval(in_draws.money.lifetime),
        "chance_best": chance_best(draws, position),
        "saving_band": {"months": band["months"], "low": band["low"], "high": band["high"]} if band else None,
    }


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
