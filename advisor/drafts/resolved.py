"""A draft as the core resolves it: what fields show, and what edits go by."""

import datetime
from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache

import orjson

from advisor import catalogue
from advisor.core.document.pilot_rows import PilotRows
from advisor.core.document.prices import Listing
from advisor.core.document.runs import Runs
from advisor.core.document.schema import NO_SOURCES, Document, Option, Sources
from advisor.core.resolving.resolve import parse
from advisor.drafts.copied_shares import say_what_copies_meant
from advisor.drafts.draft import Draft, is_open_to_guesses, without_keys


def _listing_if_any(model_id: str, batch: bool) -> Listing:
    """A draft whose model has left the catalogue must still show its fields, or nobody could mend it."""
    try:
        return catalogue.listing(model_id, batch)
    except ValueError:
        return Listing({}, "", "")


_sources = replace(NO_SOURCES, listing=_listing_if_any)


def find_stored_numbers_with(runs: Callable[[str], Runs], pilot: Callable[[str], PilotRows]) -> None:
    """A draft names its logs and its pilot by their digests, and only the database knows those."""
    global _sources
    _sources = replace(_sources, runs=runs, pilot=pilot)


def parse_with(draft: Draft, sources: Sources) -> Document:
    return parse(say_what_copies_meant(without_keys(draft)), sources, is_a_draft=is_open_to_guesses(draft))


def resolved(draft: Draft) -> Document:
    """Raises DocumentError. Never price it, since a log or a model may be missing."""
    return _resolved(orjson.dumps(draft), catalogue.today())


@lru_cache(maxsize=16)  # every field of a page asks
def _resolved(draft: bytes, day: datetime.date) -> Document:
    return parse_with(orjson.loads(draft), _sources)


def resolved_option(draft: Draft, option: Draft) -> Option:
    position = next(at for at, other in enumerate(draft["options"]) if other is option)
    return resolved(draft).options[position]
