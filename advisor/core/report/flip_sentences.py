"""A flip in words for someone from finance, such as "Sectioning wins if Routing hands off more than 10.2%"."""

import math
import re

from advisor.core.analysis.flips import Flip
from advisor.core.display import show
from advisor.core.document.stated_numbers import Stated
from advisor.core.pricing.comparison import BY_HAND, Comparison

# By the input's key. {owner} is its option or model, and {amount} is such as "more than 10.2%".
_CLAUSES = {
    "minutes_by_hand": "a task takes {amount} by hand",
    "hourly_rate": "people's time costs {amount} an hour",
    "builder_rate": "building costs {amount} an hour",
    "life_months": "it stays in use for {amount}",
    "error_cost": "an error costs {amount}",
    "error_share_by_hand": "people get {amount} of tasks wrong",
    "flaw_share": "{amount} of tasks have a flaw",
    "wait_limit_seconds": "the longest wait allowed is {amount}",
    "dollar_rate": "one US dollar buys {amount}",
    "value_per_task": "a good result is worth {amount}",
    "revenue_per_month": "it brings in {amount} a month",
    "discount_rate": "money is discounted at {amount} a year",
    "freed_time_used": "{amount} of the freed time becomes money",
    "build_months": "{owner} takes {amount} to go live",
    "rollout_months": "{owner} takes {amount} to roll out",
    "committed_months": "the contract of {owner} has {amount} to run",
    "fee_per_attempt": "{owner} charges {amount} for each task that it tries",
    "fee_per_month": "{owner} charges {amount} a month",
    "fee_per_seat": "{owner} charges {amount} a seat",
    "seats": "{owner} needs {amount} seats",
    "included_tasks": "{owner} includes {amount} tasks a month",
    "fee_minimum_per_year": "the yearly commitment to {owner} is {amount}",
    "exchanges": "a conversation has {amount} exchanges",
    "build_hours": "{owner} takes {amount} to build",
    "handoff_share": "{owner} hands off {amount}",
    "handoff_minutes": "a hand-off from {owner} takes {amount}",
    "upkeep_per_month": "{owner} costs {amount} a month to keep up",
    "error_share": "{owner} gets {amount} wrong",
    "review_share": "people review {amount} of the results of {owner}",
    "review_minutes": "reviewing a result of {owner} takes {amount}",
    "review_catch_share": "reviews catch {amount} of the errors of {owner}",
    "fee_per_task": "{owner} charges {amount} a task",
    "fee_minimum": "the minimum fee of {owner} is {amount} a month",
    "run_cost": "a run of {owner} costs {amount}",
    "rescues": "{owner} rescues {amount} of the misses",
    "share": "{amount} of tasks run {owner}",
    "catch_share": "one call of {owner} catches {amount} of the flaws",
    "false_flag_share": "one call of {owner} flags {amount} of sound tasks",
    "hidden_share": "{amount} of the flaws are in a blind spot of {owner}",
    "hidden_catch_share": "one call of {owner} catches {amount} of the flaws in its blind spot",
    "voted_share": "{owner} votes on {amount} of tasks",
    "pass_share": "{amount} of the drafts of {owner} pass each round",
    "cache_hit": "{owner} finds {amount} of its input in the cache",
    "warm_share": "{amount} of the runs of {owner} start with a warm cache",
    "links": "{owner} has {amount} links",
    "branches": "{owner} has {amount} sections",
    "votes": "{owner} takes {amount} votes",
    "flags_needed": "{owner} needs {amount} flags to hold a task",
    "max_rounds": "{owner} is allowed {amount} rounds",
    "max_workers": "{owner} is allowed {amount} workers",
    "max_turns": "{owner} is allowed {amount} turns",
    "worker_turns": "each worker of {owner} takes {amount} turns",
    "workers": "{owner} needs {amount} workers",
    "turns": "{owner} takes {amount} turns",
}
_CLAUSES_OF_THE_START = {
    "typical_turns": "an agent takes {amount} turns in a typical run",
    "catch_share": "one call catches {amount} of the flaws",
    "false_flag_share": "one call flags {amount} of sound tasks",
    "missed_by_hand_share": "people miss {amount} of the flaws",
}
_CLAUSES_OF_A_ROW = {"minutes": "{owner} takes {amount} by hand", "share": "{amount} of tasks need {owner}"}
_CLAUSES_OF_A_WHOLE_CHECK = {
    "catch_share": "{owner} catches {amount} of the flaws",
    "false_flag_share": "{owner} flags {amount} of sound tasks",
}
_RUNS_OF_A_SPREAD = {".median": " in a typical run", ".p95": " in its longest twentieth of runs"}


