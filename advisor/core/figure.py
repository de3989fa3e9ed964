"""A value that remembers how it was worked out.

The method's formulas are written once, over `Num`. Given floats they give a float, given arrays they price many
draws at once, and given Figures they also leave their working, so an explanation can't drift from its result.
"""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, fields, is_dataclass, replace
from functools import reduce
from operator import add
from typing import Any, TypeVar, cast

import numpy as np

Num = Any  # a float, an array with an entry for each draw, or a Figure
T = TypeVar("T")

_SUM, _PRODUCT, _POWER, _ATOM = range(4)


@dataclass(slots=True, eq=False)
class Figure:
    value: float
    label: str = ""
    unit: str = "number"
    formula: str = ""  # such as "{0} × {1}", over the operands; empty when `note` tells how the value came about
    operands: tuple[Num, ...] = ()
    binding: int = _ATOM
    note: str = ""
    path: str = ""  # an input's place in the document
    source: str = ""  # an input's origin: typed, default, guess, catalogue or measured
    text: str = ""  # an input that is more than one number, in words

    __array_ufunc__ = None  # makes NumPy scalars hand the operation to the Figure

    def __add__(self, other: Num) -> Num:
        return self if _is(other, 0) else _joined(self.value + raw(other), self, "+", other, _SUM)

    def __radd__(self, other: Num) -> Num:
        return self if _is(other, 0) else _joined(other + self.value, other, "+", self, _SUM)

    def __sub__(self, other: Num) -> Num:
        return self if _is(other, 0) else _joined(self.value - raw(other), self, "−", other, _SUM)

    def __rsub__(self, other: Num) -> Num:
        return _joined(other - self.value, other, "−", self, _SUM)

    def __mul__(self, other: Num) -> Num:
        if _is(other, 0) and not math.isnan(self.value):
            return 0
        return self if _is(other, 1) else _joined(self.value * raw(other), self, "×", other, _PRODUCT)

    def __rmul__(self, other: Num) -> Num:
        if _is(other, 0) or _is(other, 1):
            return self * other
        return _joined(other * self.value, other, "×", self, _PRODUCT)

    def __truediv__(self, other: Num) -> Num:
        return _joined(self.value / raw(other), self, "÷", other, _PRODUCT)

    def __rtruediv__(self, other: Num) -> Num:
        return _joined(other / self.value, other, "÷", self, _PRODUCT)

    def __pow__(self, other: Num) -> Num:
        if _is(other, 0) or _is(other, 1):
            return self if other else 1
        return _joined(self.value ** raw(other), self, "^", other, _POWER)

    def __rpow__(self, other: Num) -> Num:
        return _joined(other**self.value, other, "^", self, _POWER)


_NEVER_NOTHING = (np.ndarray, Figure)


def _is(number: Num, constant: int) -> bool:
    return type(number) is not Figure and number == constant


def _joined(value: float, left: Num, sign: str, right: Num, binding: int) -> Figure:
    def slot(index: int, operand: Num, needs: int) -> str:
        loose = type(operand) is Figure and not operand.label and operand.binding < needs
        return f"({{{index}}})" if loose else f"{{{index}}}"

    # a − (b − c) and (a ^ b) ^ c need their brackets even around an operand that binds as tightly as the sign does.
    left_needs = binding + 1 if sign == "^" else binding
    right_needs = binding + 1 if sign in "−÷^" else binding
    formula = f"{slot(0, left, left_needs)} {sign} {slot(1, right, right_needs)}"
    return Figure(value, formula=formula, operands=(left, right), binding=binding)


def raw(number: Num) -> Any:
    return number.value if type(number) is Figure else number


def known(number: Num) -> float | None:
    """A result for JSON. NaN stands for "no price" or "never" inside the core, and null outside."""
    value = float(raw(number))
    return value + 0.0 if math.isfinite(value) else None


