"""The company's defaults, which an admin sets."""

from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from advisor import catalogue
from advisor.accounts.access import Role, actor_name, requires
from advisor.forms.house import HouseForm, texts_of
from advisor.models import HouseDefaults
from advisor.services.house import set_house_defaults
from advisor.services.refusals import Stale


@requires(Role.ADMIN)
def house_defaults(request: HttpRequest) -> HttpResponse:
    house = HouseDefaults.current()
    form = HouseForm(request.POST or None, house)
    context: dict[str, Any] = {"common": catalogue.COMMON}
    if form.is_valid():
        try:
            set_house_defaults(form.values(), form.cleaned_data["version"], actor_name(request))
        except Stale as error:
            house = HouseDefaults.current()
            form = HouseForm(request.POST.dict() | {"version": house.version}, house)
            context |= {"stale": str(error), "differences": _differences(form, texts_of(house))}
        else:
            messages.success(request, "New reviews now start from these. No existing decision has changed.")
            return redirect("house_defaults")
    return render(request, "records/house.html", context | {"form": form})


def _differences(form: HouseForm, theirs: dict[str, str]) -> list[tuple[Any, str, str]]:
    typed = {field: str(field.value() or "") for field in form.visible_fields()}
    return [
        (field.label, theirs.get(field.name, ""), text)
        for field, text in typed.items()
        if text != theirs.get(field.name, "")
    ]
