"""What a pilot's measurements say of an option's errors, cost and check."""

from collections.abc import Mapping
from typing import Literal

import numpy as np

from advisor.core.document.calls import Check
from advisor.core.document.pilot import Measured
from advisor.core.document.prices import Rates
from advisor.core.document.schema import Document, Option
from advisor.core.document.shapes import Voting
from advisor.core.document.steps import CheckingStep
from advisor.core.figure import Num, derived, named, plain, raw, where


def error_share(means: dict[str, Num]) -> Num:
    """Of the tasks that it finished, as an option states it. A pilot's wrong share is of all its cases."""
    finished = where(raw(means["handed"]) < 1, 1 - means["handed"], 1)
    share = named(means["wrong"] / finished, "Finished tasks that were wrong", "share")
    return where(raw(share) > 1, 1, share)  # by rounding


def cost_basis(option: Option) -> Literal["cost", "tokens"] | None:
    """What a pilot gives the cost of a run from: "cost" or "tokens". None leaves it as it was."""
    means = option.piloted.means if option.piloted else {}
    if "cost" in means:
        return "cost"
    can_be_priced = len(option.models_used) == 1 and not any(np.any(raw(step.tool_cost)) for step in option.steps)
    return "tokens" if can_be_priced and {"input_tokens", "output_tokens"} <= means.keys() else None


def cost_of_tokens(option: Option, rates: Mapping[str, Rates]) -> Num:
    """Of the pilot's mean run, for an option whose `cost_basis` is its tokens."""
    assert option.piloted
    used = option.piloted.means
    cached = used.get("cached_tokens", 0)
    (model,) = option.models_used
    return rates[model].base.cost(used["input_tokens"] - cached, used["output_tokens"], cached)


def dearest_run(document: Document, option: Option) -> Num:
    """Of the pilot's runs. None unless the pilot sets the option's cost."""
    if not (option.piloted and cost_basis(option)):
        return None
    rows = option.piloted.cases.measures
    if cost_basis(option) == "cost":
        costs = rows["cost"] * raw(document.task.dollar_rate)
    else:
        cached = rows.get("cached_tokens", 0)
        (model,) = option.models_used
        tariff = plain(Rates.of(document.models[model], document.task.dollar_rate).base)
        costs = tariff.cost(rows["input_tokens"] - cached, rows["output_tokens"], cached)
    note = "The most that any one run of the pilot cost."
    return derived(float(np.nan_to_num(costs).max()), "Dearest run of the pilot", "money", note, option.piloted.size)


def checked_step(option: Option) -> int | None:
    """The position of the step that a check's pilot speaks of: the last that checks, or else the last that could."""
    able = [at for at, step in enumerate(option.steps) if isinstance(step, CheckingStep) and not step.is_fallback]
    checking = [at for at in able if isinstance(option.steps[at], Voting) or option.steps[at].check()]
    return max(checking or able, default=None) if option.measured and option.measured.cases.is_check else None


def has_tries_enough(measured: Measured, step: object) -> bool:
    return not isinstance(step, Voting) or raw(step.votes) <= measured.cases.fewest_tries


def measured_check(measured: Measured, step: object, typed: Check | None) -> Check | None:
    """It assumes nothing of how a case's tries agree. A rate that the pilot can't give stays as it was typed."""
    if not has_tries_enough(measured, step):
        return typed
    typed = typed or Check(0, 0)
    caught, false = _rate(measured, step, flawed=True), _rate(measured, step, flawed=False)
    return Check(
        typed.caught_share if caught is None else caught, typed.false_flagged_share if false is None else false
    )


def _rate(measured: Measured, step: object, flawed: bool) -> Num:
    def flagged(votes: int, needed: int) -> Num:
        share = measured.cases.flagged_share(flawed, votes, needed, measured.check_weights)
        label = "Flaws caught in the pilot" if flawed else "Sound cases flagged in the pilot"
        note = f"The mean, over those cases, of the chance that {needed} or more of {votes} of its own tries flag it."
        return None if share is None else derived(share, label, "share", note, measured.size)

    if not isinstance(step, Voting):
        return flagged(1, 1)
    voted = flagged(int(raw(step.votes)), step.threshold)
    if voted is None or not step.states("voted_share"):
        return voted
    return step.voted_share * voted + (1 - step.voted_share) * flagged(1, 1)
