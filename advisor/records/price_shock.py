"""One record, if a model's price rose or the model were retired."""

from collections.abc import Iterable
from dataclasses import dataclass

from advisor.core.analysis.recheck.sentences import outcome_sentence
from advisor.core.analysis.recheck.shock import Shocked
from advisor.core.analysis.recheck.standing import Standing
from advisor.core.display import about
from advisor.core.figure import known
from advisor.core.pricing.comparison import BY_HAND
from advisor.core.report.reading import is_new
from advisor.records.data import RecordFile
from advisor.records.portfolio_columns import model_label


@dataclass(frozen=True)
class Effect:
    is_overturned: bool
    was_overturned: bool  # at today's prices already
    sentence: str
    cash_before: float | None
    cash_after: float | None  # None when its model is retired


def effect_of(record: RecordFile, label: str, times: float | None) -> Effect:
    """On top of its actuals and today's prices. The chosen option uses the model, and `times` None retires that."""
    data = record.latest
    before = Standing.of(record.course(), data.at_todays_prices()[0], data.results)
    names = frozenset(name for name, model in data.prices.items() if model_label(name, model) == label)
    after = Shocked(**{key: getattr(before, key) for key in Standing.__dataclass_fields__}, models=names, times=times)
    sentence = outcome_sentence(after)
    if times is None:
        rival = "" if after.rival is None else f" Otherwise it gives way to {_rival_in_words(record, after)}."
        sentence = f"{data.chosen_name} must move to another model.{rival}"
    cash = [known(standing.now.options[standing.chosen].money.cash) for standing in (before, after)]
    return Effect(times is None or after.is_overturned, before.is_overturned, sentence, cash[0], times and cash[1])


def _rival_in_words(record: RecordFile, standing: Standing) -> str:
    assert standing.rival is not None
    if standing.rival == BY_HAND:
        return "going without" if is_new(record.latest.results) else "doing it by hand"
    return standing.now.name(standing.rival)


def extra_cash(effects: Iterable[tuple[str, Effect]]) -> list[str]:
    """What they would spend more each month, as an amount for each currency that comes with them."""
    extra: dict[str, float] = {}
    for currency, effect in effects:
        if effect.cash_before is not None and effect.cash_after is not None:
            extra[currency] = extra.get(currency, 0) + effect.cash_after - effect.cash_before
    return [about(amount, currency) for currency, amount in extra.items()]
