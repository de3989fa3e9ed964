"""What stands in for an input that the team hasn't given. `RULES` is the whole table.

A rule gives None where it has nothing to say. The numbers that it follows may be arrays of draws.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import reduce
from typing import Any

import numpy as np

from advisor.core.display import percent, rounded
from advisor.core.document import counts
from advisor.core.document.counts import Counts
from advisor.core.document.inputs import HIGHEST
from advisor.core.document.kinds import CACHE_READ_SHARE, USUAL_KIND
from advisor.core.document.levers import LEVERS
from advisor.core.document.origins import InputTable, Origin, Resolved
from advisor.core.document.prices import REASONING_AT, Model
from advisor.core.document.schema import Option, Start, Task
from advisor.core.document.shapes import Agent, Orchestrator, Sectioning, Voting
from advisor.core.document.starting import (
    BUILDER_RATE,
    CONTRACT_MONTHS,
    FIRST_PRICES,
    HANDOFF_SHARE,
    HOURS_A_MONTH,
    JOINING_HOURS,
    LIFE_MONTHS,
    MAX_WORKERS,
    RUNAWAY_TURNS,
    UPKEEP_SHARE_A_MONTH,
    fallback_hours,
    starting_hours,
)
from advisor.core.document.steps import CheckingStep, Step
from advisor.core.document.typed_numbers import each_end
from advisor.core.figure import Figure, Num, known, larger, named, raw, smaller, where
from advisor.core.pricing.run import price_run, rates_of
from advisor.core.resolving import board_guesses
from advisor.core.resolving.places import Place, guess, to_places

EVERYTHING = "*"


def _always(value: Any) -> Callable[[Place], Resolved]:
    return lambda place: guess(value)


# The task


def _builder_rate(place: Place) -> Resolved:
    rate = BUILDER_RATE * place.task.dollar_rate
    return guess(rate if np.ndim(rate) else rounded(rate, 2), note=f"{BUILDER_RATE} US dollars an hour.")


def _size_for_the_kind(place: Place) -> Resolved | None:
    kind, words = place.review.kind, place.start.words_read
    if kind is None and words is None:
        return None
    usual = kind or USUAL_KIND
    asked_as = "reads" if words is not None and place.key in usual.sizes_read else ""
    return guess(usual.size(place.key, words), "for this kind of work" if kind else "", asked_as=asked_as)


def _exchanges(place: Place) -> Resolved | None:
    kind = place.review.kind
    return (
        guess(kind.exchanges, "for this kind of work")
        if kind and kind.exchanges > 1 and not place.review.document.board
        else None
    )


def _typical_turns(place: Place) -> Resolved | None:
    kind = place.review.kind
    return guess(kind.typical_turns, "for this kind of work") if kind else None


def _errors_by_hand(place: Place) -> Resolved | None:
    missed = place.start.missed_by_hand_share
    if missed is None or place.review.document.board:
        return None
    share = named(place.task.flaw_share * missed, "Errors by hand", "share")
    return Resolved(share, Origin("taken", words="the flaws that people miss", asked_as="missed_by_hand_share"))


# A model


def _price(place: Place) -> Resolved | None:
    return None if place.table.catalogue else guess(FIRST_PRICES[place.key])


def _cache_read_price(place: Place) -> Resolved | None:
    model, kind = place.table, place.review.kind
    if model.catalogue or model.input is None or kind is None or kind.cache_hit is None:
        return None
    return guess(to_places(model.input * CACHE_READ_SHARE, 8), "a tenth of the input price")


# A step


def _reasoning_at_its_effort(place: Place) -> Resolved | None:
    """The team's own figure for the task beats ours, except on a model that is told not to reason."""
    effort = place.table.effort
    if effort is None or (effort != "none" and place.task.origin("reasoning_tokens").is_the_teams):
        return None
    in_a_working = place.table.reasoning_tokens
    tokens = in_a_working if isinstance(in_a_working, Figure) else REASONING_AT[effort]
    return Resolved(tokens, Origin("default", words="our figure for that effort", note=f"At {effort} effort."))


def _answer_of_a_step(place: Place) -> Resolved | None:
    return board_guesses.size_beside_an_open_step(place) if place.table.does else _note_for_the_next_step(place)


