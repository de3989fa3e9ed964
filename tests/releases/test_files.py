"""The second release's downloads and exports open whole, in the commands and on the pages."""

import json

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from advisor.cli import main
from advisor.drafts.decision_file import dumps, loads
from advisor.models import Decision
from tests.pages import Page
from tests.releases.stored import (
    SECOND,
    as_the_changelog_says,
    assert_holds,
    assert_is_in,
    assert_same_figures,
    expected,
    unzipped,
)


def each_in(folder, pattern):
    return pytest.mark.parametrize("path", sorted((SECOND / folder).glob(pattern)), ids=lambda path: path.name)


def as_it_was(kind, path):
    return expected(SECOND)[kind][path.name.partition(".")[0]]


@each_in("downloads", "*")
def test_a_download_is_priced_as_it_was(path, capsys, tmp_path):
    upgraded = tmp_path / "upgraded.toml"
    upgraded.write_text(dumps(as_the_changelog_says(loads(path.read_bytes()))), encoding="utf-8")
    assert main(["assess", str(upgraded), "--json"]) == 0
    assert_same_figures(as_it_was("decisions", path)["draft"], json.loads(capsys.readouterr().out))


@each_in("downloads", "*")
def test_a_download_opens_with_its_values_and_guesses(path, visit):
    visit("home").send(open="", file=SimpleUploadedFile(path.name, path.read_bytes()))
    assert_is_in(as_it_was("decisions", path)["draft"], Decision.objects.get())


@each_in("exports", "*.json.gz")
def test_an_export_imports_with_no_difference_and_exports_whole(path, client, db):
    stored = unzipped(path)
    page = Page.at(client, "/").send(open="", file=SimpleUploadedFile("record.json", json.dumps(stored).encode()))
    exported = client.get(f"{page.url}export/json/").json()
    assert_holds({key: value for key, value in stored.items() if key not in ("number", "imports")}, exported)
    assert exported["imports"][-1]["differences"] == []


@each_in("exports", "*.json.gz")
def test_an_export_is_checked_and_written_out_by_the_commands(path, tmp_path):
    file = tmp_path / "record.json"
    file.write_text(json.dumps(unzipped(path)))
    assert main(["check", str(file)]) == as_it_was("records", path)["recheck"]["overturned"]
    for kind in ("madr", "xlsx"):
        assert main(["export", str(file), "--format", kind, "--out", str(tmp_path)]) == 0
