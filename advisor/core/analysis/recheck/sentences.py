"""A recheck in words."""

from advisor.core.analysis.actuals import Measured, agent_step, repriced
from advisor.core.analysis.recheck.standing import CLOSE, Standing
from advisor.core.display import listed, money, number, percent, show
from advisor.core.document.prices import Listing
from advisor.core.figure import known
from advisor.core.pricing.comparison import BY_HAND
from advisor.core.questions.wording import EXCLUSION_WORDS

FAR_OFF = 2  # times the forecast


def outcome_sentence(standing: Standing) -> str:
    now, rival, is_new = standing.now, standing.rival, standing.now.document.task.is_new

    def name(position: int) -> str:
        if position == BY_HAND:
            return "not building it" if is_new else "doing it by hand"
        return now.name(position)

    def amount(position: int) -> str:
        return money(standing.earned(position) if is_new else now.cost(position).lifetime, now.document.task.currency)

    def own_amount() -> str:
        if is_new and standing.chosen == BY_HAND:
            return "earns nothing"
        if is_new and (earned := standing.earned(standing.chosen)) < 0:
            return f"loses {money(-earned, now.document.task.currency)}"
        return f"earns {amount(standing.chosen)} after its costs" if is_new else f"costs {amount(standing.chosen)}"

    chosen, over = name(standing.chosen), f"over the remaining {show(standing.life, 'months')}"
    if exclusions := standing.new_exclusions(now):
        why = listed([EXCLUSION_WORDS[cause] for cause in exclusions])
        loses = "" if rival is None else f", so it loses to {name(rival)}"
        return f"Overturned: {chosen} is now excluded ({why}){loses}."
    if rival is None:
        return f"Still holds: {chosen} beat no other option when it was saved, so none can overturn it."
    rival_is_cheaper = now.cost(rival).lifetime < now.cost(standing.chosen).lifetime * (1 - CLOSE)
    if standing.is_overturned:
        why = "" if rival_is_cheaper else ", which is so close that the smaller build wins"
        theirs = f"against {amount(rival)} for {name(rival)}" if is_new else f"and {name(rival)} {amount(rival)}"
        return f"Overturned: {chosen} now {own_amount()} {over}, {theirs}{why}."
    which = "whose lead is too small for its larger build" if rival_is_cheaper else "the nearest that it beat"
    nearest = f"against {amount(rival)} for {name(rival)}, {which}"
    return f"Still holds: {chosen} {own_amount()} {over}, {nearest}."


def reasons_to_look(standing: Standing) -> list[str]:
    """A decision can hold against its rivals, and still be far from what was promised."""
    if standing.chosen == BY_HAND:
        return []
    forecast, now = standing.saved.options[standing.chosen].money, standing.now.options[standing.chosen].money
    measured, currency, reasons = standing.measured, standing.now.document.task.currency, []
    is_new = standing.now.document.task.is_new
    is_cash_measured = any(measure is not None for measure in (measured.volume, measured.model_bill, measured.log))
    if is_cash_measured and now.cash > FAR_OFF * forecast.cash * (1 + CLOSE):
        actual, expected = money(now.cash, currency), money(forecast.cash, currency)
        reasons.append(f"It spends {actual} a month in cash, more than twice the forecast of {expected}.")
    if measured.handoffs is not None and measured.handoffs > FAR_OFF * forecast.handoff_share * (1 + CLOSE):
        actual, expected = percent(measured.handoffs), percent(forecast.handoff_share)
        does = f"leaves {actual} of tasks unfinished" if is_new else f"hands off {actual} of tasks"
        reasons.append(f"It {does}, more than twice the forecast of {expected}.")
    return reasons + outside_the_pilot(standing)


