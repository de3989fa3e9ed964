"""What the choice comes to: the key figures, the case in cash alone, and the table by quarter."""

import math
from dataclasses import replace
from typing import NamedTuple

from advisor.core.display import about_hours, payback, percent, show, symbol
from advisor.core.report.reading import baseline, has_calendar, is_new
from advisor.core.report.result import OptionResult
from advisor.records.cash_case import CashCase, Sums
from advisor.records.evidence import Evidence
from advisor.records.memo.choice import Choice
from advisor.records.memo.fitting import Part
from advisor.records.portfolio_columns import month_at_ceiling
from advisor.records.result_tables import baseline_words, is_first_method
from advisor.records.sentences import short_name

_SCALES = {1: "", 10**3: " thousands", 10**6: " millions", 10**9: " billions"}
_MOST_IN_A_CELL = 10**6
_HOURS = "Hours freed (not money)"


class KeyFigure(NamedTuple):
    label: str
    amount: str
    remark: str


def key_figures(choice: Choice) -> list[KeyFigure]:
    if not choice.case:
        return []
    entry, found = choice.entry, [] if choice.changes_nothing else [_gain(choice)]
    if entry and not choice.changes_nothing:
        found.append(_payback(choice, entry))
        if calendar := entry.get("calendar"):
            remark = (
                "Counting freed time as money"
                if round(choice.case.in_all.worth) > 0
                else "The furthest it is ever behind"
            )
            found.append(KeyFigure("Most out of pocket", choice.about(calendar["out_of_pocket"]), remark))
    return [*found, _worst_month(choice, entry)] if entry else found


def _gain(choice: Choice) -> KeyFigure:
    rate = choice.result.get("discount_rate")
    remark = f"Over {choice.life}, " + (f"discounted at {percent(rate)} a year" if rate else "not discounted")
    low, high = (choice.about(end) for end in choice.figures.get("gain_range") or (0, 0))
    if low != high:
        remark += f". From {low} to {high}, 9 times in 10"
    elif not choice.result["has_ranges"]:
        remark += ". No input has a range"
    return KeyFigure("Net present value", choice.about(choice.gain or 0), remark)


def _payback(choice: Choice, entry: OptionResult) -> KeyFigure:
    months = entry["payback_months"]
    remarks = ["Counted from the start"] if months else []
    if months is not None and months > choice.result["life_months"]:
        remarks = [f"After the {choice.life} compared"]
    elif months and has_calendar(choice.result):
        remarks = [f"In month {math.ceil(round(months, 9))}"]
    if (ends := entry.get("payback_range")) and payback(ends[0]) != payback(ends[1]):
        remarks.append(f"From {payback(ends[0])} to {payback(ends[1])}, 9 times in 10")
    return KeyFigure("Pays back in", payback(months), ". ".join(remarks))


def _worst_month(choice: Choice, entry: OptionResult) -> KeyFigure:
    label, monthly = "Cash in the worst month", entry["monthly"]
    before = ", before upkeep" if monthly["upkeep"] else ""
    if worst := entry.get("worst_month"):
        remark = f"Model bills and fees in month {worst['month']}{before}"
        forecast = max((entry.get("calendar") or {"cash": [0]})["cash"])
        is_ranged = choice.result["has_ranges"] and choice.about(worst["cash"]) != choice.about(forecast)
        return KeyFigure(
            label, choice.about(worst["cash"]), remark + (". It is lower 19 times in 20" if is_ranged else "")
        )
    if calendar := entry.get("calendar"):
        return KeyFigure(label, choice.about(max(calendar["cash"])), f"Model bills and fees as forecast{before}")
    high = (monthly.get("model_range") or [0, monthly["model"] or 0])[1] + (monthly["fees"] or 0)
    remark = "The model bill is lower 19 times in 20" + (". Fees are as forecast" if monthly["fees"] else "")
    return KeyFigure(label, choice.about(high), remark + before)


def in_cash(choice: Choice) -> list[Part]:
    """Freed hours pay no bill."""
    if not choice.case or not (choice.entry or choice.replaces_a_system):
        return []
    sums = choice.case.in_all
    told = f"This costs {choice.about(sums.cash)} over {choice.life}" + (", build included" if sums.build else "")
    if choice.replaces_a_system:
        saved = sums.avoided - sums.cash
        old = short_name(baseline(choice.result)["name"])
        told += f", which is {choice.about(abs(saved))} {'less' if saved > 0 else 'more'} than keeping {old}"
    if round(sums.hours):
        told += f", and it {'frees' if sums.hours > 0 else 'takes'} {about_hours(abs(sums.hours))} of people's time"
    repaid = _repaid_in_cash(choice, choice.case)
    return [Part("In cash alone", [f"{told}.", repaid, _what_repays_it(choice, sums), _the_ceiling(choice)])]