def _note_for_the_next_step(place: Place) -> Resolved | None:
    """Of an option's calls, only the last step's write the whole answer."""
    calling = [at for at, step in enumerate(place.steps) if step.calls_a_model and not step.is_fallback]
    if place.position not in calling[:-1] or getattr(place.table, "runs", None):
        return None
    return guess(to_places(place.task.note_tokens, 0), note="It passes a note to the next step.")


def _cache_hit(place: Place) -> Resolved | None:
    step, kind = place.table, place.review.kind
    if getattr(step, "runs", None):  # the log has its own
        return None
    if kind and kind.cache_hit is not None and isinstance(step, Agent | Orchestrator):
        return guess(kind.cache_hit)
    # Warm starts count only while caching is on, and a shape that never repeats a call isn't asked for its hits.
    return guess(step.warm_share, note="As many as the warm starts.") if step.states("warm_share") else None


def checking_step(steps: list[Step]) -> int | None:
    """The one that takes the start's check rates. They are asked for with a voting verdict, so a vote comes first."""
    checking = [at for at, step in enumerate(steps) if step.checks_for_flaws and not step.is_fallback]
    votes = [at for at in checking if isinstance(steps[at], Voting)]
    return votes[0] if votes else max(checking, default=None)


def _check_rate(place: Place) -> Resolved | None:
    rate = getattr(place.start, place.key)
    if rate is None or place.table.does or place.position != checking_step(place.steps):
        return None
    return Resolved(rate, Origin("taken", words="as given for every check", asked_as=place.key))


def _worker_turns(place: Place) -> Resolved:
    """On a task that must act, the workers share out the turns that an agent would take."""
    if place.review.answers.taken.get("needs_to_act") != "yes":
        return guess(1)
    turns = math.ceil(place.start.typical_turns / place.table.workers.percentile(0.5))
    return guess(turns, note="The typical turns, shared out among the workers.", asked_as="typical_turns")


def _usual_turns(place: Place) -> Counts:
    # The typical turns are those of one exchange, and a fallback does the whole conversation's work in one run.
    exchanges = place.task.exchanges if place.table.is_fallback else 1
    typical = min(place.start.typical_turns * exchanges, counts.MOST)
    if place.start.exact_turns:
        return counts.always(typical)
    return counts.spread(typical, round(typical * (place.review.kind or USUAL_KIND).p95_ratio, 1))


def _turns(place: Place) -> Resolved | None:
    return None if place.table.runs else guess(_usual_turns(place), asked_as="typical_turns")


def _turns_beside_a_log(place: Place) -> Resolved | None:
    return guess(_usual_turns(place)) if place.table.runs else None


def _turn_cap(place: Place) -> Resolved:
    """It must cut no logged run."""
    agent = place.table
    turns = (agent.guessed_turns if agent.runs else None) or agent.turns
    p95 = turns.stated.get("p95", turns.percentile(0.95))
    cap = max(RUNAWAY_TURNS, math.ceil(round(3 * p95, 6)), int(agent.runs.turns.max()) if agent.runs else 0)
    return guess(min(cap, counts.MOST), note=f"{RUNAWAY_TURNS} turns, or three times the p95 if that is more.")


def _size_of_a_turn(place: Place) -> Resolved | None:
    """Over its turns, an agent must fetch the context and write the answer that other shapes are billed for."""
    agent = place.table
    if agent.runs:
        return None
    sizes, turns = place.task.under(agent), agent.turns.percentile(0.5)
    if place.key == "tool_result_tokens":
        needed, note = sizes.context_tokens / max(turns - 1, 1), "The context, fetched over a typical run."
    else:
        needed, note = sizes.answer_tokens / turns, "The answer, written over a typical run."
    usual = getattr(place.task, place.key)
    return guess(where(needed > usual, np.ceil(needed), usual), note=note) if np.any(needed > usual) else None


# An option


def _added_fallbacks(place: Place) -> tuple[Option | None, list[str]]:
    """The option whose misses this one takes, and the shapes that it adds for them."""
    base = place.review.document.base_of(place.table)
    if base is None:
        return None, []
    own, theirs = ([step.shape for step in each.steps if step.is_fallback] for each in (place.table, base))
    added = own[len(theirs) :]
    return base if added else None, added


def _pipeline_to_match(place: Place) -> Option | None:
    """Our guesses for an option that takes the whole job must not flatter it beside the team's own pipeline."""
    option = place.table
    return None if option.like or option.is_quote else board_guesses.leading_pipeline(place.review.document)


