"""Reprice the records in force, as if a model's price rose or the model were retired. Nothing is stored."""

import json
from collections import Counter
from typing import Any

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from advisor.accounts.access import Role, requires
from advisor.forms.price_shock import ShockForm
from advisor.models import Record
from advisor.models.records import IN_FORCE_AND_LISTED
from advisor.records.portfolio_columns import OWN_PRICES, TOOLS
from advisor.records.price_shock import effect_of, extra_cash
from advisor.server.keystrokes_first import pause_for_keystrokes

PER_PAGE = 200  # each is priced afresh


@requires(Role.VIEWER)
def price_shock(request: HttpRequest) -> HttpResponse:
    in_force = Record.objects.filter(IN_FORCE_AND_LISTED)
    mixes = Counter(in_force.values_list("model_shares", flat=True))
    users: Counter[str] = Counter()
    for mix, count in mixes.items():
        users.update({label: count for label in json.loads(mix) if not label.startswith(f"{TOOLS}/")})
    context: dict[str, Any] = {"in_force": mixes.total()}
    if users:
        context["form"] = form = ShockForm(request.GET.dict(), [label for label, _ in users.most_common()])
    if users and form.is_valid():
        label = form.cleaned_data["model"]
        using = in_force.filter(model_shares__in=[mix for mix in mixes if label in json.loads(mix)])
        page = Paginator(using.defer("words").order_by("-model_bill", "-pk"), PER_PAGE).get_page(
            request.GET.get("page")
        )
        effects = []
        for record in page:
            pause_for_keystrokes()
            effects.append((record, effect_of(record.to_file(record.latest()), label, form.times)))
        context |= {
            "page": page,
            "effects": sorted(effects, key=lambda pair: not pair[1].is_overturned),
            "overturned": sum(effect.is_overturned and not effect.was_overturned for _, effect in effects),
            "extra_cash": extra_cash((record.currency, effect) for record, effect in effects),
            "on_own_prices": sum(
                count for other, count in users.items() if other.startswith(f"{OWN_PRICES}/") and other != label
            ),
        }
    return render(request, "records/price_shock.html", context)
