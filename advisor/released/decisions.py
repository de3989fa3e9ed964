"""The released attributes and methods of `Decision`. Each method calls the service that now has its rules."""

from collections.abc import Callable
from typing import Any

from advisor import catalogue
from advisor.released.aliases import alias
from advisor.released.moved_methods import moved_to


class ReleasedDecision:
    working = alias("draft")
    pinned = alias("draft_before_what_if")

    @classmethod
    def begin(cls, given: Any, actor: str = "", listing: Callable[[str, bool], Any] = catalogue.listing) -> Any:
        return moved_to("services.decisions:begin_decision")(given, actor, listing)

    def change(self, label: str, actor: str, edit: Callable[[Any], Any], fields: str = "") -> Any:
        return moved_to("services.editing:change_draft")(self, label, actor, edit, fields)

    def store(self, label: str, actor: str, working: Any, document: Any, fields: str = "") -> None:
        moved_to("services.editing:refresh_and_save")(self, label, actor, working, document, fields)

    def start_from(self, measured: Any, actor: str) -> bool:
        return moved_to("services.decisions:start_from_actuals")(self, measured, actor)

    def undo(self, actor: str) -> str:
        return moved_to("services.history:undo")(self, actor)

    def pin(self) -> None:
        moved_to("services.what_if:start_what_if")(self, afresh=True)

    def unpin(self, actor: str, discard: bool) -> None:
        moved_to("services.what_if:end_what_if")(self, actor, discard, everyones=True)