def _build_hours(place: Place) -> Resolved | None:
    option, (base, added) = place.table, _added_fallbacks(place)
    if option.running:
        return None
    if option.lever and (changed := place.review.document.base_of(option)):
        to_build = changed.own("build_hours").value if option.is_pipeline else changed.build_hours
        hours = LEVERS[option.lever].hours
        if changed.running:
            return guess(hours, note="To make such a change, and to test it.")
        return guess(to_places(to_build + hours, 2), note=f"The build of {changed.name}, and {hours} hours more.")
    if option.is_pipeline:
        return guess(JOINING_HOURS, note="To join the steps.")
    if pipeline := _pipeline_to_match(place):
        hours = np.maximum(pipeline.build_hours, starting_hours(option.shapes))
        return guess(
            to_places(hours, 2), f"as {pipeline.name}", "It has the same systems to reach, and the same tests."
        )
    if base and base.running:
        return guess(fallback_hours(added), note="What the fallback adds to the system that runs today.")
    if base:
        hours = base.build_hours if base.states("build_hours") else starting_hours(base.shapes)
        in_all = each_end(hours, lambda end: to_places(np.minimum(end + fallback_hours(added), HIGHEST["hours"]), 2))
        return guess(in_all, note=f"The build of {base.name}, and {fallback_hours(added)} hours for the fallback.")
    return None if option.like else guess(starting_hours(option.shapes), note="A prototype of these shapes.")


def usual_months(option: Option) -> Num:
    """One person does up to a month's work, and ten months' work takes three people about three."""
    work = named(option.build_hours / HOURS_A_MONTH, "Months of one person's work", "months")
    months = smaller(work, work**0.5)
    return larger(months, CONTRACT_MONTHS) if option.has_fees else months


def _build_months(place: Place) -> Resolved | None:
    option, lender = place.table, place.review.document.lender_of(place.table)
    if option.running:
        return None
    label, usual = "Months until it is live", usual_months(option)
    if lender is None or not lender.origin("build_months").is_stored:
        note = "Our default, from its build hours."
        if option.has_fees:
            note += " A contract takes at least a month."
        return Resolved(named(usual, label, "months", note), Origin("default", words="from its build hours"))
    theirs = usual_months(lender)
    ratio = where(raw(theirs) > 0, usual / where(raw(theirs) > 0, theirs, 1), 1)
    months = named(lender.build_months * ratio, f"{label}, from {lender.name}", "months")
    return Resolved(months, Origin("taken", words=f"in proportion to {lender.name}", source=lender.name))


def _rollout_months(place: Place) -> Resolved | None:
    """A rollout is as much the organisation's as the option's, so a blank must not make one look instant."""
    stating = place.review.with_a_rollout
    if not stating or place.table.running:
        return None
    longest = max(stating, key=lambda option: np.median(raw(option.rollout_months)))
    months = reduce(larger, (option.rollout_months for option in stating))
    origin = Origin("taken", words=f"as {longest.name}", source=longest.name)
    return Resolved(named(months, f"Months of rollout, from {longest.name}", "months"), origin)


def _as_a_candidate_of_our_own(place: Place) -> Resolved | None:
    """People would review a vendor's results, and finish what it hands off, much as they would the team's own."""
    if not place.table.is_quote:
        return None
    stating = (option for option in place.review.shortlist if option.origin(place.key).is_the_teams)
    other = next((option for option in stating if not option.is_quote), None)
    return guess(getattr(other, place.key), f"as {other.name}") if other else None


def _review_catch_share(place: Place) -> Resolved | None:
    """Someone who reads a result still finds the flaws that they would find by hand."""
    option, task, lender = place.table, place.task, place.review.document.lender_of(place.table)
    if theirs := _as_a_candidate_of_our_own(place):
        return theirs
    is_known = np.any(task.flaw_share) and task.states("error_share_by_hand")
    if not is_known or not option.states("review_share") or (lender and lender.states("review_catch_share")):
        return None
    missed = task.error_share_by_hand / where(task.flaw_share > 0, task.flaw_share, 1)
    return guess(to_places(np.maximum(1 - missed, 0), 4), "as people do by hand")


