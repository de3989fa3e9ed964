"""A record as data: what a revision freezes, and the JSON file that holds a whole record."""

import datetime
import math
from collections.abc import Iterator
from typing import Annotated, Any, Literal, Self, get_args

from pydantic import AfterValidator, AwareDatetime, BaseModel, ConfigDict, Field, ValidationError, model_validator

from advisor import catalogue
from advisor.core.assess import METHOD_VERSION, Assessment, assess
from advisor.core.document import TODAY, Document, DocumentError, Sources, parse
from advisor.core.inputs import Input
from advisor.core.prices import Listing
from advisor.core.recheck import Month, Recheck, recheck
from advisor.core.runs import Runs
from advisor.core.wording import BY_HAND_NAME, SHAPE_WORDS
from advisor.decision_file import FileError, loads, with_runs
from advisor.record_schema import Prices, Results, Workings, fits

RECORD_FORMAT = 1
MAX_TYPED_BYTES = 96 * 2**20  # a revision holds the working of every figure
Status = Literal["proposed", "accepted", "rejected", "deprecated", "superseded"]
STATUSES = get_args(Status)


def _text(unit: str) -> AfterValidator:
    return AfterValidator(lambda text: Input("", unit).check(text) and text)


Name, Prose = Annotated[str, _text("text")], Annotated[str, _text("prose")]
Amount = Annotated[float, Field(ge=0, le=1e12)]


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
    advised: Name  # likewise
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
    results: dict[str, Any]
    workings: dict[str, Any]

    @property
    def entry(self) -> dict[str, Any] | None:
        """The chosen option's results. None when the task stays by hand."""
        return next((entry for entry in self.results["options"] if entry["name"] == self.chosen), None)

    @property
    def chosen_name(self) -> str:
        return BY_HAND_NAME if self.chosen == TODAY else self.chosen

    @property
    def advised_name(self) -> str:
        return BY_HAND_NAME if self.advised == TODAY else self.advised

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

    month: str = Field(pattern=r"^(19|20|21)[0-9]{2}-(0[1-9]|1[0-2])$")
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


def advice(results: dict[str, Any]) -> str:
    """What the page advises: the winner, or until there is one, the verdict's option if that could pay."""
    headline = results["headline"]
    own = next((entry for entry in results["options"] if entry["name"] == headline["verdict_option"]), None)
    return str(headline["winner"] or (own["name"] if own and not own["excluded"] and own["saving"] > 0 else TODAY))


def safeguards_of(results: dict[str, Any], chosen: str) -> list[str]:
    entries = (entry for entry in results["options"] if entry["name"] == chosen and not entry["quote"])
    shapes = dict.fromkeys(shape for entry in entries for shape in entry["shapes"])
    return [text for shape in shapes for text in SHAPE_WORDS[shape].safeguards]


def frozen(given: dict[str, Any], assessment: Assessment) -> dict[str, Any]:
    """The part of a revision that comes from the decision. `given` is its document, with any logs inline."""
    return {
        "title": assessment.document.title,
        "advised": advice(assessment.result),
        "method_version": METHOD_VERSION,
        "document": given,
        "prices": assessment.prices(),
        "results": assessment.result,
        "workings": assessment.workings(),
    }


def proposed(given: dict[str, Any], document: Document) -> RecordFile:
    """A decision file as a record that nobody has decided on yet, with `best` as its outcome."""
    logs = iter([step.runs for option in document.options for step in option.steps if getattr(step, "runs", None)])  # type: ignore[union-attr]
    assessment = assess(document)
    best = assessment.result["best"]
    revision = RevisionData(
        **frozen(with_runs(given, lambda _: next(logs).to_inline()), assessment) | {"advised": best},  # type: ignore[union-attr]
        number=1,
        saved_at=datetime.datetime.now(datetime.UTC).replace(microsecond=0),
        chosen=best,
        cost_accepted_by=document.cost_accepted_by or "",
        safeguards=[Safeguard(text=text, ticked=False) for text in safeguards_of(assessment.result, best)],
    )
    return RecordFile(revisions=[revision])


