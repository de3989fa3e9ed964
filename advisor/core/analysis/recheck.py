"""Does a saved decision still hold, given what has been measured since and today's prices?"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from advisor.core.analysis.actuals import Measured, Month, agent_step, measured_in, repriced
from advisor.core.display import listed, money, number, percent, show
from advisor.core.document.runs import Runs
from advisor.core.document.schema import TODAY, Document, Path
from advisor.core.figure import known
from advisor.core.pricing.comparison import BY_HAND, Comparison
from advisor.core.questions.wording import EXCLUSION_WORDS

CLOSE = 1e-9


@dataclass(frozen=True)
class Recheck:
    overturned: bool
    sentence: str
    cause: str | None  # a field of Measured, or "remaining_life"
    loses_to: str | None
    remaining_months: float
    changes: dict[str, str]  # in words
    options: list[dict[str, Any]]
    values: dict[Path, Any]  # what a superseding decision should start from
    notes: list[str]


def _lifetime(comparison: Comparison, position: int) -> float:
    return float(comparison.today.lifetime if position == BY_HAND else comparison.options[position].money.lifetime)


def _beaten(results: dict[str, Any], chosen: int) -> list[int]:
    """Those that the chosen option beat when it was saved, by the stored figures and the rule for ties."""

    def rank(position: int) -> tuple[float, float, int]:
        entry = results["today"] if position == BY_HAND else results["options"][position]
        return float(f"{entry['lifetime']:.11e}"), entry.get("build", 0), position

    if chosen != BY_HAND and results["options"][chosen]["lifetime"] is None:
        return []
    allowed = [at for at, entry in enumerate(results["options"]) if not entry["excluded"] and not entry["ruled_out"]]
    return [position for position in (BY_HAND, *allowed) if rank(position) > rank(chosen)]


def recheck(
    as_saved: Document,
    at_todays_prices: Document,
    results: dict[str, Any],
    chosen_name: str,
    months: Sequence[Month],
    newest_log: Runs | None = None,
) -> Recheck:
    saved, months = Comparison.of(as_saved), sorted(months, key=lambda month: month.month)
    names = [option.name for option in as_saved.options]
    chosen, task = BY_HAND if chosen_name == TODAY else names.index(chosen_name), as_saved.task
    serving = [month.position for month in months if month.in_service]
    left = task.life_months - (months[-1].position - serving[0] + 1 if serving else 0)
    life = max(left, min(task.life_months, 1))
    measured = replace(measured_in(months, task.per_month, newest_log), prices=at_todays_prices)
    now, values = repriced(saved, chosen, measured, life, bool(serving))

    beaten = _beaten(results, chosen)
    rivals = [at for at in beaten if at == BY_HAND or not now.options[at].run.is_excluded]
    rival = min(rivals, key=lambda at: _lifetime(now, at), default=None)
    changes = _in_words(saved, now, chosen, measured)

    def alone(key: str | None) -> Comparison:
        only = Measured(**{key: getattr(measured, key)}) if key else Measured()
        return repriced(saved, chosen, only, life, bool(serving))[0]

    def new_exclusions(comparison: Comparison) -> list[str]:
        excluded = comparison.options[chosen].run.excluded if chosen != BY_HAND else {}
        return [
            cause for cause, holds in excluded.items() if holds and cause not in results["options"][chosen]["excluded"]
        ]

    def words(position: int) -> str:
        return "doing it by hand" if position == BY_HAND else names[position]

    def amount(position: int) -> str:
        return money(_lifetime(now, position), task.currency)

    over = f"over the remaining {show(life, 'months')}"
    cause, loses = None, rival is not None and _lifetime(now, rival) < _lifetime(now, chosen) * (1 - CLOSE)
    if rival is not None and (barred := new_exclusions(now)):
        cause = next((key for key in changes if new_exclusions(alone(key))), next(iter(changes), "prices"))
        why = listed([EXCLUSION_WORDS[each] for each in barred])
        sentence = f"Overturned: {chosen_name} is now excluded ({why}), so it loses to {words(rival)}."
    elif rival is not None and loses:
        each_alone = {key: alone(key) for key in (None, *changes)}
        leads = {key: _lifetime(priced, rival) - _lifetime(priced, chosen) for key, priced in each_alone.items()}
        cause = min(leads, key=leads.__getitem__) or "remaining_life"
        sentence = f"Overturned: {words(chosen)} now costs {amount(chosen)} {over}, and {words(rival)} {amount(rival)}."
    elif rival is None:
        sentence = f"Still holds: {words(chosen)} beat no other option when it was saved, so none can overturn it."
    else:
        nearest = f"against {amount(rival)} for {words(rival)}, the nearest that it beat"
        sentence = f"Still holds: {words(chosen)} costs {amount(chosen)} {over}, {nearest}."
    if cause:
        sentence += f" The cause: {changes.get(cause, 'less of its life is left')}."
    rows = [
        {
            "name": now.name(at),
            "chosen": at == chosen,
            "beaten": at in beaten,
            "saved_monthly": results["today"]["monthly"]
            if at == BY_HAND
            else results["options"][at]["monthly"]["total"],
            "monthly": known(now.today.monthly if at == BY_HAND else now.options[at].money.total),
            "build": 0 if at == BY_HAND else known(now.options[at].money.build),
            "lifetime": known(_lifetime(now, at)),
        }
        for at in (BY_HAND, *range(len(names)))
    ]
    notes = [f"Its planned life of {show(task.life_months, 'months')} is over, so one more month is compared."] * (
        left <= 0
    )
    loses_to = now.name(rival) if cause and rival is not None else None
    return Recheck(cause is not None, sentence, cause, loses_to, life, changes, rows, values, notes)


def _in_words(saved: Comparison, now: Comparison, chosen: int, measured: Measured) -> dict[str, str]:
    task, told = saved.document.task, {}
    if measured.volume is not None:
        told["volume"] = (
            f"the volume is {number(measured.volume)} a month, against a forecast of {number(task.per_month)}"
        )
    listings = ((model, now.document.models[name].listing) for name, model in saved.document.models.items())
    if moved := [
        str(old.catalogue) for old, new in listings if old.listing and new and old.listing.prices != new.prices
    ]:
        told["prices"] = f"the catalogue's price of {listed(moved)} has changed"
    if chosen == BY_HAND:
        return told
    forecast = saved.options[chosen]
    a_run = f"against a forecast of {show(known(forecast.run.cost), 'money', task.currency)}"
    if measured.log and agent_step(saved.document, forecast.option.name):
        cost = repriced(saved, chosen, Measured(log=measured.log), 1, True)[0].options[chosen].run.cost
        told["log"] = f"a run in the new log costs {show(known(cost), 'money', task.currency)}, {a_run}"
    if measured.model_bill is not None:
        told["model_bill"] = f"the model bill is {money(measured.model_bill, task.currency)} a task, {a_run}"
    if measured.handoffs is not None:
        expected = show(known(forecast.money.handoff_share), "share")
        told["handoffs"] = f"hand-offs are {percent(measured.handoffs)} of tasks, against a forecast of {expected}"
    if measured.build_hours is not None:
        planned = number(forecast.option.build_hours)
        told["build_hours"] = f"the build has taken {show(measured.build_hours, 'hours')}, against a plan of {planned}"
    return told
