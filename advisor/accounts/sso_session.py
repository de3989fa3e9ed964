"""How long the provider's word holds. Nobody tells us when a person leaves its directory, so we ask it again."""

from datetime import timedelta

from django.http import HttpRequest
from django.utils import timezone

from advisor.accounts.models import Account

LIFE = timedelta(hours=20)  # under a day, so that one morning's sign-in doesn't end during the next morning's review
_CONFIRMED_AT = "sso_confirmed_at"


def confirm(request: HttpRequest) -> None:
    request.session[_CONFIRMED_AT] = timezone.now().timestamp()


def has_lapsed(request: HttpRequest, account: Account) -> bool:
    """Use doesn't extend it. A session from a release that kept no such time has lapsed."""
    if not account.sso_subject or (account.has_usable_password() and _CONFIRMED_AT not in request.session):
        return False
    return timezone.now().timestamp() - request.session.get(_CONFIRMED_AT, 0) > LIFE.total_seconds()