def flip_sentence(comparison: Comparison, flip: Flip) -> str:
    """The value is rounded to the side on which the sentence holds."""
    task, stated, rising = comparison.document.task, flip.stated, flip.value > flip.stated.value
    outcome, is_count = _outcome(comparison, flip.best), stated.input.unit in ("count", "counts")
    rounded = flip.value if is_count else _rounded_outwards(flip.value, stated.input.unit, rising)
    value = show(rounded, stated.input.unit, task.currency, digits=3 if rounded < 0.999 or rounded > 1 else 6)
    today = show(float(stated.value), stated.input.unit, task.currency)
    whose = "Our guess is" if stated.origin.kind in ("guess", "default") else "Your figure is"
    return f"{_condition(comparison, flip, outcome, rounded, value)} {whose} {today}."


def _condition(comparison: Comparison, flip: Flip, outcome: str, rounded: float, value: str) -> str:
    task, stated, rising = comparison.document.task, flip.stated, flip.value > flip.stated.value
    if stated.key == "task.per_month":
        volume = f"{value} {task.counted_as} a month"
        same = "" if task.revenue_per_month is None else ", for the same revenue"
        return f"{outcome} from {volume}{same}." if rising else f"{outcome} at {volume} or fewer{same}."
    if stated.key == "task.growth":
        return f"{outcome} if the volume grows by {'more' if rising else 'less'} than {value} a {task.growth_per}."
    if stated.input.unit in ("count", "counts"):
        amount = f"{'at least' if rising else 'at most'} {value}" if rising or rounded > 1 else "only 1"
    elif rounded == 0 or (rounded == 1 and stated.input.unit == "share"):
        amount = value  # there is nothing beyond it
    else:
        amount = f"{'more' if rising else 'less'} than {value}"
    clause = _clause(stated, amount, task.is_new, comparison.name(flip.best))
    clause = re.sub(r"(only 1 \w+)s\b", r"\1", clause)
    if _is_scaled(comparison, stated):
        clause += ", by your estimate before the track record"
    return f"{outcome} if {clause}."


def _is_scaled(comparison: Comparison, stated: Stated) -> bool:
    if stated.path[0] != "options":
        return False
    return comparison.document.options[int(stated.path[1])].origin(str(stated.path[2])).kind == "track_record"


def _outcome(comparison: Comparison, winner: int) -> str:
    if winner == BY_HAND:
        return "Not building it wins" if comparison.document.task.is_new else "Doing it by hand wins"
    name = comparison.name(winner)
    if not comparison.roles[winner].confirmed:
        return f"On guessed figures, {name} would be cheapest"
    if winner == comparison.baseline:
        return f"Keeping {name} wins"
    return f"{name} is worth building" if comparison.best == BY_HAND else f"{name} wins"


def _rounded_outwards(value: float, unit: str, rising: bool) -> float:
    """To three digits, or to a whole task or token."""
    if value < 0:
        return -_rounded_outwards(-value, unit, not rising)
    is_whole = unit in ("tasks", "tokens") and value >= 1
    step = 1 if is_whole or not value else 10 ** (math.floor(math.log10(value)) - 2)
    # The search ends just past the flip, so allow for that before rounding outwards.
    steps = math.ceil(value * (1 - 1e-5) / step) if rising else math.floor(value * (1 + 1e-5) / step)
    return float(f"{steps * step:.12g}")


def _clause(stated: Stated, amount: str, is_new: bool, winner: str) -> str:
    key, owner = str(stated.path[-1]), _owner(stated)
    if stated.path[0] == "start":
        return _CLAUSES_OF_THE_START[key].format(amount=amount)
    if stated.path[0] == "board":
        return _CLAUSES_OF_A_ROW[key].format(owner=owner, amount=amount)
    clause = "{owner} leaves {amount} unfinished" if key == "handoff_share" and is_new else _CLAUSES.get(key)
    if len(stated.path) == 3:
        clause = _CLAUSES_OF_A_WHOLE_CHECK.get(key, clause)
    if clause is None:
        subject = f"the {stated.input.label.lower()}{' size' if stated.input.unit == 'tokens' else ''}"
        if stated.path[:2] == ("models", "default"):
            return f"the model's {subject.removeprefix('the ')} is {amount}"
        return f"{subject} of {owner} is {amount}" if owner else f"{subject} is {amount}"
    which_runs = next((words for end, words in _RUNS_OF_A_SPREAD.items() if stated.key.endswith(end)), "")
    if owner == winner and clause.startswith("{owner}"):
        owner = "it"
    return clause.format(owner=owner, amount=amount) + which_runs


def _owner(stated: Stated) -> str:
    """Such as "route 1 of step 2 of Routing", for "Routing, step 2, route 1"."""
    owner, parts = stated.owner, []
    while len(stated.path) > 3 and (part := re.search(r", ((?:step|route) \d+)$", owner)):
        owner = owner[: part.start()]
        parts.append(part[1])
    return " of ".join([*parts, owner])
