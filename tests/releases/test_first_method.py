"""Records that the release saved, in which an option on our guesses was cheapest, so today's method differs.

1/guessed_records.json.gz holds three, each with what the release's recheck said of ten sets of actuals.
"""

import json

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from advisor.cli import main
from advisor.core.display import money
from tests.releases.stored import FIRST, assert_holds, unzipped


@pytest.fixture(params=range(3))
def stored(request):
    return unzipped(FIRST / "guessed_records.json.gz")[request.param]


def upload(visit, record):
    return visit("home").send(open="", file=SimpleUploadedFile("r.json", json.dumps(record).encode()))


def test_it_imports_as_saved_under_the_first_method_and_shows_what_it_stored(stored, client, visit):
    page, results = upload(visit, stored["record"]), stored["record"]["revisions"][0]["results"]
    assert "saved under the first method" in page.text and "Its costs agreed with a recomputation" in page.text
    assert "differ" not in page.text.partition("Chosen:")[0] and "Overturned" not in page.text
    assert results["headline"]["pays"] in page.text and results["flips"][0]["sentence"] in page.text
    assert all(money(entry["lifetime"]) in page.text for entry in results["options"])
    assert_holds(stored["record"]["revisions"], client.get(f"{page.url}export/json/").json()["revisions"])
    for kind in ("madr", "xlsx"):
        assert client.get(f"{page.url}export/{kind}/").status_code == 200


def test_an_altered_cost_is_still_flagged(stored, visit):
    stored["record"]["revisions"][0]["results"]["options"][0]["lifetime"] = 12.5
    assert "lifetime is 12.5, and recomputes as" in upload(visit, stored["record"]).text


def test_the_check_answers_as_the_release_did(stored, tmp_path, capsys):
    record, path = stored["record"], tmp_path / "record.json"
    for then in stored["rechecks"]:
        record["revisions"][0]["chosen"], record["actuals"] = then["chosen"], then["actuals"]
        path.write_text(json.dumps(record))
        assert main(["check", str(path), "--json"]) == then["overturned"]
        assert json.loads(capsys.readouterr().out)["sentence"] == then["sentence"]


def test_its_export_names_the_method_and_warns_of_nothing(stored, tmp_path, capsys):
    (tmp_path / "record.json").write_text(json.dumps(stored["record"]))
    assert main(["export", str(tmp_path / "record.json"), "--format", "madr", "--out", str(tmp_path)]) == 0
    [told] = capsys.readouterr().err.splitlines()
    assert "note: it was saved under the first method" in told