def _handoff_share(place: Place) -> Resolved | None:
    option, review = place.table, place.review
    if option.is_pipeline or (option.like and (option.is_set_aside or option.based_on)):
        return None
    # Others take a reference's share as their own, so it must not say that they can do nothing.
    is_a_lender = option.is_set_aside and option.name in review.lenders
    may_do_nothing = not (option.is_quote or option.running or is_a_lender)
    if may_do_nothing and review.answers.rules_out(option.shapes):
        return guess(1, note="The answers rule it out.")
    if option.like:
        return None
    if pipeline := _pipeline_to_match(place):
        return guess(board_guesses.on_some_step(pipeline, "handoff_share"), f"as often as {pipeline.name} at some step")
    if review.kind and review.kind.finished_rightly:
        return guess(review.kind.handoff_share, f"benchmark agents finish {percent(review.kind.finished_rightly)}")
    return guess(HANDOFF_SHARE)


def _upkeep(place: Place) -> Resolved | None:
    option, lender = place.table, place.review.document.lender_of(place.table)
    # An option takes its lender's upkeep, unless that is only our guess and it has a build of its own to guess from.
    if lender and not (lender.is_guess("upkeep_per_month") and option.origin("build_hours").is_the_teams):
        return None
    hours = option.build_hours if option.states("build_hours") else starting_hours(option.shapes)
    pipeline = _pipeline_to_match(place) if option.is_set_aside else None
    if pipeline and pipeline.origin("upkeep_per_month").is_the_teams and np.all(pipeline.build_hours):
        if option.is_pipeline:  # it must cost what the team's own would, were those steps left to people
            return guess(pipeline.upkeep_per_month, f"as {pipeline.name}")
        upkeep = np.minimum(pipeline.upkeep_per_month * hours / pipeline.build_hours, HIGHEST["money"])
        return guess(to_places(upkeep, 2), f"in proportion to {pipeline.name}")
    upkeep, note = hours * place.task.builder_rate * UPKEEP_SHARE_A_MONTH, "A tenth of the build's cost a year"
    if (base := _added_fallbacks(place)[0]) and base.running:  # its build is only what it adds
        upkeep, note = upkeep + base.upkeep_per_month, f"{note}, on top of the upkeep of {base.name}"
    return guess(to_places(np.minimum(upkeep, HIGHEST["money"]), 2), note=f"{note}.")


def _error_share(place: Place) -> Resolved | None:
    """While errors cost something, an option that states none must not count as perfect beside one that owns up."""
    option, review, task = place.table, place.review, place.task
    if option.like or option.is_pipeline or not (np.any(task.error_cost) or task.is_new):
        return None
    others = review.typed_error_shares + ([] if option.piloted else review.measured_error_shares)
    others += [board_guesses.on_some_step(other, "error_share") for other in review.shortlist if other.is_pipeline]
    # With flaws, people's errors are flaws that they miss, which each option's own check prices.
    shares = [*others, where(task.flaw_share > 0, 0, task.error_share_by_hand)]
    worst = reduce(np.maximum, shares) if any(np.ndim(share) for share in shares) else max(shares)
    if not np.any(worst):
        return guess(worst)
    return guess(worst, "as people" if worst is shares[-1] else "as the others")


def _run_cost(place: Place) -> Resolved | None:
    """An option that runs another's steps must bear what those are known to cost."""
    document = place.review.document
    base = document.base_of(place.table)
    if base is None or base.run_cost is None or place.table.is_pipeline:
        return None
    rates = rates_of(document)
    own, theirs = (price_run(document, option, rates) for option in (place.table, base))
    cost = np.maximum(own.metered_cost - theirs.metered_cost + theirs.cost, 0)
    if not np.ndim(cost):
        if known(cost) is None:
            return None
        cost = rounded(cost, 7)
    return guess(cost, note=f"Its steps' cost, corrected as much as the known cost of {base.name} corrects that one's.")


@dataclass(frozen=True)
class Rule:
    table: type[InputTable]
    key: str
    ours: Callable[[Place], Resolved | None]
    follows: tuple[str, ...] = ()  # the keys of the numbers that it reads, in whatever table
    # The key of `[start]` that it repeats. That is no guess, so a file doesn't list it, and it is known by being equal.
    repeats: str = ""
    # It can come into play as other numbers move, which it must never do in a file that was written by hand.
    needs_guesses: bool = False
    is_a_default: bool = False  # of the method itself, so it holds in a file as on a page
    needs_a_board: bool = False
    reads_the_shortlist: bool = False  # and not only its own option, and one that it is like or is based on


