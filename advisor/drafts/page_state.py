"""What the pages remember about a draft. It is no part of the decision, so no file or record holds it.

Tables are named by their keys, which outlast a rename.
"""

from typing import Any

from advisor.drafts.draft import PAGE_STATE, Draft


def recall(draft: Draft, topic: str, default: Any = None) -> Any:
    return draft.get(PAGE_STATE, {}).get(topic, default)


def remember(draft: Draft, topic: str, value: Any) -> None:
    """An empty value is forgotten, so that an edit which changes nothing leaves an equal draft."""
    if value:
        draft.setdefault(PAGE_STATE, {})[topic] = value
    else:
        draft.get(PAGE_STATE, {}).pop(topic, None)


def notices(draft: Draft) -> list[str]:
    """What changed without the team asking for it. They stand on the pages until dismissed."""
    return list(recall(draft, "notices", []))


def add_notice(draft: Draft, notice: str) -> None:
    remember(draft, "notices", list(dict.fromkeys([*notices(draft), notice]))[-5:])


def dismiss_notices(draft: Draft) -> None:
    remember(draft, "notices", None)
