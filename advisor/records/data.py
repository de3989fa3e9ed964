"""A record as data: what a revision freezes, and the JSON file that holds a whole record."""

import datetime
from typing import Annotated, Any, Literal, Self, get_args

from pydantic import AfterValidator, AwareDatetime, BaseModel, ConfigDict, Field, GetPydanticSchema, model_validator

from advisor import catalogue
from advisor.core.analysis.actuals import Month
from advisor.core.analysis.recheck import Recheck, recheck
from advisor.core.document.inputs import Input
from advisor.core.document.prices import Listing
from advisor.core.document.runs import Runs
from advisor.core.document.schema import Document, Sources, parse
from advisor.core.report.reading import baseline, is_new, shown_name
from advisor.core.report.result import OptionResult, Result, option_named

RECORD_FORMAT = 1
MONTH_PATTERN = r"^(19|20|21)[0-9]{2}-(0[1-9]|1[0-2])$"
Status = Literal["proposed", "accepted", "rejected", "deprecated", "superseded"]
STATUSES = get_args(Status)


def _text(unit: str) -> AfterValidator:
    return AfterValidator(lambda text: Input("", unit).check(text) and text)


Name = Annotated[str, _text("text")]
Prose = Annotated[str, _text("prose")]
Amount = Annotated[float, Field(ge=0, le=1e12)]
# A stored result is kept key for key. It is validated once, when it comes from outside.
_AS_GIVEN = GetPydanticSchema(lambda _, handler: handler(dict[str, Any]))


class Data(BaseModel):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)


class Safeguard(Data):
    text: Prose
    ticked: bool


class RevisionData(Data):
    number: int = Field(ge=1, le=100_000)
    saved_at: AwareDatetime
    saved_by: Name = ""
    title: Name
    status: Status = "proposed"
    chosen: Name  # an option's name, or "today"
    advised: Name  # likewise, or empty when nothing could be recommended yet
    reason: Prose = ""  # why the team overruled the advice
    deciders: list[Name] = []
    cost_accepted_by: Name = ""
    context: Prose = ""
    consequences: Prose = ""
    review_on: datetime.date | None = None
    safeguards: list[Safeguard] = []
    method_version: int
    document: dict[str, Any]  # with its logs' numbers inline
    prices: dict[str, Any]
    results: Annotated[Result, _AS_GIVEN]
    workings: dict[str, Any]

    @property
    def entry(self) -> OptionResult | None:
        """The chosen option's results. None when the task stays by hand."""
        return option_named(self.results, self.chosen)

    @property
    def chosen_name(self) -> str:
        return shown_name(self.results, self.chosen)

    @property
    def advised_name(self) -> str:
        return shown_name(self.results, self.advised)

    @property
    def overrules(self) -> bool:
        return bool(self.advised) and self.chosen != self.advised

    @property
    def bill_accepted(self) -> str:
        """What `cost_accepted_by` accepts. A bill with a ceiling is never called open."""
        if self.entry and not self.entry["bounded"]:
            return "open-ended bill"
        return "ceiling" if self.entry and "agent" in self.entry["shapes"] else "bill"

    @property
    def monthly_cost(self) -> float | None:
        """What the choice costs to run. The value that a new product doesn't earn is no part of that."""
        if self.entry is None:
            return 0 if is_new(self.results) else self.results["today"]["monthly"]
        total = self.entry["monthly"]["total"]
        return None if total is None else total - (self.entry["monthly"].get("lost") or 0)

    @property
    def monthly_gain(self) -> float | None:
        """What the choice saves or earns, against the baseline."""
        if self.entry:
            return self.entry["saving"]
        before = baseline(self.results)["monthly"]
        return None if before is None else before - self.results["today"]["monthly"]

    def saved_listing(self, model_id: str, batch: bool) -> Listing:
        for model in self.prices.values():
            if (model.get("catalogue"), model.get("batch", False)) == (model_id, batch) and model.get("listing"):
                return Listing(**model["listing"])
        raise ValueError(f"names {model_id}, whose prices the record doesn't hold")

    def as_saved(self) -> Document:
        """The document, at the prices that it was saved with."""
        return parse(self.document, Sources(self.saved_listing, _no_paths))

    def at_todays_prices(self) -> tuple[Document, list[str]]:
        gone = []

        def listing(model_id: str, batch: bool) -> Listing:
            try:
                found = catalogue.listing(model_id, batch)
                if {"input", "output"} <= found.prices.keys():
                    return found
            except ValueError:
                pass
            gone.append(f"The catalogue no longer has that price for {model_id}, so its saved price is used.")
            return self.saved_listing(model_id, batch)

        return parse(self.document, Sources(listing, _no_paths)), gone


def _no_paths(name: str) -> Runs:
    raise ValueError("names a log, and a record must hold the log's numbers")


class ActualData(Data):
    """What one month really came to. A figure that wasn't measured is null."""

    month: str = Field(pattern=MONTH_PATTERN)
    volume: Amount | None = None
    model_bill: Amount | None = None
    handoffs: Amount | None = None  # a count of tasks
    build_hours: Amount | None = None  # spent in that month
    runs: dict[str, Any] | None = None  # a log's numbers, inline
    entered_by: Name = ""

    @model_validator(mode="after")
    def _handoffs_are_tasks(self) -> Self:
        if self.handoffs is not None and self.volume is not None and self.handoffs > self.volume:
            raise ValueError("has more hand-offs than tasks")
        return self

    def measured(self) -> Month:
        runs = Runs.from_inline(self.runs) if self.runs else None
        return Month(self.month, self.volume, self.model_bill, self.handoffs, self.build_hours, runs)


class Reference(Data):
    number: int
    title: Name


class Import(Data):
    by: Name
    at: AwareDatetime
    number_before: int | None
    differences: list[Prose]  # between its results and a recomputation


class RecordFile(Data):
    record_format: Literal[1] = 1
    number: int | None = None
    supersedes: Reference | None = None
    superseded_by: Reference | None = None
    imports: list[Import] = []
    revisions: list[RevisionData] = Field(min_length=1)  # oldest first
    actuals: list[ActualData] = []

    @property
    def latest(self) -> RevisionData:
        return self.revisions[-1]

    def recheck(self, newest_log: Runs | None = None) -> Recheck:
        revision = self.latest
        today, notes = revision.at_todays_prices()
        months = [actual.measured() for actual in self.actuals]
        found = recheck(revision.as_saved(), today, revision.results, revision.chosen, months, newest_log)
        found.notes.extend(dict.fromkeys(notes))
        return found
