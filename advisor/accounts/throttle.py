"""Slows the guessing of passwords. Counts are in the database, so they outlive a restart."""

import ipaddress
from datetime import timedelta

from django.conf import settings
from django.http import HttpRequest
from django.utils import timezone

from advisor.accounts.models import SignInAttempt, fingerprint

WINDOW = timedelta(minutes=15)
# The tightest limit is on the pair, so that one stranger can't lock a person out from elsewhere.
MOST_FOR_USERNAME_AT_ADDRESS = 5
MOST_FOR_USERNAME = 25
MOST_AT_ADDRESS = 50
TOO_MANY = "Too many wrong passwords. Wait 15 minutes and try again, or ask an admin for a reset link."


def may_try(request: HttpRequest, username: str) -> bool:
    """Count a try before the password is checked, so that tries made side by side can't outrun the limit."""
    attempts = SignInAttempt.objects
    attempts.filter(made_at__lt=timezone.now() - WINDOW).delete()
    attempt = attempts.create(username_hash=fingerprint(username), address=address_of(request))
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


def address_of(request: HttpRequest) -> str:
    peer = request.META.get("REMOTE_ADDR", "")
    try:
        if settings.ADVISOR_URL and ipaddress.ip_address(peer).is_private:
            # Only the last entry is the proxy's own word. The client wrote any before it.
            return str(ipaddress.ip_address(request.headers.get("X-Forwarded-For", "").split(",")[-1].strip()))[:64]
    except ValueError:
        pass
    return peer
