import json

import pytest

import advisor
from advisor.cli import main
from advisor.drafts.decision_file import dumps
from tests.helpers import CALL, shortlist

AGENT = {"name": "Agent", "running": True, "steps": [{"shape": "agent", "turns": 20}]}


@pytest.fixture
def file(tmp_path):
    given = shortlist({"name": "Call", "steps": [CALL]}, AGENT, {"name": "Code", "steps": [{"shape": "script"}]})
    given["models"]["default"]["cache_read"] = 0.2
    (tmp_path / "decision.toml").write_text(dumps(given))
    return str(tmp_path / "decision.toml")


def test_it_tries_what_runs_today_as_the_library_does(file, capsys):
    assert main(["cheaper", file, "--json"]) == 0
    found = json.loads(capsys.readouterr().out)
    assert found == advisor.cheaper(advisor.load_decision(file)) | {"warnings": []}
    assert (found["option"], found["levers"][0]["name"]) == ("Agent", "caching")


def test_its_text_keeps_the_two_kinds_apart_and_says_what_was_not_tried(file, capsys):
    main(["cheaper", file])
    text = capsys.readouterr().out
    places = [text.index(words) for words in ("can't change", "Cache the", "can change", "Trim the", "Not tried")]
    assert places == sorted(places)


def test_an_option_may_be_named(file, capsys):
    assert main(["cheaper", file, "--option", "Code"]) == 0
    assert "It calls no model" in capsys.readouterr().out
    assert main(["cheaper", file, "--option", "Cal"]) == 2
    assert "Did you mean 'Call'?" in capsys.readouterr().err
