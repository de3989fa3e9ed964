"""The first release's files open whole, and so does its database on a real server."""

import csv
import json
import re
import shutil
import tomllib

import pytest

from advisor.cli import main
from tests.releases.stored import FIRST, assert_holds


def stored_record():
    return json.loads((FIRST / "record.json").read_bytes())


def test_its_database_opens_with_its_account_decision_record_and_link(install, http):
    site, record = install(), stored_record()
    site.folder.mkdir(mode=0o700)
    shutil.copy(FIRST / "database.sqlite3", site.folder / "advisor.sqlite3")
    with site.serving() as address:
        http.get(f"{address}/sign-in/")
        signing_in = {
            "username": "admin",
            "password": "three green kettles",
            "csrfmiddlewaretoken": http.cookies["csrftoken"],
        }
        http.post(f"{address}/sign-in/", signing_in)
        assert_holds(record, http.get(f"{address}/records/2/export/json/").json())
        downloaded = tomllib.loads(http.get(f"{address}/decisions/2/download/").text)
        assert_holds(tomllib.loads((FIRST / "decision.toml").read_text(encoding="utf-8")), downloaded)
        link = re.search(r"/shared/[\w-]+/", http.get(f"{address}/records/2/").text)[0]
        for page in (link, "/records/", "/records/2/compare/", "/records/2/actuals/", "/decisions/2/compare/"):
            assert "Investigating alerts: 調査" in http.get(address + page).text, page
        listed = next(csv.DictReader(http.get(f"{address}/records/?q=2&export=csv").text.splitlines()))
        last = record["revisions"][-1]
        stored = next(entry for entry in last["results"]["options"] if entry["name"] == last["chosen"])["monthly"]
        assert float(listed["Cash a month"]) == pytest.approx(stored["model"] + stored["fees"])
        assert "Cash in the worst month" in http.get(f"{address}{link}memo/").text


def test_its_decision_file_is_priced_as_it_was(capsys):
    assert main(["assess", str(FIRST / "decision.toml"), "--json"]) == 0
    now, then = json.loads(capsys.readouterr().out), stored_record()["revisions"][-1]["results"]
    assert [entry["name"] for entry in now["options"]] == [entry["name"] for entry in then["options"]]
    assert now["options"][0]["saving"] == pytest.approx(then["options"][0]["saving"])  # its prices are typed


def test_its_record_imports_and_exports_whole(client, db, tmp_path):
    with (FIRST / "record.json").open("rb") as file:
        address = client.post("/", {"open": "", "file": file}).url
    kept = {key: value for key, value in stored_record().items() if key not in ("number", "imports")}
    assert_holds(kept, client.get(f"{address}export/json/").json())
    assert client.get(address).status_code == 200
    assert main(["check", str(FIRST / "record.json")]) == 0
    for kind in ("madr", "xlsx"):
        assert main(["export", str(FIRST / "record.json"), "--format", kind, "--out", str(tmp_path)]) == 0


def test_its_database_moves_to_postgresql_and_back(install, new_postgres, tmp_path):
    server, laptop = install("server", DATABASE_URL=new_postgres()), install("laptop")
    server.advisor("restore", FIRST / "database.sqlite3")
    server.advisor("backup", tmp_path / "back")
    laptop.advisor("restore", tmp_path / "back")
    export = "print(Record.objects.get(pk=2).to_file().model_dump_json(ensure_ascii=True))"
    for site in (server, laptop):
        assert_holds(stored_record(), json.loads(site.manage("shell", "-v", "0", "-c", export)))


AMEND_AND_SEARCH = """
from advisor.services.records import amend_record
record = Record.objects.get(pk=2)
option = record.latest().data().results["options"][-1]["name"].casefold()
assert Record.objects.filter(pk=2, words__contains=option).exists()
assert record.latest().supersedes == record.supersedes
for context in ("One", "Two"):
    amend_record(record, {"context": context}, "", seen_revision=record.latest_number(), supersedes=record.supersedes)
assert record.latest().base
print(record.to_file().model_dump_json(ensure_ascii=True))
"""


def test_its_record_is_found_and_takes_packed_revisions_on_either_database(install, new_postgres, tmp_path):
    stored = stored_record()["revisions"]
    for site in (install("laptop"), install("server", DATABASE_URL=new_postgres())):
        site.advisor("restore", FIRST / "database.sqlite3")
        revisions = json.loads(site.manage("shell", "-v", "0", "-c", AMEND_AND_SEARCH))["revisions"]
        assert_holds(stored, revisions[:-2])
        assert all(revisions[-1][key] == stored[-1][key] for key in ("document", "prices", "results", "workings"))
    site.advisor("backup", tmp_path / "back")
    copy = install("copy")
    copy.advisor("restore", tmp_path / "back")
    context = "print(Record.objects.get(pk=2).latest().data().context)"
    assert copy.manage("shell", "-v", "0", "-c", context).strip() == "Two"