def _repaid_in_cash(choice: Choice, case: CashCase) -> str:
    """Only the bills of a system that it replaces can repay it in cash."""
    ahead = case.ahead_in_cash
    worst = max(case.build, -min(ahead))
    if not choice.replaces_a_system or worst <= 0 or ahead[-1] < 0:
        return ""
    month = 1 + max((month for month, amount in enumerate(ahead, 1) if amount < 0), default=0)
    return f"In cash it is at worst {choice.about(worst)} behind, and has made that up in month {month}."


def _what_repays_it(choice: Choice, sums: Sums) -> str:
    task = choice.task
    if is_new(choice.result) and not choice.changes_nothing:
        errors = ", after the cost of errors" if task.error_cost else " before any cost"
        more = " more" if choice.replaces_a_system else ""
        failed = 1 - (choice.entry.get("good_share") or 0) if choice.entry else 0
        less = f", counting nothing for the {percent(failed)} of results that fail" if failed else ""
        return f"At that volume it brings in {choice.about(sums.others)}{more}{errors}{less}."
    if round(sums.hours) <= 0:
        return ""
    share = "all" if task.freed_time_used == 1 else percent(task.freed_time_used)
    rate = show(task.hourly_rate, "money", choice.data.currency)
    return (
        f"Freed hours pay no bill. The gain counts {share} of them as hiring avoided or other work, at {rate} an hour."
    )


def _the_ceiling(choice: Choice) -> str:
    entry, data = choice.entry, choice.data
    if not entry or entry["quote"]:
        return ""
    who = short_name(data.cost_accepted_by)
    if not entry["bounded"]:
        return f"Its model bill has no ceiling{f', and {who} accepts that' if who else ''}."
    ceiling = month_at_ceiling(data)
    # Whoever is named on the cost question accepted an agent's bill, and was shown no other shape's.
    was_asked = "agent" in entry["shapes"] or (choice.option and choice.option.ceiling_accepted_by)
    if not who or not was_asked or ceiling is None:
        return ""
    return f"{who} accepts its ceiling: {choice.about(ceiling)} a month at today's volume, if every run cost its most."


def quarters(choice: Choice) -> Evidence:
    """Each column's amounts add up to the change in the position."""
    case = choice.case
    if not case or choice.changes_nothing:
        return Evidence("", [], [])
    columns = [case.over(*period) for period in case.periods] + [case.in_all]
    amounts = {
        label: [sign * getattr(sums, key) for sums in columns]
        for key, (label, sign) in _lines(choice, case.in_all).items()
    }
    amounts["Position so far"] = [case.over(1, last).ahead for _, last in case.periods] + [case.in_all.ahead]
    largest = max(abs(amount) for row in amounts.values() for amount in row)
    scale = next((scale for scale in _SCALES if largest / scale < _MOST_IN_A_CELL), max(_SCALES))
    places = 1 if scale > 1 and largest / scale < _MOST_IN_A_CELL / 100 else 0
    rows = [
        [label, *(_rounded(amount, 0) if label == _HOURS else _rounded(amount / scale, places) for amount in row)]
        for label, row in amounts.items()
        if any(round(amount) for amount in row) or label == "Position so far"
    ]
    periods = [f"{first}–{last}" if last > first else str(first) for first, last in case.periods]
    note = f"Amounts are in {symbol(choice.data.currency).strip()}{_SCALES[scale]}, not discounted, "
    note += f"against {baseline_words(choice.result)}."
    return Evidence("By quarter", ["Months", *periods, "In all"], rows, note)


def in_brief(by_quarter: Evidence) -> Evidence:
    """Only the position so far, to make room for a board's steps."""
    return replace(by_quarter, rows=by_quarter.rows[-1:])


def _lines(choice: Choice, in_all: Sums) -> dict[str, tuple[str, int]]:
    """The label and the sign of each of the sums."""
    others = "Errors avoided" if in_all.others >= 0 else "Errors added"
    if is_first_method(choice.result):
        others = "Time and errors saved"
    elif is_new(choice.result):
        others = "Brought in, less errors" if choice.task.error_cost else "Brought in"
    return {
        "build": ("Build", -1),
        "bills": ("Bills and fees, old and new" if choice.replaces_a_system else "Model bills and fees", -1),
        "upkeep": ("Upkeep", -1),
        "avoided": ("Old system, had it stayed", 1),
        "hours": (_HOURS, 1),
        "worth": ("Worth of those hours", 1),
        "others": (others, 1),
    }


def _rounded(amount: float, places: int) -> str:
    return f"{amount:z,.{places}f}".replace("-", "−")
