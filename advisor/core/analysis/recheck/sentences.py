"""A recheck in words."""

from advisor.core.analysis.actuals import Measured, agent_step
from advisor.core.analysis.course import month_at
from advisor.core.analysis.recheck.standing import CLOSE, Standing
from advisor.core.analysis.repricing import repriced
from advisor.core.display import listed, money, number, percent, show
from advisor.core.document.board import in_quotes
from advisor.core.document.prices import Listing
from advisor.core.figure import known
from advisor.core.pricing.comparison import BY_HAND
from advisor.core.questions.wording import EXCLUSION_WORDS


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


def notes_on_the_course(standing: Standing, cause: str | None) -> list[str]:
    """What the answer rests on that the team could put right."""
    course, task = standing.course, standing.saved.document.task
    notes: list[str] = []
    if not course.progress.has_a_calendar:
        return notes
    if course.months and course.months[0].position < course.start:
        notes.append(f"{course.months[0].month} is before its start month, {month_at(course.start)}. Is that right?")
    volume = standing.measured.volume
    if cause == "volume" and volume is not None and volume < task.per_month:
        notes.append("If it ran for only part of a month, mark that month as partial.")
    if task.revenue_per_month is not None and volume is not None and volume < task.per_month:
        notes.append("Its revenue is taken to fall short of the forecast as its use does.")
    return notes


def changes_in_words(standing: Standing) -> dict[str, str]:
    """What is now known, by its field of Measured."""
    told = _changes_to_the_task(standing)
    return told if standing.chosen == BY_HAND else told | _changes_to_the_option(standing)


def _changes_to_the_task(standing: Standing) -> dict[str, str]:
    document, volume, told = standing.saved.document, standing.measured.volume, {}
    if volume is not None:
        course = standing.course
        grown = course.grown_by(course.start + course.elapsed - 1)
        volume, forecast = volume * grown, number(document.task.per_month * grown)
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
    """Of the chosen option's models, those that are retired, or were deprecated since it was saved. Then the others."""
    news: list[str] = []
    known_or_anothers: list[str] = []
    for position in (standing.chosen, standing.rival):
        if position is None or position == BY_HAND:
            continue
        option = standing.now.document.options[position]
        for name in sorted(option.models_used):
            then, now = standing.saved.document.models[name], standing.now.document.models[name]
            if then.listing and now.listing and now.listing.deprecated:
                sentence = f"{option.name} runs on {now.catalogue}, which {now.listing.withdrawal}."
                is_news = position == standing.chosen and (now.listing.is_retired or not then.listing.deprecated)
                (news if is_news else known_or_anothers).append(sentence)
    return news, known_or_anothers


def _changes_to_the_option(standing: Standing) -> dict[str, str]:
    saved, chosen, measured, told = standing.saved, standing.chosen, standing.measured, {}
    forecast, currency = saved.options[chosen], saved.document.task.currency
    a_run = f"against a forecast of {show(known(forecast.run.cost), 'money', currency)}"
    if measured.log and (path := agent_step(saved.document, forecast.option.name)):
        cost = repriced(standing.course, Measured(log=measured.log), {})[0].options[chosen].run.cost
        does = forecast.option.steps[int(path[-1])].does
        what = f"with the new log for {in_quotes(does)}, a task" if does else "a run in the new log"
        told["log"] = f"{what} costs {show(known(cost), 'money', currency)}, {a_run}"
    if (bill := standing.bill_as_saved) is not None:
        when = "" if bill == measured.model_bill else " at the record's prices"
        told["model_bill"] = f"the model bill is {money(bill, currency)} a task{when}, {a_run}"
    if measured.fees:
        real, quoted = (money(amount, currency) for amount in measured.fees)
        told["fees"] = f"the fees are {real} a month, against {quoted} by the quote"
    if measured.handoffs is not None:
        expected = show(known(forecast.money.handoff_share), "share")
        actual = percent(measured.handoffs)
        is_new = saved.document.task.is_new
        found = f"{actual} of tasks are left unfinished" if is_new else f"hand-offs are {actual} of tasks"
        found = f"it interrupts someone on {actual} of tasks" if forecast.option.is_pipeline else found
        told["handoffs"] = f"{found}, against a forecast of {expected}"
    if measured.build_hours is not None:
        planned = number(forecast.option.build_hours)
        told["build_hours"] = f"the build has taken {show(measured.build_hours, 'hours')}, against a plan of {planned}"
    return told
