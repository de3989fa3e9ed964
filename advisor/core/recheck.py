"""Does a saved decision still hold, given what has been measured since and today's prices?"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from statistics import fmean
from typing import Any

from advisor.core.comparison import BY_HAND, Comparison, price_option
from advisor.core.display import listed, money, number, percent, show
from advisor.core.document import TODAY, Document, Path
from advisor.core.figure import known
from advisor.core.paths import with_value
from advisor.core.runs import Runs
from advisor.core.wording import EXCLUSION_WORDS

RECENT_MONTHS = 3
CLOSE = 1e-9


@dataclass(frozen=True)
class Month:
    month: str  # such as 2027-01
    volume: float | None = None
    model_bill: float | None = None
    handoffs: float | None = None
    build_hours: float | None = None
    runs: Runs | None = None

    @property
    def position(self) -> int:
        return int(self.month[:4]) * 12 + int(self.month[5:])

    @property
    def in_service(self) -> bool:
        """A month with build hours and nothing but a volume is still a month of building."""
        has_run = any(measure is not None for measure in (self.model_bill, self.handoffs, self.runs))
        return has_run or (self.volume is not None and not self.build_hours)


@dataclass(frozen=True)
class Measured:
    """What is now known, by the name of each change. None leaves the forecast as it was."""

    volume: float | None = None
    prices: Document | None = None
    log: Runs | None = None
    model_bill: float | None = None  # for one task
    handoffs: float | None = None  # a share
    build_hours: float | None = None


@dataclass(frozen=True)
class Recheck:
    overturned: bool
    sentence: str
    cause: str | None  # a field of Measured, or "remaining_life"
    loses_to: str | None
    remaining_months: float
    life_is_over: bool
    changes: dict[str, str]  # in words
    options: list[dict[str, Any]]
    values: dict[Path, Any]  # what a superseding decision should start from
    notes: list[str]


def agent_step(document: Document, chosen: str) -> Path | None:
    """Where a new log goes: the chosen option's first agent step."""
    for index, option in enumerate(document.options):
        if option.name == chosen and "agent" in option.shapes:
            return ("options", index, "steps", option.shapes.index("agent"))
    return None


def measured_in(months: Sequence[Month], forecast_volume: float, newest_log: Runs | None = None) -> Measured:
    """Rates are taken over the latest months that state them."""

    def recent(key: str, among: Sequence[Month]) -> list[Month]:
        return [month for month in among if getattr(month, key) is not None][-RECENT_MONTHS:]

    volumes = [month.volume or 0 for month in recent("volume", months)]
    volume = fmean(volumes) if volumes else None

    def per_task(key: str, among: Sequence[Month]) -> float | None:
        usual = forecast_volume if volume is None else volume
        tasks = sum(usual if month.volume is None else month.volume for month in recent(key, among))
        return sum(getattr(month, key) for month in recent(key, among)) / tasks if tasks else None

    logged = recent("runs", months)[-1:]
    since_the_log = [] if newest_log else [month for month in months if not logged or month.month >= logged[0].month]
    handoffs, hours = per_task("handoffs", months), [month.build_hours for month in months]
    return Measured(
        volume=volume,
        log=newest_log or (logged[0].runs if logged else None),
        model_bill=per_task("model_bill", since_the_log),
        handoffs=None if handoffs is None else min(handoffs, 1),
        build_hours=sum(filter(None, hours)) if any(each is not None for each in hours) else None,
    )


def repriced(
    saved: Comparison, chosen: int, measured: Measured, life: float, is_built: bool
) -> tuple[Comparison, dict[Path, Any]]:
    """The options with these measurements in place, and the values that were changed."""
    document = measured.prices or saved.document
    values: dict[Path, Any] = {("task", "life_months"): life}
    if measured.volume is not None:
        values["task", "per_month"] = measured.volume

    def priced() -> Comparison:
        changed = document
        for path, value in values.items():
            changed = with_value(changed, path, value)
        return Comparison.of(changed)

    def scale_rivals(key: str, overrun: float, most: float) -> None:
        for index, rival in enumerate(document.options):
            if overrun > 1 and index != chosen and f"options.{rival.name}.{key}" in document.guesses:
                values["options", index, key] = min(getattr(rival, key) * overrun, most)

    if chosen == BY_HAND:
        return priced(), values
    option = document.options[chosen]
    if measured.log and (step := agent_step(document, option.name)):
        values[(*step, "runs")] = measured.log
    spent = measured.build_hours or 0
    values["options", chosen, "build_hours"] = 0 if is_built else max(option.build_hours - spent, 0)
    scale_rivals("build_hours", spent / option.build_hours if option.build_hours else 1, 1e6)
    if measured.handoffs is not None:
        forecast = saved.options[chosen].money.handoff_share
        scale_rivals("handoff_share", measured.handoffs / forecast if forecast > 0 else 1, 1)
        # Caps and checks hand tasks over too, so find the option's own share that gives the measured total.
        values["options", chosen, "handoff_share"] = 0
        passing = 1 - priced().options[chosen].money.handoff_share
        values["options", chosen, "handoff_share"] = 1 - (1 - measured.handoffs) / passing if passing > 0 else 1
    now = priced()
    if measured.model_bill is not None:
        own = now.options[chosen]
        now.options[chosen] = price_option(now.document, own.option, replace(own.run, cost=measured.model_bill))
    return now, values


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
        leads = {key: _lifetime(alone(key), rival) - _lifetime(alone(key), chosen) for key in (None, *changes)}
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
    return Recheck(cause is not None, sentence, cause, loses_to, life, left <= 0, changes, rows, values, notes)


def _in_words(saved: Comparison, now: Comparison, chosen: int, measured: Measured) -> dict[str, str]:
    task, told = saved.document.task, {}
    if measured.volume is not None:
        told["volume"] = (
            f"the volume is {number(measured.volume)} a month, against a forecast of {number(task.per_month)}"
        )
    before, after = saved.document.models, now.document.models
    if moved := [
        name for name, model in before.items() if model.listing and model.listing.prices != after[name].listing.prices
    ]:  # type: ignore[union-attr]
        told["prices"] = (
            f"the catalogue's price of {listed([str(before[name].catalogue) for name in moved])} has changed"
        )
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


def so_far(as_saved: Document, chosen_name: str, months: Sequence[Month]) -> list[dict[str, Any]]:
    """Each month's real cost and saving, and the net saving up to it. The forecast fills in what wasn't measured."""
    saved, task, rows = Comparison.of(as_saved), as_saved.task, []
    chosen = next((at for at, option in enumerate(as_saved.options) if option.name == chosen_name), None)
    if chosen is None or known(saved.options[chosen].money.total) is None:
        return []
    has_hours = any(month.build_hours is not None for month in months)
    net, served = 0.0 if has_hours else -saved.options[chosen].money.build, 0
    for month in sorted(months, key=lambda month: month.month):
        row: dict[str, Any] = {"month": month.month, "total": None, "saving": None}
        if month.in_service:
            now = repriced(saved, chosen, measured_in([month], task.per_month), 1, True)[0]
            total = now.options[chosen].money.total + ((month.model_bill or 0) if month.volume == 0 else 0)
            row |= {"total": float(total), "saving": float(now.today.monthly - total)}
            served += 1
        net += (row["saving"] or 0) - (month.build_hours or 0) * task.builder_rate
        rows.append(row | {"served": served, "net": float(net)})
    return rows
