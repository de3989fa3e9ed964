"""The result's warnings: what a reader should know before trusting the figures."""

import math
import re
from collections.abc import Iterator

from advisor.core.display import listed, money, number, percent
from advisor.core.document.board import in_quotes
from advisor.core.document.calls import OpenLoop, Replay
from advisor.core.document.measured import cost_basis
from advisor.core.document.schema import Document
from advisor.core.document.shapes import Voting
from advisor.core.document.stated_numbers import with_value
from advisor.core.document.typed_numbers import Z95
from advisor.core.pricing.comparison import BY_HAND, Comparison, Priced
from advisor.core.pricing.meter.replay import takes_unread_as_written
from advisor.core.pricing.run import PricedStep, price_step
from advisor.core.report.large_calls import about_the_window
from advisor.core.report.pilot import pilot_cautions
from advisor.core.report.price_cautions import about_the_future, model_cautions
from advisor.core.report.price_parts import unused_price_parts
from advisor.core.report.result import OptionResult

ENOUGH_RUNS = 100
NOTABLE_GAP = 0.05  # between the share of runs that a log shows to succeed, and the share that is priced


def cautions(comparison: Comparison, options: list[OptionResult], only: int | None = None) -> list[str]:
    """They are about the shortlist, or `only` the option at that position. A reference can't bear on the choice."""
    document, positions = comparison.document, comparison.candidates if only is None else [only]
    shortlist = [comparison.options[position] for position in positions]
    found = about_the_choice(comparison, options) if only in (None, comparison.best) else []
    found += about_the_future(document, shortlist)
    if document.pilot and (only is None or shortlist[0].option.measured):
        found += pilot_cautions(comparison, document.pilot)
    if shortlist and not document.task.states("per_month"):
        found.append("The task states no per_month, so every monthly figure is for no tasks at all.")
    if not document.task.states("builder_rate") and any(
        p.option.build_hours and not p.option.running for p in shortlist
    ):
        found.append("The task states no builder_rate, so the build hours cost nothing.")
    for position, priced in zip(positions, shortlist, strict=True):
        name = priced.option.name
        if priced.option.running and priced.option.reference:
            found.append(f"{name} is running, so it is on the shortlist although it is marked as a reference.")
        for step in () if cost_basis(priced.option) else priced.run.steps:  # they are about a cost that isn't in use
            found += _about_a_step(comparison, name, step)
        if not priced.option.measured:
            found += _about_independent_votes(priced)
        if not priced.option.piloted:
            found += _about_logged_failures(priced)
        found += [
            f"At the peak, {name} is over model {load['model']}'s limit on {listed(load['over'])} a minute."
            for load in options[position]["rate_limits"]
            if load["over"]
        ]
    for name, model in document.models.items():
        if users := [priced for priced in shortlist if name in priced.option.models_used]:
            found += model_cautions(name, model, unused_price_parts(document, name, users))
            found += about_the_window(name, model, users)
    return list(dict.fromkeys(found))


def about_the_choice(comparison: Comparison, options: list[OptionResult]) -> list[str]:
    """The warnings that could change which option is named."""
    return [*_about_an_unaccepted_bill(comparison, options), *_about_the_winner(comparison, options)]


def _about_an_unaccepted_bill(comparison: Comparison, options: list[OptionResult]) -> Iterator[str]:
    if_accepted = comparison.best_of(comparison.candidates, despite="cost_not_accepted")
    if if_accepted in (comparison.best, BY_HAND) or not options[if_accepted]["excluded"]:
        return
    entry, currency = options[if_accepted], comparison.document.task.currency
    would_win = f"{entry['name']} would win{'' if entry['confirmed'] else ' on guessed figures'}"
    ceiling, month = entry["run"]["cost_max"], entry["run"].get("month_at_ceiling")
    if not entry["bounded"]:
        yield f"{would_win} but for its open-ended bill. It has no ceiling. Will anyone accept that?"
    elif ceiling is None or month is None:
        yield f"{would_win} once someone accepts its ceiling."
    else:
        most = f"{money(ceiling, currency)} a run, or {money(month, currency)} for a month of such runs"
        yield f"{would_win} once someone accepts its ceiling: {most}."


def _about_the_winner(comparison: Comparison, options: list[OptionResult]) -> Iterator[str]:
    if comparison.best == BY_HAND:
        return
    best, entry = comparison.options[comparison.best], options[comparison.best]
    name = best.option.name
    for step in filter(comparison.document.is_beyond, best.option.steps):
        yield (
            f"{in_quotes(str(step.does))} needs more than code. {name} is best on your word that a script can do "
            f"{percent(1 - step.handoff_share)} of it."
        )
    if entry["ruled_out"] and not (best.option.piloted or best.option.is_pipeline):
        share = percent(1 - best.option.handoff_share)
        word = "our guess" if best.option.is_guess("handoff_share") else "your word"
        yield f"Your answers ruled out {name} for the whole task. It is best on {word} that it can do {share} of it."
    if not (best.option.states("handoff_share") or best.option.is_pipeline):
        yield f"{name} states no hand-off share (handoff_share), so it is priced as if it could do every task."
    if comparison.document.task.wait_limit_seconds is not None and _states_no_time(best):
        yield (
            f"{name} meets the wait limit only because it states no time. "
            "Give its wait as a script step's tool time (tool_seconds)."
        )


