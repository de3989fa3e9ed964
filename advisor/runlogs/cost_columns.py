"""A table's cost: where it stands when no header plainly says, and its unit."""

import re
from collections.abc import Sequence

from advisor.core.display import listed
from advisor.files.currencies import currencies_in, without_currency
from advisor.files.mapping import Question
from advisor.runlogs.columns import CENTS, squeezed

_ABOUT_MONEY = re.compile(r"cost|price|spend|charge|credits|billed|usd", re.IGNORECASE)
_PART = re.compile(r"(input|prompt|output|completion)(tokens?)?cost|cost(input|prompt|output|completion)")


def about_money(header: Sequence[str]) -> list[int]:
    return [at for at, name in enumerate(header) if _ABOUT_MONEY.search(name[:200])]


def costs_under_other_names(header: Sequence[str]) -> dict[str, int]:
    names = [squeezed(without_currency(name[:200])) for name in header]
    if "usage" in names and {"byokusageinference", "modelpermaslug"} & set(names):  # OpenRouter's word for dollars
        return {"cost": names.index("usage")}
    parts = [at for at, name in enumerate(names) if "cost" in name]
    if len(parts) == 2 and all(_PART.fullmatch(names[at]) for at in parts):
        return {"cost": parts[0], "further_cost": parts[1]}
    return {}


def unit_of(title: str, cells: Sequence[str]) -> str | Question:
    """From the marks in a cost's header and cells. With none, it is the dollar."""
    marks = currencies_in([title, *cells])
    if len(marks) > 1 and ("USD",) in marks and all(mark[0].endswith("D") for mark in marks):
        marks = currencies_in(text.replace("$", "") for text in (title, *cells))  # a bare $ is any country's dollar
    possible = sorted(set.intersection(*map(set, marks))) if marks else ["USD"]
    if "cents" in title.lower():
        possible = [CENTS] if possible == ["USD"] else []
    if len(possible) == 1:
        return possible[0]
    named = sorted({code for mark in marks for code in mark})
    return Question("units.cost", f"'{title}' could be in {listed(named, 'or')}. Which is it in?", tuple(named))


def rate_question(unit: str, dollar_rate: float | None) -> list[Question]:
    if unit in ("USD", CENTS) or dollar_rate:
        return []
    return [Question("dollar_rate", f"The cost is in {unit}. How many {unit} does one US dollar buy?")]


def dollars_each(unit: str, dollar_rate: float | None) -> float:
    """What one of the unit is worth."""
    return 0.01 if unit == CENTS else 1 if unit == "USD" else 1 / (dollar_rate or 1)
