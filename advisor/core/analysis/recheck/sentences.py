"""A recheck in words."""

from advisor.core.analysis.actuals import Measured, agent_step, repriced
from advisor.core.analysis.recheck.standing import Standing
from advisor.core.display import listed, money, number, percent, show
from advisor.core.figure import known
from advisor.core.pricing.comparison import BY_HAND
from advisor.core.questions.wording import EXCLUSION_WORDS


def outcome_sentence(standing: Standing) -> str:
    now, rival = standing.now, standing.rival

    def name(position: int) -> str:
        return "doing it by hand" if position == BY_HAND else now.name(position)

    def amount(position: int) -> str:
        return money(now.cost(position).lifetime, now.document.task.currency)

    chosen, over = name(standing.chosen), f"over the remaining {show(standing.life, 'months')}"
    if rival is None:
        return f"Still holds: {chosen} beat no other option when it was saved, so none can overturn it."
    if exclusions := standing.new_exclusions(now):
        why = listed([EXCLUSION_WORDS[cause] for cause in exclusions])
        return f"Overturned: {chosen} is now excluded ({why}), so it loses to {name(rival)}."
    if standing.is_overturned:
        return f"Overturned: {chosen} now costs {amount(standing.chosen)} {over}, and {name(rival)} {amount(rival)}."
    nearest = f"against {amount(rival)} for {name(rival)}, the nearest that it beat"
    return f"Still holds: {chosen} costs {amount(standing.chosen)} {over}, {nearest}."


def changes_in_words(standing: Standing) -> dict[str, str]:
    """What is now known, by its field of Measured."""
    told = _changes_to_the_task(standing)
    return told if standing.chosen == BY_HAND else told | _changes_to_the_option(standing)


def _changes_to_the_task(standing: Standing) -> dict[str, str]:
    document, volume, told = standing.saved.document, standing.measured.volume, {}
    if volume is not None:
        forecast = number(document.task.per_month)
        told["volume"] = f"the volume is {number(volume)} a month, against a forecast of {forecast}"
    repriced_models = []
    for name, model in document.models.items():
        listing_now = standing.now.document.models[name].listing
        if model.listing and listing_now and model.listing.prices != listing_now.prices:
            repriced_models.append(str(model.catalogue))
    if repriced_models:
        told["prices"] = f"the catalogue's price of {listed(repriced_models)} has changed"
    return told


def _changes_to_the_option(standing: Standing) -> dict[str, str]:
    saved, chosen, measured, told = standing.saved, standing.chosen, standing.measured, {}
    forecast, currency = saved.options[chosen], saved.document.task.currency
    a_run = f"against a forecast of {show(known(forecast.run.cost), 'money', currency)}"
    if measured.log and agent_step(saved.document, forecast.option.name):
        cost = repriced(saved, chosen, Measured(log=measured.log), 1, True)[0].options[chosen].run.cost
        told["log"] = f"a run in the new log costs {show(known(cost), 'money', currency)}, {a_run}"
    if measured.model_bill is not None:
        told["model_bill"] = f"the model bill is {money(measured.model_bill, currency)} a task, {a_run}"
    if measured.handoffs is not None:
        expected = show(known(forecast.money.handoff_share), "share")
        told["handoffs"] = f"hand-offs are {percent(measured.handoffs)} of tasks, against a forecast of {expected}"
    if measured.build_hours is not None:
        planned = number(forecast.option.build_hours)
        told["build_hours"] = f"the build has taken {show(measured.build_hours, 'hours')}, against a plan of {planned}"
    return told
