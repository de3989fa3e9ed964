"""Which of two options is the better buy."""

from typing import Any, NamedTuple

from advisor.core.pricing.money import TIE


class Cost(NamedTuple):
    """Each is a number, or an array of draws."""

    lifetime: Any
    build: Any


def beats(challenger: Cost, holder: Cost) -> Any:
    """The lower lifetime cost wins, and then the smaller build. When both are equal, the holder keeps its place."""
    cheaper = challenger.lifetime < holder.lifetime * (1 - TIE)
    as_cheap = challenger.lifetime <= holder.lifetime * (1 + TIE)
    return cheaper | (as_cheap & (challenger.build < holder.build))
