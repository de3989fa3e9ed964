"""The decision log."""

from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Count, Sum
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from advisor.accounts.access import Role, requires
from advisor.core.questions.wording import SHAPE_WORDS
from advisor.models import Record
from advisor.records.data import STATUSES

PER_PAGE = 25
KINDS = {shape: words.name for shape, words in SHAPE_WORDS.items()} | {"quote": "A vendor", "today": "By hand"}


@requires(Role.VIEWER)
def records(request: HttpRequest) -> HttpResponse:
    asked = request.GET
    found = Record.objects.filter(archived=asked.get("status") == "archived")
    for word in asked.get("q", "")[:200].replace("\0", "").casefold().split():
        found = found.filter(words__contains=word)
    if asked.get("status") in STATUSES:
        found = found.filter(status=asked["status"])
    if asked.get("shape") in KINDS:
        found = found.filter(shapes__contains=f" {asked['shape']} ")
    if asked.get("due"):
        found = found.filter(Record.needing_a_look())
    page = Paginator(found.defer("words", "origin").order_by("-pk"), PER_PAGE).get_page(asked.get("page"))
    if request.method == "POST":
        answers = [record.recheck().overturned for record in page if record.status == "accepted"]
        messages.info(
            request,
            f"Rechecked at today's prices: {len(answers) - sum(answers)} still hold, {sum(answers)} overturned.",
        )
        return redirect(request.get_full_path())
    sums = {"count": Count("*"), "cost": Sum("monthly_cost"), "saving": Sum("monthly_saving")}
    totals = found.filter(status="accepted").values("currency").annotate(**sums).order_by("currency")
    is_filtered = any(asked.get(key) for key in ("q", "status", "shape", "due"))
    context = {"page": page, "totals": totals, "statuses": STATUSES, "kinds": KINDS, "is_filtered": is_filtered}
    return render(request, "records/log.html", context)
