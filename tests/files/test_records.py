import io
import json

import pytest

from advisor.files import records
from advisor.files.errors import FileError
from advisor.files.mapping import (
    FileMapping,
    Question,
    Reading,
    Unsettled,
    Vocabulary,
    mapping_from_data,
    mapping_to_data,
    unsettled,
)
from advisor.files.opening import opened

WORDS = Vocabulary({"cost": "Cost", "time": "Time"}, {"cost": {"USD": ""}, "time": {"ms": ""}}, {"failed": "Failed"})


def table(content, fits=lambda header: False, **said):
    text = content if isinstance(content, str) else json.dumps(content, indent=1)
    with opened(io.BytesIO(text.encode()), lambda row: False, print) as contents:
        sheet = records.as_sheet(contents, FileMapping(**said), fits)
        return [dict(zip(sheet.header, row, strict=True)) for _, row in sheet.rows()], sheet


def test_lines_of_json_are_rows_under_dotted_paths():
    rows, _ = table('{"a": {"b": 1}, "c": [{"d": true}]}\n{"a": {"b": 2}, "e": "{\\"f\\": 0.125}"}\n')
    assert [(row["a.b"], row["c.0.d"], row["e.f"]) for row in rows] == [("1", "true", ""), ("2", "", "0.1250")]


def test_the_one_list_is_found_with_the_values_around_it():
    rows, sheet = table({"config": {"model": "m"}, "out": {"rows": [{"n": 1}, {"n": 2}]}})
    assert rows == [{"n": "1", "top.config.model": "m"}, {"n": "2", "top.config.model": "m"}]
    assert sheet.records == "out.rows"


def test_two_lists_get_a_question_unless_only_one_fits():
    content = {"a": [{"x": 1}], "b": [{"y": 2}]}
    with pytest.raises(Unsettled, match="--records PATH, where PATH is one of: a, b"):
        table(content)
    assert table(content, lambda header: "y" in header)[0][0]["y"] == "2"
    assert table(content, records="a")[0][0]["x"] == "1"
    with pytest.raises(Unsettled, match="no records at 'c'"):
        table(content, records="c")


def test_a_list_inside_each_item_of_another_keeps_its_holder():
    content = {"runs": [{"id": "a", "calls": [{"n": 1}, {"n": 2}]}, {"id": "b", "calls": [{"n": 3}]}]}
    rows, _ = table(content, records="runs.calls")
    assert [(row["top.runs.id"], row["n"]) for row in rows] == [("a", "1"), ("a", "2"), ("b", "3")]


def test_any_item_of_a_list_can_be_named_and_named_items_go_by_their_names():
    scores = [{"name": "tone", "value": 0}, {"name": "right", "value": 1}]
    content = [{"n": list(range(9)), "scores": scores}, {"n": [7], "scores": scores[::-1]}]
    rows, _ = table(content, columns={"cost": "n[-1]"})
    assert [(row["n.-1"], row["scores.right.value"]) for row in rows] == [("8", "1"), ("7", "1")]


def test_records_may_stand_under_their_ids():
    assert table({key: {"n": 1} for key in "abc"})[0] == [{"key": key, "n": "1"} for key in "abc"]


def test_json_in_a_cell_gets_columns_of_its_own():
    rows, _ = table('id,about\n1,"{""tokens"": {""in"": 5}}"\n2,\n')
    assert [row["about.tokens.in"] for row in rows] == ["5", ""]


def test_a_path_that_comes_late_is_read_if_named_and_otherwise_remarked_on(monkeypatch):
    monkeypatch.setattr(records, "LOOK_AHEAD", 2)
    content = '{"a": 1}\n{"a": 2}\n{"a": 3, "b": 4}\n'
    assert "'b' first appears on line 3" in table(content)[1].remarks[0]
    assert table(content, columns={"cost": "b"})[0][2]["b"] == "4"


def test_a_mapping_goes_to_plain_data_and_back():
    mapping = FileMapping({"cost": "a.b"}, {"cost": "EUR"}, {"gave up": "failed"}, "rows", 0.9)
    assert mapping_from_data(mapping_to_data(mapping), WORDS) == mapping
    assert mapping_to_data(FileMapping()) == {}


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        ({"colums": {}}, "Did you mean 'columns'"),
        ({"columns": {"cots": "a"}}, "Did you mean 'cost'"),
        ({"columns": {"cost": 1}}, "columns.cost is wrong"),
        ({"units": {"time": "EUR"}}, "not a unit of time"),
        ({"outcomes": {"a": "fine"}}, "not a meaning"),
        ({"dollar_rate": 0}, "above 0"),
        ({"dollar_rate": True}, "dollar_rate is wrong"),
        ([], "must be a table"),
    ],
)
def test_a_wrong_mapping_is_refused_with_its_cause(data, cause):
    with pytest.raises(FileError, match=cause):
        mapping_from_data(data, WORDS)


def test_each_question_names_its_flag():
    questions = [Question("outcomes.gave up", "What is it?", ("failed",)), Question("dollar_rate", "How much?")]
    message = str(unsettled(questions, Reading({}, FileMapping())))
    assert "--outcome 'gave up=MEANING', where MEANING is one of: failed." in message
    assert "--dollar-rate NUMBER" in message
