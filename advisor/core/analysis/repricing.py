"""A record's options, priced with what has been measured, and from the month that it has reached."""

from dataclasses import replace
from typing import Any

from advisor.core.analysis.actuals import Invoiced, Measured, agent_step
from advisor.core.analysis.course import Course
from advisor.core.analysis.price_history import known_costs_now
from advisor.core.analysis.step_handoffs import shared_out
from advisor.core.document.schema import FEES, Document, Option, Path
from advisor.core.document.stated_numbers import with_value
from advisor.core.pricing.cash_flow import CashFlow
from advisor.core.pricing.comparison import BY_HAND, Comparison, Priced
from advisor.core.pricing.pipeline import rows_done
from advisor.core.resolving.like import taken_keys
from advisor.core.resolving.resolve import fixed

Values = dict[Path, Any]


def repriced(course: Course, measured: Measured, values: Values) -> tuple[Comparison, Values]:
    """The options with these measurements and values in place, and all the values that were changed."""
    saved, chosen, values = course.saved, course.chosen, dict(values)
    stated = measured.prices or saved.document
    document = fixed(stated)  # or a sunk build would make those that are like it free to build
    for position, cost in known_costs_now(saved.document, document).items():
        document = with_value(document, ("options", position, "run_cost"), cost)
        if not stated.options[position].piloted:
            values["options", position, "run_cost"] = cost

    def priced() -> Comparison:
        changed = document
        for path, value in values.items():
            changed = with_value(changed, path, value)
        return Comparison.of(changed)

    def scale_rivals(key: str, overrun: float, most: float) -> None:
        """What we got wrong about the chosen option, we most likely got wrong about a rival that we only guessed."""
        for index, rival in enumerate(stated.options):
            if rival.reference or overrun <= 1 or index == chosen:
                continue
            if rival.is_pipeline:
                values.update(_with_its_guesses_scaled(rival, index, key, overrun))
            elif rival.origin(key).kind in ("guess", "taken") or key in taken_keys(rival):
                values["options", index, key] = min(getattr(document.options[index], key) * overrun, most)

    if chosen == BY_HAND:
        return priced(), values
    option = document.options[chosen]
    if measured.log and (step := agent_step(document, option.name)):
        values[(*step, "runs")] = measured.log
        document = with_value(document, ("options", chosen, "run_cost"), None)  # the log is the newer measure
        values.pop(("options", chosen, "run_cost"), None)
    spent = measured.build_hours or 0
    values["options", chosen, "build_hours"] = 0 if course.is_built else max(option.build_hours - spent, 0)
    scale_rivals("build_hours", spent / option.build_hours if option.build_hours else 1, 1e6)
    if measured.fees:
        values |= {("options", chosen, key): fee for key, fee in _as_invoiced(option, measured.fees).items()}
    if measured.handoffs is not None:
        forecast = saved.options[chosen].money.handoff_share
        scale_rivals("handoff_share", measured.handoffs / forecast if forecast > 0 else 1, 1)
        as_forecast = priced().options[chosen] if option.is_pipeline else None
        if option.handoff_includes_caps:
            values["options", chosen, "handoff_includes_caps"] = False
        for at, logged in enumerate(option.steps):
            if logged.logged_failures == "handed" and not logged.is_fallback:  # the real months are the newer measure
                values["options", chosen, "steps", at, "failures"] = None
        if as_forecast:
            shares = _of_the_steps(document, as_forecast, priced().options[chosen], measured.handoffs)
            values |= {("options", chosen, "steps", at, "handoff_share"): share for at, share in enumerate(shares)}
        else:
            # Caps, checks and fallbacks move tasks too, so find the option's own share that gives the measured total.
            # The total is a straight line in it, unless the share includes the capped runs.
            own, ends = ("options", chosen, "handoff_share"), []
            for share in (0, 1):
                values[own] = share
                ends.append(priced().options[chosen].money.handoff_share)
            values[own] = (measured.handoffs - ends[0]) / (ends[1] - ends[0]) if ends[1] > ends[0] else 1
    now = priced()
    if measured.model_bill is not None:
        now = Comparison.of(now.document, {chosen: now.options[chosen].run.costing(measured.model_bill)})
    return now, values


def _with_its_guesses_scaled(pipeline: Option, position: int, key: str, overrun: float) -> Values:
    """Of a rival, whose steps the team may have estimated one by one."""
    if key == "build_hours":
        guessed = sum(table.own(key).value for table in (pipeline, *pipeline.steps) if table.is_guess(key))
        return {("options", position, key): pipeline.build_hours + guessed * (overrun - 1)} if guessed else {}
    return {
        ("options", position, "steps", at, key): min(step.handoff_share * overrun, 1)
        for at, step in enumerate(pipeline.steps)
        if step.origin(key).kind == "guess"
    }


