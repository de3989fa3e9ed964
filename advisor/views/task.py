"""Every input of the task, beside the comparison."""

from typing import Any

from django.http import HttpRequest, HttpResponse

from advisor.accounts.access import Role, requires
from advisor.forms.task import TaskForm
from advisor.views.follow_ups import one_follow_up_at_a_time
from advisor.views.live import LivePage
from advisor.views.lookups import decision_or_404
from advisor.views.results import summary_and_charts


@requires(Role.VIEWER)
@one_follow_up_at_a_time
def task(request: HttpRequest, pk: int) -> HttpResponse:
    page = LivePage(request, decision_or_404(pk))
    page.save()
    context = summary_and_charts(page.decision, explore=not page.is_keystroke) | {"stage": "compare"}

    def forms() -> dict[str, Any]:
        return {"form": TaskForm(page.decision, page.edits)}

    return page.respond("compare/task.html", "compare/_beside_the_task.html", context, forms, redraws=True)
