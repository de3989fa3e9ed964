"""A record as data: what a revision freezes, and the JSON file that holds a whole record."""

import datetime
from collections.abc import Iterator
from dataclasses import replace
from typing import Annotated, Any, Literal, Self, get_args

from pydantic import AfterValidator, AwareDatetime, BaseModel, ConfigDict, Field, GetPydanticSchema, model_validator

from advisor import catalogue
from advisor.core.analysis.course import CountsAs, Course, Month, Progress
from advisor.core.analysis.recheck import Recheck, recheck
from advisor.core.document.inputs import Input
from advisor.core.document.prices import Listing
from advisor.core.document.runs import Runs
from advisor.core.document.schema import Document, Sources, Task
from advisor.core.questions.rule import MODEL_LED
from advisor.core.report.paths_evidence import PathsEvidence, paths_evidence
from advisor.core.report.pilot_plan import Plan
from advisor.core.report.reading import baseline, is_new, shown_name
from advisor.core.report.result import OptionResult, Result, option_named
from advisor.core.resolving.resolve import parse
from advisor.records.ceiling import above_the_ceiling
from advisor.records.risks import LEAK_WARNING, Risk, can_leak, in_words

RECORD_FORMAT = 1
MONTH_PATTERN = r"^(19|20|21)[0-9]{2}-(0[1-9]|1[0-2])$"
Status = Literal["proposed", "accepted", "rejected", "deprecated", "superseded"]
STATUSES = get_args(Status)
_OF_THE_CURRENCY = ("currency", "dollar_rate")
_BY_TODAYS_METHOD = (
    "It was saved before announced price changes were counted, and before a cache write cost at least the input. "
    "Counting those, "
)


def _text(unit: str) -> AfterValidator:
    return AfterValidator(lambda text: Input("", unit).check(text) and text)


Name = Annotated[str, _text("text")]
Prose = Annotated[str, _text("prose")]
Amount = Annotated[float, Field(ge=0, le=1e12)]
# A stored result is kept key for key. It is validated once, when it comes from outside.
_AS_GIVEN = GetPydanticSchema(lambda _, handler: handler(dict[str, Any]))


def _left_out_when_unset(**limits: Any) -> Any:
    """A key that the first format lacks is written only when it says something."""
    return Field(exclude_if=lambda value: not value, **limits)


class Data(BaseModel):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)


class Safeguard(Data):
    text: Prose
    ticked: bool


class AwaitedPilot(Data):
    """The plan of a pilot that a proposed record waits for."""

    owner: Name
    due: datetime.date
    plan: Plan


class Objection(Data):
    text: Prose
    name: Name = ""  # only if its author chose to give it
    late: Annotated[bool, _left_out_when_unset()] = False  # sent after the reveal
    withdrawn: Annotated[bool, _left_out_when_unset()] = False  # its author agreed when asked again


Vote = Literal["yes", "no", "unsure", "agree", "go_along", "object", "code", "judgment", "open", "person"]


