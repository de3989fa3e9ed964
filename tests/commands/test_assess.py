import json

import pytest

from advisor.cli import main
from tests.helpers import CASES, shortlist


def assert_agrees(expected, got, path=""):
    """An expected result lists only what is checked, and finds options by name and flips by input."""
    if isinstance(expected, dict) and "about" in expected:
        assert got == pytest.approx(expected["about"], rel=expected["within"]), path
    elif isinstance(expected, dict):
        if isinstance(got, list):
            got = {item.get("name", item.get("input")): item for item in got}
        for key, value in expected.items():
            assert_agrees(value, got[key], f"{path}/{key}")
    elif isinstance(expected, list):
        for position, pair in enumerate(
            zip(*(map(sorted, (expected, got)) if "excluded" in path else (expected, got)), strict=True)
        ):
            assert_agrees(*pair, f"{path}/{position}")
    else:
        assert got == (pytest.approx(expected, rel=1e-6, abs=1e-9) if type(expected) in (int, float) else expected), (
            path
        )


@pytest.mark.parametrize("case", sorted(CASES.glob("*.toml")), ids=lambda case: case.stem)
def test_a_worked_case_gives_its_result(case, capsys):
    assert main(["assess", str(case), "--json"]) == 0
    assert_agrees(json.loads(case.with_suffix(".expected.json").read_text()), json.loads(capsys.readouterr().out))


def printed(case, capsys):
    assert main(["assess", str(CASES / f"{case}.toml")]) == 0
    return capsys.readouterr().out


def line_of(name, text):
    return " ".join(next(line for line in text.splitlines() if line.startswith(f"{name}  ")).split())


def test_the_text_leads_with_the_recommendation(capsys):
    text = printed("core-unmatched-payments", capsys)
    assert text.splitlines()[2].startswith("Keep doing it by hand") and "18 months to repay its build" in text


def test_only_the_winner_is_tagged_though_the_margin_passes_over_a_cheaper_option(capsys):
    text = printed("advice-close-call", capsys)
    assert line_of("Single call", text).endswith("$19,974 recommended") and line_of("Agent", text).endswith("$20,004")


def test_a_reference_stands_apart_with_what_it_must_buy_and_no_lifetime(capsys):
    shortlist, references = printed("advice-released-guesses", capsys).split("For reference only")
    assert "Routing" not in shortlist
    assert line_of("Routing", references).startswith("Routing $0.00658 $2.63 Routing earns its place only if it hands")


def test_a_new_product_earns_and_is_never_done_by_hand(capsys):
    text = printed("advice-new-product", capsys)
    assert "by hand" not in text.lower() and "against not building it" in text
    assert line_of("Many workers", text).endswith("$39,300 $108,000 2.7 months $363,600 recommended")


@pytest.mark.parametrize("case", sorted(CASES.glob("*.toml")), ids=lambda case: case.stem)
def test_no_flip_is_printed_that_nobody_could_meet(case, capsys):
    main(["assess", str(case), "--json"])
    flips = json.loads(capsys.readouterr().out)["flips"]
    text = printed(case.stem, capsys)
    assert [flip for flip in flips if flip["sentence"] in text and not flip["plausible"]] == []


def test_good_files_still_print_when_one_is_bad(tmp_path, capsys):
    (tmp_path / "bad.toml").write_text("format = 1\n[task]\nper_moth = 3")
    assert main(["assess", str(tmp_path / "bad.toml"), str(CASES / "core-voting.toml"), "--json"]) == 2
    out, err = capsys.readouterr()
    assert len(out.splitlines()) == 1
    assert "task.per_moth is not a known key here. Did you mean 'per_month'?" in err


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_byte_order_mark_and_crlf_change_nothing(encoding, tmp_path, capsys):
    clean = CASES / "core-lead-reply.toml"
    (tmp_path / "saved.toml").write_bytes(clean.read_text().replace("\n", "\r\n").encode(encoding))
    main(["assess", str(clean), str(tmp_path / "saved.toml"), "--json"])
    first, second = capsys.readouterr().out.splitlines()
    assert first == second


def test_a_log_is_found_beside_the_decision_file(tmp_path, capsys):
    (tmp_path / "log.csv").write_text(
        "run_id,turn,input_tokens,output_tokens\na,1,1000,100\na,2,3000,100\nb,1,1000,100\n"
    )
    (tmp_path / "d.toml").write_text(
        'format = 1\n[models.default]\ninput = 2\noutput = 8\n[[options]]\nname = "A"\n'
        'steps = [{shape = "agent", runs = "log.csv"}]'
    )
    assert main(["assess", str(tmp_path / "d.toml"), "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["options"][0]["run"]["cost"] == pytest.approx((5000 * 2 + 300 * 8) / 2e6)


def test_a_decision_past_the_limit_is_refused_unless_limits_are_lifted(tmp_path, capsys):
    path = tmp_path / "large.json"
    path.write_text(json.dumps(shortlist({"name": "A", "steps": [{"shape": "script"}] * 13}, exchanges=50)))
    assert main(["assess", str(path)]) == 2
    assert "650 steps to price between them, and the limit is 600" in capsys.readouterr().err
    assert main(["assess", str(path), "--json", "--no-limits"]) == 0
    assert json.loads(capsys.readouterr().out)["left_out"] == []
