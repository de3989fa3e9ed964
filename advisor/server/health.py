from django.http import HttpRequest, JsonResponse
from django.views.decorators.http import require_safe

from advisor.accounts.access import Role, requires


@requires(Role.PUBLIC)
@require_safe
def health(request: HttpRequest) -> JsonResponse:
    """To get here a request has passed the no-account guard, which answers 503 if it can't query the database."""
    return JsonResponse({"status": "ok"})
