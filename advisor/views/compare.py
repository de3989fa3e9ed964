"""The comparison, beside the few numbers that it rests on."""

from typing import Any

from django.http import HttpRequest, HttpResponse

from advisor.accounts.access import Role, requires
from advisor.core.report.result import Result
from advisor.drafts.first_options import fill_if_empty
from advisor.forms.main_numbers import MainNumbersForm
from advisor.forms.options import AddOptionForm
from advisor.views.live import LivePage, one_follow_up_at_a_time
from advisor.views.lookups import decision_or_404
from advisor.views.results import summary_and_charts


@requires(Role.VIEWER)
@one_follow_up_at_a_time
def compare(request: HttpRequest, pk: int) -> HttpResponse:
    page = LivePage(request, decision_or_404(pk))
    page.save(also=fill_if_empty)
    context = summary_and_charts(page.decision, explore=not page.is_keystroke)
    context |= {"stage": "compare"}

    def forms() -> dict[str, Any]:
        return {"form": main_numbers_form(page, context.get("result")), "add_option_form": AddOptionForm()}

    return page.respond("compare/compare.html", "compare/_results.html", context, forms)


def main_numbers_form(page: LivePage, result: Result | None) -> MainNumbersForm:
    return MainNumbersForm(page.decision, page.edits, result["headline"]["verdict_option"] if result else None)
