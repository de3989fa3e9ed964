import dataclasses
import json

import pytest

from advisor import catalogue
from advisor.cli import main
from advisor.core.analysis.so_far import so_far
from advisor.records.data import ActualData, ProgressData
from advisor.records.freezing import proposed
from tests.courses import said_live
from tests.helpers import decision, logged, parsed

RIVAL = {
    "name": "Rival",
    "steps": [{"shape": "single_call"}],
    "build_hours": 16,
    "handoff_share": 0.3,
    "build_months": 0,
}


def record(*months, chosen="A", model=None, guesses=(), is_live=True):
    given = decision({"shape": "agent", "max_turns": 50}, model=model, build_hours=40, handoff_share=0.1)
    given |= {"options": [*given["options"], RIVAL], "guesses": list(guesses)}
    file = proposed(given, parsed(given))
    file.latest.chosen, file.latest.status = chosen, "accepted"
    file.progress = ProgressData(start_month="2027-01")
    file.actuals = [ActualData(month=f"2027-{number:02}", **month) for number, month in enumerate(months, 1)]
    return said_live(file) if is_live else file


def lifetimes(found):
    return {row["name"]: row["lifetime"] for row in found.options}


@pytest.mark.parametrize("chosen", ["A", "Rival", "today"])
def test_no_record_is_overturned_on_its_first_day_even_one_that_overruled_the_advice(chosen):
    found = record(chosen=chosen).recheck()
    assert not found.overturned
    assert lifetimes(found)["A"] == pytest.approx(record().latest.entry["lifetime"])


def test_the_build_is_sunk_and_only_the_remaining_life_counts():
    found = record({"volume": 400, "model_bill": 20, "build_hours": 400}, {"volume": 400, "model_bill": 30}).recheck()
    assert (found.overturned, found.remaining_months) == (False, 10)
    assert lifetimes(found) == pytest.approx({"today": 20_000, "A": 10 * (25 + 200), "Rival": 1600 + 10 * 602.16})


def test_a_build_that_is_under_way_has_only_its_rest_to_pay():
    assert lifetimes(record({"build_hours": 30}, is_live=False).recheck())["A"] == pytest.approx(1000 + 11 * 223.68)


@pytest.mark.parametrize(
    ("month", "cause"),
    [
        ({"volume": 400, "model_bill": 25, "handoffs": 240}, "handoffs"),
        ({"volume": 410, "model_bill": 900, "handoffs": 45}, "model_bill"),
        ({"runs": logged([(90_000, 500)] * 10, [(90_000, 500)] * 20)}, "log"),
    ],
)
def test_an_overturned_record_names_the_input_that_did_it(month, cause):
    found = record(month).recheck()
    assert (found.overturned, found.cause) == (True, cause)
    assert found.changes[cause] in found.sentence


def test_an_overrun_scales_the_rivals_unconfirmed_guesses():
    month = {"volume": 400, "handoffs": 100, "build_hours": 80}
    assert record(month).recheck().options[2]["lifetime"] == pytest.approx(1600 + 11 * 602.16)
    guessed = record(month, guesses=["options.Rival.handoff_share", "options.Rival.build_hours"]).recheck()
    assert lifetimes(guessed)["Rival"] == pytest.approx(3200 + 11 * (0.75 * 2000 + 2.16))


def test_todays_catalogue_can_overturn_a_record_and_leaves_it_untouched(monkeypatch):
    file = record(model={"catalogue": "openai/gpt-4o"})
    before, listing = file.model_dump_json(), catalogue.listing("openai/gpt-4o")
    monkeypatch.setattr(
        catalogue, "listing", lambda *_: dataclasses.replace(listing, prices={"input": 60, "output": 200})
    )
    assert (file.recheck().cause, file.recheck().loses_to) == ("prices", "Rival")
    assert file.model_dump_json() == before


def test_the_real_net_saving_counts_the_real_build_and_each_real_month():
    file = record({"build_hours": 50}, {"volume": 200, "model_bill": 10, "handoffs": 40})
    file.progress.went_live = "2027-02"
    rows = so_far(file.course())
    assert [row.net for row in rows] == pytest.approx([-5000, -5000 + 1000 - 10 - 200])


def test_the_check_commands_exit_status_tells_holds_from_overturned_from_bad(tmp_path, capsys):
    holds, fails, log = tmp_path / "holds.json", tmp_path / "fails.json", tmp_path / "log.csv"
    holds.write_text(record().model_dump_json())
    fails.write_text(record({"volume": 400, "handoffs": 300}).model_dump_json())
    log.write_text("run_id,turns,input_tokens,output_tokens\n1,30,2000000,9000\n2,20,900000,7000\n")
    assert main(["check", str(holds)]) == 0
    assert main(["check", str(holds), str(fails)]) == 1
    assert main(["check", str(fails), str(log)]) == 2
    assert main(["check", str(holds), "--runs", str(fails)]) == 2
    capsys.readouterr()
    assert main(["check", str(holds), "--runs", str(log), "--json"]) == 1
    assert json.loads(capsys.readouterr().out)["cause"] == "log"
