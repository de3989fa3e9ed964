import gzip
import io
import tracemalloc

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from advisor.drafts.decision_file import loads
from advisor.files.encoding import encoding_of
from advisor.files.errors import FileError
from advisor.pilots import read_pilot
from advisor.records.reading import load_either
from advisor.runlogs import read_logs

HEADER = "run_id,input_tokens,output_tokens,cached_tokens,model\n"


def decoded(content):
    return content.decode(encoding_of(io.BytesIO(content)))


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.text(st.characters(codec="utf-8", exclude_characters="\0\ufeff")))
def test_utf_8_and_marked_text_are_never_misread(text):
    marked = ["\ufeff".encode(name) + text.encode(name) for name in ("utf-8", "utf-16-le", "utf-16-be", "utf-32-le")]
    for content in (text.encode(), *marked):
        assert decoded(content) == text


@pytest.mark.parametrize("title", ["–", "ÃÂ©©©©¿¿¿þþ", "見積もり", "Zoë 😀"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32"])
def test_a_short_decision_file_keeps_its_title(title, encoding):
    assert loads(f'title="{title}"'.encode(encoding)) == {"title": title}


@pytest.mark.parametrize("plain_rows", [0, 30_000], ids=["at the start", "past the sample"])
@pytest.mark.parametrize("encoding", ["cp1252", "utf-8", "utf-16-le", "utf-16-be"])
def test_a_dash_in_a_log_is_a_dash(encoding, plain_rows, tmp_path):
    path = tmp_path / "log.csv"
    path.write_bytes((HEADER + "a,100,5,0,\n" * plain_rows + "b,100,5,–,\n").encode(encoding))
    log = read_logs(path)
    assert (log.skipped, log.summary()["calls"]) == ([], plain_rows + 1)  # a dash is a blank count


LEGACY = [
    ("cp1252", "Rückerstattung prüfen"),
    ("cp1252", "L’équipe à São João"),
    ("cp1251", "Возврат платежей"),
    ("cp1250", "Příliš žluťoučký"),
    ("cp932", "見積もりの自動作成"),
]


@pytest.mark.parametrize(("encoding", "title"), LEGACY)
def test_a_decision_file_from_windows_keeps_its_title(encoding, title):
    content = f'title = "{title}"\n[task]\nper_month = 2000\n'.encode(encoding)
    assert loads(content) == {"title": title, "task": {"per_month": 2000}}


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
@pytest.mark.parametrize(("encoding", "name"), [*LEGACY, ("utf-8", "Zoë"), ("utf-16-le", "Агент")])
def test_a_name_that_follows_much_plain_ascii_is_not_garbled(encoding, name, pack, tmp_path):
    plain = "".join(f"{case},Agent,right,{'x' * 200}\n" for case in range(2000))
    path = tmp_path / "pilot.csv"
    path.write_bytes(pack(f"case,option,outcome,note\n{plain}1,{name},wrong,\n".encode(encoding)))
    assert read_pilot(path).rows.names == ("Agent", name)


@pytest.mark.parametrize("line", ["plain,100,5\n", "Zoë,100,5\n", "no line end,"])
def test_the_file_is_never_held_whole(line):
    file = io.BytesIO(line.encode() * 2_000_000)
    decoded("é".encode())  # chardet loads its tables once
    tracemalloc.start()
    encoding_of(file)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 5 * 2**20


@pytest.mark.parametrize("damage", [b"\xe9\x81,100,5,0,\n", b"\0" * 4096 + b"\n"], ids=["stray bytes", "zeros"])
@pytest.mark.parametrize("run", ["a", "é"])
def test_damage_late_in_a_log_loses_no_other_row(run, damage, tmp_path):
    path = tmp_path / "log.csv"
    path.write_bytes((HEADER + f"{run},100,5,0,\n" * 30_000).encode() + damage + b"z,100,5,0,\n")
    summary = read_logs(path).summary()
    assert summary["calls"] + summary["skipped_rows"] == 30_002
    assert summary["skipped_rows"] <= 1


def test_a_decision_file_that_changes_its_encoding_is_refused():
    with pytest.raises(FileError, match="Line 30001 is not utf-8 text"):
        loads("# Grüße\n".encode() * 30_000 + 'title = "Grüße"'.encode("cp1252"))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "utf-32"])
def test_a_record_has_its_own_size_limit_in_any_encoding(encoding):
    content = ('{"record_format": 1, "long": "' + "x" * 2**21 + '"}').encode(encoding)
    assert load_either(content)["record_format"] == 1


@pytest.mark.parametrize("padding", range(4))
@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be", "utf-16", "utf-8"])
def test_a_character_may_straddle_the_end_of_the_sample(encoding, padding):
    text = HEADER + "a" * padding + "😊上不,1,2\r\n" * 30_000
    assert decoded(text.encode(encoding)) == text


@pytest.mark.parametrize("text", ["Zoë\0\0\0,100", "+AGE- C++", "~{<:Ky~}", "<meta charset=cp1251> é", "GIF89a é"])
def test_utf_8_that_looks_like_something_else_stays_as_it_is(text):
    assert decoded(f"{HEADER}{text}\n".encode()) == f"{HEADER}{text}\n"
