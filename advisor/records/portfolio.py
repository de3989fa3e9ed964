"""The records in force, summed up. Cash and hours stay apart, and so do currencies."""

import datetime
import json
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from advisor.core.analysis.course import month_at

FEES = "Vendors/Vendors' fees"
YEAR = 12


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


@dataclass(frozen=True)
class Outlook:
    """The company's months in one currency. Each has its first `day`, the cash `spent` and the hours `freed`."""

    coming: list[dict[str, Any]]  # twelve, from this one
    past: list[dict[str, Any]]  # those with actuals, each with its `records`, `forecast_spent` and `forecast_freed`

    @property
    def spent(self) -> float:
        return float(sum(month["spent"] for month in self.coming))

    @property
    def freed(self) -> float:
        return float(sum(month["freed"] for month in self.coming))


def outlook_of(steps: Sequence[Mapping[str, Any]], real: Sequence[Mapping[str, Any]], now: int) -> Outlook:
    """A month of the calendars is the sum of all their steps up to it."""
    coming = []
    for month in map(month_at, range(now, now + YEAR)):
        taken = [step for step in steps if step["month"] <= month]
        sums = {key: round(sum(step[key] for step in taken), 6) for key in ("spent", "freed")}
        coming.append(sums | {"day": first_day(month)})
    return Outlook(coming, [{**month, "day": first_day(month["month"])} for month in real])


def first_day(month: str) -> datetime.date:
    return datetime.date.fromisoformat(f"{month}-01")


def model_words(label: str) -> str:
    """A catalogue's id as it is, and our own labels without their made-up provider."""
    provider, _, name = label.partition("/")
    return {"Own prices": f"Own prices: {name}", "Vendors": name, "Tools": name}.get(provider, label)
