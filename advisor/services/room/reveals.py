"""What a reveal shows beside the room's answers. It is stored with its round, and later edits never change it."""

from dataclasses import dataclass, field
from typing import Any

from pydantic import TypeAdapter

from advisor.drafts.draft import Draft
from advisor.models import Round
from advisor.records.data import Poll
from advisor.services.room.polls import sides_of, sides_of_a_row
from advisor.services.room.weighing import Weighed, best_choice, still_holds, weigh


@dataclass
class Reveal:
    weighed: Weighed | None = None  # of estimates
    leads_to: dict[str, str] = field(default_factory=dict)  # of a question, by answer
    advised: str | None = None  # of the final choice: the key of what was advised when the room voted


_STORED = TypeAdapter(list[Reveal])


def reveals_of(asking: Round) -> list[Reveal]:
    """Oldest first. A round that an earlier release revealed has none."""
    return _STORED.validate_python(asking.reveals)


def as_stored(reveals: list[Reveal]) -> Any:
    return _STORED.dump_python(reveals, mode="json")


def work_out(draft: Draft, asking: Round, poll: Poll) -> Reveal:
    if asking.kind == Round.Kind.ESTIMATE:
        return Reveal(weighed=weigh(draft, asking.topic, poll.estimates))
    if asking.kind == Round.Kind.CHOICE:
        return Reveal(advised=best_choice(draft))
    sides = sides_of_a_row(poll) if asking.is_about_a_row else sides_of(draft, asking.topic, poll)
    return Reveal(leads_to={side.answer: side.leads_to for side in sides})


def is_outdated(draft: Draft, asking: Round, poll: Poll) -> bool:
    """Whether the round's last reveal would now read differently."""
    if not asking.reveals:
        return False
    shown = reveals_of(asking)[-1]
    if shown.weighed:
        return not still_holds(shown.weighed, draft, asking.topic)
    return shown != work_out(draft, asking, poll)
