"""Slows the guessing of passwords and of rooms' codes. Counts are in the database, so they outlive a restart."""

import ipaddress
from datetime import timedelta

from django.conf import settings
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils import timezone

from advisor.accounts.models import SignInAttempt, fingerprint

WINDOW = timedelta(minutes=15)
# The tightest limit is on the pair, so that one stranger can't lock a person out from elsewhere.
MOST_FOR_USERNAME_AT_ADDRESS = 5
MOST_FOR_USERNAME = 25
MOST_AT_ADDRESS = 50
MOST_WRONG_CODES = 20  # from one address, which a whole office may share
TOO_MANY_PASSWORDS = "Too many wrong passwords. Wait 15 minutes and try again, or ask an admin for a reset link."
TOO_MANY_CODES = "Too many wrong codes have come from this address. Wait 15 minutes, and try again."


def may_try_password(request: HttpRequest, username: str) -> bool:
    """Count a try before the password is checked, so that tries made side by side can't outrun the limit."""
    attempt = _count(request, username_hash=fingerprint(username))
    attempts = _recent().filter(is_room_code=False)
    for_username = attempts.filter(username_hash=attempt.username_hash)
    allowed = (
        for_username.filter(address=attempt.address).count() <= MOST_FOR_USERNAME_AT_ADDRESS
        and for_username.count() <= MOST_FOR_USERNAME
        and attempts.filter(address=attempt.address).count() <= MOST_AT_ADDRESS
    )
    if not allowed:
        attempt.delete()  # a refused try doesn't lengthen the wait
    return allowed


def forgive(username: str) -> None:
    SignInAttempt.objects.filter(username_hash=fingerprint(username)).delete()


def may_try_code(request: HttpRequest) -> bool:
    """A code is counted only once it is found wrong, since a whole room sends the right one at the same moment."""
    return _recent().filter(is_room_code=True, address=_address_of(request)).count() < MOST_WRONG_CODES


def count_wrong_code(request: HttpRequest) -> None:
    _count(request, is_room_code=True)


def _recent() -> QuerySet[SignInAttempt]:
    return SignInAttempt.objects.filter(made_at__gte=timezone.now() - WINDOW)


def _count(request: HttpRequest, username_hash: str = "", is_room_code: bool = False) -> SignInAttempt:
    SignInAttempt.objects.filter(made_at__lt=timezone.now() - WINDOW).delete()
    address = _address_of(request)
    return SignInAttempt.objects.create(username_hash=username_hash, is_room_code=is_room_code, address=address)


def _address_of(request: HttpRequest) -> str:
    peer = request.META.get("REMOTE_ADDR", "")
    try:
        if settings.ADVISOR_URL and ipaddress.ip_address(peer).is_private:
            # Only the last entry is the proxy's own word. The client wrote any before it.
            return str(ipaddress.ip_address(request.headers.get("X-Forwarded-For", "").split(",")[-1].strip()))[:64]
    except ValueError:
        pass
    return peer
