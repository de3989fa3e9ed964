"""The lines under the recommendation that own up to a default of ours which could decide it."""

from advisor.core.analysis.error_cost import deciding_error_cost
from advisor.core.display import listed, money, percent
from advisor.core.document.board import in_quotes
from advisor.core.document.schema import FEES
from advisor.core.document.shapes import Evaluator
from advisor.core.document.shortlist import roles_of
from advisor.core.pricing.comparison import BY_HAND, Comparison
from advisor.core.report.reading import name_in_a_sentence
from advisor.core.report.result import Findings, OptionResult


def raised_by_our_guess(comparison: Comparison, position: int) -> list[str]:
    """An evaluator's round cap hands off tasks on top of those that the team stated, at a rate that may be ours."""
    priced, task = comparison.options[position], comparison.document.task
    loops = [step for step in priced.option.steps if isinstance(step, Evaluator) and not step.is_fallback]
    guessed = next((step for step in loops if not step.states("pass_share")), None)
    if guessed is None or priced.option.piloted or priced.option.is_pipeline or not task.per_month:
        return []
    stated, in_all = percent(priced.option.handoff_share), percent(priced.money.handoff_share)
    if stated == in_all or priced.money.handoff_share < priced.option.handoff_share:
        return []
    fails = f"leaves {in_all} unfinished" if task.is_new else f"hands off {in_all}"
    return [
        f"{priced.option.name} {fails}, not {stated}, on our guess that {percent(guessed.pass_share)} of drafts pass "
        "a round: the rest stop at its cap. Give your own share."
    ]


def free_errors(comparison: Comparison, result: Findings, entry: OptionResult) -> list[str]:
    """A typed 0 is the team's word that errors are free. Code alone makes none."""
    task = comparison.document.task
    if task.states("error_cost") or not (entry["quote"] or set(entry["shapes"]) != {"script"}):
        return []
    is_explored = "flips" in result  # the search is too slow for a keystroke
    deciding = deciding_error_cost(comparison) if is_explored and _anyone_errs(comparison) else None
    if deciding is None or _wins_by_a_blank(comparison, *deciding):
        return [] if task.is_new else ["Errors are not priced."]
    cost, winner = money(deciding[0], task.currency), name_in_a_sentence(result, comparison.name(deciding[1]))
    if task.is_new:
        return [f"A wrong result is taken to do no harm. If each does {cost} of harm, {winner} wins."]
    return [f"Errors are not priced. If each costs {cost}, {winner} wins."]


def counted_as_free(comparison: Comparison) -> list[str]:
    """A typed 0 is an answer, but whoever signs should know what it leaves out."""
    document, task = comparison.document, comparison.document.task
    field = [comparison.options[position] for position in comparison.field]
    free = []
    if not task.builder_rate and any(priced.option.build_hours and not priced.option.running for priced in field):
        free.append("the hours of building")
    if not task.hourly_rate and any(comparison.hours(position) for position in (BY_HAND, *comparison.field)):
        free.append("people's time")
    billed = (priced.option.models_used for priced in field if priced.option.run_cost is None)
    for name in sorted(set().union(*billed)):
        if prices := [key for key in ("input", "output") if getattr(document.models[name], key) == 0]:
            free.append(f"the {listed(prices)} of model {name}")
    for priced in field:
        if priced.option.handoff_minutes == 0 and priced.money.handoff_share:
            free.append(f"the hand-offs from {priced.option.name}")
        steps = [in_quotes(str(step.does)) for step in priced.option.steps if step.handoff_minutes == 0]
        free += [f"the hand-offs from {listed(steps)}"] if steps else []
        if priced.option.has_fees and not any(getattr(priced.option, key) for key in FEES):
            free.append(f"using {priced.option.name}")
    return [f"At your figure of 0, this counts as free: {listed(free)}."] if free else []


def _wins_by_a_blank(comparison: Comparison, error_cost: float, winner: int) -> bool:
    """Then it would be asked for its share of errors, and not named."""
    document = comparison.with_values({("task", "error_cost"): error_cost}).document
    if winner == BY_HAND:
        return not (document.task.is_new or document.task.states("error_share_by_hand"))
    return not roles_of(document)[winner].confirmed


def _anyone_errs(comparison: Comparison) -> bool:
    task, options = comparison.document.task, [comparison.options[at].option for at in comparison.field]
    errs = any(option.error_share or any(step.error_share for step in option.steps) for option in options)
    return bool(task.error_share_by_hand or task.flaw_share or errs)
