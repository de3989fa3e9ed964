"""Each shape's small diagram, on a grid of 160 by 64. Its colour is its class in base.css, or else the accent."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Diagram:
    words: str
    calls: list[tuple[int, int]]
    code: list[tuple[int, int]]
    fixed: str  # an SVG path
    chosen: str = ""  # the paths that depend on the model's output

    @property
    def nodes(self) -> list[tuple[str, int, int]]:
        return [("call", *at) for at in self.calls] + [("code", *at) for at in self.code]


_THROUGH = "M4 32H156m-6-5 6 5-6 5"
_ENDS = "M4 32H30M130 32H156m-6-5 6 5-6 5"
_FAN_OUT, _FAN_IN = "M30 32 80 10M30 32H80M30 32 80 54", "M80 10 130 32M80 32H130M80 54 130 32"
_THREE = [(80, 10), (80, 32), (80, 54)]

DIAGRAMS = {
    "script": Diagram("Three steps of code in a row", [], [(40, 32), (80, 32), (120, 32)], _THROUGH),
    "single_call": Diagram("Code, one call, then code", [(80, 32)], [(36, 32), (124, 32)], _THROUGH),
    "chaining": Diagram(
        "Three calls in a row, with checks between", [(26, 32), (78, 32), (130, 32)], [(52, 32), (104, 32)], _THROUGH
    ),
    "routing": Diagram("A call picks one of three routes", [(30, 32), *_THREE], [], _ENDS + _FAN_IN, _FAN_OUT),
    "sectioning": Diagram(
        "Code fans out to three calls, which are merged", [*_THREE, (130, 32)], [(30, 32)], _ENDS + _FAN_OUT + _FAN_IN
    ),
    "voting": Diagram(
        "Three calls vote, and code counts", _THREE, [(130, 32)], f"{_ENDS}{_FAN_OUT}{_FAN_IN}M125 17l4 4 7-9"
    ),
    "evaluator": Diagram(
        "A draft goes to a judge, and back", [(52, 32), (108, 32)], [], _THROUGH, "M108 32C108 0 52 0 52 32"
    ),
    "orchestrator": Diagram(
        "A call plans workers, which are merged", [(30, 32), *_THREE, (130, 32)], [], _ENDS, _FAN_OUT + _FAN_IN
    ),
    "agent": Diagram(
        "A call uses tools in a loop until it stops",
        [(80, 32)],
        [(50, 8), (110, 8), (80, 57)],
        "M4 32H80M150 27l6 5-6 5",
        "M80 32H156M80 32Q50 30 50 8Q78 8 80 32Q82 8 110 8Q110 30 80 32Q62 46 80 57Q98 46 80 32",
    ),
}
_GENERIC = Diagram("Model calls between the request and the answer", [(60, 32), (100, 32)], [], _THROUGH)


def diagram_of(shape: str) -> Diagram:
    return DIAGRAMS.get(shape, _GENERIC)