def _of_the_steps(document: Document, as_forecast: Priced, now: Priced, interrupted: float) -> list[float]:
    """Each step's own share of hand-offs. `now` has its capped runs on top of that, so they are taken out of it."""
    handed = {done.row.name: done.handed for done in rows_done(document.board, as_forecast.option, as_forecast.run)}
    steps = now.option.steps
    moved = shared_out(interrupted, [step.share for step in steps], [handed[str(step.does)] for step in steps])
    capped = [priced.gates[-1].capped_share or 0 for priced in now.run.steps]
    return [(share - cut) / (1 - cut) if cut < 1 else 1 for share, cut in zip(moved, capped, strict=True)]


def _as_invoiced(option: Option, invoiced: Invoiced) -> dict[str, float]:
    """The quote keeps its form, and its amounts move in proportion. A low invoice shrinks no yearly commitment."""
    if invoiced.real == invoiced.quoted:
        return {}
    if not invoiced.quoted:
        return {"fee_per_month": invoiced.real}
    times = invoiced.real / invoiced.quoted
    moved = [key for key in FEES if getattr(option, key) and (times > 1 or key != "fee_minimum_per_year")]
    return {key: getattr(option, key) * times for key in moved}


def volume_in(course: Course, measured: Measured, position: int) -> Values:
    """The volume in that month, going on from the measured one, with the seats and the revenue that grow as it does."""
    document, grown = course.saved.document, course.grown_by(position)
    task, values = document.task, _seats(document, grown)
    if measured.volume is None and grown == 1:
        return values
    volume = task.per_month if measured.volume is None else measured.volume
    values["task", "per_month"] = volume * grown
    if task.revenue_per_month is not None and task.per_month:
        # Nobody enters the revenue. Less use is taken for fewer subscribers, and heavier use earns no more.
        values["task", "revenue_per_month"] = task.revenue_per_month * grown * min(volume / task.per_month, 1)
    return values


def _seats(document: Document, grown: float) -> Values:
    seated = [(at, option) for at, option in enumerate(document.options) if option.seats and grown != 1]
    return {("options", at, "seats"): option.seats * grown for at, option in seated}


def time_gone_by(course: Course) -> Values:
    """What is left of the chosen option's build, and of a contract. A rival's build starts afresh."""
    saved, chosen, values = course.saved, course.chosen, Values()
    if not course.progress.has_a_calendar:
        return values
    if saved.baseline != BY_HAND and (committed := saved.options[saved.baseline].option.committed_months):
        values["options", saved.baseline, "committed_months"] = max(committed - course.elapsed, 0)
    if course.needs_no_launch:
        return values
    option = saved.options[chosen].option
    if course.is_live:
        values["options", chosen, "build_months"] = -course.months_live  # so its rollout goes on
    elif course.elapsed:
        left = max(option.build_months - course.elapsed, 0)
        if course.hours_spent and option.build_hours and not course.is_built:  # a late build isn't done at once
            left = max(left, option.build_months * (1 - course.hours_spent / option.build_hours))
        values["options", chosen, "build_months"] = left
    return values


def months_still_bound(course: Course) -> int:
    """Of the contract year that a newly chosen vendor is in."""
    if course.needs_no_launch or not course.is_live or course.chosen == BY_HAND:
        return 0
    return 12 - course.months_live % 12 if course.saved.options[course.chosen].option.fee_minimum_per_year else 0


def taken_over(now: Comparison, course: Course) -> Comparison:
    """Once the choice has replaced the old way, it is what does the work while a rival is built."""
    if not course.progress.has_a_calendar or course.needs_no_launch or not course.is_live:
        return now
    own, old_fees = now.flow(course.chosen), now.backdrop.baseline.way.fees
    if own.build_months + own.rollout_months > 0 or (old_fees and old_fees.committed_months):
        return now
    running, fees = own.money, own.money.way.fees
    if fees:
        bound = replace(fees, committed_months=months_still_bound(course))
        running = replace(running, way=replace(running.way, fees=bound))

    def after_it(flow: CashFlow) -> CashFlow:
        return flow if flow is own else replace(flow, baseline=running)

    options = [replace(priced, flow=after_it(priced.flow)) for priced in now.options]
    return replace(now, options=options, backdrop=replace(now.backdrop, today=after_it(now.backdrop.today)))