def load_either(content: bytes) -> Any:
    """A record or a decision file as plain data, each held to its own limit."""
    mentions_a_record = any("record_format".encode(encoding) in content for encoding in ("utf-8", "utf-16-le"))
    return loads(content, MAX_TYPED_BYTES) if mentions_a_record else loads(content)


def is_record(given: Any) -> bool:
    return isinstance(given, dict) and "record_format" in given


def read_record(given: Any) -> RecordFile:
    """Validate a record that comes from outside. Raises FileError, which names the key and the cause."""
    if not is_record(given):
        raise FileError("This is not an exported record: it has no record_format. Export one from a record's page.")
    if type(stated := given["record_format"]) is int and stated > RECORD_FORMAT:
        raise FileError(f"record_format is {stated}, newer than the {RECORD_FORMAT} that this version reads. Upgrade.")
    where = ""
    try:
        record = RecordFile.model_validate(given)
        if [revision.number for revision in record.revisions] != list(range(1, len(record.revisions) + 1)):
            raise ValueError("revisions must be numbered from 1, in order")
        if len({actual.month for actual in record.actuals}) < len(record.actuals):
            raise ValueError("actuals has a month twice")
        for position, actual in enumerate(record.actuals):
            where = f"actuals.{position}.runs "
            actual.measured()
        for position, revision in enumerate(record.revisions):
            for key, kind in (("prices", Prices), ("results", Results), ("workings", Workings)):
                where = f"revisions.{position}.{key}."
                fits(kind, getattr(revision, key))
            where = f"revisions.{position}.document."
            names = [option.name for option in revision.as_saved().options]
            where = f"revisions.{position}."
            if names != [entry["name"] for entry in revision.results["options"]]:
                raise ValueError("results doesn't list the document's options")
            if revision.chosen not in (TODAY, *names):
                raise ValueError("chosen is not one of the options")
    except ValidationError as error:
        found = error.errors()[0]
        key = where + ".".join(str(part)[:80] for part in found["loc"])
        raise FileError(f"{key.rstrip('.')} is not valid: {found['msg'].removeprefix('Value error, ')}.") from None
    except (DocumentError, ValueError) as error:
        raise FileError(f"{where}{str(error).splitlines()[0].rstrip('.')}.") from None
    return record


def recomputed_differences(record: RecordFile) -> list[str]:
    """Where a revision's stored figures aren't what its own document and prices give."""
    told = []
    for revision in record.revisions:
        fresh = assess(revision.as_saved())
        ours, theirs = (
            {key: workings["lines"][line]["value"] for key, line in workings["index"].items()}
            for workings in (fresh.workings(), revision.workings)
        )
        found = [
            *_differing(revision.results, fresh.result, "results"),
            *_differing(revision.prices, fresh.prices(), "prices"),
            *_differing(theirs, ours, "workings"),
        ]
        if found:
            method = f", under method {revision.method_version}" * (revision.method_version != METHOD_VERSION)
            more = f", and {len(found) - 1:,} more figures differ" * (len(found) > 1)
            told.append(f"Revision {revision.number}{method}: {found[0]}{more}.")
    return told


def _differing(stored: Any, fresh: Any, key: str) -> Iterator[str]:
    if isinstance(stored, dict) and isinstance(fresh, dict):
        for name in stored.keys() & fresh.keys() if key == "workings" else [name for name in stored if name in fresh]:
            yield from _differing(stored[name], fresh[name], f"{key}.{name}")
    elif isinstance(stored, list) and isinstance(fresh, list) and len(stored) == len(fresh):
        for position, (theirs, ours) in enumerate(zip(stored, fresh, strict=True)):
            yield from _differing(
                theirs, ours, f"{key}.{ours.get('name', position) if isinstance(ours, dict) else position}"
            )
    elif not _same(stored, fresh):
        yield f"{key} is {_brief(stored)}, and recomputes as {_brief(fresh)}"


def _same(stored: Any, fresh: Any) -> bool:
    numbers = all(isinstance(value, int | float) and abs(value) < 1e300 for value in (stored, fresh))
    return math.isclose(stored, fresh, rel_tol=1e-6, abs_tol=1e-12) if numbers else bool(stored == fresh)


def _brief(value: Any) -> str:
    return f"{value:.7g}" if isinstance(value, float) else repr(value)[:120]
