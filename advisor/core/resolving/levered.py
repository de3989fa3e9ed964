"""A candidate that a lever made keeps to the option that it changes, so that the change is all that differs."""

from advisor.core.document.inputs import inputs_of
from advisor.core.document.origins import Origin, Resolved
from advisor.core.document.schema import Document, Option
from advisor.core.figure import named
from advisor.core.pricing.changed_cost import cost_after_a_change
from advisor.core.pricing.run import rates_of
from advisor.core.resolving.like import TAKEN

FOLLOWED = tuple(key for key in TAKEN if key != "build_hours")

_COST = "The change is measured from its steps, and comes off what a run of {} costs today."


def from_its_base(document: Document, option: Option, base: Option, key: str) -> Resolved | None:
    """None where the base has only the default, or for a key that the candidate doesn't follow."""
    if key == "run_cost":
        cost = cost_after_a_change(document, base, option.model_copy(update={"run_cost": None}), rates_of(document))
        value = named(cost, "Cost of a run after the change", "money", _COST.format(base.name))
    elif key in FOLLOWED and base.states(key):
        described = inputs_of(Option)[key]
        value = named(getattr(base, key), f"{described.label}, from {base.name}", described.unit)
    else:
        return None
    return None if value is None else Resolved(value, Origin("taken", words=f"as {base.name}", source=base.name))
