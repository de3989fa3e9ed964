import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from advisor.drafts.decision_file import loads
from advisor.files.text import encoding_of
from advisor.records.reading import load_either
from advisor.runlogs import read_logs

HEADER = "run_id,input_tokens,output_tokens,cached_tokens,model\n"


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.text(st.characters(codec="utf-8", exclude_characters="\0\ufeff")))
def test_utf_8_and_marked_text_are_never_misread(text):
    marked = ["\ufeff".encode(name) + text.encode(name) for name in ("utf-8", "utf-16-le", "utf-16-be", "utf-32-le")]
    for content in (text.encode(), *marked):
        assert content.decode(encoding_of(content)) == text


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


def test_one_stray_byte_leaves_the_rest_of_a_log_as_utf_8(tmp_path):
    path = tmp_path / "log.csv"
    path.write_bytes((HEADER + "a,100,5,–,\n").encode() + b"\xe9\x81,100,5,0,\n")
    assert read_logs(path).summary()["calls"] == 2


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "utf-32"])
def test_a_record_has_its_own_size_limit_in_any_encoding(encoding):
    content = ('{"record_format": 1, "long": "' + "x" * 2**21 + '"}').encode(encoding)
    assert load_either(content)["record_format"] == 1


@pytest.mark.parametrize("padding", range(4))
@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be"])
def test_unmarked_utf_16_is_found_wherever_the_sample_ends(encoding, padding):
    assert encoding_of((HEADER + "a" * padding + "😁,1,2\n" * 30).encode(encoding)) == encoding.replace("-", "_")


def test_a_few_zero_bytes_do_not_make_utf_8_wide():
    assert encoding_of((HEADER + "Zoë\0\0\0,100,5,0,\n").encode()) == "utf-8-sig"
