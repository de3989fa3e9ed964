"""The released attributes and methods of `Decision`. Each method calls the service that now has its rules."""

from collections.abc import Callable
from importlib import import_module
from typing import Any

from advisor import catalogue
from advisor.released.aliases import alias


def _service(name: str) -> Any:
    """Loaded late, since the services import the models."""
    return import_module(f"advisor.services.{name}")


class ReleasedDecision:
    working = alias("draft")
    pinned = alias("draft_before_what_if")

    @classmethod
    def begin(cls, given: Any, actor: str = "", listing: Callable[[str, bool], Any] = catalogue.listing) -> Any:
        return _service("decisions").begin_decision(given, actor, listing)

    def change(self, label: str, actor: str, edit: Callable[[Any], Any], fields: str = "") -> Any:
        return _service("editing").change_draft(self, label, actor, edit, fields)

    def store(self, label: str, actor: str, working: Any, document: Any, fields: str = "") -> None:
        _service("editing").store_draft(self, label, actor, working, document, fields)

    def start_from(self, measured: Any, actor: str) -> bool:
        return _service("decisions").start_from_actuals(self, measured, actor)

    def undo(self, actor: str) -> str:
        return _service("editing").undo(self, actor)

    def pin(self) -> None:
        _service("what_if").start_what_if(self, afresh=True)

    def unpin(self, actor: str, discard: bool) -> None:
        _service("what_if").end_what_if(self, actor, discard)
