"""The answer to a load balancer's probe. It names no host, version or cause."""

import logging

from django.conf import settings
from django.db import DatabaseError
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.urls import reverse
from django.utils.deprecation import MiddlewareMixin
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from advisor.accounts.access import Role, requires
from advisor.accounts.models import Account

logger = logging.getLogger(__name__)


@requires(Role.PUBLIC)
@require_safe
@never_cache
def health(request: HttpRequest) -> JsonResponse:
    """To get here a request has passed `HealthMiddleware`, which answers 503 if it can't query the database."""
    return JsonResponse({"status": "ok"})


class HealthMiddleware(MiddlewareMixin):
    """A probe gives the server's IP address as its host, so it is answered before anything checks the host."""

    def process_request(self, request: HttpRequest) -> HttpResponse | None:
        if request.path != reverse("health"):
            return None
        try:
            is_shared = Account.objects.exists() or settings.ADVISOR_URL
        except DatabaseError as error:
            logger.error("The health check can't query the database (%s)", error)
            return JsonResponse({"status": "unavailable"}, status=503, headers={"Retry-After": "10"})
        return health(request) if is_shared else None  # a laptop answers only its own user