class Poll(Data):
    """One thing that a room was asked, and what it said."""

    kind: Literal["question", "estimate", "choice"]
    asked: Prose
    asked_at: AwareDatetime
    counts: dict[Vote, Annotated[int, Field(ge=0, le=100_000)]] = {}
    estimates: list[Amount] = []  # lowest first
    unit: Literal["tasks", "minutes", "hours", "share", "number"] = "number"
    objections: list[Objection] = []
    outcome: Prose = ""  # what the review took, on the asking that it took it from
    findings: Annotated[list[Prose], _left_out_when_unset()] = []  # what the reveal said, and each later weighing
    outdated: Annotated[bool, _left_out_when_unset()] = False  # by an edit since the last of those, or since the vote
    overruled: Annotated[bool, _left_out_when_unset()] = False
    option: Annotated[Name, _left_out_when_unset()] = ""  # the id of the option that was voted on, or "today"

    @property
    def in_order(self) -> list[tuple[str, int]]:
        return [(vote, self.counts[vote]) for vote in get_args(Vote) if vote in self.counts]

    @property
    def is_divided(self) -> bool:
        return len(set(self.estimates)) > 1 or sum(count > 0 for count in self.counts.values()) > 1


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
    risks: Annotated[list[Risk], _left_out_when_unset()] = []
    awaited_pilot: Annotated[AwaitedPilot | None, _left_out_when_unset()] = None
    polls: Annotated[list[Poll], _left_out_when_unset()] = []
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
    def has_a_calendar(self) -> bool:
        return self.method_version >= 3

    @property
    def chosen_id(self) -> str:
        return self.entry.get("id", self.chosen) if self.entry else self.chosen

    @property
    def risk_words(self) -> list[str]:
        return in_words(self.risks)

    @property
    def leak_warning(self) -> str:
        return LEAK_WARNING if can_leak(self.risks) else ""

    @property
    def not_committed_to(self) -> list[str]:
        return [safeguard.text for safeguard in self.safeguards if not safeguard.ticked]

    @property
    def waits_for(self) -> AwaitedPilot | None:
        """Once its status has changed, the team has decided without the pilot."""
        return self.awaited_pilot if self.status == "proposed" else None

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
    def currency(self) -> str:
        return self.results["currency"]

    @property
    def dollar_rate(self) -> float:
        task = Task.model_validate(
            {key: value for key, value in (self.document.get("task") or {}).items() if key in _OF_THE_CURRENCY}
        )
        return float(task.dollar_rate)

    def without_a_needless_acceptance(self) -> Self:
        """Only a bill that a model can run up needs someone to accept it."""
        entry = self.entry
        if entry and (not entry["bounded"] or set(MODEL_LED) & set(entry["shapes"])):
            return self
        return self.model_copy(update={"cost_accepted_by": ""})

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

    @property
    def _by_its_own_method(self) -> dict[str, Any]:
        """Before the third method, a build took no time."""
        options = self.document.get("options")
        if self.has_a_calendar or not isinstance(options, list):
            return self.document
        return self.document | {
            "options": [each | {"build_months": 0} if isinstance(each, dict) else each for each in options]
        }

    def as_saved(self) -> Document:
        """The document, at the prices that it was saved with."""
        return parse(self._by_its_own_method, Sources(self.saved_listing, _no_paths))

    def paths(self) -> PathsEvidence | None:
        """From the logs that it stored."""
        logs = (step.get("runs") for option in self.document["options"] for step in option.get("steps", []))
        return (
            paths_evidence(self.as_saved()) if any(isinstance(log, dict) and "paths" in log for log in logs) else None
        )

    def at_todays_prices(self, by_todays_method: bool = False) -> tuple[Document, list[str]]:
        """A listing is read by the rules that it was saved under, so that a new rule alone overturns nothing."""
        gone = []

        def listing(model_id: str, batch: bool) -> Listing:
            try:
                found = catalogue.listing(model_id, batch)
                if catalogue.is_priced(found.prices):
                    is_of_the_first_method = self.saved_listing(model_id, batch).later is None
                    return replace(found, later=None) if is_of_the_first_method and not by_todays_method else found
            except ValueError:
                pass
            gone.append(f"The catalogue no longer has that price for {model_id}, so its saved price is used.")
            return self.saved_listing(model_id, batch)

        return parse(self._by_its_own_method, Sources(listing, _no_paths)), gone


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
    fees: Annotated[Amount | None, Field(exclude_if=lambda fees: fees is None)] = None
    counts_as: Annotated[CountsAs, Field(exclude_if=lambda counts_as: counts_as == "whole")] = "whole"
    entered_by: Name = ""
    # What the figures are of. A month that doesn't say is of the latest revision's choice, and in its currency.
    option: Annotated[Name | None, _left_out_when_unset()] = None
    option_id: Annotated[Name | None, _left_out_when_unset()] = None  # unless it is known by that name
    currency: Annotated[str | None, _left_out_when_unset(pattern="^[A-Z]{3}$")] = None
    dollar_rate: Annotated[float | None, _left_out_when_unset(gt=1e-9, le=1e12)] = None

    @model_validator(mode="after")
    def _handoffs_are_tasks(self) -> Self:
        if self.handoffs is not None and self.volume is not None and self.handoffs > self.volume:
            raise ValueError("has more hand-offs than tasks")
        return self

    @property
    def has_an_options_figures(self) -> bool:
        """Any but the volume, which is the task's."""
        figures = (self.model_bill, self.fees, self.handoffs, self.build_hours, self.runs)
        return any(figure is not None for figure in figures)

    @property
    def of_option(self) -> str | None:
        """The option's lasting id."""
        return self.option_id or self.option

    def is_of_another_than(self, revision: RevisionData) -> bool:
        return self.has_an_options_figures and self.of_option not in (None, revision.chosen_id)

    def is_like(self, revision: RevisionData) -> bool:
        """Whether figures that are meant for that revision can be added to it."""
        in_its_currency = self.currency in (None, revision.currency) or not self.has_an_options_figures
        return in_its_currency and not self.is_of_another_than(revision)

    def measured_under(self, revision: RevisionData) -> Self:
        """With that revision's choice and currency, unless it has its own."""
        theirs = {"option": revision.chosen, "currency": revision.currency, "dollar_rate": revision.dollar_rate}
        if self.option is None and revision.chosen_id != revision.chosen:
            theirs["option_id"] = revision.chosen_id
        return self.model_copy(update={key: value for key, value in theirs.items() if getattr(self, key) is None})

    def measured(self) -> Month:
        runs = Runs.from_inline(self.runs) if self.runs else None
        figures = (self.volume, self.model_bill, self.handoffs, self.build_hours, runs, self.fees)
        return Month(self.month, *figures, self.counts_as)

    def measured_for(self, revision: RevisionData) -> Month:
        """What it says of that revision's choice, in that revision's currency."""
        if self.of_option not in (None, revision.chosen_id):
            return Month(self.month, self.volume, counts_as=self.counts_as, is_of_another_option=True)
        if self.currency in (None, revision.currency):
            return self.measured()
        rate = revision.dollar_rate / (self.dollar_rate or 1)
        bill, fees = (amount and amount * rate for amount in (self.model_bill, self.fees))
        return replace(self.measured(), model_bill=bill, fees=fees)


