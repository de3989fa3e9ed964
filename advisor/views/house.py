"""The company's defaults, which an admin sets."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from advisor import catalogue
from advisor.accounts.access import Role, actor_name, requires
from advisor.forms.house import HouseForm
from advisor.models import HouseDefaults
from advisor.services.house import set_house_defaults
from advisor.services.refusals import NotSaved
from advisor.views.responses import kept_for_back


@requires(Role.ADMIN)
@kept_for_back
def house_defaults(request: HttpRequest) -> HttpResponse:
    house = HouseDefaults.current()
    form = HouseForm(request.POST or None, house)
    if form.is_valid():
        try:
            set_house_defaults(form.values(), house.version, actor_name(request))
        except NotSaved as error:
            form.add_error(None, str(error))
        else:
            messages.success(request, "New reviews now start from these. No existing decision has changed.")
            if form.changed_by_others:
                messages.warning(request, "Someone saved these after you opened them. Their changes are kept too.")
            return redirect("house_defaults")
    return render(request, "records/house.html", {"form": form, "common": catalogue.COMMON})
