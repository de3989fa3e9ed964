"""Misconfiguration, reported by `manage.py check` and at every start."""

import os
from importlib.util import find_spec
from typing import Any
from urllib.parse import urlsplit

from django.conf import settings
from django.core import checks

LOOPBACK_NAMES = ("localhost", "127.0.0.1", "::1")


def _is_private_in_transit(address: str) -> bool:
    url = urlsplit(address)
    return url.scheme == "https" or (url.scheme == "http" and url.hostname in LOOPBACK_NAMES)


def check_server(**_: Any) -> list[checks.CheckMessage]:
    found: list[checks.CheckMessage] = []
    if settings.ADVISOR_URL and settings.DEBUG:
        hint = "Unset ADVISOR_DEBUG: its error pages show settings and code to anyone."
        found.append(checks.Error("Debug is on for a shared server.", hint, id="advisor.E001"))
    if settings.ADVISOR_URL and not _is_private_in_transit(settings.ADVISOR_URL):
        hint = "Put the server behind a proxy that speaks https, and give ADVISOR_URL that address."
        found.append(checks.Warning("Passwords will cross the network unencrypted.", hint, id="advisor.W001"))
    if settings.SECURE_HSTS_PRELOAD and not settings.SECURE_HSTS_INCLUDE_SUBDOMAINS:
        hint = "Browsers preload a host only with all its subdomains. Set ADVISOR_HSTS_SUBDOMAINS=1 too, or neither."
        found.append(checks.Error("ADVISOR_HSTS_PRELOAD is set alone.", hint, id="advisor.E005"))
    if os.name == "posix" and settings.DATA_DIR.exists() and settings.DATA_DIR.stat().st_mode & 0o077:
        hint = "Give ADVISOR_DATA a folder of its own, with mode 700."
        found.append(checks.Warning(f"Other users can look into {settings.DATA_DIR}.", hint, id="advisor.W002"))
    return found


def check_single_sign_on(**_: Any) -> list[checks.CheckMessage]:
    given = [settings.OIDC_ISSUER, settings.OIDC_CLIENT_ID, settings.OIDC_CLIENT_SECRET]
    if not any(given):
        return []
    if not all(given):
        hint = "Set all of ADVISOR_OIDC_ISSUER, ADVISOR_OIDC_CLIENT_ID and ADVISOR_OIDC_CLIENT_SECRET, or none."
        return [checks.Error("Single sign-on is only partly set up.", hint, id="advisor.E002")]
    if not _is_private_in_transit(settings.OIDC_ISSUER):
        return [checks.Error("ADVISOR_OIDC_ISSUER must be an https address.", id="advisor.E003")]
    if not (find_spec("authlib") and find_spec("requests")):
        hint = 'In the clone, run: pip install ".[sso]"'
        return [checks.Error("Single sign-on needs the sso extra.", hint, id="advisor.E004")]
    return []
