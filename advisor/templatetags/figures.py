"""Figures on a page. Tags take the currency from `result`, and the address of the workings from `working_url`."""

import math
from typing import Any
from urllib.parse import quote

from django import template
from django.template import Context
from django.utils.html import format_html, format_html_join

from advisor.charts.colours import option_colour
from advisor.charts.diagrams import diagram_of
from advisor.core import display
from advisor.core.document.input_path import InputPath
from advisor.core.document.schema import TODAY
from advisor.core.questions.wording import EXCLUSION_WORDS, SHAPE_WORDS, picker_name
from advisor.core.report.batches import out_of_date
from advisor.core.report.ladder import Rung
from advisor.core.report.notes import HOURS_A_PERSON
from advisor.core.report.objections import objections
from advisor.core.report.reading import (
    has_rivals,
    is_pipeline,
    is_worth_a_pilot,
    lacks_a_fee,
    lifetime_ends,
    loses_by_the_margin,
    margin_matters,
    stops_of_its_own,
)
from advisor.core.report.result import Headline, OptionResult, PeakLoad, Result, option_named
from advisor.core.report.saving_parts import saving_in_parts
from advisor.core.report.standing import standing
from advisor.drafts.price_words import price_remarks, price_words

register = template.Library()
register.filter("leading_shape", option_colour)  # `entry|leading_shape:result` is the class of its colour
register.filter("exclusion", lambda cause: EXCLUSION_WORDS[cause])
register.filter("shape_name", lambda shape: SHAPE_WORDS[shape].name)
register.filter("picker_name", picker_name)
register.filter("is_pipeline", is_pipeline)
register.filter("item", lambda items, position: items[position])
register.filter("diagram", diagram_of)
register.filter("price", price_words)
register.filter("price_remarks", price_remarks)
register.filter("option_named", option_named)
register.filter("lacks_a_fee", lacks_a_fee)
register.filter("objections", objections)
register.filter("listed", display.listed)
register.filter("number", display.number)
register.filter("percent", display.percent)
register.filter("saving_in_parts", saving_in_parts)
register.filter("loses_by_the_margin", loses_by_the_margin)
register.filter("margin_matters", margin_matters)
register.filter("lifetime_ends", lifetime_ends)
register.filter("stops_of_its_own", stops_of_its_own)
register.filter("out_of_date", out_of_date)
register.filter("standing", standing)
register.filter("has_rivals", has_rivals)
register.filter("is_worth_a_pilot", is_worth_a_pilot)
register.filter("about_hours", display.about_hours)
register.filter("about", display.about)
register.filter("money", lambda value, currency: display.show(value, "money", currency))

_UNITS = {
    "payback_months": "payback",
    "months": "payback",
    "build_months": "payback",
    "cost_max": "ceiling",
    "hours": "hours",
    **dict.fromkeys(("calls", "token_multiple", "input_tokens", "output_tokens"), "number"),
}


def _unit(name: str, entry: dict[str, Any]) -> str:
    if name.endswith("seconds"):
        return "seconds"
    if name.endswith("share"):
        return "share"
    unit = _UNITS.get(name, "money")
    # In these units a missing value reads as "never" or "no ceiling". That is wrong when it only lacks a price.
    if entry["lifetime"] is None and (unit == "payback" or (unit == "ceiling" and entry["bounded"])):
        return "money"
    return unit


@register.simple_tag(takes_context=True)
def figure(context: Context, entry: dict[str, Any], path: str) -> str:
    """A figure of an option's result, or of today's, such as "run.cost", as a link to its working."""
    value: Any = entry
    for part in path.split("."):
        if value is None:  # an option with no price has no calendar
            return display.show(None, "money")
        value = value[int(part)] if isinstance(value, list) else value[part]
    owner = InputPath.option(entry["name"]) if "name" in entry else InputPath() / TODAY
    return linked(context, value, _unit(part, entry), owner / path)


@register.simple_tag(takes_context=True)
def later_cost(context: Context, entry: dict[str, Any], position: int) -> str:
    return figure(context, entry, f"price_changes.{position}.cost")


