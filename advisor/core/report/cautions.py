"""The result's warnings: what a reader should know before trusting the figures."""

import math
import re
from collections.abc import Iterator

from advisor.core.display import listed, money, number, percent
from advisor.core.document.calls import OpenLoop, Replay
from advisor.core.document.prices import Model
from advisor.core.document.schema import Document
from advisor.core.document.shapes import Voting
from advisor.core.document.typed_numbers import Z95
from advisor.core.pricing.comparison import BY_HAND, Comparison, Priced, PricedStep
from advisor.core.pricing.meter.replay import takes_unread_as_written
from advisor.core.report.result import OptionResult

ENOUGH_RUNS = 100


def cautions(comparison: Comparison, options: list[OptionResult]) -> list[str]:
    document = comparison.document
    found = list(_about_the_winner(comparison, options))
    if document.options and not document.task.states("per_month"):
        found.append("The task states no per_month, so every monthly figure is for no tasks at all.")
    if not document.task.states("builder_rate") and any(option.build_hours for option in document.options):
        found.append("The task states no builder_rate, so the build hours cost nothing.")
    for priced, entry in zip(comparison.options, options, strict=True):
        for step in priced.run.steps:
            found += _about_a_step(comparison, priced.option.name, step)
        found += [
            f"At the peak, {entry['name']} is over model {load['model']}'s limit on {listed(load['over'])} a minute."
            for load in entry["rate_limits"]
            if load["over"]
        ]
    for name, model in document.models.items():
        found += model_cautions(name, model)
    return list(dict.fromkeys(found))


def _about_the_winner(comparison: Comparison, options: list[OptionResult]) -> Iterator[str]:
    task = comparison.document.task
    if_accepted = comparison.best_of(range(len(options)), despite="cost_not_accepted")
    if if_accepted != comparison.best:
        entry = options[if_accepted]
        ceiling = entry["run"]["cost_max"]
        most = "It has no ceiling."
        if ceiling is not None:
            month = money(ceiling * task.per_month, task.currency)
            most = f"Its ceiling is {money(ceiling, task.currency)} a run, or {month} for a month of such runs."
        basis = " on guessed figures" if not entry["confirmed"] else ""
        yield f"{entry['name']} would win{basis} but for its open-ended bill. {most} Will anyone accept that?"
    if comparison.best == BY_HAND:
        return
    best, entry = comparison.options[comparison.best], options[comparison.best]
    name = best.option.name
    if entry["ruled_out"]:
        yield f"{name} is cheapest, but it is ruled out: your answers say that it can't do this task."
    if not best.option.states("handoff_share"):
        yield f"{name} states no hand-off share (handoff_share), so it is priced as if it could do every task."
    if task.wait_limit_seconds is not None and _states_no_time(best):
        yield (
            f"{name} meets the wait limit only because it states no time. "
            "Give its wait as a script step's tool time (tool_seconds)."
        )


def _states_no_time(priced: Priced) -> bool:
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
    if isinstance(step, Voting) and step.votes > 1 and step.false_flag_share:
        yield "False flags are taken as independent between votes, which flatters voting. Measure them on known cases."
    if step.cache_hit is None and step.warm_share:
        yield f"{name} sets warm_share without cache_hit, so its caching is off."
    reads_cache = plan.runs.cache_share > 0 if isinstance(plan, Replay) else step.cache_hit is not None
    for used in priced.bill.usage if reads_cache else ():
        model = comparison.document.models[used]
        if model.input and model.cache_read is None:
            yield (
                f"{name} uses the cache, but model {used} has no cache read price, so a read is billed as plain input."
            )
    if isinstance(plan, Replay):
        yield from log_cautions(comparison, name, priced, plan)


def log_cautions(comparison: Comparison, name: str, priced: PricedStep, plan: Replay) -> Iterator[str]:
    runs = plan.runs
    if runs.spread:
        yield f"The log of {name} has a row for each run, so its calls are estimated, and so is what a cap saves."
    if takes_unread_as_written(runs, comparison.rates[plan.model]):
        yield f"The log of {name} counts cache reads and no writes, so its unread input is priced as written."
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


def model_cautions(name: str, model: Model) -> Iterator[str]:
    if model.input is None or model.output is None:
        yield f"Model {name} has no price, so nothing that uses it can be priced. Give it an input and an output price."
    if not (listing := model.listing):
        return
    if listing.dropped:
        yield f"The figures leave out part of the price of {model.catalogue}: {listed(listing.dropped)}."
    if listing.varies_by_hour:
        yield f"The price of {model.catalogue} varies by the hour. The dearest is used."
    typed = any(model.states(key) for key in ("input", "output", "cache_read", "cache_write"))
    tier = model.long_context
    if typed and tier and not (tier.states("input") and tier.states("output")):
        yield (
            f"Model {name} has a typed price, but the catalogue's long-context tier still applies above "
            f"{number(tier.above)} tokens."
        )