def outside_the_pilot(standing: Standing) -> list[str]:
    """Real hand-offs that a pilot's luck can't explain mean that its cases were unlike the real ones."""
    actual, results = standing.measured.handoffs, standing.results
    entry = None if standing.chosen == BY_HAND else results["options"][standing.chosen]
    if actual is None or entry is None or "measured" not in entry or "pilot" not in results:
        return []
    for option in results["pilot"]["options"]:
        interval = option.get("handed_range") if option["name"] == entry["measured"]["name"] else None
        if interval and not interval[0] <= actual <= interval[1]:
            return [
                f"Its hand-offs of {percent(actual)} are outside the interval of its pilot of {option['cases']:,} "
                f"cases, {percent(interval[0], 2)} to {percent(interval[1], 2)}. Those may be unlike the real work."
            ]
    return []


def changes_in_words(standing: Standing) -> dict[str, str]:
    """What is now known, by its field of Measured."""
    told = _changes_to_the_task(standing)
    return told if standing.chosen == BY_HAND else told | _changes_to_the_option(standing)


def _changes_to_the_task(standing: Standing) -> dict[str, str]:
    document, volume, told = standing.saved.document, standing.measured.volume, {}
    if volume is not None:
        forecast = number(document.task.per_month)
        told["volume"] = f"the volume is {number(volume)} a month, against a forecast of {forecast}"
    repriced_models, to_come = [], []
    for name, model in document.models.items():
        then, now = model.listing, standing.now.document.models[name].listing
        if then and now and now.prices_differ_from(then):
            repriced_models.append(str(model.catalogue))
        elif then and now and (now.later or then.later) and (now.later, now.as_of) != (then.later, then.as_of):
            to_come.append(_change_to_come(str(model.catalogue), then, now))
    changed = [f"the catalogue's price of {listed(repriced_models)} has changed"] if repriced_models else []
    if changed or to_come:
        told["prices"] = listed(list(dict.fromkeys([*changed, *to_come])))
    return told


def _change_to_come(model_id: str, then: Listing, now: Listing) -> str:
    if not now.later:
        return f"the price of {model_id} is no longer due to change"
    if now.later == then.later:
        return f"more of the life now falls after {min(now.later)}, when the price of {model_id} changes"
    return f"the price of {model_id} is now due to change on {listed(list(now.later))}"


def deprecations(standing: Standing) -> tuple[list[str], list[str]]:
    """Of the chosen option's models, those deprecated since it was saved. Then the others, with its rival's."""
    news: list[str] = []
    known_or_anothers: list[str] = []
    for position in (standing.chosen, standing.rival):
        if position is None or position == BY_HAND:
            continue
        option = standing.now.document.options[position]
        for name in sorted(option.models_used):
            then, now = standing.saved.document.models[name], standing.now.document.models[name]
            if then.listing and now.listing and now.listing.deprecated:
                sentence = f"{option.name} runs on {now.catalogue}, which is deprecated and may be withdrawn."
                is_news = position == standing.chosen and not then.listing.deprecated
                (news if is_news else known_or_anothers).append(sentence)
    return news, known_or_anothers


def _changes_to_the_option(standing: Standing) -> dict[str, str]:
    saved, chosen, measured, told = standing.saved, standing.chosen, standing.measured, {}
    forecast, currency = saved.options[chosen], saved.document.task.currency
    a_run = f"against a forecast of {show(known(forecast.run.cost), 'money', currency)}"
    if measured.log and agent_step(saved.document, forecast.option.name):
        cost = repriced(saved, chosen, Measured(log=measured.log), 1, True)[0].options[chosen].run.cost
        told["log"] = f"a run in the new log costs {show(known(cost), 'money', currency)}, {a_run}"
    if (bill := standing.bill_as_saved) is not None:
        when = "" if bill == measured.model_bill else " at the record's prices"
        told["model_bill"] = f"the model bill is {money(bill, currency)} a task{when}, {a_run}"
    if measured.handoffs is not None:
        expected = show(known(forecast.money.handoff_share), "share")
        actual = percent(measured.handoffs)
        is_new = saved.document.task.is_new
        found = f"{actual} of tasks are left unfinished" if is_new else f"hand-offs are {actual} of tasks"
        told["handoffs"] = f"{found}, against a forecast of {expected}"
    if measured.build_hours is not None:
        planned = number(forecast.option.build_hours)
        told["build_hours"] = f"the build has taken {show(measured.build_hours, 'hours')}, against a plan of {planned}"
    return told
