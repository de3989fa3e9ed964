"""Find what an address names, or answer 404."""

from django.http import Http404
from django.shortcuts import get_object_or_404

from advisor.core.document.inputs import Table
from advisor.drafts.draft import Draft, DraftTable, TableRemoved, require_table
from advisor.models import Decision


def decision_or_404(pk: int) -> Decision:
    return get_object_or_404(Decision, pk=pk)


def table_or_404(draft: Draft, key: str, kind: type[Table]) -> DraftTable:
    try:
        return require_table(draft, key, kind)
    except TableRemoved as error:
        raise Http404(str(error)) from None
