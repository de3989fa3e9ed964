"""What to ask a vendor for, and a table for them to fill in."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from advisor.accounts.access import Role, requires
from advisor.runlogs import TEMPLATE_CSV
from advisor.views.responses import download


@requires(Role.VIEWER)
def vendor(request: HttpRequest) -> HttpResponse:
    return render(request, "runs/vendor.html")


@requires(Role.VIEWER)
def template(request: HttpRequest) -> HttpResponse:
    return download(TEMPLATE_CSV, "runs.csv", "text/csv")
