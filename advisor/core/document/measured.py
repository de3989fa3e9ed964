"""What a pilot's measurements say of an option's errors, cost and check."""

from collections.abc import Mapping
from typing import Literal

import numpy as np

from advisor.core.document.calls import Check
from advisor.core.document.counted_share import FEWEST_CASES
from advisor.core.document.design import models_by_place
from advisor.core.document.pilot import Measured
from advisor.core.document.pilot_rows import STATED
from advisor.core.document.prices import Rates
from advisor.core.document.schema import Document, Option
from advisor.core.document.shapes import Voting
from advisor.core.document.steps import CheckingStep
from advisor.core.figure import Num, derived, named, raw, total, where


def error_share(means: dict[str, Num]) -> Num:
    """Of the tasks that it finished, as an option states it. A pilot's wrong share is of all its cases."""
    finished = where(raw(means["handed"]) < 1, 1 - means["handed"], 1)
    share = named(means["wrong"] / finished, "Finished tasks that were wrong", "share")
    return where(raw(share) > 1, 1, share)  # by rounding


def has_one_price_for_tokens(option: Option) -> bool:
    """Whether a run's plain totals of tokens say what it cost."""
    return len(option.models_used) == 1 and not any(np.any(raw(step.tool_cost)) for step in option.steps)


def cost_basis(option: Option) -> Literal["cost", "tokens", "cost and tokens"] | None:
    """What a pilot gives the cost of a run from. None leaves it as it was, as when only a few cases have one."""
    if not option.piloted:
        return None
    cases = option.piloted.cases
    is_in_dollars_alone = set(cases.bill) == {STATED}
    if cases.costed_count < min(len(cases) / 2, FEWEST_CASES) or not (is_in_dollars_alone or option.models_used):
        return None
    if STATED not in cases.bill:
        return "tokens"
    return "cost" if is_in_dollars_alone else "cost and tokens"


def measured_cost(document: Document, option: Option, rates: Mapping[str, Rates]) -> Num:
    """Of the pilot's mean run, for an option that has a `cost_basis`."""
    assert option.piloted
    return _cost(document, option, rates, {part: option.piloted.means[part] for part in option.piloted.cases.bill})


def _cost(document: Document, option: Option, rates: Mapping[str, Rates], parts: Mapping[str, Num]) -> Num:
    """A design that the team has corrected may have fewer places than was measured. The last takes the rest."""
    models, calling = models_by_place(option), [step for step in option.steps if step.calls_a_model]
    costs: list[Num] = []
    tokens: dict[tuple[str, bool], dict[str, Num]] = {}  # by the model, and whether the calls were long
    for part, amount in parts.items():
        kind, *rest = part.split(".")
        if kind == STATED:
            costs.append(amount * document.task.dollar_rate)
        elif kind == "scripts":
            costs += [amount * step.share * step.tool_cost for step in option.steps if not step.calls_a_model]
        elif kind == "tools":
            costs.append(amount * calling[min(int(rest[0]), len(calling) - 1)].tool_cost)
        else:
            used = tokens.setdefault((models[min(int(rest[0]), len(models) - 1)], "long_context" in rest), {})
            used[rest[-1]] = used[rest[-1]] + amount if rest[-1] in used else amount
    for (model, is_long), used in tokens.items():
        tariff = (rates[model].long if is_long else None) or rates[model].base
        plain, output, read, written = (used.get(rate, 0) for rate in ("input", "output", "cache_read", "cache_write"))
        costs.append(tariff.cost(plain, output, read, written, used.get("cache_write_1h")))
    return total(costs)


def dearest_run(document: Document, option: Option) -> Num:
    """Of the pilot's runs. None unless the pilot sets the option's cost."""
    if not (option.piloted and cost_basis(option)):
        return None
    rates = {name: Rates.of(document.models[name], document.task.dollar_rate) for name in option.models_used}
    # A run's cost is linear in its parts, so each part's price is the cost of one of it.
    bill = option.piloted.cases.bill
    costs = sum(column * raw(_cost(document, option, rates, {part: 1})) for part, column in bill.items())
    note = "The most that any one run of the pilot cost."
    return derived(float(np.nan_to_num(costs).max()), "Dearest run of the pilot", "money", note, option.piloted.size)


def last_check(option: Option) -> int | None:
    """The position of the step that a check's pilot speaks of: the last that checks, or else the last that could."""
    able = [at for at, step in enumerate(option.steps) if isinstance(step, CheckingStep) and not step.is_fallback]
    checking = [at for at in able if isinstance(option.steps[at], Voting) or option.steps[at].check()]
    return max(checking or able, default=None)


def checked_step(option: Option) -> int | None:
    """None unless a check's pilot has measured it."""
    return last_check(option) if option.measured and option.measured.cases.is_check else None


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
