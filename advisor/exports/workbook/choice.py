"""The lines that pick the best column. They are core/pricing/ties.py in a spreadsheet's language.

A name in braces that starts with `all_` is that line across every column. MIN passes over a cell that holds "".
"""

from advisor.core.pricing.money import TIE
from advisor.exports.workbook.book import Cell, Cells
from advisor.exports.workbook.lines import Line

LINES = {
    "competes": Line("Can be recommended (1 or 0)", "number"),
    "competing": Line("Its lifetime cost, if so", "money"),
    "lowest": Line("Its build, if that cost is the lowest", "money"),
    "close": Line("Its build, if that cost is close to the lowest", "money"),
    "simplest": Line("Its lifetime cost, if that build is the smallest", "money"),
    "is_best": Line("The cheapest of those (1 or 0)", "number"),
}
BEST = "INDEX({all_names},MATCH(1,{all_is_best},0))"
_ROUNDING = "MIN({all_competing})/10^12"
_ALLOWANCE = "MIN(tie_margin*MIN({all_competing}),MIN({all_lowest})-N({build}))"


def _if_a_number(key: str, condition: str, then: str, otherwise: str = '""') -> str:
    return f"IF(ISNUMBER({{{key}}}),IF({condition},{then},{otherwise}),{otherwise})"


_FORMULAS = {
    "competing": 'IF({competes}=1,{lifetime},"")',
    "lowest": _if_a_number("competing", "{competing}<=MIN({all_competing})+" + _ROUNDING, "N({build})"),
    "close": _if_a_number("competing", f"{{competing}}-MIN({{all_competing}})<={_ALLOWANCE}+{_ROUNDING}", "N({build})"),
    "simplest": _if_a_number("close", "{close}<=MIN({all_close})", "{competing}"),
    "is_best": _if_a_number("simplest", "{simplest}<=MIN({all_simplest})+" + _ROUNDING, "1", "0"),
}


def choice_cells(columns: list[Cells], competes: list[bool], margin: float) -> list[Cells]:
    """For each column, today's first."""
    lifetimes = {at: _number(cells["lifetime"]) for at, cells in enumerate(columns) if competes[at]}
    builds = {at: _number(columns[at].get("build", Cell(0))) for at in lifetimes}
    least = min(lifetimes.values())
    rounding = least * TIE
    lowest = {at: builds[at] for at, cost in lifetimes.items() if cost <= least + rounding}
    allowance = {at: min(margin * least, min(lowest.values()) - build) for at, build in builds.items()}
    close = {at: builds[at] for at, cost in lifetimes.items() if cost - least <= allowance[at] + rounding}
    simplest = {at: lifetimes[at] for at, build in close.items() if build <= min(close.values())}
    values = {"competing": lifetimes, "lowest": lowest, "close": close, "simplest": simplest}

    def cells_of(at: int) -> Cells:
        is_best = at in simplest and simplest[at] <= min(simplest.values()) + rounding
        return {
            "competes": Cell(int(competes[at]), look="input" if at else "fixed"),
            **{key: Cell(found.get(at, ""), _FORMULAS[key]) for key, found in values.items()},
            "is_best": Cell(int(is_best), _FORMULAS["is_best"]),
        }

    return [cells_of(at) for at in range(len(columns))]


def _number(cell: Cell) -> float:
    return cell.value if isinstance(cell.value, int | float) else 0
