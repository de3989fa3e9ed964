"""Where a saved decision would stand if one model's price rose, or the model were retired."""

from dataclasses import dataclass, replace

from advisor.core.analysis.recheck.standing import Standing
from advisor.core.analysis.repricing import taken_over
from advisor.core.cached import cached_property
from advisor.core.document.schema import Path
from advisor.core.pricing.comparison import Comparison, Priced
from advisor.core.pricing.run import Run


def at_times_the_price(comparison: Comparison, times: dict[str, float]) -> Comparison:
    """Each named model's rates, today's and later ones, multiplied. A discount below 0 does just that."""
    models = comparison.document.models
    discounts: dict[Path, float] = {
        ("models", name, "discount"): 1 - (1 - models[name].discount) * factor for name, factor in times.items()
    }
    return comparison.with_values(discounts)


@dataclass(frozen=True)
class Shocked(Standing):
    models: frozenset[str] = frozenset()  # by the document's own names
    times: float | None = None  # None when they are retired

    @cached_property
    def now(self) -> Comparison:
        before = self.repricing[0]
        after = at_times_the_price(before, dict.fromkeys(self.models, self.times or 1))
        runs = [self._run(*pair) for pair in zip(before.options, after.options, strict=True)]
        return taken_over(Comparison.of(before.document, dict(enumerate(runs))), self.course)

    def _run(self, before: Priced, after: Priced) -> Run:
        if not self.models & before.option.models_used:
            return before.run
        if self.times is None:
            return replace(before.run, excluded=before.run.excluded | {"no_price": True})
        # A cost that was typed, piloted or billed rises as that of its steps does.
        rise = after.run.metered_cost / before.run.metered_cost if before.run.metered_cost > 0 else 1
        return after.run.costing(before.run.cost * rise)
