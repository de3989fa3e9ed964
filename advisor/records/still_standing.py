"""What a revision's page, link and exports say of its status, given what has become of the record since."""

from typing import NamedTuple

from advisor.core.report.reading import shown_name
from advisor.records.data import Later, RecordFile, RevisionData
from advisor.records.statuses import IN_FORCE, RETIRED


class StatusNow(NamedTuple):
    status: str
    caveat: str = ""  # a sentence, when it no longer stands
    is_overturned: bool = False


def status_now(data: RevisionData, later: Later | None, overturned: bool) -> StatusNow:
    """A revision never changes, but it is not called accepted once its record isn't."""
    if later and later.status != data.status and (later.status in RETIRED or data.status == IN_FORCE):
        since = "gone back to proposed" if later.status == "proposed" else f"been {later.status}"
        return StatusNow(later.status, f"This no longer stands: the record has since {since}.")
    if later and later.chosen != data.chosen:
        instead = shown_name(data.results, later.chosen)
        status = "superseded" if data.status == IN_FORCE else data.status
        return StatusNow(status, f"This no longer stands: revision {later.number} chose {instead} instead.")
    if overturned and (later or data).status == IN_FORCE:
        return StatusNow(data.status, "This no longer stands: its last recheck overturned it.", is_overturned=True)
    if later and later.status != data.status:
        return StatusNow(data.status, f"This is an earlier revision. The latest is {later.status}.")
    if data.status in ("deprecated", "superseded"):
        return StatusNow(data.status, f"This no longer stands: it is {data.status}.")
    return StatusNow(data.status)


def status_of(record: RecordFile) -> StatusNow:
    return status_now(record.latest, record.later, record.overturned)


def links_to_others(record: RecordFile) -> dict[str, str]:
    """Its predecessor and its successor, by label."""
    status = (record.later or record.latest).status
    links = {
        "Proposed in place of" if status in ("proposed", "rejected") else "Supersedes": record.supersedes,
        "Superseded by": record.superseded_by if status == "superseded" else None,
    }
    return {label: f"record {other.number}, {other.title}" for label, other in links.items() if other}
