"""Set the company's defaults, and apply its track record to a decision."""

from typing import Any

from django.db import transaction

from advisor.core.display import listed, number
from advisor.drafts.house import scale_estimates
from advisor.drafts.pipelines import pipelines_of
from advisor.models import Decision, HouseDefaults
from advisor.models.portfolio import track_record
from advisor.services.editing import change_draft
from advisor.services.refusals import NotSaved, refuse_if_changed


def set_house_defaults(values: dict[str, Any], seen_version: int, actor: str) -> None:
    """No decision changes. Raises NotSaved."""
    with transaction.atomic():
        HouseDefaults.objects.get_or_create(pk=1)
        house = HouseDefaults.objects.select_for_update().get(pk=1)
        if house.values == values:
            return
        refuse_if_changed(seen_version, house.version)
        house.values, house.version, house.changed_by = values, house.version + 1, actor[:200]
        house.save()


def apply_track_record(decision: Decision, key: str, actor: str) -> str:
    """Returns what was done, as a sentence. Raises NotSaved."""
    overrun = next((overrun for overrun in track_record() if overrun.key == key), None)
    if overrun is None:
        raise NotSaved("Too few records have actuals for that.")
    names = change_draft(
        decision, "Applying the track record", actor, lambda draft: scale_estimates(draft, key, overrun.times)
    )
    has_a_pipeline = key == "handoff_share" and pipelines_of(decision.draft)
    by_step = " It passes a pipeline over, so change the hand-offs of its steps yourself." if has_a_pipeline else ""
    if not names:
        raise NotSaved(
            f"There is no estimate of your own that it hasn't been applied to.{by_step or ' Type one first.'}"
        )
    what = "build" if key == "build_hours" else "hand-off share"
    done = f"The {what} of {listed(names)} is now {number(overrun.times)} times your estimate."
    return f"{done} Undo takes that back.{by_step}"
