"""A result of any method as the two tables that a record, its exports and the command all show."""

from dataclasses import dataclass

from advisor.core.display import number, percent, show
from advisor.core.document.input_path import InputPath
from advisor.core.document.schema import TODAY
from advisor.core.report.notes import plausible_flips
from advisor.core.report.objections import exclusions, objections
from advisor.core.report.reading import (
    baseline,
    candidates,
    has_calendar,
    is_in_field,
    is_new,
    lacks_a_fee,
    lifetime_ends,
    references,
    today_name,
)
from advisor.core.report.result import FlipResult, OptionResult, Result, TodayResult, option_named


@dataclass(frozen=True)
class Column:
    heading: str
    key: str  # of an option's figure, such as "monthly.cash"
    unit: str = "money"
    todays_key: str = ""  # of today's figure, where it has one


@dataclass(frozen=True)
class Cell:
    heading: str
    text: str = ""  # empty when the row has no such figure
    value: float | None = None
    unit: str = ""
    working: str = ""  # the key of its working


@dataclass(frozen=True)
class Tag:
    words: str
    look: str = ""


@dataclass(frozen=True)
class Row:
    key: str  # an option's name, or "today"
    name: str
    entry: OptionResult | None
    cells: list[Cell]
    tags: list[Tag]
    remarks: list[str]  # the interval and chance of a candidate, or what a reference must buy


@dataclass(frozen=True)
class Table:
    headings: list[str]
    rows: list[Row]


_A_RUN = Column("A run", "run.cost")
_CASH = Column("Cash a month", "monthly.cash")
_HOURS = Column("People's hours a month", "monthly.hours", "number", "hours")
_BUILD = Column("Build", "build")
_PAYBACK = Column("Payback", "payback_months", "payback")
_LIVE = Column("Live after", "calendar.build_months", "months")
_GAIN = Column("Gain over the life", "gain", todays_key="gain")
_OF_A_REFERENCE = [_A_RUN, Column("Model bill a month", "monthly.model")]


def is_first_method(result: Result) -> bool:
    return result["method_version"] == 1


def awaits_a_winner(result: Result) -> bool:
    """Then its flips and chances would name a winner that the headline doesn't."""
    return not is_first_method(result) and result["headline"]["winner"] is None


def lacks_task_numbers(result: Result) -> bool:
    """Then every saving would be against nothing."""
    names = [entry["name"] for entry in result["options"]]
    wanted = result["headline"].get("to_fill_in", [])
    return any(InputPath.parse(each["input"], names).option_name is None for each in wanted)


def flips_to_show(result: Result) -> list[FlipResult]:
    return [] if awaits_a_winner(result) else plausible_flips(result)


def baseline_words(result: Result) -> str:
    """What savings and payback are against, to follow "against"."""
    if (name := baseline(result)["name"]) != TODAY:
        return f"{name}, which runs today"
    return "not building it" if is_new(result) else "doing it by hand"


def shortlist(result: Result, is_narrow: bool = False) -> Table:
    """Today and the candidates. The first method had no references, so there it is every option."""
    details = [_A_RUN, *_further_costs(result)] if is_narrow else []
    columns = [column for column in _columns(result) if column not in details]
    rows = [_todays_row(result, columns)]
    for entry in sorted(candidates(result), key=lambda entry: entry["ruled_out"]):
        cells = [_cell(result, entry, column) for column in columns]
        remarks = _spread(result, entry) if is_in_field(entry) or is_first_method(result) else []
        rows.append(Row(entry["name"], entry["name"], entry, cells, _tags(result, entry), remarks))
    return Table([column.heading for column in columns], rows)


def short_ladder(result: Result) -> Table:
    """The references, cheapest run first. Nobody has estimated them, so they have no payback or lifetime.

    Those of a board are the same job built in other ways, which follow the team's numbers.
    """
    rows, columns = [], _OF_A_REFERENCE
    if "board" in result and not lacks_task_numbers(result):
        columns = [*columns, _BUILD, _lifetime(result)]
    for entry in sorted(references(result), key=lambda entry: (entry["run"]["cost"] is None, entry["run"]["cost"])):
        cells = [_cell(result, entry, column) for column in columns]
        tags = [Tag(words) for words in objections(entry)]
        tags += [Tag("on guessed figures", "guess")] if "board" in result and not entry["confirmed"] else []
        has_a_target = "to_win" in entry and not entry["ruled_out"] and not awaits_a_winner(result)
        remarks = [entry["to_win"]["sentence"]] if has_a_target else []
        rows.append(Row(entry["name"], entry["name"], entry, cells, tags, remarks))
    return Table([column.heading for column in columns], rows)


def key_figures(result: Result, chosen: str) -> list[Cell]:
    """The few figures that lead the record of a choice which wasn't the recommendation."""
    entry = option_named(result, chosen)
    if lacks_task_numbers(result):
        return []
    if entry is None:
        return [cell for cell in _todays_row(result, _columns(result)).cells if cell.text]
    if is_first_method(result):
        return [_cell(result, entry, column) for column in _columns(result)]
    against_today = baseline(result)["name"] == TODAY
    columns = [_CASH]
    if (entry.get("hours_freed") or 0) > 0:
        columns.append(Column("Hours freed a month", "hours_freed", "number"))
    elif entry["monthly"].get("hours"):
        columns.append(_HOURS)
    if is_new(result):
        columns.append(Column("Earns a month, after costs", "monthly.net_earned"))
    if not entry.get("running"):
        if not (is_new(result) and against_today):
            columns.append(Column("Saving a month", "saving"))
        columns += [
            _BUILD,
            *([_LIVE] if entry.get("calendar") else []),
            _PAYBACK,
            *([_GAIN] if "gain" in entry else []),
        ]
    return [cell for column in columns if (cell := _cell(result, entry, column)).text]


