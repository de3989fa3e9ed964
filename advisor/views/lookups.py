"""Find what an address names, or answer 404."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.http import Http404
from django.shortcuts import get_object_or_404

from advisor.core.document.inputs import Table
from advisor.drafts.draft import Draft, DraftTable, TableRemoved, require_table
from advisor.models import Decision


def decision_or_404(pk: int) -> Decision:
    return get_object_or_404(Decision, pk=pk)


def table_or_404(draft: Draft, key: str, kind: type[Table]) -> DraftTable:
    with removed_table_as_404():
        return require_table(draft, key, kind)


@contextmanager
def removed_table_as_404() -> Iterator[None]:
    try:
        yield
    except TableRemoved as error:
        raise Http404(str(error)) from None
