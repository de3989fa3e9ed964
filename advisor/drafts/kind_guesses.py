"""The guesses that a kind of work writes: sizes, turns, exchanges and caching. None replaces a typed value."""

from typing import Any

from advisor.core.document.kinds import CACHE_READ_SHARE, KINDS, Kind
from advisor.core.document.prices import Model
from advisor.core.document.schema import Document
from advisor.core.document.shapes import Agent, Orchestrator
from advisor.core.document.steps import SIZE_KEYS, Step
from advisor.drafts import guesses, memo
from advisor.drafts.draft import Draft, DraftTable, draft_tables, require_table, tables_of_kind

USUAL_KIND = KINDS["short_message"]  # its sizes are the defaults
TASK_KEYS = (*sorted(SIZE_KEYS), "exchanges")


def kind_of(draft: Draft) -> Kind | None:
    return KINDS.get(str(draft.get("start", {}).get("kind", "")).strip().lower())


def write_kind_guesses(draft: Draft, document: Document, before: Draft | None) -> None:
    """An input that is left out gets a guess when the kind changes, when its table is new, or when it is blanked."""
    kind, start = kind_of(draft), document.start
    earlier = {found.key: found.table for found in draft_tables(draft if before is None else before)}
    has_changed = _described(draft) != _described(draft if before is None else before)

    def guess(found: DraftTable, key: str, value: Any, afresh: bool = False) -> None:
        path = found.path_of(key)
        if has_changed:
            memo.release(draft, found.key, key)
        if key in found.table:
            is_ours = guesses.is_guess(draft, path) and not memo.is_held(draft, found.key, key)
        else:
            is_ours = has_changed or afresh
        if is_ours and value is not None:
            found.table[key] = value
            guesses.mark(draft, [path])
        elif is_ours and key in found.table:
            del found.table[key]
            guesses.settle(draft, [path])

    sizes: Draft = {}
    if kind or start.words_read is not None:
        sizes.update((kind or USUAL_KIND).sizes_for(start.words_read))
        sizes["exchanges"] = kind.exchanges if kind and kind.exchanges > 1 else None
        draft.setdefault("task", {})
    task = require_table(draft, "task")
    for key in TASK_KEYS:
        guess(task, key, sizes.get(key), afresh=key in earlier["task"])
    turns = kind.typical_turns if kind else None
    guess(require_table(draft, "start"), "typical_turns", turns, afresh="typical_turns" in earlier["start"])

    cache_hit = kind.cache_hit if kind else None
    steps = tables_of_kind(draft, Step)
    for step in steps:
        if issubclass(step.kind, Agent | Orchestrator) and "runs" not in step.table:
            guess(step, "cache_hit", cache_hit, afresh=step.key is None or step.key not in earlier)
    for found, model in zip(tables_of_kind(draft, Model), document.models.values(), strict=True):
        is_read = cache_hit is not None or ("cache_read" in found.table and any("cache_hit" in s.table for s in steps))
        price = None
        if is_read and not model.catalogue and model.input is not None:
            price = round(model.input * CACHE_READ_SHARE, 8)
        guess(found, "cache_read", price, afresh=found.table != earlier.get(found.key))


def _described(draft: Draft) -> list[Any]:
    return [draft.get("start", {}).get(key) for key in ("kind", "reads", "reads_in")]
