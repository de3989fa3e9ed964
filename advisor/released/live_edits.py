"""`save_edits` as released, which read the posted fields itself."""

from collections.abc import Callable, Mapping
from typing import Any

from advisor.forms.live import read_live_fields
from advisor.models import Decision
from advisor.services import live_edits


def save_edits(
    decision: Decision, posted: Mapping[str, Any], actor: str, also: Callable[[Any], object] | None = None
) -> live_edits.Edits:
    return live_edits.save_edits(decision, read_live_fields(posted), actor, also)
