"""A draft as the core resolves it: what fields show, and what edits go by."""

import datetime
from collections.abc import Hashable
from dataclasses import replace
from functools import lru_cache

import orjson

from advisor import catalogue
from advisor.core.document.prices import Listing
from advisor.core.document.schema import NO_SOURCES, Document, DocumentError, Option, Sources
from advisor.core.resolving.resolve import parse
from advisor.drafts.copied_shares import say_what_copies_meant
from advisor.drafts.draft import Draft, is_open_to_guesses, without_keys
from advisor.shared_work import SharedWork

recent_documents = SharedWork[Document](kept=32)  # an edit checks, shows and prices the same draft
_to_price = _to_edit = replace(NO_SOURCES, listing=catalogue.listing)


def find_stored_numbers_with(to_price: Sources, to_edit: Sources) -> None:
    """A draft names its logs and its pilot by their digests, and only the database knows those."""
    global _to_price, _to_edit
    _to_price, _to_edit = to_price, to_edit


def identity_of(draft: Draft) -> Hashable:
    """All that its figures rest on. The catalogue's prices go by the day."""
    return repr(draft), catalogue.today()


def parse_draft(draft: Draft) -> Document:
    """Raises DocumentError while a log is missing, or when a model has left the catalogue."""
    return recent_documents.outcome(identity_of(draft), lambda: _parse_with(draft, _to_price))


def check_draft(draft: Draft) -> Document:
    """Validate a draft, letting a step wait for its log. Never price the result."""
    return _parse_leniently(draft, _to_edit)


def resolved(draft: Draft) -> Document:
    """Raises DocumentError. Never price it, since a log or a model may be missing."""
    return _resolved(orjson.dumps(draft), catalogue.today())


@lru_cache(maxsize=16)  # every field of a page asks
def _resolved(draft: bytes, day: datetime.date) -> Document:
    return _parse_leniently(orjson.loads(draft), replace(_to_edit, listing=_listing_if_any))


def _parse_leniently(draft: Draft, sources: Sources) -> Document:
    try:
        return parse_draft(draft)
    except DocumentError:
        return _parse_with(draft, sources)


def _parse_with(draft: Draft, sources: Sources) -> Document:
    return parse(say_what_copies_meant(without_keys(draft)), sources, is_a_draft=is_open_to_guesses(draft))


def _listing_if_any(model_id: str, batch: bool) -> Listing:
    """A draft whose model has left the catalogue must still show its fields, or nobody could mend it."""
    try:
        return catalogue.listing(model_id, batch)
    except ValueError:
        return Listing({}, "", "")


def resolved_option(draft: Draft, option: Draft) -> Option:
    position = next(at for at, other in enumerate(draft["options"]) if other is option)
    return resolved(draft).options[position]
