"""`advisor serve`, `advisor admin` and the settings, in real processes."""

import re
import socket

import pytest


def test_serve_sets_itself_up_in_one_private_folder_and_serves_compressed_lasting_assets(install, http):
    site = install()
    with site.serving() as address:
        home = http.get(address)
        assert (home.status_code, home.headers["Content-Encoding"]) == (200, "gzip")
        asset = http.get(address + re.search(r'"(/static/[^"]+\.css)"', home.text)[1])
        assert asset.headers["Content-Encoding"] == "gzip"
        assert "immutable" in asset.headers["Cache-Control"]
        assert "There is no page here" in http.get(f"{address}/nowhere").text
        assert http.get(address, headers={"X-Forwarded-For": "192.0.2.1"}).status_code == 403
    assert site.folder.stat().st_mode & 0o777 == 0o700
    assert (site.folder / "advisor.sqlite3").stat().st_mode & 0o777 == 0o600


def test_behind_a_proxy_the_first_admin_opens_the_server_and_stays_signed_in_after_a_restart(install, http):
    site = install(ADVISOR_URL="https://Advisor.Example:443/")
    http.headers.update({"Host": "advisor.example", "Origin": "https://advisor.example"})
    with site.serving() as address:
        assert http.get(f"{address}/health").status_code == 200
        assert http.get(f"{address}/sign-in/").status_code == 503
        site.make_admin("First")
        token = http.get(f"{address}/sign-in/").cookies["csrftoken"]
        typed = {"username": "first", "password": "three green kettles", "csrfmiddlewaretoken": token}
        response = http.post(f"{address}/sign-in/", typed, cookies={"csrftoken": token}, allow_redirects=False)
        assert response.status_code == 302
        assert all(cookie.secure for cookie in response.cookies)
        assert http.get(f"{address}/sign-in/", headers={"Host": "elsewhere.example"}).status_code == 400
    with site.serving() as address:
        page = http.get(f"{address}/people/", cookies=response.cookies.get_dict(), allow_redirects=False)
        assert page.status_code == 200
    assert (site.folder / "secret-key").stat().st_mode & 0o777 == 0o600


def test_a_taken_port_gets_a_clear_message(install):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        assert f"Port {port} is already in use" in install().advisor("serve", "--port", port, status=2)


def test_the_deployment_check_is_clean_with_an_https_address(install):
    output = install(ADVISOR_URL="https://advisor.example").manage("check", "--deploy", "--fail-level", "WARNING")
    assert "no issues (2 silenced)" in output  # those that urge HSTS on subdomains


@pytest.mark.parametrize(
    ("variables", "message"),
    [
        ({"ADVISOR_URL": "advisor.example"}, "ADVISOR_URL must be"),
        ({"ADVISOR_URL": "https://example.com/advisor"}, "with no path"),
        ({"ADVISOR_URL": "https://advisor.example", "ADVISOR_HSTS_PRELOAD": "1"}, "ADVISOR_HSTS_SUBDOMAINS=1 too"),
        ({"DATABASE_URL": "mysql://db"}, "must start with postgres://"),
        ({"ADVISOR_OIDC_CLIENT_ID": "advisor"}, "only partly set up"),
    ],
)
def test_a_wrong_setting_is_named(install, variables, message):
    assert message in install(**variables).make_admin("first", status=2)


def test_admin_refuses_a_weak_password_and_changes_an_account_only_when_told_to(install):
    site = install()
    assert "too short" in site.advisor("admin", "first", typed="short\n", status=2)
    site.make_admin("first")
    assert "--reset" in site.make_admin("FIRST", status=2)
    assert "first is an admin" in site.make_admin("first", "--reset")


def test_reading_the_settings_writes_nothing(install):
    site = install()
    site.python("-c", "import advisor.settings")
    assert not site.folder.exists()


def test_a_folder_with_other_files_in_it_is_warned_of_and_keeps_its_permissions(install):
    site = install()
    site.folder.mkdir()
    site.folder.chmod(0o755)
    (site.folder / "notes.txt").touch()
    assert "advisor.W002" in site.manage("check")
    assert site.folder.stat().st_mode & 0o777 == 0o755