def _about_logged_failures(priced: Priced) -> Iterator[str]:
    """A log measures what a run costs. Its failures count only once the team has said where they go."""
    option = priced.option
    for step in priced.run.steps:
        succeeded = step.plan.runs.success_share if isinstance(step.plan, Replay) else None
        if succeeded is None or step.step.logged_failures:
            continue
        whose = step.step if option.is_pipeline else option
        assumed = step.step.rescues if step.step.is_fallback else (1 - whose.handoff_share) * (1 - whose.error_share)
        if succeeded < assumed - NOTABLE_GAP and (option.is_pipeline or not step.step.states("share")):
            yield (
                f"Only {percent(succeeded, 2)} of the runs in the log of {option.name} succeeded, but it is priced as "
                f"if {percent(assumed, 2)} do. Are its failures handed to a person, or do they go out wrong?"
            )


def _about_independent_votes(priced: Priced) -> Iterator[str]:
    if any(isinstance(step, Voting) and step.votes > 1 and step.false_flag_share for step in priced.option.steps):
        yield "False flags are taken as independent between votes, which flatters voting. Measure them on known cases."


def _states_no_time(priced: Priced) -> bool:
    if priced.option.piloted and "seconds" in priced.option.piloted.means:
        return False
    return not any(step.bill.usage or step.step.states("tool_seconds") for step in priced.run.steps)


def _about_a_step(comparison: Comparison, name: str, priced: PricedStep) -> Iterator[str]:
    step, plan = priced.step, priced.plan
    if isinstance(plan, OpenLoop):
        sizes = comparison.document.task.under(step)
        turns = min(plan.turns.percentile(0.5), plan.max_turns or math.inf)
        fetched, written = (turns - 1) * sizes.tool_result_tokens, turns * sizes.note_tokens
        skips = f"{name} may look cheap by skipping the work: its median run of {turns} turns"
        if fetched < sizes.context_tokens:
            needed = number(sizes.context_tokens)
            yield f"{skips} fetches {number(fetched)} tokens, and the context is {needed}. Raise tool_result_tokens."
        if written < sizes.answer_tokens:
            needed = number(sizes.answer_tokens)
            yield f"{skips} writes {number(written)} tokens, and the answer is {needed}. Raise note_tokens."
    if step.cache_hit is None and step.warm_share:
        yield f"{name} sets warm_share without cache_hit, so its caching is off."
    if step.cache_hit is None and step.hour_write_share and not isinstance(plan, Replay):
        yield f"{name} sets hour_write_share without cache_hit, so its caching is off."
    reads_cache = priced.bill.terms.cache is not None
    for used in priced.bill.usage if reads_cache else ():
        model = comparison.document.models[used]
        if model.input and model.cache_read is None:
            yield (
                f"{name} uses the cache, but model {used} has no cache read price, so a read is billed as plain input."
            )
        if step.hour_write_share and model.cache_write_1h is None and not isinstance(plan, Replay):
            yield (
                f"{name} writes to the cache for an hour, and model {used} has no price for that, so those writes are "
                "priced like any other."
            )
    if step.cache_hit is not None and not isinstance(plan, Replay):
        yield from _about_costly_caching(comparison, name, priced)
    if isinstance(plan, Replay):
        yield from log_cautions(comparison, name, priced, plan)


def _about_costly_caching(comparison: Comparison, name: str, priced: PricedStep) -> Iterator[str]:
    uncached = price_step(comparison.document, with_value(priced.step, ("cache_hit",), None), comparison.rates)
    cost, without = (sum(bill.cost for bill in step.bills) for step in (priced, uncached))
    if without > 0 and cost > without * 1.001:
        yield (
            f"Caching costs {name} {percent(cost / without - 1, 2)} more than going without, since it writes more than "
            "it reads back. Say how many runs start with their instructions already cached, or turn it off."
        )


def log_cautions(comparison: Comparison, name: str, priced: PricedStep, plan: Replay) -> Iterator[str]:
    runs = plan.runs
    if runs.spread:
        yield f"The log of {name} has a row for each run, so its calls are estimated, and so is what a cap saves."
    if not plan.changes.replays and takes_unread_as_written(runs, comparison.rates[plan.model]):
        yield f"The log of {name} counts cache reads and no writes, so its unread input is priced as written."
    if runs.has_hour_writes and comparison.document.models[plan.model].cache_write_1h is None:
        yield (
            f"The log of {name} writes to the cache for an hour, and model {plan.model} has no price for that, so "
            "those writes are priced like any other."
        )
    if runs.models and not _same_model(comparison.document, plan.model, runs.models):
        used = comparison.document.models[plan.model].catalogue or f"the prices of model {plan.model}"
        yield (
            f"The log of {name} was made on {listed(list(runs.models[:3]))}, and is priced on {used}. "
            "Another model would take other turns and tokens."
        )
    count = len(runs.turns)
    if count == 1:
        yield f"The log of {name} has only one run, which says nothing of how runs vary. Bring {ENOUGH_RUNS}."
    elif count < ENOUGH_RUNS:
        costs = priced.bill.costs()
        width = Z95 * costs.std(ddof=1) / math.sqrt(count) / costs.mean() if costs.mean() > 0 else 0
        known_to = f", so its mean cost is known only to about ±{percent(width, 2)}" if width > 1e-4 else ""
        yield f"The log of {name} has only {count} runs{known_to}. Bring {ENOUGH_RUNS} or more."


def _same_model(document: Document, name: str, logged: tuple[str, ...]) -> bool:
    def bare(model: str) -> str:
        """Without its provider, its date and its punctuation."""
        undated = re.sub(r"[-@](\d{8}|\d{4}-\d\d-\d\d|latest)$", "", model.lower().rpartition("/")[2])
        return re.sub(r"\W|_", "", undated)

    return {bare(model) for model in logged} == {bare(document.models[name].catalogue or name)}