class ProgressData(Data):
    """What the team has said of how far the record has come."""

    start_month: str | None = Field(None, pattern=MONTH_PATTERN)  # None for that of its first acceptance
    went_live: str | None = Field(None, pattern=MONTH_PATTERN)
    build_finished: bool = False
    option_id: Name | None = None  # what went live, or was built
    said_by: Name = ""

    @classmethod
    def as_it_was_inferred(cls, revision: RevisionData, actuals: list[ActualData]) -> Self:
        """The first two methods never asked, and took an option to be built and live once a month showed it running."""

        def shows_it_running(month: ActualData) -> bool:
            has_run = any(measure is not None for measure in (month.model_bill, month.handoffs, month.runs))
            return has_run or (month.volume is not None and not month.build_hours)

        own = [month for month in actuals if month.of_option in (None, revision.chosen_id)]
        first = min((month.month for month in own if shows_it_running(month)), default=None)
        return cls(went_live=first, build_finished=first is not None, option_id=revision.chosen_id)

    def of_the_choice(self, revision: RevisionData) -> Self:
        """That one option went live says nothing of another."""
        if self.option_id in (None, revision.chosen_id):
            return self
        return type(self)(start_month=self.start_month)


class Reference(Data):
    number: int
    title: Name


class Import(Data):
    by: Name
    at: AwareDatetime
    number_before: int | None
    differences: list[Prose]  # between its results and a recomputation


class Later(Data):
    """A record's latest revision, as told beside an earlier one."""

    number: int
    status: Status
    chosen: Name


class RecordFile(Data):
    record_format: Literal[1] = 1
    number: int | None = None
    supersedes: Reference | None = None
    superseded_by: Reference | None = None
    overturned: Annotated[bool, _left_out_when_unset()] = False  # by its last recheck
    later: Annotated[Later | None, _left_out_when_unset()] = None  # when the file has only an earlier revision
    imports: list[Import] = []
    revisions: list[RevisionData] = Field(min_length=1)  # oldest first
    actuals: list[ActualData] = []
    progress: ProgressData = ProgressData()

    @model_validator(mode="after")
    def _says_what_an_earlier_release_inferred(self) -> Self:
        if "progress" not in self.model_fields_set and not self.latest.has_a_calendar:
            self.progress = ProgressData.as_it_was_inferred(self.latest, self.actuals)
        return self

    @property
    def latest(self) -> RevisionData:
        return self.revisions[-1]

    @property
    def start_month(self) -> str:
        first = next((revision for revision in self.revisions if revision.status == "accepted"), self.latest)
        return self.progress.start_month or f"{first.saved_at:%Y-%m}"

    def course(self) -> Course:
        """Of the latest revision's choice."""
        revision, said = self.latest, self.progress.of_the_choice(self.latest)
        progress = Progress(self.start_month, said.went_live, said.build_finished, revision.has_a_calendar)
        months = [actual.measured_for(revision) for actual in self.actuals]
        return Course.of(revision.as_saved(), revision.chosen, months, progress)

    def recheck(self, newest_log: Runs | None = None) -> Recheck:
        revision, course = self.latest, self.course()
        today, notes = revision.at_todays_prices()

        def at(prices: Document) -> Recheck:
            return recheck(course, prices, revision.results, newest_log)

        found = at(today)
        if not found.overturned and any(
            model.listing and model.listing.later is None for model in today.models.values()
        ):
            by_todays_method = at(revision.at_todays_prices(by_todays_method=True)[0])
            if by_todays_method.overturned:
                found.needs_a_look.append(_BY_TODAYS_METHOD + by_todays_method.sentence.removeprefix("Overturned: "))
        if revision.has_a_calendar and revision.entry and revision.cost_accepted_by:
            flagged = found.notes if found.overturned else found.needs_a_look
            flagged.extend(above_the_ceiling(course, revision.entry, revision.cost_accepted_by))
        found.notes.extend(dict.fromkeys([*notes, *self._notes_on_the_actuals()]))
        return found

    def _notes_on_the_actuals(self) -> Iterator[str]:
        revision = self.latest
        for actual in self.actuals:
            if actual.is_of_another_than(revision):
                earlier = shown_name(revision.results, str(actual.option))
                counted = "" if revision.has_a_calendar else ": only those months' volume counts here"
                yield f"What was measured of {earlier} stays with it{counted}."
            elif (actual.model_bill is not None or actual.fees is not None) and actual.currency not in (
                None,
                revision.currency,
            ):
                yield f"Bills in {actual.currency} are converted to {revision.currency} at the record's dollar rates."
