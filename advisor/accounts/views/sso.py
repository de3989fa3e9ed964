"""Single sign-on. An invitation ties an issuer and subject to an account, and nothing else lets anyone in."""

import logging
import re
from typing import Any

from django.conf import settings
from django.contrib.auth import login
from django.db import transaction
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import render
from django.urls import reverse
from django.views.decorators.cache import never_cache

from advisor.accounts import sso_session
from advisor.accounts.access import Role, is_alone, requires
from advisor.accounts.models import Account, Invitation, fingerprint
from advisor.accounts.views.invitation import link_is_spent
from advisor.accounts.views.people import full_address
from advisor.accounts.views.sign_in import next_page

logger = logging.getLogger(__name__)


@requires(Role.PUBLIC)
@never_cache
def start(request: HttpRequest) -> HttpResponse:
    """A link and not a form, as the content security policy lets no form lead to another site."""
    _require_provider(request)
    from advisor.accounts import oidc

    token = request.GET.get("invitation")
    request.session["sso"] = {"next": next_page(request), "invitation": token and fingerprint(token)}
    try:
        return oidc.send_to_provider(request, full_address(request, reverse("sso_callback")))
    except oidc.ProviderError as error:
        logger.error("Single sign-on could not start: %r", error)
        return _refuse(request, "The sign-on provider can’t be reached. The reason is in the server’s log.", 502)


@requires(Role.PUBLIC)
@never_cache
def callback(request: HttpRequest) -> HttpResponse:
    _require_provider(request)
    from advisor.accounts import oidc

    started = request.session.pop("sso", {})
    try:
        claims = oidc.verified_claims(request)
    except oidc.ProviderError as error:
        logger.warning("Single sign-on failed: %r", error)
        return _refuse(request, "The provider did not confirm who you are. Please start again.", 400)
    account = Account.objects.filter(sso_issuer=claims["iss"], sso_subject=claims["sub"]).first()
    if started.get("invitation"):
        invitation = Invitation.objects.open().filter(token_hash=started["invitation"]).first()
        if invitation and account and account != invitation.account:
            return _refuse(request, "You already have an account, so the link was not used. Sign in instead.", 409)
        with transaction.atomic():
            if not (invitation and invitation.use_up()):
                return link_is_spent(request)
            account = _admit(invitation, claims)
    if account is None:
        return _refuse(request, "Only invited people can sign in. Ask an admin for an invitation link.", 403)
    login(request, account)
    sso_session.confirm(request)
    return HttpResponseRedirect(started.get("next") or reverse("home"))


def _admit(invitation: Invitation, claims: dict[str, Any]) -> Account:
    account = invitation.account or Account(name=invitation.name, role=invitation.role, username=_username(claims))
    account.sso_issuer, account.sso_subject = claims["iss"], claims["sub"]
    account.set_unusable_password()  # so that only the provider can let them in again
    account.save()
    return account


def _username(claims: dict[str, Any]) -> str:
    offered = Account.normalize_username(str(claims.get("email") or claims.get("preferred_username") or "person"))
    stem = re.sub(r"[^\w.@+-]", "-", offered)[:140]
    username, number = stem, 1
    while Account.objects.filter(username=username).exists():
        number += 1
        username = f"{stem}-{number}"
    return username


def _require_provider(request: HttpRequest) -> None:
    if not settings.OIDC_ISSUER or is_alone(request):
        raise Http404


def _refuse(request: HttpRequest, reason: str, status: int) -> HttpResponse:
    return render(request, "accounts/sso_refused.html", {"reason": reason}, status=status)
