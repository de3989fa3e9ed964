"""Against a small OpenID Connect provider on loopback, which signs real tokens and insists on PKCE."""

import base64
import hashlib
import json
import threading
import time
from datetime import timedelta
from http.server import BaseHTTPRequestHandler, HTTPServer
from urllib.parse import parse_qsl, urlencode, urlsplit

import pytest
from django.test import Client
from django.urls import reverse
from django.utils import timezone
from joserfc import jwt
from joserfc.jwk import RSAKey

from advisor.accounts.access import Role
from advisor.accounts.models import Account, Invitation

KEY, OTHER_KEY = (RSAKey.generate_key(2048, {"kid": "one"}) for _ in range(2))


class Provider(BaseHTTPRequestHandler):
    def do_GET(self):
        url, issuer = urlsplit(self.path), self.server.issuer
        if url.path == "/authorize":
            asked = self.server.asked = dict(parse_qsl(url.query))
            self.send_response(302)
            self.send_header("Location", f"{asked['redirect_uri']}?{urlencode({'code': 'c', 'state': asked['state']})}")
            self.end_headers()
        elif url.path == "/keys":
            self.answer({"keys": [KEY.as_dict(private=False)]})
        else:
            paths = {"authorization_endpoint": "/authorize", "token_endpoint": "/token", "jwks_uri": "/keys"}
            methods = {"token_endpoint_auth_methods_supported": self.server.methods} if self.server.methods else {}
            self.answer({"issuer": issuer} | methods | {name: issuer + path for name, path in paths.items()})

    def do_POST(self):
        sent = dict(parse_qsl(self.rfile.read(int(self.headers["Content-Length"])).decode()))
        proof = base64.urlsafe_b64encode(hashlib.sha256(sent["code_verifier"].encode()).digest()).decode().rstrip("=")
        if self.server.methods == ["client_secret_post"]:
            client = f"{sent.get('client_id')}:{sent.get('client_secret')}".encode()
        else:
            client = base64.b64decode(self.headers["Authorization"].split()[1])
        if (proof, client) != (self.server.asked["code_challenge"], b"advisor:hush"):
            return self.answer({"error": "invalid_grant"}, 400)
        now = int(time.time())
        claims = {"iss": self.server.issuer, "aud": "advisor", "iat": now, "exp": now + 300, "sub": "subject-1"}
        claims |= {"nonce": self.server.asked["nonce"], "email": "New@Example.com"} | self.server.claims
        token = jwt.encode({"alg": "RS256", "kid": "one"}, claims, self.server.key)
        return self.answer({"access_token": "a", "token_type": "Bearer", "id_token": token})

    def answer(self, body, status=200):
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(json.dumps(body).encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def provider(settings, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with HTTPServer(("127.0.0.1", 0), Provider) as server:
        server.issuer = settings.OIDC_ISSUER = f"http://127.0.0.1:{server.server_port}"
        server.methods = None
        settings.OIDC_CLIENT_ID, settings.OIDC_CLIENT_SECRET = "advisor", "hush"
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def token(make_account):
    return Invitation(name="Newcomer", role=Role.EDITOR, made_by=make_account(Role.ADMIN)).issue()


@pytest.fixture
def sign_on(provider, http):
    """Go to the provider and back. Gives the last response's status, and who is then signed in."""

    def go(claims=None, key=KEY, returns_in=None, browser=None, **query):
        provider.claims, provider.key = claims or {}, key
        browser = browser or Client()
        back = http.get(browser.get(reverse("sso_start"), query)["Location"], allow_redirects=False)
        browser = returns_in or browser
        status = browser.get(back.headers["Location"]).status_code
        return status, Account.objects.filter(pk=browser.session.get("_auth_user_id")).first()

    return go


def test_an_invited_person_joins_and_is_known_afterwards_by_subject_and_not_by_email(sign_on, token):
    _, account = sign_on(invitation=token)
    assert (account.username, account.role, account.has_usable_password()) == ("new@example.com", Role.EDITOR, False)
    assert sign_on({"email": "renamed@example.com"}) == (302, account)
    assert sign_on({"sub": "same-email-other-person"}) == (403, None)


def test_the_same_subject_at_another_issuer_is_another_person(sign_on, token):
    sign_on(invitation=token)
    Account.objects.exclude(sso_subject="").update(sso_issuer="https://former.example")
    assert sign_on() == (403, None)


def test_an_invitation_works_once(sign_on, token):
    sign_on(invitation=token)
    assert sign_on({"sub": "another"}, invitation=token) == (410, None)


def test_a_name_at_the_provider_never_takes_over_an_account(sign_on, token):
    _, account = sign_on({"email": "admin"}, invitation=token)
    assert (account.username, account.role) == ("admin-2", Role.EDITOR)


def test_a_reset_link_moves_an_account_from_its_password_to_single_sign_on(sign_on, make_account):
    admin = make_account(Role.ADMIN)
    _, account = sign_on(invitation=Invitation(account=admin, made_by=admin).issue())
    assert (account, account.role, account.has_usable_password()) == (admin, Role.ADMIN, False)


@pytest.mark.parametrize(
    "fault",
    [
        {"claims": {"iss": "https://elsewhere.example"}},
        {"claims": {"aud": "another-app"}},
        {"claims": {"nonce": "replayed"}},
        {"claims": {"exp": 1}},
        {"claims": {"sub": ""}},
        {"key": OTHER_KEY},
        {"returns_in": Client()},
    ],
)
def test_an_answer_that_fails_a_check_admits_nobody_and_leaves_the_invitation(sign_on, token, fault):
    assert sign_on(invitation=token, **fault) == (400, None)
    assert Invitation.objects.for_token(token).exists()


def test_a_provider_that_is_not_the_one_configured_gets_a_clear_page(provider, token, client):
    provider.issuer += "/other"
    response = client.get(reverse("sso_start"))
    assert response.status_code == 502
    assert "provider" in response.text


@pytest.mark.parametrize("methods", [["client_secret_post"], ["client_secret_post", "client_secret_basic"]])
def test_the_secret_is_sent_in_a_way_that_the_provider_offers(provider, sign_on, token, methods):
    provider.methods = methods
    status, account = sign_on(invitation=token)
    assert (status, account.username) == (302, "new@example.com")


def test_the_provider_is_asked_again_within_a_day_however_busy_the_session(sign_on, token, client_as, monkeypatch):
    browser, with_a_password, start = Client(), client_as(Role.VIEWER), timezone.now()
    sign_on(invitation=token, browser=browser)

    def status_after(hours, client):
        monkeypatch.setattr(timezone, "now", lambda: start + timedelta(hours=hours))
        return client.get(reverse("account")).status_code

    assert [status_after(hours, browser) for hours in (1, 19, 21)] == [200, 200, 302]
    assert status_after(21, with_a_password) == 200
    assert sign_on(key=OTHER_KEY, browser=browser) == (400, None)
    sign_on(browser=browser)
    assert status_after(22, browser) == 200


def test_a_session_from_before_the_limit_ends_at_once(sign_on, token, client):
    client.force_login(sign_on(invitation=token)[1])
    assert client.get(reverse("account"))["Location"].startswith(reverse("sign_in"))
