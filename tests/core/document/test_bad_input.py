import json
import math

import pytest

from advisor.core.document.schema import DocumentError
from advisor.core.document.typed_numbers import read_ends
from advisor.drafts.decision_file import loads
from advisor.files.errors import FileError
from tests.helpers import decision, parsed, result

CALL = {"shape": "single_call"}


@pytest.mark.parametrize(
    ("given", "message"),
    [
        (decision(CALL, task={"per_month": -1}), "task.per_month can't be negative"),
        (decision(CALL, task={"hourly_rate": math.inf}), "task.hourly_rate must be a finite number"),
        (decision(CALL, task={"hourly_rate": math.nan}), "task.hourly_rate must be a finite number"),
        (decision(CALL, task={"per_month": 1e300}), "task.per_month is too large"),
        (decision(CALL, task={"per_month": True}), "task.per_month must be a number"),
        (decision(CALL, task={"per_month": "800 to 200"}), "task.per_month is a range that runs backwards"),
        (decision(CALL, task={"currency": "EUR"}), "task.dollar_rate is needed"),
        (decision(CALL, handoff_share=10), "options.A.handoff_share is a share, so it can't be above 1"),
        (
            decision({"shape": "agent", "turns": {"median": 9, "p95": 4}}),
            "steps.0.turns.p95 is 4, which is below the median",
        ),
        (decision({"shape": "agent", "max_turns": "5 to 9"}), "max_turns takes one number"),
        (decision({"shape": "agent", "max_turns": 2001}), "max_turns is too large: the limit is 2,000"),
        (
            decision({"shape": "voting", "votes": 3, "flags_needed": 4}),
            "flags_needed is 4, which is more than the 3 votes",
        ),
        (decision({"shape": "voting", "catch_share": 0.9, "hidden_share": 0.5}), "hidden_share can't hold together"),
        (decision({"shape": "routing", "routes": [{"share": 0.5}]}), "routes must have shares that sum to 1"),
        (decision({"shape": "agnet"}), "an unknown shape. Did you mean 'agent'?"),
        (decision(CALL | {"votes": 3}), "steps.0.votes is not a known key"),
        (decision(CALL | {"model": "defualt"}), "an unknown model. Did you mean 'default'?"),
        (decision(), "an option needs steps"),
        (decision(*[CALL] * 31), "steps has too many entries: the limit is 30"),
        (decision(CALL, name="Today"), "can't be 'today'"),
        (decision(CALL) | {"options": [{"name": "A", "steps": [CALL]}] * 2}, "two options are called 'A'"),
        (decision(CALL) | {"options": [{"name": str(n), "steps": [CALL]} for n in range(201)]}, "the limit is 200"),
        (decision(CALL) | {"format": 2}, "format is '2', which is newer"),
        (decision(CALL) | {"answers": {"steps_knowable": "maybe"}}, "must be yes, no or unsure"),
    ],
)
def test_a_bad_document_is_refused_with_its_key_and_cause(given, message):
    with pytest.raises(DocumentError) as refusal:
        parsed(given)
    assert message in str(refusal.value)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"format = 1\ntitle = ", "not valid TOML"),
        (b'{"format": 1, "format": 1}', "given twice"),
        (b"", "empty"),
        (b'```json\n{"format": 1}\n```', "starts with a code fence"),
        (b'{"a":' * 100_000, "nested too deeply"),
        (b"#" * 3_000_000, "too large"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_is_refused_with_its_cause(content, message):
    with pytest.raises(FileError, match=message):
        loads(content)


def test_no_volume_and_no_build_give_finite_figures():
    found = result(decision({"shape": "agent"}, task={"per_month": 0}), explore=True)
    json.dumps(found, allow_nan=False)
    assert (found["best"], found["options"][0]["payback_months"]) == ("today", None)


@pytest.mark.parametrize(
    ("text", "unit", "ends"),
    [
        ("1,200", "tasks", [1200]),
        ("1 200", "tasks", [1200]),
        ("$30", "money", [30]),
        ("2k", "tasks", [2000]),
        ("1.5M", "tokens", [1_500_000]),
        ("0,25", "money", [0.25]),
        ("1.234,50", "money", [1234.5]),
        ("１２", "minutes", [12]),
        ("10%", "share", [0.1]),
        ("200-800", "tasks", [200, 800]),
        ("5% to 15%", "share", [0.05, 0.15]),
    ],
)
def test_numbers_are_read_as_people_type_them(text, unit, ends):
    assert read_ends(text, unit) == pytest.approx(ends)


@pytest.mark.parametrize(
    ("text", "unit"), [("1.200", "tasks"), ("2 to 5k", "tasks"), ("10m", "minutes"), ("1,875", "price")]
)
def test_an_ambiguous_number_is_refused(text, unit):
    with pytest.raises(ValueError, match="ambiguous"):
        read_ends(text, unit)
