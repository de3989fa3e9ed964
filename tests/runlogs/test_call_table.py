import gzip
import io

import openpyxl
import pytest

from advisor.files import unpacking
from advisor.files.errors import FileError
from advisor.files.mapping import FileMapping, Unsettled

HEADER = "run_id,turn,input_tokens,output_tokens,cached_tokens\n"
CLEAN = HEADER + "a,1,2250,100,\na,2,12550,1100,2000\nb,1,900,50,0\n"
RUNS = [[(2250, 100, 0, 0), (12550, 1100, 2000, 0)], [(900, 50, 0, 0)]]


def workbook():
    book, saved = openpyxl.Workbook(), io.BytesIO()
    book.active.append(["About these runs"])
    sheet = book.create_sheet("Runs")
    for row in (
        ["Export"],
        [],
        HEADER.strip().split(","),
        ["a", 1, 2250.0, 100],
        [None, 2, "12,550", 1100, 2000],
        ["b", 1, 900, 50, 0],
    ):
        sheet.append(row)
    book.save(saved)
    return saved.getvalue()


SAVED = {
    "semicolons and dots": CLEAN.replace(",", ";").replace("2250", "2.250").replace("12550", "12.550"),
    "quoted commas": CLEAN.replace("2250", '"2,250"').replace("1100", '"1,100.00"'),
    "tabs in UTF-16": CLEAN.replace(",", "\t").encode("utf-16"),
    "UTF-16 with no mark": CLEAN.encode("utf-16-be"),
    "Windows-1252": CLEAN.replace("a,", "é,").replace("2250", "2\xa0250").encode("cp1252"),
    "a mark and CRLF": CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
    "old Mac line ends": CLEAN.replace("\n", "\r"),
    "other headers": CLEAN.replace(HEADER, "Trace ID, Step, PROMPT TOKENS, Completion-Tokens, cacheReadTokens\n"),
    "a title and empty rows": "sep=,\nRuns, March\n\n" + CLEAN.replace("\nb", "\n,,,,\n\nb"),
    "a totals row": CLEAN + "Total,,15700,1250,2000\n",
    "a totals row in another language": CLEAN + "Yhteensä,,15700,1250,2000\n",
    "a totals row with no label": CLEAN + ",,15700,1250,2000\n",
    "a repeated header": CLEAN.replace("\nb", f"\n{HEADER}b"),
    "rows out of order": HEADER + "a,2,12550,1100,2000\nb,1,900,50,0\na ,1,2250,100,",
    "gzip": gzip.compress(CLEAN.encode()),
    "a workbook": workbook(),
}


@pytest.mark.parametrize("how", SAVED)
def test_a_table_as_people_save_it_reads_like_a_clean_one(how, read, calls):
    assert calls(read(SAVED[how])) == calls(read(CLEAN)) == RUNS


def test_every_skipped_row_has_its_line_and_cause_and_none_of_its_contents(read, calls):
    log = read(CLEAN + 'c,1,SECRET,5,\n"d\nd",1,-4,5,\ne,1,,5,\nf,1,2,250,5,\ng,1,1.5,5,\n')
    assert calls(log) == RUNS
    assert [(row.line, row.cause.split()[-1]) for row in log.skipped] == [
        (5, "number"),
        (6, "negative"),
        (8, "tokens"),
        (9, "number"),
        (10, "number"),
    ]
    assert "SECRET" not in str(log.summary())


def test_a_row_for_each_run_is_spread_as_a_rising_line_that_keeps_its_totals(read, calls):
    log = read(
        "run_id,turns,input_tokens,output_tokens,cached_tokens,success\n1,3,3900,10,1000,yes\n2,5,8000,7,8000,FALSE\n3,1,1000,5,,\n"
    )
    assert [[call[0] for call in run] for run in calls(log)] == [
        [1000, 1300, 1600],
        [1000, 1300, 1600, 1900, 2200],
        [1000],
    ]
    assert [log.summary()[key] for key in ("output_tokens", "cache_read_tokens")] == [22, 9000]
    assert (log.runs.cache_read_tokens <= log.runs.input_tokens).all()
    assert log.runs.success.tolist() == [1, 0, 2]
    assert "a row for each run" in log.warnings[0]


def test_run_ids_are_local_to_a_file_and_twin_files_are_pointed_out(read):
    log = read(CLEAN, "run,turns,input,output\nx,2,14800,1200\ny,1,900,50\n")
    assert log.summary()["runs"] == 4
    assert any("look like the same runs" in warning for warning in log.warnings)


def test_a_cache_that_stands_outside_the_input_is_added_to_it(read, calls):
    log = read("run_id,input_tokens,output_tokens,cache_read_input_tokens\na,3,5,900\na,950,5,900\n")
    assert calls(log) == [[(903, 5, 900, 0), (1850, 5, 900, 0)]]
    assert "leave out the cache" in log.warnings[0]


def test_unknown_columns_can_be_mapped(read, calls):
    table = CLEAN.replace(HEADER, "Lauf,Nr,Eingabe,Ausgabe,cached\n")
    with pytest.raises(
        Unsettled, match="--column input_tokens=NAME, where NAME is one of: Nr, Eingabe, Ausgabe"
    ) as refusal:
        read(table)
    assert refusal.value.reading.mapping.columns == {"cached_tokens": "cached"}
    chosen = {"run_id": "Lauf", "turn": "Nr", "input_tokens": "Eingabe", "output_tokens": "Ausgabe"}
    assert calls(read(table, mapping=FileMapping(chosen))) == RUNS


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (CLEAN + "c,1,44", "cut off: it ends in the middle of line 5"),
        (CLEAN + 'c,1,44,5,"2', "cut off: the quotation mark opened on line 5"),
        (gzip.compress(CLEAN.encode())[:-12], "cut off"),
        (workbook()[:900], "cut off or damaged"),
        ('{"usage": {"input_tokens": 1, "output_tokens": 1}}\n{"usage": {"inp', "cut off"),
        ('[\n{"usage": {"input_tokens": 1,', "cut off at line 2"),
        ("", "is empty"),
        (HEADER, "no row with usable counts"),
        ("Dear team\nplease find attached\n", "no known format"),
        ('{"hello": "world"}', "no known format"),
        (bytes(range(256)), "not a text file"),
        ("[" * 100_000, "nested too deeply"),
        ('{"data":' * 300 + "1" + "}" * 300, "nested too deeply"),
        ("run,turns,input,output\n1,900000000,5,5\n", "too many calls"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 30 else "",
)
def test_a_file_that_cannot_be_read_is_refused_with_its_cause(content, message, read):
    with pytest.raises(FileError, match=f"^log1 .*{message}"):
        read(content)


def test_the_size_limit_holds_for_what_is_unpacked(read, monkeypatch):
    monkeypatch.setattr(unpacking, "MAX_BYTES", 2**20)
    with pytest.raises(FileError, match="too large once unpacked: the limit is 1 MB"):
        read(gzip.compress((CLEAN + "c,1,5,5,\n" * 200_000).encode()))


def test_a_long_table_reports_its_progress(read):
    shares = []
    log = read(HEADER + "".join(f"{n // 10},{n % 10},{n},7,\n" for n in range(60_000)), progress=shares.append)
    assert log.summary()["input_tokens"] == sum(range(60_000))
    assert len(shares) > 3 and shares == sorted(shares) and shares[-1] == 1
