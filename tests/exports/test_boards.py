"""A board in the Markdown, the JSON and the command's text. The workbook has its own tests."""

import json
import re

import pytest

from advisor.cli import main
from advisor.drafts.decision_file import dumps
from advisor.examples import example
from advisor.files.errors import FileError
from advisor.records.reading import read_record, recomputed_differences
from tests.boards import AWKWARD_NAMES, all_people, board_of
from tests.helpers import case


def test_the_markdown_has_the_flow_and_each_steps_inputs_and_gain(export):
    text = export(example("claims"), "madr").read_text()
    assert '  step3["Trace the fault<br>Agent<br>25#37; of tasks<br>20 min by hand"]' in text
    assert "step1 --> step2 --> step3 --> step4 --> step5 --> step6" in text
    assert "| Trace the fault | Agent | 25% | 20 | 150 to 300 | 25% to 45% |  | 4% | $46.88 | 163 | $54,824 |" in text
    assert "**Pipeline still automates “Translate a letter”, which loses $1,990 over 18 months." in text
    assert "It interrupts someone on 28.3% of tasks" in text and "Build “Write to the customer” first" in text


def test_a_steps_name_stays_text_in_mermaid(export):
    text = export(board_of(AWKWARD_NAMES), "madr").read_text()
    _, *boxes, _ = text.split("```mermaid\n")[1].split("\n```")[0].splitlines()
    names = [re.fullmatch(r'  step\d+\["((?:[^\W_]|[ ,]|#\d+;)+)<br>[\w #;<>]+"\]', box)[1] for box in boxes]
    read = [re.sub(r"#(\d+);", lambda code: chr(int(code[1])), name) for name in names]
    assert [name.replace("\N{WORD JOINER}", "") for name in read] == AWKWARD_NAMES and "$$" not in "".join(read)


@pytest.mark.parametrize("given", [example("claims"), case("board-billing-emails"), all_people()])
def test_the_json_is_read_again_and_agrees_with_a_recomputation(export, given):
    assert recomputed_differences(read_record(json.loads(export(given, "json").read_text()))) == []


@pytest.mark.parametrize(
    "damage",
    [
        lambda results: results.pop("board"),
        lambda results: results["board"].pop(),
        lambda results: results["verdict"]["steps"].pop(),
        lambda results: results["options"][0]["steps"][0].pop("gain"),
        lambda results: results["options"][0]["steps"][0].update(does="Another"),
        lambda results: results["headline"]["board"].update(option="Another"),
    ],
)
def test_results_that_are_not_of_its_board_are_refused(export, damage):
    given = json.loads(export(board_of(["Read", "Write"]), "json").read_text())
    damage(given["revisions"][0]["results"])
    with pytest.raises(FileError, match="doesn't list the document's board"):
        read_record(given)


def test_a_job_for_people_alone_is_exported(export):
    text = export(all_people(), "madr").read_text()
    assert "because every step needs a person." in text and "not chosen" not in text
    assert export(all_people(), "xlsx").exists()


def test_the_command_lists_the_steps_and_their_gains(tmp_path, capsys):
    (tmp_path / "claims.toml").write_text(dumps(example("claims")))
    assert main(["assess", str(tmp_path / "claims.toml")]) == 0
    text = capsys.readouterr().out
    assert re.search(r"Translate a letter +Single call .* −\$1,987\n", text)
    assert re.search(r"Approve a replacement +Person +30% +2\n", text)
