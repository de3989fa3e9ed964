"""A form that creates something does so once, however often it is sent. A repeat is led to the first result.

Such a form carries `{% once_token %}`, and a repeat has the same token, address and values. Its view needs to do
nothing but redirect when it has done its work, since any other answer is taken for a refusal that may be retried.
A form that only sets values needs no token, because merging it a second time changes nothing.
"""

import hashlib
import logging
import secrets
from dataclasses import dataclass
from typing import Any

import orjson
from django.contrib import messages
from django.contrib.auth import HASH_SESSION_KEY, SESSION_KEY, login
from django.db import DatabaseError
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.utils.crypto import constant_time_compare, salted_hmac
from django.utils.deprecation import MiddlewareMixin

from advisor.accounts.models import Account
from advisor.models import Submission
from advisor.server.storage_errors import storage_trouble
from advisor.server.unsaved import ONCE, text_response
from advisor.services import submissions

logger = logging.getLogger(__name__)
# What a live page rewrites by itself, which it may do between two clicks.
_BOOKKEEPING = ("was-", "seen-", "burst-", "csrfmiddlewaretoken")
_STILL_AT_WORK = "That was sent a moment ago, and is still being done. Reload this page in a minute to see the result."


@dataclass
class _Sent:
    submission: Submission
    signed_in_before: list[str | None]
    shows_a_secret: bool = False

    @property
    def is_repeat(self) -> bool:
        return self.submission.result is not None


class OnceMiddleware(MiddlewareMixin):
    """It comes after the checks of access and CSRF, so a refused request leaves no trace."""

    def process_response(self, request: HttpRequest, response: HttpResponse) -> HttpResponse:
        if request.method == "GET" and response.get("Content-Type", "").startswith("text/html"):
            # So that Back brings new tokens, and the figures as they are now.
            response.setdefault("Cache-Control", "private, no-cache, no-store")
        sent: _Sent | None = getattr(request, "sent", None)
        if sent and not sent.is_repeat:
            try:
                _note_result(request, sent, response)
            except DatabaseError as error:  # the view's own answer is still the true one
                logger.error("A form's result could not be noted. (%s)", error)
        return response

    def process_view(self, request: HttpRequest, *_: Any) -> HttpResponse | None:
        if not _has_a_token(request):
            return None
        try:
            submission = submissions.claim(_digest(request), hashlib.sha256(request.POST[ONCE].encode()).hexdigest())
        except submissions.StillAtWork:
            return text_response(_STILL_AT_WORK, 503)
        except DatabaseError as error:
            return storage_trouble(request, error)
        request.sent = _Sent(submission, _signed_in(request))  # type: ignore[attr-defined]
        return _replay(request, submission)


def first_result(request: HttpRequest) -> HttpResponse | None:
    """The answer to a repeat. None when this request is not one."""
    try:
        first = submissions.finished(_digest(request)) if _has_a_token(request) else None
    except submissions.StillAtWork:
        return text_response(_STILL_AT_WORK, 503)
    return _replay(request, first) if first else None


def secret_to_show(request: HttpRequest) -> tuple[str, bool]:
    """A secret that is stored nowhere, and whether this request is a repeat, which gets the same one.

    A page that shows a secret can't be remembered, so its view is called again for a repeat.
    """
    sent: _Sent | None = getattr(request, "sent", None)
    if sent is None:
        return secrets.token_urlsafe(32), False
    sent.shows_a_secret = True
    seed = f"{request.POST[ONCE]} {sent.submission.digest} {sent.submission.started_at.timestamp()}"
    return salted_hmac("advisor.once", seed, algorithm="sha256").hexdigest(), sent.is_repeat


def _has_a_token(request: HttpRequest) -> bool:
    return request.method == "POST" and bool(request.POST.get(ONCE))


def _digest(request: HttpRequest) -> str:
    values = sorted(field for field in request.POST.lists() if not field[0].startswith(_BOOKKEEPING))
    digest = hashlib.sha256(orjson.dumps([request.get_full_path(), values]))
    for _, uploads in request.FILES.lists():
        for upload in uploads:
            for chunk in upload.chunks():
                digest.update(chunk)
            upload.seek(0)
    return digest.hexdigest()


def _signed_in(request: HttpRequest) -> list[str | None]:
    """Who, and a mark of their password."""
    return [request.session.get(SESSION_KEY), request.session.get(HASH_SESSION_KEY)]


def _note_result(request: HttpRequest, sent: _Sent, response: HttpResponse) -> None:
    if isinstance(response, HttpResponseRedirect):
        result: dict[str, Any] = {"address": response.url, "messages": _waiting_messages(request)}
        if _signed_in(request) != sent.signed_in_before:
            result["signed_in"] = _signed_in(request)
        submissions.finish(sent.submission, result)
    elif sent.shows_a_secret and response.status_code == 200:
        submissions.finish(sent.submission, {})
    else:
        submissions.give_up(sent.submission)


def _replay(request: HttpRequest, first: Submission) -> HttpResponse | None:
    """A browser drops the first answer of a double click, so its messages and its sign-in are given again."""
    if not first.result:
        return None
    waiting = _waiting_messages(request)
    for level, text in first.result["messages"]:
        if [level, text] not in waiting:
            messages.add_message(request, level, text)
    account_id, password_mark = first.result.get("signed_in", [None, None])
    account = Account.objects.filter(pk=account_id).first() if account_id else None
    if account and constant_time_compare(account.get_session_auth_hash(), password_mark):
        login(request, account)
    return HttpResponseRedirect(first.result["address"])


def _waiting_messages(request: HttpRequest) -> list[list[Any]]:
    storage: Any = messages.get_messages(request)
    waiting = [[message.level, str(message)] for message in storage]
    storage.used = False  # they are still to be shown
    return waiting