def _lifetime(result: Result) -> Column:
    return Column(f"Lifetime, {number(result['life_months'])} months", "lifetime", todays_key="lifetime")


def _columns(result: Result) -> list[Column]:
    life, lifetime = f"{number(result['life_months'])} months", _lifetime(result)
    if is_first_method(result):
        return [_A_RUN, Column("A month", "monthly.total", todays_key="monthly"), _BUILD, _PAYBACK, lifetime]
    if lacks_task_numbers(result):
        return [_A_RUN, _CASH, _BUILD]
    a_month = Column("All costs a month", "monthly.total", todays_key="monthly")
    if is_new(result):
        a_month = Column("Earns a month, after costs", "monthly.net_earned")
        lifetime = Column(f"Earns in {life}, net", "lifetime_earned")
    over_the_life = _GAIN if _ends_in_the_gain(result) else lifetime
    return [_A_RUN, _CASH, *_further_costs(result), _HOURS, a_month, _BUILD, _PAYBACK, over_the_life]


def _ends_in_the_gain(result: Result) -> bool:
    """The older methods stored none. A new product's is what it earns, unless it replaces another."""
    return has_calendar(result) and not (is_new(result) and baseline(result)["name"] == TODAY)


def _further_costs(result: Result) -> list[Column]:
    """Those that some candidate has, so that each row adds up."""
    every = {
        "upkeep": Column("Upkeep", "monthly.upkeep"),
        "errors": Column("Errors", "monthly.errors", todays_key="errors"),
        "unused": Column("Freed time not used", "monthly.unused"),
    }
    return [column for part, column in every.items() if any(entry["monthly"].get(part) for entry in candidates(result))]


def _cell(result: Result, entry: OptionResult, column: Column) -> Cell:
    pays_only_fees = column == _A_RUN and entry["quote"] and not entry["run"]["cost"] and not is_first_method(result)
    if lacks_a_fee(entry) or pays_only_fees or (entry.get("running") and column in (_BUILD, _LIVE, _PAYBACK, _GAIN)):
        return Cell(column.heading)
    value: object = entry
    for part in column.key.split("."):
        value = value.get(part) if isinstance(value, dict) else None
    # A missing payback reads as "never". That is wrong when the option, or what it is against, only lacks a price.
    unit = "money" if column.unit == "payback" and entry["saving"] is None else column.unit
    return _figure(result, column, value, unit, InputPath.option(entry["name"]) / column.key)


def _figure(result: Result, column: Column, value: object, unit: str, working: InputPath) -> Cell:
    amount = value if isinstance(value, int | float) else None
    return Cell(column.heading, show(amount, unit, result["currency"]), amount, unit, str(working))


def _todays_row(result: Result, columns: list[Column]) -> Row:
    cells = []
    for column in columns:
        is_the_baseline = column == _GAIN and baseline(result)["name"] == TODAY
        if column.todays_key and not is_new(result) and not is_the_baseline:
            working = InputPath() / TODAY / column.todays_key
            cells.append(_figure(result, column, result["today"].get(column.todays_key), column.unit, working))
        else:
            cells.append(Cell(column.heading))
    return Row(TODAY, today_name(result), None, cells, _winners_tag(result, TODAY), _spread(result, result["today"]))


def _winners_tag(result: Result, name: str) -> list[Tag]:
    if name != result["headline"]["winner"]:
        return []
    return [Tag("pays best" if is_first_method(result) else "recommended", "good")]


def _tags(result: Result, entry: OptionResult) -> list[Tag]:
    headline, name = result["headline"], entry["name"]
    tags = _winners_tag(result, name)
    if name == headline["verdict_option"]:
        tags.append(Tag("fits", "fits"))
    if entry.get("running"):
        tags.append(Tag("runs today", "fits"))
    if name == headline.get("worth_checking"):
        tags.append(Tag("worth checking", "guess"))
    if lacks_a_fee(entry):
        tags.append(Tag("no fee yet", "guess"))
    elif not entry["confirmed"]:
        is_left_out = not is_first_method(result) and not is_in_field(entry)
        tags.append(Tag("left out: on guessed figures" if is_left_out else "on guessed figures", "guess"))
    tags += [Tag(words, "bad" if words in exclusions(entry) else "") for words in objections(entry)]
    if "outdated" in entry:
        tags.append(Tag("pilot out of date", "guess"))
    is_priced_by_the_pilot = "measured" in entry and entry["measured"]["cost_from"]
    if any(step.get("measured_runs") for step in entry["steps"]) and not is_priced_by_the_pilot:
        is_replayed = "lever" in entry or any(step.get("is_replayed") for step in entry["steps"])
        tags.append(Tag("log, replayed", "") if is_replayed else Tag("measured", "measured"))
    if "measured" in entry:
        tags.append(Tag(f"pilot of {entry['measured']['cases']:,} cases", "measured"))
    return tags


def _spread(result: Result, figures: OptionResult | TodayResult) -> list[str]:
    """The 90% interval of the last column, and how often it was best."""
    interval = figures.get("gain_range") if _ends_in_the_gain(result) else lifetime_ends(figures, result)
    if not result.get("has_ranges") or not interval or awaits_a_winner(result):
        return []
    low, high = (show(end, "money", result["currency"]) for end in interval)
    told = [f"{low} to {high}"] if low != high else []
    chance = f"best {percent(figures['chance_best'], 2)} of the time" if figures["chance_best"] else "never best"
    return told if figures.get("excluded") else [*told, chance]
