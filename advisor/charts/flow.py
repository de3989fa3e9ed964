"""A job as a flow of boxes, from left to right. A page draws it with `board/_picture.html`."""

from collections.abc import Sequence
from dataclasses import dataclass

from advisor.core.display import number, percent
from advisor.core.document.schema import Document
from advisor.core.questions.rule import PERSON
from advisor.core.questions.wording import picker_name
from advisor.core.report.result import Findings, option_named


@dataclass(frozen=True)
class Box:
    name: str
    shape: str  # or "person", or empty while its question is open
    share: float
    minutes: float | None

    @property
    def picker(self) -> str:
        return picker_name(self.shape) if self.shape else "Not settled"

    @property
    def amount(self) -> str:
        return "Every task" if self.share == 1 else f"{percent(self.share)} of tasks"

    @property
    def time(self) -> str:
        return "" if self.minutes is None else f"{number(self.minutes)} min by hand"


def flow_of_the_verdict(document: Document) -> list[Box]:
    """Each row with the picker that it goes to."""
    return [
        Box(row.name, picker or "", float(row.share), float(row.minutes) if row.states("minutes") else None)
        for row, picker in zip(document.board, document.walk.pickers, strict=True)
    ]


def flow_of(result: Findings, option: str | None = None) -> list[Box]:
    """As that option does the job, if it is a pipeline. Or else as the verdict has it. Empty without a board."""
    entry, rows = option_named(result, option), result.get("board", [])
    steps = {step["does"]: step["shape"] for step in entry["steps"] if "does" in step} if entry else {}
    shapes: Sequence[str | None] = [steps.get(row["name"], PERSON) for row in rows]
    if not steps:
        shapes = [step["shape"] for step in result["verdict"].get("steps", [])]
    return [
        Box(row["name"], shape or "", row["share"], row["minutes"]) for row, shape in zip(rows, shapes, strict=True)
    ]
