import pytest
from django.test import Client

from advisor.accounts.access import Role

pytestmark = pytest.mark.usefixtures("db", "probe_pages")
HTMX = {"HX-Request": "true"}


@pytest.mark.parametrize("host", ["localhost:8000", "127.0.0.1:8000", "[::1]:8000"])
@pytest.mark.parametrize("address", ["127.0.0.1", "::1", "::ffff:127.0.0.1"])
def test_alone_on_a_laptop_there_is_no_sign_in(client, host, address):
    response = client.post("/probe/who", HTTP_HOST=host, REMOTE_ADDR=address)
    assert (response.status_code, response.content) == (200, b"")


@pytest.mark.parametrize("path", ["/probe/who", "/health", "/sign-in/", "/static/django_htmx/django-htmx.js", "/none"])
@pytest.mark.parametrize(
    "origin",
    [
        {"REMOTE_ADDR": "192.0.2.7"},
        {"REMOTE_ADDR": ""},
        {"HTTP_HOST": "elsewhere.example"},
        {"HTTP_X_FORWARDED_FOR": "127.0.0.1"},
        {"HTTP_FORWARDED": "for=192.0.2.7"},
        {"HTTP_X_REAL_IP": "192.0.2.7"},
    ],
)
def test_with_no_account_only_this_machine_is_answered(client, path, origin):
    response = client.get(path, **origin)
    assert response.status_code == 403
    assert "advisor admin" in response.text


def test_a_shared_server_with_no_account_serves_only_health(client, settings):
    settings.ADVISOR_URL = "https://advisor.example"
    assert client.get("/health", REMOTE_ADDR="192.0.2.7").json() == {"status": "ok"}
    for path in ("/", "/sign-in/", "/static/django_htmx/django-htmx.js"):
        response = client.get(path)
        assert response.status_code == 503
        assert "advisor admin" in response.text


def test_the_first_account_ends_the_time_alone_without_a_restart(client, make_account):
    assert client.get("/probe/who").status_code == 200
    make_account(Role.ADMIN)
    assert client.get("/probe/who")["Location"] == "/sign-in/?next=/probe/who"


def test_a_view_with_no_rule_is_refused_to_everyone(client, client_as):
    assert client.get("/probe/no_rule").status_code == 403
    assert client_as(Role.ADMIN).get("/probe/no_rule").status_code == 403


@pytest.mark.parametrize("method", ["POST", "PUT", "PATCH", "DELETE"])
def test_a_viewer_reads_and_only_an_editor_changes(client_as, method):
    viewer, editor = client_as(Role.VIEWER), client_as(Role.EDITOR, name="見積もり")
    assert viewer.get("/probe/who").text == "viewer"
    assert viewer.generic(method, "/probe/who").status_code == 403
    assert editor.generic(method, "/probe/who").text == "見積もり"


def test_htmx_gets_a_sentence_and_never_a_page_when_it_is_refused(client, client_as):
    for visitor, status in [(client_as(Role.VIEWER), 403), (client, 401)]:
        response = visitor.post("/probe/who", headers=HTMX)
        assert (response.status_code, response["Content-Type"]) == (status, "text/plain; charset=utf-8")


def test_a_form_sent_after_the_session_ended_keeps_what_was_typed(client, make_account):
    make_account(Role.ADMIN)
    response = client.post("/probe/write", {"note": "a long reason"})
    assert response.status_code == 401
    assert 'name="note" value="a long reason"' in response.text


@pytest.mark.parametrize(("origin", "kept"), [("http://testserver", True), ("https://elsewhere.example", False)])
def test_a_form_with_a_stale_token_is_offered_again_only_if_it_came_from_our_own_page(origin, kept):
    client = Client(enforce_csrf_checks=True)
    client.cookies["csrftoken"] = "a" * 32
    typed = {"note": "a long reason", "csrfmiddlewaretoken": "b" * 32}
    response = client.post("/probe/write", typed, headers={"Origin": origin})
    assert response.status_code == 403
    assert ("a long reason" in response.text) is kept


@pytest.mark.parametrize("has_accounts", [False, True])
def test_health_answers_a_probe_for_any_host_and_logs_nothing(client, settings, make_account, caplog, has_accounts):
    settings.ADVISOR_URL = "https://advisor.example"
    if has_accounts:
        make_account(Role.ADMIN)
    for host in ("192.0.2.7:8000", "[2001:db8::7]", "not a host"):
        response = client.get("/health", HTTP_HOST=host, REMOTE_ADDR="192.0.2.1")
        assert (response.status_code, response.json(), response.cookies) == (200, {"status": "ok"}, {})
    assert not caplog.records
    assert client.get("/sign-in/", HTTP_HOST="192.0.2.7:8000").status_code == (400 if has_accounts else 503)