@register.simple_tag(takes_context=True)
def step_share(context: Context, entry: OptionResult, position: int, key: str) -> str:
    """A share in the result of one of an option's steps, as a link to its working."""
    share = entry["steps"][position][key]  # type: ignore[literal-required]
    return linked(context, share, "share", InputPath.option(entry["name"]) / "steps" / position / key)


@register.simple_tag(takes_context=True)
def step_gain(context: Context, entry: OptionResult, position: int) -> str:
    return figure(context, dict(entry), f"steps.{position}.gain")


@register.simple_tag(takes_context=True)
def peak_rate(context: Context, entry: OptionResult, load: PeakLoad, kind: str) -> str:
    """The "requests" or "tokens" a minute that an option asks of one model, as a link to its working."""
    key = f"{kind}_per_minute"
    rate = load[key]  # type: ignore[literal-required]
    return linked(context, rate, "number", InputPath.option(entry["name"]) / "rate_limits" / load["model"] / key)


@register.simple_tag(takes_context=True)
def linked(context: Context, value: float | None, unit: str, *key: object) -> str:
    """Any figure as a link to its working. The parts of `key` are joined with dots."""
    return _working_link(context, display.show(value, unit, context["result"]["currency"]), *key)


@register.simple_tag(takes_context=True)
def forecast(context: Context, entry: OptionResult, path: str) -> str:
    """An amount of money or hours, rounded for a headline and without its sign. Its working has the exact figure."""
    value: Any = entry
    for part in path.split("."):
        value = value[part]
    is_hours = "hours" in path
    shown = display.about_hours(abs(value)) if is_hours else display.about(abs(value), context["result"]["currency"])
    return _working_link(context, shown, InputPath.option(entry["name"]) / path)


@register.simple_tag(takes_context=True)
def multiple(context: Context, rung: Rung) -> str:
    """A rung's cost of a run, as a multiple of a single call's."""
    shown = f"{display.number(rung.times_a_call or 0, 2)}×"
    return _working_link(context, shown, InputPath.option(rung.entry["name"]) / "times_a_call")


@register.simple_tag(takes_context=True)
def share_to_win(context: Context, entry: OptionResult) -> str:
    """Rounded down, so that any share under it does win."""
    shown = display.percent(display.rounded(entry["to_win"]["handoff_share"] or 0, 3, math.floor))
    return _working_link(context, shown, InputPath.option(entry["name"]) / "to_win" / "handoff_share")


def _working_link(context: Context, shown: str, *key: object) -> str:
    base = context["working_url"]
    address = f"{base}{'&' if '?' in base else '?'}figure={quote('.'.join(map(str, key)), safe='')}"
    return format_html('<a class="figure" href="{}" data-dialog>{}</a>', address, shown)


@register.filter
def chance(share: float) -> str:
    if 0 < share < 0.01:
        return "under 1%"
    return "over 99%" if 0.99 < share < 1 else f"{share:.0%}"


@register.filter
def table_row(cells: list[str]) -> str:
    others = format_html_join("", "<td>{}</td>", ((cell,) for cell in cells[1:]))
    return format_html('<tr><th scope="row">{}</th>{}</tr>', cells[0], others)


@register.filter
def lookup(table: dict[str, Any], key: str) -> Any:
    return table.get(key)


@register.filter
def advice_in_bold(headline: Headline) -> str:
    """The recommendation, with the words before its reason stressed. An option's own name may hold a colon."""
    sentence, winner = headline["recommendation"], headline["winner"]
    after_name = sentence.find(f"{winner}:") + len(winner) if winner and f"{winner}:" in sentence else 0
    colon = sentence.find(":", after_name)
    if winner is None or colon < 0:
        return sentence
    return format_html("<strong>{}</strong>{}", sentence[: colon + 1], sentence[colon + 1 :])


@register.filter
def folded_caveats(result: Result) -> list[str]:
    has_pilot_advice = "pilot" in result and result["pilot"].get("sentence")
    return result["headline"].get("caveats", [])[0 if has_pilot_advice else 1 :]


@register.filter
def as_people(hours_a_month: float) -> str:
    """Under one person's time, the hours say it better."""
    people = display.rounded(hours_a_month / HOURS_A_PERSON, 2)
    return f"{display.number(people)} people" if people > 1 else ""
