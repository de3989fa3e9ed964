"""A record that comes from outside: read, validated, and held against a recomputation."""

import io
import math
from collections.abc import Iterator
from typing import Any

from pydantic import ValidationError

from advisor.core.assess import METHOD_VERSION, assess
from advisor.core.document.schema import TODAY, Document
from advisor.core.report.reading import is_pipeline
from advisor.core.report.result import Result
from advisor.deadline import deadline
from advisor.drafts.decision_file import loads
from advisor.drafts.draft import without_keys
from advisor.files.encoding import encoding_of
from advisor.files.errors import FileError
from advisor.records.data import RECORD_FORMAT, RecordFile
from advisor.records.schema import Prices, StoredResult, Workings, fits

MAX_TYPED_BYTES = 96 * 2**20  # a revision holds the working of every figure
_OF_A_PIPELINES_STEP = {"does", "ruled_out", "build_hours", "handed_share", "monthly", "gain"}


def load_either(content: bytes) -> Any:
    """A record or a decision file as plain data, each held to its own limit."""
    mentions_a_record = "record_format" in content.decode(encoding_of(io.BytesIO(content)), "replace")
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
            for key, kind in (("prices", Prices), ("results", StoredResult), ("workings", Workings)):
                where = f"revisions.{position}.{key}."
                fits(kind, getattr(revision, key))
            where = f"revisions.{position}.document."
            revision.document = without_keys(revision.document)
            document = revision.as_saved()
            names = [option.name for option in document.options]
            where = f"revisions.{position}."
            if names != [entry["name"] for entry in revision.results["options"]]:
                raise ValueError("results doesn't list the document's options")
            if revision.chosen not in (TODAY, *names):
                raise ValueError("chosen is not one of the options")
            if not _has_its_board(revision.results, document):
                raise ValueError("results doesn't list the document's board, or the steps of its pipelines")
    except ValidationError as error:
        found = error.errors()[0]
        key = where + ".".join(str(part)[:80] for part in found["loc"])
        raise FileError(f"{key.rstrip('.')} is not valid: {found['msg'].removeprefix('Value error, ')}.") from None
    except ValueError as error:
        raise FileError(f"{where}{str(error).splitlines()[0].rstrip('.')}.") from None
    return record


def _has_its_board(results: Result, document: Document) -> bool:
    rows = [row.name for row in document.board]
    listed = [[row["name"] for row in part] for part in (results.get("board", []), results["verdict"].get("steps", []))]
    does = [[step.get("does") for step in entry["steps"] if "does" in step] for entry in results["options"]]
    pipelines = {entry["name"]: entry["steps"] for entry in results["options"] if is_pipeline(entry)}
    advice = results["headline"].get("board")
    return (
        listed == [rows, rows]
        and does == [[step.does for step in option.steps if step.does] for option in document.options]
        and all(step.keys() >= _OF_A_PIPELINES_STEP for steps in pipelines.values() for step in steps)
        and (advice is None or advice["option"] in pipelines)
    )


def recomputed_differences(record: RecordFile) -> list[str]:
    """Where a revision's stored figures aren't what its own document and prices give."""
    told = []
    for revision in record.revisions:
        is_whole = revision.method_version == METHOD_VERSION and not revision.results.get("left_out")
        fresh = assess(revision.as_saved(), explore=is_whole, time_is_up=deadline())
        ours, theirs = (
            {key: workings["lines"][line]["value"] for key, line in workings["index"].items()}
            for workings in (fresh.workings(), revision.workings)
        )
        results: Any = revision.results
        if not is_whole or fresh.result.get("left_out"):
            results = _costs_only(revision.results)
            theirs = {key: value for key, value in theirs.items() if not key.endswith(".extra_payback.months")}
        found = [
            *_differing(results, fresh.result, "results"),
            *_differing(revision.prices, fresh.prices(), "prices"),
            *_differing(theirs, ours, "workings"),
        ]
        if found:
            more = f", and {len(found) - 1:,} more figures differ" if len(found) > 1 else ""
            told.append(f"Revision {revision.number}: {found[0]}{more}.")
    return told


def _costs_only(results: Result) -> dict[str, Any]:
    """What every method prices alike. Which option is best, and all that follows from that, is each method's own."""

    def only(table: Any, keys: tuple[str, ...]) -> dict[str, Any]:
        return {key: table[key] for key in keys}

    of_an_option = ("build", "saving", "payback_months", "lifetime", "run", "monthly", "steps", "excluded")
    return only(results, ("currency", "per_month", "life_months")) | {
        "today": only(results["today"], ("monthly", "lifetime")),
        "options": [only(entry, of_an_option) for entry in results["options"]],
    }


def _differing(stored: Any, fresh: Any, key: str) -> Iterator[str]:
    if isinstance(stored, dict) and isinstance(fresh, dict):
        for name in stored:
            if name in fresh:
                yield from _differing(stored[name], fresh[name], f"{key}.{name}")
    elif key == "results.flips":  # those that are equally near may stand in another order
        theirs, ours = ({flip["input"]: flip for flip in flips} for flips in (stored, fresh))
        for name in sorted(theirs.keys() | ours.keys()):
            yield from _differing(theirs.get(name), ours.get(name), f"{key}.{name}")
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