_KIND_SIZES = tuple(USUAL_KIND.sizes)
_OF_PEOPLES_WORK = ("handoff_minutes", "review_share", "review_minutes")
_OF_ERRORS = ("error_cost", "error_share_by_hand", "minutes_by_hand", "max_turns", "max_spend")
_OF_A_TURN = ("turns", "context_tokens", "answer_tokens")

# In the order in which they are resolved.
RULES = (
    Rule(
        Task,
        "minutes_by_hand",
        board_guesses.minutes_by_hand,
        ("minutes", "share"),
        is_a_default=True,
        needs_a_board=True,
    ),
    Rule(Task, "builder_rate", _builder_rate, ("dollar_rate",)),
    Rule(Task, "life_months", _always(LIFE_MONTHS)),
    *(Rule(Task, key, _size_for_the_kind, ("reads",)) for key in _KIND_SIZES),
    Rule(Task, "exchanges", _exchanges),
    Rule(Task, "error_share_by_hand", _errors_by_hand, ("flaw_share", "missed_by_hand_share"), "missed_by_hand_share"),
    Rule(Start, "typical_turns", _typical_turns),
    Rule(Model, "input", _price),
    Rule(Model, "output", _price),
    Rule(Model, "cache_read", _cache_read_price, ("input",)),
    Rule(Model, "reasoning_tokens", _reasoning_at_its_effort, is_a_default=True),
    Rule(Step, "share", board_guesses.share_of_its_row, is_a_default=True, needs_a_board=True),
    Rule(Step, "build_hours", board_guesses.hours_of_a_step, needs_a_board=True),
    Rule(Step, "handoff_share", board_guesses.handoffs_of_a_step, needs_a_board=True),
    Rule(Step, "context_tokens", board_guesses.size_beside_an_open_step, needs_guesses=True, needs_a_board=True),
    Rule(Step, "answer_tokens", _answer_of_a_step, ("note_tokens",)),
    Rule(Step, "cache_hit", _cache_hit, ("warm_share",)),
    Rule(CheckingStep, "catch_share", _check_rate, repeats="catch_share"),
    Rule(CheckingStep, "false_flag_share", _check_rate, repeats="false_flag_share"),
    Rule(Sectioning, "merge", _always("model")),
    Rule(Orchestrator, "max_workers", _always(MAX_WORKERS)),
    Rule(Orchestrator, "worker_turns", _worker_turns, ("typical_turns", "workers")),
    Rule(Agent, "turns", _turns, ("typical_turns", "exchanges")),
    Rule(Agent, "guessed_turns", _turns_beside_a_log),
    Rule(Agent, "max_turns", _turn_cap, ("turns",)),
    Rule(Agent, "tool_result_tokens", _size_of_a_turn, _OF_A_TURN, needs_guesses=True),
    Rule(Agent, "note_tokens", _size_of_a_turn, _OF_A_TURN, needs_guesses=True),
    Rule(Agent, "rescues", lambda place: None, is_a_default=True),  # we have no guess, but a log may measure it
    Rule(Step, "error_share", board_guesses.errors_of_a_step, _OF_ERRORS, needs_guesses=True, needs_a_board=True),
    Rule(Option, "build_hours", _build_hours, ("build_overrun",)),
    Rule(Option, "handoff_share", _handoff_share, ("measured", "handoff_overrun", "share")),
    Rule(Option, "upkeep_per_month", _upkeep, ("build_hours", "builder_rate")),
    Rule(
        Option,
        "error_share",
        _error_share,
        ("error_cost", "error_share_by_hand", "flaw_share", "measured", "share", "max_turns", "max_spend"),
        needs_guesses=True,
        reads_the_shortlist=True,
    ),
    *(
        Rule(Option, key, _as_a_candidate_of_our_own, needs_guesses=True, reads_the_shortlist=True)
        for key in _OF_PEOPLES_WORK
    ),
    Rule(
        Option,
        "review_catch_share",
        _review_catch_share,
        ("error_share_by_hand", "flaw_share"),
        needs_guesses=True,
        reads_the_shortlist=True,
    ),
    Rule(Option, "build_months", _build_months, ("build_hours",), is_a_default=True),
    Rule(Option, "rollout_months", _rollout_months, is_a_default=True, reads_the_shortlist=True),
    Rule(Option, "run_cost", _run_cost, (EVERYTHING,)),
)