def plain(thing: T) -> T:
    """A dataclass with its Figures, at any depth, as bare numbers."""
    if type(thing) is tuple:
        return cast(T, tuple(plain(item) for item in cast(tuple[Any, ...], thing)))
    if type(thing) is Figure or not is_dataclass(thing) or isinstance(thing, type):
        return raw(thing)
    return replace(thing, **{field.name: plain(getattr(thing, field.name)) for field in fields(thing) if field.init})


def named(number: Num, label: str, unit: str, note: str = "") -> Num:
    """Give a result a line of its own in the working."""
    if type(number) is not Figure:
        return number
    if number.label:
        return Figure(number.value, label, unit, "{0}", (number,), note=note)
    return Figure(number.value, label, unit, number.formula, number.operands, note=note)


def derived(value: Any, label: str, unit: str, note: str, *operands: Num) -> Num:
    """A result that no short formula gives, such as a percentile. The note says how it follows from the operands."""
    traced = tuple(operand for operand in operands if type(operand) is Figure)
    return Figure(float(value), label, unit, operands=traced, note=note) if traced else value


def where(condition: Any, chosen: Num, otherwise: Num) -> Num:
    if isinstance(condition, np.ndarray) and condition.ndim:
        return np.where(condition, chosen, otherwise)
    return chosen if condition else otherwise


def larger(first: Num, second: Num) -> Num:
    value = np.maximum(raw(first), raw(second))
    if type(first) is Figure or type(second) is Figure:
        return Figure(float(value), formula="max({0}, {1})", operands=(first, second))
    return value


def smaller(first: Num, second: Num) -> Num:
    value = np.minimum(raw(first), raw(second))
    if type(first) is Figure or type(second) is Figure:
        return Figure(float(value), formula="min({0}, {1})", operands=(first, second))
    return value


def highest(draws: Any) -> Any:
    """Of an array, or the one number. On a number, NumPy's own function takes twenty times as long."""
    return draws.max() if isinstance(draws, np.ndarray) else draws


def lowest(draws: Any) -> Any:
    return draws.min() if isinstance(draws, np.ndarray) else draws


def total(terms: Iterable[Num]) -> Num:
    """Like `sum`, but a long one stays a single flat formula."""
    kept = [term for term in terms if isinstance(term, _NEVER_NOTHING) or term != 0]
    if len(kept) < 3 or Figure not in map(type, kept):
        return reduce(add, kept) if kept else 0
    formula = " + ".join(f"{{{index}}}" for index in range(len(kept)))
    return Figure(sum(raw(term) for term in kept), formula=formula, operands=tuple(kept), binding=_SUM)


def workings(figures: Mapping[str, Figure]) -> dict[str, Any]:
    """The figures as plain data: `lines`, whose operands are positions in that list, and `index`, from key to line."""
    lines: list[dict[str, Any]] = []
    positions: dict[int, int] = {}

    def spelled(number: Num, operands: list[int]) -> str:
        if type(number) is not Figure:
            return f"{number:.12g}"
        if not number.label:
            return number.formula.format(*(spelled(operand, operands) for operand in number.operands))
        if (position := place(number)) not in operands:
            operands.append(position)
        return f"{{{operands.index(position)}}}"

    def place(figure: Figure) -> int:
        if id(figure) not in positions:
            operands: list[int] = []
            formula = figure.formula.format(*[spelled(operand, operands) for operand in figure.operands])
            rests_on = {figure.source, *(source for at in operands for source in lines[at]["rests_on"])} - {""}
            line = {"label": figure.label, "unit": figure.unit, "value": known(figure), "operands": operands}
            told = {key: getattr(figure, key) for key in ("note", "path", "source", "text")} | {"formula": formula}
            positions[id(figure)] = len(lines)
            lines.append(line | {"rests_on": sorted(rests_on)} | {key: text for key, text in told.items() if text})
        return positions[id(figure)]

    return {"index": {key: place(figure) for key, figure in figures.items()}, "lines": lines}
