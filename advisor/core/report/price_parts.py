"""Which parts of a model's listed price a decision has no use for, and so needs no warning about."""

from advisor.core.document import prices
from advisor.core.document.calls import Replay
from advisor.core.document.schema import Document
from advisor.core.pricing.comparison import Priced
from advisor.core.questions.rule import MODEL_LED

NEAR_A_TIER = 0.25  # a run with less input than this share of the tier's start has no call that could reach it


def unused_price_parts(document: Document, model: str, users: list[Priced]) -> set[str]:
    """`users` are the options that call the model. A decision's sizes are all text, so media never count."""
    steps = [step for priced in users for step in priced.run.steps if model in step.bill.usage]
    logs = [step.plan.runs for step in steps if isinstance(step.plan, Replay)]
    has_tools = any(step.step.shape in MODEL_LED for step in steps)
    tier = document.models[model].long_context
    most_input = max((step.bill.usage[model].input_tokens for step in steps), default=0)
    caching = [step.step for step in steps if step.step.cache_hit is not None and not isinstance(step.plan, Replay)]
    uses_cache = any(step.bill.terms.cache for step in steps)
    keeps_an_hour = any(runs.has_hour_writes for runs in logs) or any(step.hour_write_share for step in caching)
    sizes = document.task.on_models(document.models)
    reasons = any(sizes.under(step.step).reasoning_on(model) for step in steps)
    is_used = {
        "cache_read": uses_cache,
        "cache_write": uses_cache,
        "cache_write_1h": keeps_an_hour,
        prices.REASONING_RATE: logs or reasons,
        prices.HOUR_LONG_CACHE: keeps_an_hour,
        prices.WEB_SEARCHES: has_tools,
        prices.FILE_SEARCHES: has_tools,
        prices.FURTHER_TIERS: has_tools or (tier and most_input > NEAR_A_TIER * tier.above),
    }
    return {*prices.MEDIA_RATES.values(), *(part for part, used in is_used.items() if not used)}
