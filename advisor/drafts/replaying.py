"""Make one edit again on another state of the draft, changing only what that edit changed."""

import copy
from dataclasses import dataclass
from typing import Any

from advisor.core.document.inputs import inputs_of
from advisor.drafts import marks
from advisor.drafts.draft import KEY, Draft, draft_tables
from advisor.merging import merge

_MODEL_NAME = "_name"


@dataclass(frozen=True)
class _Value:
    """An input's value moves whole, and takes its mark with it."""

    stored: Any
    mark: str


def replayed(before: Draft, after: Draft, onto: Draft) -> tuple[Draft, bool]:
    """`onto`, with what differs between `before` and `after`. It may not be valid.

    It also says whether the edit overwrote something, or built on something, that `onto` had otherwise.
    """
    clashes: list[str] = []
    draft = _replay_keys(_comparable(before), _comparable(after), _comparable(onto), clashes)
    return _as_a_draft(draft), bool(clashes)


def _comparable(original: Draft) -> Draft:
    """A copy in which nothing hangs on a name or a position."""
    draft = copy.deepcopy(original)
    for found in list(draft_tables(draft)):
        origins = found.table.pop(marks.ORIGINS, {})
        for key in (found.table | origins).keys() & inputs_of(found.kind).keys():
            found.table[key] = _Value(found.table.get(key), origins.get(key, ""))
    draft["models"] = [table | {_MODEL_NAME: name} for name, table in draft.get("models", {}).items()]
    return draft


def _as_a_draft(draft: Draft) -> Draft:
    draft["models"] = {table.pop(_MODEL_NAME): table for table in draft["models"]}
    _unwrap(draft)
    return draft


def _unwrap(node: Any) -> None:
    for key, value in list(node.items() if isinstance(node, dict) else enumerate(node)):
        if isinstance(value, _Value) and value.stored is None:
            marks.keep_at_its_default(node, str(key))
        elif isinstance(value, _Value):
            marks.state(node, str(key), value.stored, value.mark)
        elif isinstance(value, dict | list):
            _unwrap(value)


def _replay_keys(before: Draft, after: Draft, onto: Draft, clashes: list[str]) -> Draft:
    """The keys that clash are added to `clashes`."""
    keys = after | before
    merged = merge({key: before.get(key) for key in keys}, {key: after.get(key) for key in keys}, onto)
    if before.get("catalogue") != onto.get("catalogue") and before != after:
        clashes.append("catalogue")  # its prices were typed for another model
    settled = {key: _settle(key, before.get(key), after.get(key), onto.get(key), clashes) for key in merged.conflicts}
    return {key: value for key, value in (onto | merged.changes | settled).items() if value is not None}


def _settle(key: str, before: Any, after: Any, onto: Any, clashes: list[str]) -> Any:
    """Of something that both have changed. Tables and lists are merged within, and of a value the edit's wins."""
    if isinstance(after, dict):
        return _replay_keys(before or {}, after, onto or {}, clashes)
    if not isinstance(after, list):
        if before != onto:
            clashes.append(key)
        return after
    before, onto = before or [], onto or []
    if all(isinstance(item, dict) for item in [*before, *after, *onto]):
        return _replay_tables(_by_key(before), _by_key(after), _by_key(onto), clashes)
    added = [item for item in after if item not in before and item not in onto]
    return [item for item in onto if item in after or item not in before] + added


def _by_key(tables: list[Draft]) -> dict[str, Draft]:
    return {table[KEY]: table for table in tables}


def _replay_tables(
    before: dict[str, Draft], after: dict[str, Draft], onto: dict[str, Draft], clashes: list[str]
) -> list[Draft]:
    """A table that `onto` lacks comes whole, if the edit added it or typed in it."""
    tables = {key: table for key, table in onto.items() if key in after or key not in before}
    for key in before.keys() - after.keys():
        if before[key] != onto.get(key):
            clashes.append(key)
    for key, table in after.items():
        if key in onto:
            tables[key] = _replay_keys(before.get(key, {}), table, onto[key], clashes)
        elif before.get(key) != table:
            tables[key] = table
            if key in before:
                clashes.append(key)
    is_reordered = [key for key in after if key in before] != [key for key in before if key in after]
    order = [key for key in (after if is_reordered else onto) if key in tables]
    previous = None
    for key in dict.fromkeys([*after, *onto]):  # any other goes behind the one that it followed
        if key in tables:
            if key not in order:
                order.insert(order.index(previous) + 1 if previous else 0, key)
            previous = key
    return [tables[key] for key in order]
