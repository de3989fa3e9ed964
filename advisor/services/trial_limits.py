"""The most that a trial and a month may spend. An active trial holds all that is left of its budget."""

from dataclasses import dataclass

from django.db import transaction
from django.db.models import Q, Sum
from django.utils import timezone

from advisor.core.display import money
from advisor.models import Trial, TrialCharge, TrialLimits
from advisor.services.refusals import NotSaved


@dataclass(frozen=True)
class Month:
    limits: TrialLimits
    spent: float
    held: float

    @property
    def left(self) -> float:
        return max(self.limits.per_month - self.spent - self.held, 0)

    def most_for_a_trial(self) -> float:
        return min(self.limits.per_trial, self.left)


def this_month(limits: TrialLimits | None = None) -> Month:
    first = timezone.localtime().replace(day=1, hour=0, minute=0, second=0, microsecond=0)
    active = dict(Trial.objects.active().values_list("pk", "budget"))
    in_month, of_active = Q(made_at__gte=first), Q(trial__in=list(active))
    # One query, since a running trial moves money from held to spent all the time.
    sums = TrialCharge.objects.filter(in_month | of_active).aggregate(
        month=Sum("amount", filter=in_month, default=0.0), active=Sum("amount", filter=of_active, default=0.0)
    )
    return Month(limits or TrialLimits.current(), sums["month"], max(sum(active.values()) - sums["active"], 0))


def commit_money(budget: float, spent: float = 0) -> None:
    """Inside the transaction that makes a trial active. Raises NotSaved."""
    month = this_month(TrialLimits.locked())
    if not (month.limits.per_trial and month.limits.per_month):
        raise NotSaved("An admin has switched trials off, with a limit of 0.")
    if budget > month.limits.per_trial:
        raise NotSaved(f"A trial may spend {money(month.limits.per_trial)} at most. An admin can raise that.")
    if budget - spent > month.left + 1e-9:
        raise NotSaved(f"Only {money(month.left)} of this month's limit on trials is left. An admin can raise it.")


def set_limits(changed: dict[str, float]) -> None:
    """A trial whose budget no longer fits is stopped."""
    with transaction.atomic():
        limits = TrialLimits.locked()
        for key, amount in changed.items():
            setattr(limits, key, amount)
        limits.save()
        month, active = this_month(limits), Trial.objects.active()
        over = active if month.spent + month.held > limits.per_month else active.filter(budget__gt=limits.per_trial)
        over.update(stopped="An admin lowered the limits on trials.")
