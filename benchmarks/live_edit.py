"""A live edit on the server, against a request that only saves the field."""

import statistics
from typing import Any

from benchmarks.common import agreed_fields, in_turn, p95, report, set_up_django, usual_decision

set_up_django()

from django.http import HttpRequest, HttpResponse  # noqa: E402
from django.test import Client  # noqa: E402
from django.urls import path  # noqa: E402

from advisor import urls  # noqa: E402
from advisor.accounts.access import Role, requires  # noqa: E402
from advisor.forms.live import read_live_fields  # noqa: E402
from advisor.models import Decision  # noqa: E402
from advisor.services.decisions import begin_decision  # noqa: E402
from advisor.services.live_edits import save_edits  # noqa: E402


@requires(Role.EDITOR)
def only_save(request: HttpRequest, pk: int) -> HttpResponse:
    assert save_edits(Decision.objects.get(pk=pk), read_live_fields(request.POST), "").all_saved
    return HttpResponse(status=204)


def typist(route: str, given: dict[str, Any]) -> Any:
    client, pk = Client(headers={"Host": "localhost", "Accept-Encoding": "gzip"}), begin_decision(given).pk
    fields = agreed_fields(client.get(f"/decisions/{pk}/compare/", headers={"Accept-Encoding": ""}).content.decode())

    def type_next(number: int) -> None:
        fields["was-task-hourly_rate"], fields["task-hourly_rate"] = fields["task-hourly_rate"], str(31 + number)
        body = "&".join(f"{name}={text}" for name, text in fields.items())
        answer = client.post(
            route.format(pk), body, "application/x-www-form-urlencoded", headers={"HX-Request": "true"}
        )
        assert answer.status_code in (200, 204)

    return type_next


if __name__ == "__main__":
    urls.urlpatterns.append(path("only-save/<int:pk>/", only_save))
    given = usual_decision()
    given["task"] |= {"life_months": 36, "growth": 0.2, "discount_rate": 0.1}  # so that no two months are alike
    taken = in_turn(400, edit=typist("/decisions/{}/compare/", given), save=typist("/only-save/{}/", given))
    print({name: f"median {statistics.median(each):.1f} ms, p95 {p95(each):.1f} ms" for name, each in taken.items()})
    report("A live edit, p95", p95(taken["edit"]), 50, " ms")
    report("Against only saving", p95(taken["edit"]) / p95(taken["save"]), 3, "×")
