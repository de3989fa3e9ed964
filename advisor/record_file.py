"""A record as data: what a revision freezes, and the JSON file that holds a whole record."""

import datetime
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict

from advisor.core.assess import METHOD_VERSION, Assessment

RECORD_FORMAT = 1
Status = Literal["proposed", "accepted", "rejected", "deprecated", "superseded"]


class Data(BaseModel):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)


class Safeguard(Data):
    text: str
    ticked: bool


class RevisionData(Data):
    number: int
    saved_at: datetime.datetime
    saved_by: str = ""
    title: str
    status: Status = "proposed"
    chosen: str  # an option's name, or "today"
    reason: str = ""  # why the team overruled the advice
    deciders: list[str] = []
    cost_accepted_by: str = ""
    context: str = ""
    consequences: str = ""
    review_on: datetime.date | None = None
    safeguards: list[Safeguard] = []
    method_version: int
    document: dict[str, Any]  # with its logs' numbers inline
    prices: dict[str, Any]
    results: dict[str, Any]
    workings: dict[str, Any]


class ActualData(Data):
    """What one month really came to. A figure that wasn't measured is null."""

    month: str  # such as 2027-01
    volume: float | None = None
    model_bill: float | None = None
    handoffs: float | None = None  # a count of tasks
    build_hours: float | None = None  # spent in that month
    runs: dict[str, Any] | None = None  # a log's numbers, inline
    entered_by: str = ""


class Reference(Data):
    number: int
    title: str


class RecordFile(Data):
    record_format: Literal[1] = 1
    number: int | None = None
    supersedes: Reference | None = None
    superseded_by: Reference | None = None
    revisions: list[RevisionData]  # oldest first
    actuals: list[ActualData] = []

    @property
    def latest(self) -> RevisionData:
        return self.revisions[-1]


def frozen(given: dict[str, Any], assessment: Assessment) -> dict[str, Any]:
    """The part of a revision that comes from the decision. `given` is its document, with any logs inline."""
    return {
        "title": assessment.document.title,
        "method_version": METHOD_VERSION,
        "document": given,
        "prices": assessment.prices(),
        "results": assessment.result,
        "workings": assessment.workings(),
    }
