"""The records in force, summed up. Cash and hours stay apart, and so do currencies."""

import json
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

FEES = "Vendors/Vendors' fees"


@dataclass
class Totals:
    """Of the accepted records in one currency, for a month."""

    currency: str
    sums: Any = field(default_factory=Counter)  # by the names of `models.portfolio.SUMS`, and `earning`
    by_model: Any = field(default_factory=Counter)  # by provider/model

    @property
    def by_provider(self) -> list[tuple[str, float]]:
        spent: Any = Counter()
        for label, amount in self.by_model.items():
            spent[label.partition("/")[0]] += amount
        return [(provider, amount) for provider, amount in spent.most_common() if amount]

    @property
    def without_hours(self) -> int:
        return int(self.sums["count"] - self.sums["with_hours"])


def totals_of(groups: Iterable[Mapping[str, Any]]) -> list[Totals]:
    """Each group is of records with the same currency, baseline and models. The commonest currency comes first."""
    found: dict[str, Totals] = {}
    for group in groups:
        totals = found.setdefault(group["currency"], Totals(group["currency"]))
        sums = {name: value or 0 for name, value in group.items() if name.startswith("sum_")}
        sums["sum_earning" if group["is_new_product"] else "sum_saving"] = sums.pop("sum_gain")
        totals.sums.update({name.removeprefix("sum_"): value for name, value in sums.items()})
        shares = json.loads(group["model_shares"])
        totals.by_model.update(
            {label: sums["sum_bill"] * share / sum(shares.values()) for label, share in shares.items()}
        )
        if (fees := sums["sum_cash"] - (sums["sum_bill"] if shares else 0)) > sums["sum_cash"] * 1e-9:
            totals.by_model[FEES] += fees
    return sorted(found.values(), key=lambda totals: (-totals.sums["count"], totals.currency))


def model_words(label: str) -> str:
    """A catalogue's id as it is, and our own labels without their made-up provider."""
    provider, _, name = label.partition("/")
    return {"Own prices": f"Own prices: {name}", "Vendors": name, "Tools": name}.get(provider, label)
