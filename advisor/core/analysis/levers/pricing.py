"""One option, priced with a change, as the candidate that the change would make is priced."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from advisor.core.analysis.adjustable_step import AdjustableStep
from advisor.core.cached import cached_property
from advisor.core.document.prices import NOT_LISTED, Model, Rates
from advisor.core.document.schema import Document, Option, Path, Sources
from advisor.core.document.stated_numbers import with_value
from advisor.core.figure import known
from advisor.core.pricing.changed_cost import cost_after_a_change
from advisor.core.pricing.comparison import Comparison, Priced
from advisor.core.pricing.money import saving
from advisor.core.pricing.run import price_run
from advisor.core.resolving.resolve import with_values


@dataclass(frozen=True)
class ModelChange:
    """What takes the place of one of the decision's models."""

    catalogue: str
    batch: bool

    def keys_kept(self, before: Model) -> list[str]:
        """Typed prices were for the old model's ordinary calls. A discount is a deal with its provider."""
        kept = [key for key in ("discount", *NOT_LISTED) if before.states(key)]
        return kept if self.batch == before.batch else [key for key in kept if key != "first_token_seconds"]


@dataclass(frozen=True)
class Change:
    steps: Mapping[int, Mapping[str, Any]] = field(default_factory=dict)  # new values, by the step's position
    models: Mapping[str, ModelChange] = field(default_factory=dict)  # by the name of the model that gives way
    adds_handoffs: bool = False  # the runs that it cuts go to people on top of those that go today

    def __bool__(self) -> bool:
        return bool(self.steps or self.models)


@dataclass(frozen=True)
class Subject:
    """The option that the levers are tried on."""

    comparison: Comparison
    position: int
    sources: Sources

    @property
    def document(self) -> Document:
        return self.comparison.document

    @property
    def priced(self) -> Priced:
        return self.comparison.options[self.position]

    @cached_property
    def steps(self) -> list[AdjustableStep]:
        """Those that call a model, the dearest first."""
        steps = [AdjustableStep(self.comparison, self.position, at) for at in range(len(self.priced.run.steps))]
        return sorted(
            (each for each in steps if each.bill.usage), key=lambda each: -each.priced.share * each.priced.cost
        )

    def with_change(self, change: Change) -> Priced:
        """A value of a step may be an array, to try many at once."""
        base, document, rates = self.priced.option, self.document, dict(self.comparison.rates)
        values: dict[Path, Any] = {
            ("options", self.position, "steps", at, key): value
            for at, each in change.steps.items()
            for key, value in each.items()
        }
        # A cap moves the share of a log's failures among the runs that finish, so what follows is resolved again.
        option = with_values(document, values)[0].options[self.position].model_copy(update={"running": False})
        if change.adds_handoffs:
            option = option.model_copy(update={"handoff_includes_caps": False})
        for name, new in change.models.items():
            before, new_name = document.models[name], f"{name}\n"  # no model of the team's can be called that
            table = vars(new) | {key: getattr(before, key) for key in new.keys_kept(before)}
            model = Model.model_validate(table, context=self.sources)
            document = document.model_copy(update={"models": document.models | {new_name: model}})
            rates[new_name] = Rates.of(model, document.task.dollar_rate)
            option = _on_model(option, name, new_name)
        # A pilot's shares are kept. Its tokens are not, since they were those of the unchanged steps.
        unmeasured = option.model_copy(update={"run_cost": None})
        if base.piloted:
            unmeasured.__dict__["measured"] = None
        cost = cost_after_a_change(document, base, unmeasured, rates)
        run = price_run(document, unmeasured.model_copy(update={"run_cost": cost}), rates)
        return self.comparison.backdrop.priced(option, run)

    def saving(self, changed: Priced) -> Any:
        return saving(self.priced.money.total, changed.money.total)

    def cost_of_handing_off(self, changed: Priced) -> float | None:
        """What it would add to a month to hand off every task more. None while that costs nothing."""
        option = changed.option
        path = ("steps", self.steps[0].at, "handoff_share") if option.is_pipeline else ("handoff_share",)

        def month_at(share: float) -> Any:
            handing = with_value(option, path, share).model_copy(update={"handoff_includes_caps": False})
            return self.comparison.backdrop.priced(handing, changed.run).money.total

        now = min((option.steps[self.steps[0].at] if option.is_pipeline else option).handoff_share, 0.99)
        each = known((month_at(now + 0.01) - month_at(now)) / 0.01)
        return each if each is not None and each > 1e-6 else None


def _on_model(option: Option, old: str, new: str) -> Option:
    for at, step in enumerate(option.steps):
        for path, name in step.models_used().items():
            if name == old:
                option = with_value(option, ("steps", at, *path), new)
    return option
