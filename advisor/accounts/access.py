"""Who may do what. A view states its rule with `@requires`, and only this module enforces it."""

import ipaddress
from collections.abc import Callable
from typing import Any, TypeVar

from django.conf import settings
from django.contrib.auth import logout
from django.contrib.auth.views import redirect_to_login
from django.core.exceptions import DisallowedHost, PermissionDenied
from django.db import DatabaseError
from django.http import HttpRequest, HttpResponse
from django.utils.deprecation import MiddlewareMixin

from advisor.accounts import sso_session
from advisor.accounts.models import Account, Role
from advisor.models.actors import Actor
from advisor.server.guest_listener import is_from_guest_listener
from advisor.server.storage_errors import storage_trouble
from advisor.server.unsaved import keep_typed, text_response

View = TypeVar("View", bound=Callable[..., Any])

FORWARDING_HEADERS = (
    "Forwarded",
    "Via",
    "X-Forwarded-For",
    "X-Forwarded-Host",
    "X-Forwarded-Port",
    "X-Forwarded-Proto",
    "X-Forwarded-Server",
    "X-Real-IP",
    "CF-Connecting-IP",
    "True-Client-IP",
)
MAKE_AN_ADMIN = "On the server, run `advisor admin USERNAME` to make the first account."


def requires(role: Role, *, to_change: Role | None = None) -> Callable[[View], View]:
    """State the least role that may use a view.

    Any method but GET and HEAD needs `to_change`, which for a viewer's page is an editor unless it is given.
    """
    if to_change is None:
        to_change = Role.EDITOR if role is Role.VIEWER else role

    def state_rule(view: View) -> View:
        view.access_rule = (role, to_change)  # type: ignore[attr-defined]
        return view

    return state_rule


def is_alone(request: HttpRequest) -> bool:
    """Whether this is the laptop's own user, before any account exists."""
    return getattr(request, "alone", False)


def account_of(request: HttpRequest) -> Account | None:
    return getattr(request, "account", None)


def role_of(request: HttpRequest) -> Role:
    if is_alone(request):
        return Role.ADMIN
    account = account_of(request)
    return Role(account.role) if account else Role.PUBLIC


def actor_name(request: HttpRequest) -> str:
    account = account_of(request)
    return Actor.of_account(account.pk, str(account)) if account else ""


def permissions(request: HttpRequest) -> dict[str, Any]:
    role = role_of(request)
    return {
        "can_view": role >= Role.VIEWER,
        "can_edit": role >= Role.EDITOR,
        "is_admin": role >= Role.ADMIN,
        "signed_in_account": account_of(request),
    }


def is_loopback(address: str) -> bool:
    try:
        parsed = ipaddress.ip_address(address)
    except ValueError:
        return False
    return (getattr(parsed, "ipv4_mapped", None) or parsed).is_loopback


def _is_from_this_machine(request: HttpRequest) -> bool:
    try:
        request.get_host()  # only loopback names are allowed, which stops a web page that points its own name here
    except DisallowedHost:
        return False
    forwarded = any(header in request.headers for header in FORWARDING_HEADERS)
    return is_loopback(request.META.get("REMOTE_ADDR", "")) and not forwarded


class NoAccountMiddleware(MiddlewareMixin):
    """Until an account exists there is no sign-in, so nobody but the machine's own user may be answered."""

    def process_request(self, request: HttpRequest) -> HttpResponse | None:
        if is_from_guest_listener(request):  # which leads only to pages that need no account
            return None
        try:
            has_accounts = Account.objects.exists()
        except DatabaseError as error:
            return storage_trouble(request, error)
        if has_accounts:
            return None
        if settings.ADVISOR_URL:
            return text_response(f"Shape Advisor has no account yet. {MAKE_AN_ADMIN}", 503)
        if not _is_from_this_machine(request):
            return text_response(
                "Shape Advisor has no account yet, so it answers only on its own machine, at localhost. "
                f"To share it, set ADVISOR_URL. {MAKE_AN_ADMIN}",
                403,
            )
        request.alone = True  # type: ignore[attr-defined]
        return None


class AccessMiddleware(MiddlewareMixin):
    def process_request(self, request: HttpRequest) -> HttpResponse | None:
        try:
            if not is_alone(request) and request.user.is_authenticated:
                if sso_session.has_lapsed(request, request.user):
                    logout(request)
                else:
                    request.account = request.user  # type: ignore[attr-defined]
        except DatabaseError as error:
            return storage_trouble(request, error)
        return None

    def process_response(self, request: HttpRequest, response: HttpResponse) -> HttpResponse:
        response.setdefault("Cache-Control", "private, no-cache")  # a shared proxy must never keep a team's page
        return response

    def process_view(self, request: HttpRequest, view: Callable[..., Any], *_: Any) -> HttpResponse | None:
        rule = getattr(view, "access_rule", None)
        if rule is None:
            raise PermissionDenied("This page states no access rule, so nobody may open it.")
        reading = request.method in ("GET", "HEAD")
        needed, role = rule[0] if reading else rule[1], role_of(request)
        if role >= needed:
            return None
        if role is Role.PUBLIC:
            return _ask_to_sign_in(request, reading)
        reason = f"Only an {needed.label.lower()} can do this. Ask an admin to change your role."
        if request.htmx:  # type: ignore[attr-defined]
            return text_response(reason, 403)
        raise PermissionDenied(reason)


def _ask_to_sign_in(request: HttpRequest, reading: bool) -> HttpResponse:
    if request.htmx:  # type: ignore[attr-defined]
        return text_response("You are signed out, so this was not saved. Sign in again in another tab.", 401)
    if reading:
        return redirect_to_login(request.get_full_path())
    return keep_typed(request, "You are signed out.", 401)
