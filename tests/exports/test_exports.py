import re
import shutil
import subprocess

import openpyxl
import pytest
import yaml

from advisor.cli import main
from advisor.drafts.decision_file import dumps
from advisor.examples import example
from tests.helpers import CASES, result


@pytest.fixture
def export(tmp_path, capsys):
    def run(given, kind):
        (tmp_path / "given.toml").write_text(dumps(given))
        assert main(["export", str(tmp_path / "given.toml"), "--format", kind, "--out", str(tmp_path / "out")]) == 0
        return tmp_path / capsys.readouterr().out.strip()

    return run


def test_a_decision_file_exports_as_proposed_under_the_next_free_number(export, tmp_path):
    (tmp_path / "out").mkdir()
    (tmp_path / "out/0007-other.md").write_text("kept")
    first, second = export(example("payments"), "madr"), export(example("payments"), "madr")
    assert [first.name, second.name[:4]] == ["0008-payments-that-match-no-invoice.md", "0009"]
    text = first.read_text()
    assert yaml.safe_load(text.split("---\n")[1])["status"] == "proposed" and "* Status: proposed" in text
    assert 'Chosen option: "By hand, as today", because' in text and "| Tasks a month | 15 |" in text
    assert re.findall(r"^## (.*)", text, re.MULTILINE) == [
        "Context and Problem Statement",
        "Decision Drivers",
        "Considered Options",
        "Decision Outcome",
        "Pros and Cons of the Options",
        "More Information",
    ]


@pytest.mark.parametrize(
    ("title", "name"),
    [
        ("Leads: a/b ../c", "leads-a-b-c"),
        ("見積もり", "見積もり"),
        ("मूल्य निर्धारण", "मूल्य-निर्धारण"),
        ("???", "decision"),
        ("語" * 200, "語" * 40),
    ],
)
def test_any_title_gives_a_safe_name_that_keeps_its_letters(title, name, export):
    path = export(example("crm") | {"title": title}, "madr")
    assert path.name == f"0001-{name}.md" and f"\n# {title}\n" in path.read_text()


def test_users_text_stays_text_in_markdown(client, saved_record):
    given = example("crm")
    given["options"][0]["name"] = "A | <img src=x> [b](c)"
    record = saved_record(
        given, deciders=['"a": b', "x\u2028y"], context="# Not a heading\n1. nor a list\n\n---\n\n    nor code"
    )
    text = client.get(f"/records/{record.pk}/export/madr/").content.decode()
    assert yaml.safe_load(text.split("---\n")[1])["decision-makers"] == ['"a": b', "x\u2028y"]
    assert r"| A \| \<img src=x\> \[b\](c) |" in text
    assert "\\# Not a heading\\\n1\\. nor a list\n\n\\---\n\nnor code" in text


def test_an_exported_record_exports_again_without_a_server(client, saved_record, tmp_path):
    record = saved_record()
    (tmp_path / "r.json").write_bytes(client.get(f"/records/{record.pk}/export/json/").content)
    assert main(["export", str(tmp_path / "r.json"), "--format", "madr", "--out", str(tmp_path)]) == 0
    assert (tmp_path / "0001-replying-to-leads.md").read_bytes() == client.get(
        f"/records/{record.pk}/export/madr/"
    ).content
    assert main(["export", str(CASES / "core-voting.expected.json"), "--format", "xlsx", "--out", str(tmp_path)]) == 2


def demanding():
    """Every line of the money has something in it."""
    given = example("code-check") | {"title": "=1+1"}
    extras = {
        "review_share": 0.2,
        "review_minutes": 3,
        "review_catch_share": 0.5,
        "error_share": 0.01,
        "handoff_minutes": 9,
    }
    given["models"]["none"] = {}
    given["options"] += [
        {"name": "=SUM(A1)", "fee_per_task": 0.99, "fee_minimum": 1000} | extras,
        {
            "name": "Capped",
            "steps": [{"shape": "agent", "share": 0.4, "turns": [3, 30], "max_turns": 9}],
            "build_hours": 80,
        },
        {"name": "Unpriced", "steps": [{"shape": "agent", "model": "none", "max_spend": 1}]},
    ]
    return given


def assert_matches(path, given):
    rows = {}
    for label, *cells in openpyxl.load_workbook(path, data_only=True)["Costs"].iter_rows(values_only=True):
        rows[label] = cells
    found = result(given)
    options = found["options"]
    assert rows["Total a month"] == pytest.approx(
        [found["today"]["monthly"], *(e["monthly"]["total"] or "no price" for e in options)]
    )
    assert rows["Lifetime cost"] == pytest.approx(
        [found["today"]["lifetime"], *(e["lifetime"] or "no price" for e in options)]
    )
    paybacks = [
        "no price" if e["lifetime"] is None else "never" if e["payback_months"] is None else e["payback_months"]
        for e in options
    ]
    assert rows["Payback, in months"][1:] == pytest.approx(paybacks)


def test_the_workbook_recomputes_to_the_apps_figures_after_a_change(export, tmp_path, missing_tool):
    path = export(demanding(), "xlsx")
    assert_matches(path, demanding())
    if not shutil.which("soffice"):
        missing_tool("Needs LibreOffice. On Debian: sudo apt-get install libreoffice-calc")
    book, changed = openpyxl.load_workbook(path), demanding()  # saving it drops the cached values
    for key, value in {
        "per_month": 2500,
        "hourly_rate": 55,
        "builder_rate": 130,
        "life_months": 30,
        "minutes_by_hand": 7,
    }.items():
        [(sheet, cell)] = book.defined_names[key].destinations
        book[sheet][cell.replace("$", "")] = changed["task"][key] = value
    book.save(tmp_path / "changed.xlsx")
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    command = [
        "soffice",
        profile,
        "--headless",
        "--convert-to",
        "xlsx",
        "--outdir",
        tmp_path / "done",
        tmp_path / "changed.xlsx",
    ]
    subprocess.run(command, check=True, capture_output=True, timeout=180)
    assert_matches(tmp_path / "done/changed.xlsx", changed)


def test_users_text_is_never_a_formula(export):
    cells = [cell for sheet in openpyxl.load_workbook(export(demanding(), "xlsx")) for row in sheet for cell in row]
    assert {cell.data_type for cell in cells if cell.value in ("=1+1", "=SUM(A1)")} == {"s"}
