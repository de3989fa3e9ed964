"""What a draft's stored pilot has measured."""

from advisor import catalogue
from advisor.core.document.pilot import Pilot
from advisor.core.document.pilot_cases import OptionCases
from advisor.core.document.schema import Sources
from advisor.drafts.draft import Draft
from advisor.models.stored_numbers import stored_or_awaited_pilot, stored_runs


def piloted_options(draft: Draft) -> dict[str, OptionCases]:
    """By name, each option whose hand-offs and errors a valid draft's pilot has measured."""
    pilot = draft.get("pilot")
    if not pilot:
        return {}
    settings = Pilot.model_validate(
        pilot, context=Sources(catalogue.listing, stored_runs, pilot=stored_or_awaited_pilot)
    )
    found = settings.matches([option["name"] for option in draft.get("options", [])], [])
    return {name: cases for name, cases in found.items() if not cases.is_check}
