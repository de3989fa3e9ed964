import re

import pytest
import yaml

from advisor.cli import main
from advisor.examples import example
from tests.helpers import CASES, case, decision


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


def test_madr_weighs_the_candidates_and_lists_the_references_apart(export):
    text = export(case("advice-released-guesses"), "madr").read_text()
    weighed, more = text.split("## More Information")
    assert "Routing" not in weighed and "| Single call (recommended; fits) |" in weighed
    assert "| Routing | $0.00658 | $2.63 |" in more and "* Routing earns its place only if" in more
    assert "spends $2.16 a month in cash, and takes 6.67 hours of people's time" in weighed


def test_madr_names_the_baseline_and_the_margin(export):
    new, running, close = (
        export(case(f"advice-{name}"), "madr").read_text() for name in ("new-product", "running-agent", "close-call")
    )
    assert "nobody does it today" in new and "earns $39,300 a month after its costs" in new
    assert "by hand" not in new.lower()
    assert "costs $31,184 a month with Our agent, which runs today" in running
    assert "Ceiling accepted by: Finance" in running and "open-ended" not in running.lower()
    assert "because it is the simplest of the options" in close and "has the lowest lifetime cost" not in close


def test_madr_claims_no_advice_while_there_is_no_winner(export):
    given = case("advice-released-guesses")
    given["guesses"].append("options.Single call.build_hours")
    text = export(given, "madr").read_text()
    assert "no option could be recommended" in text and "(recommended" not in text and " wins " not in text


def test_madr_says_plainly_that_a_script_saves_nothing(export):
    text = export(decision({"shape": "script"}, handoff_share=1), "madr").read_text()
    assert "Bad, because it gains nothing over 12 months, after a build of $0 (payback: never)." in text
