"""The workbook's formulas give what the core gives, as saved and after a change, when LibreOffice recomputes them."""

import copy
import datetime
import functools
import io
import shutil
import subprocess
from contextlib import contextmanager

import openpyxl
import pytest
from python_calamine import CalamineWorkbook

from advisor import catalogue
from advisor.core.document.inputs import inputs_of
from advisor.core.document.schema import Option
from advisor.core.report.reading import candidates, is_new, lacks_a_fee, references, shown_name
from advisor.examples import example
from advisor.exports import workbook
from advisor.exports.workbook.lines import INCLUDES_CAPS, KNOWN_COST, TIMING, input_line
from advisor.records.freezing import proposed
from tests.boards import AWKWARD_NAMES, board_of
from tests.exports.older import OLDER
from tests.helpers import CASES, case, parsed, result


def demanding():
    """Every line of the money has something in it."""
    given = example("code-check") | {"title": "=1+1"}
    extras = {"review_share": 0.2, "review_minutes": 3, "review_catch_share": 0.5, "error_share": 0.01}
    given["task"]["exchanges"] = 3
    given["models"]["none"] = {}
    capped = {"shape": "agent", "share": 0.4, "turns": [3, 30], "max_turns": 9}
    fallbacks = [{"shape": "script", "rescues": 0.3}, capped | {"rescues": 0.6}]
    log = {"turns": [1, 1, 2, 2, 2], "success": [1, 0, 1, 0, 0], "input_tokens": [900] * 8, "output_tokens": [50] * 8}
    logged = {"shape": "agent", "runs": log, "max_turns": 1, "failures": "handed"}
    given["options"] += [
        {"name": "Logged", "handoff_includes_caps": True, "steps": [logged, logged | {"rescues": 0.5}]},
        {"name": "Logged errors", "steps": [logged | {"failures": "wrong"}]},
        {"name": "=SUM(A1)", "fee_per_task": 0.99, "fee_minimum": 1000, "handoff_minutes": 9} | extras,
        {"name": "Capped", "steps": [capped], "build_hours": 80, "handoff_share": 0.2, "upkeep_per_month": 9} | extras,
        {"name": "Two fallbacks", "like": "Capped", "steps": [capped, *fallbacks]},
        {"name": "Unpriced", "steps": [{"shape": "agent", "model": "none", "max_spend": 1}]},
        {"name": "Known", "steps": [{"shape": "single_call", "model": "none"}], "run_cost": 0.3},
    ]
    return given


def running_and_new():
    given = case("advice-new-product")
    given["task"] |= {"error_share_by_hand": 0.05, "error_cost": 2}
    given["options"][0]["running"] = True
    del given["options"][2]["handoff_minutes"]
    return given


def piloted():
    """The pilot's shares have the fallback and the flaws inside them, and another option takes them."""
    given = example("refunds")
    given["options"][0]["steps"].append({"shape": "script", "rescues": 0.5})
    given["options"].append({"name": "Alike", "like": "Chaining", "steps": [{"shape": "evaluator"}]})
    return given


def with_a_dated_price():
    given = case("advice-one-more-branch")
    given["models"] = {name: {"catalogue": "google/gemini-3.8-flash", "discount": 0.2} for name in given["models"]}
    given["options"].append({"name": "Known", "steps": [{"shape": "single_call"}], "run_cost": 0.3})
    return given


def committed():
    """A yearly commitment that is left in the middle of a year, for another that growth comes to fill."""
    given = case("calendar-leaving-a-vendor")
    given["task"] |= {"life_months": 20.5, "discount_rate": 0.12}
    given["options"][0] |= {"fee_minimum_per_year": 90_000, "committed_months": 14.5}
    given["options"].append(
        {"name": "Other", "handoff_share": 0.2, "fee_per_task": 0.5, "fee_minimum_per_year": 50_000}
    )
    return given


def with_a_board():
    """Pipelines beside rivals that take the whole job, with caps, a log, reviews and fees."""
    given = example("claims")
    pipeline, scripts, workflow, agent = given["options"]
    pipeline |= {"review_share": 0.2, "review_minutes": 3, "review_catch_share": 0.5}
    pipeline["steps"][2] |= {"max_turns": 8, "build_hours": 200, "handoff_share": 0.35, "error_cost": 400}
    log = {"turns": [1, 1, 2, 2, 2], "success": [1, 0, 1, 0, 0], "input_tokens": [900] * 8, "output_tokens": [50] * 8}
    workflow["steps"][0] |= {"shape": "agent", "runs": log, "max_turns": 1, "failures": "handed"}
    workflow |= {"reference": False, "handoff_includes_caps": True, "fee_per_task": 0.1, "build_overrun": 1.5}
    agent |= {"reference": False, "review_share": 0.1, "review_minutes": 2}
    vendor = {"name": "Vendor", "fee_per_task": 1, "handoff_share": 0.3, "handoff_minutes": 9, "error_share": 0.02}
    given["options"] = [pipeline, scripts, workflow, agent, vendor]
    return given


def with_a_running_pipeline():
    given = with_a_board()
    given["options"][2] |= {"running": True, "run_cost": 0.05}
    return given


@pytest.fixture(scope="module", autouse=True)
def _before_a_price_doubles():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(catalogue, "today", lambda: datetime.date(2026, 10, 20))
        yield


DOCUMENTS = {path.stem: case(path.stem) for path in sorted(CASES.glob("*.toml"))}
DOCUMENTS |= {"demanding": demanding(), "running-and-new": running_and_new(), "dated": with_a_dated_price()}
DOCUMENTS |= {"piloted": piloted(), "committed": committed()}
DOCUMENTS |= {"board": with_a_board(), "board-running": with_a_running_pipeline(), "names": board_of(AWKWARD_NAMES)}
BUSIER = {"per_month": 2500, "hourly_rate": 55, "builder_rate": 130, "life_months": 30, "tie_margin": 0.2}
BUSIER |= {"growth": 0.4, "growth_per": "year", "discount_rate": 0.1, "freed_time_used": 0.7}
QUIETER = {"per_month": 90, "builder_rate": 150, "flaw_share": 0.1, "error_cost": 3, "tie_margin": 0.5}
QUIETER |= {"growth": -0.05, "growth_per": "month", "life_months": 17.25}
CALENDARS = [name for name in DOCUMENTS if name.startswith("calendar-")] + ["committed"]
VARIED = [name for name in DOCUMENTS if not name.startswith(("bills-", "core-"))]  # the others differ in a run's cost
# Each is a document's name, and the changes to its task or to one of its options.
TRIALS = [(name, None, {}) for name in [*CALENDARS, "demanding", "dated", "advice-close-call", "advice-new-product"]]
TRIALS += [(name, None, BUSIER) for name in DOCUMENTS] + [(name, None, QUIETER) for name in VARIED]
LEVERS = [
    *((None, {key: value}) for key, value in {"growth": 0.02, "life_months": 40, "discount_rate": 0.16}.items()),
    *(("Agent", {key: value}) for key, value in {"build_months": 14.5, "rollout_months": 0.4}.items()),
]
TRIALS += [("calendar-build-or-buy", *lever) for lever in LEVERS] + [
    ("calendar-build-or-buy", "Vendor", {"fee_minimum_per_year": 600_000, "build_months": 2.3}),
    ("calendar-leaving-a-vendor", "Our vendor", {"committed_months": 20, "seats": 60, "included_tasks": 9000}),
    ("calendar-subscription", None, {"revenue_per_month": 9000}),
    ("committed", "Routing", {"build_months": 13.2, "fee_per_attempt": 0.2}),
    ("advice-like-for-like", "Chaining", {"build_months": 3, "rollout_months": 2, "fee_per_month": 40}),
    ("demanding", "Capped", {"handoff_includes_caps": True, "catch_share": 0.6, "false_flag_share": 0.1}),
    ("demanding", "Two fallbacks", {"handoff_includes_caps": True}),
    ("advice-close-call", None, {"tie_margin": 0}),
    ("advice-new-product", None, {"value_per_task": 8}),
    ("advice-new-product", None, {"value_per_task": 0.1}),
    ("advice-new-product", "Many workers", {"run_cost": 4}),
    ("advice-new-product", "One call", {"run_cost": 0.5, "error_share": 0.1}),
    ("advice-like-for-like", "Chaining", {"build_hours": 300, "handoff_share": 0.5, "upkeep_per_month": 10}),
    ("advice-running-agent", "Our agent", {"handoff_share": 0.2}),
    ("advice-one-more-branch", "Workflow", {"handoff_share": 0.6, "handoff_minutes": 9}),
    ("dated", None, {"life_months": 2}),
    ("dated", "Workflow", {"run_cost": 0.5}),
    ("running-and-new", "One call", {"handoff_minutes": 4}),
    ("demanding", "Capped", {"handoff_share": 0.5, "build_hours": 10, "review_share": 0.9}),
    ("demanding", "Two fallbacks", {"rescues": 0.9}),
    ("board", None, {}),
    ("board", "Pipeline", {"handoff_includes_caps": False, "review_share": 0.6}),
    ("board", "One agent for everything", {"handoff_share": 0.05}),
    *((name, (None, "Trace the fault"), {"minutes": 35, "share": 0.6}) for name in ("board", "board-running")),
    ("board", (None, "Approve a replacement"), {"minutes": 9}),
    ("board", ("Pipeline", "Trace the fault"), {"handoff_share": 0.7, "build_hours": 90, "error_share": 0.2}),
    ("board", ("Pipeline", "Look up the sale"), {"handoff_minutes": 7}),
    ("board", ("Pipeline", "Read the claim"), {"automated": 0}),
]


OWN_LINES = TIMING | {"run_cost": KNOWN_COST, "handoff_includes_caps": INCLUDES_CAPS}


def rows_of(sheet):
    return {row[0].value: row[1:] for row in sheet.iter_rows()}


ON_THE_BOARD = {
    "share": 1,
    "minutes": 2,
    "automated": 2,
    "build_hours": 3,
    "handoff_share": 4,
    "handoff_minutes": 5,
    "error_share": 6,
}


def change_the_board(sheet, given, pipeline, row, changes):
    """Of a row, or of that pipeline's step for it."""
    names = [cell.value for cell in sheet["A"]]
    cells = sheet[names.index(row, names.index(pipeline or "The job")) + 1]
    tables = next((each["steps"] for each in given["options"] if each["name"] == pipeline), given["board"])
    table = next(each for each in tables if each.get("does", each.get("name")) == row)
    for key, value in changes.items():
        cells[ON_THE_BOARD[key]].value = table[key] = value
    if "automated" in changes:
        tables.remove(table)


def change(book, given, owner, changes):
    """In the workbook and in the document alike."""
    if isinstance(owner, tuple):
        change_the_board(book["Board"], given, *owner, changes)
        return
    rows = rows_of(book["Costs"])
    for key, value in changes.items():
        if key == "flaw_share" and "board" in given:
            continue
        if owner is None and key in book.defined_names:
            [(sheet, cell)] = book.defined_names[key].destinations
            book[sheet][cell.replace("$", "")] = given.setdefault("task", {})[key] = value
        elif owner:
            option = next(option for option in given["options"] if option["name"] == owner)
            column = [cell.value for cell in rows["Results"]].index(owner)
            if key == "rescues":
                rows["Fallback 2: share of those that it finishes"][column].value = option["steps"][-1][key] = value
            else:
                line = OWN_LINES.get(key) or input_line(inputs_of(Option)[key])
                option[key] = value
                rows[line.label][column].value = int(value) if isinstance(value, bool) else value


@functools.cache
def exported(name):
    return workbook(proposed(DOCUMENTS[name], parsed(DOCUMENTS[name])))


def values_in(content):
    """Each sheet's rows. It reads them twenty times as fast as openpyxl does."""
    book = CalamineWorkbook.from_filelike(io.BytesIO(content))
    return {
        name: book.get_sheet_by_name(name, load_merged_cells=False).to_python(skip_empty_area=False)
        for name in book.sheet_names
    }


@contextmanager
def inputs_put_back(book):
    before = [(cell, cell.value) for sheet in book if sheet.title != "Months" for row in sheet for cell in row]
    yield
    for cell, value in before:
        if cell.value is not value:
            cell.value = value


@pytest.fixture
def recomputed(tmp_path, missing_tool):
    """For each trial, the workbook's values as LibreOffice recomputed them, and the changed document."""
    if not shutil.which("soffice"):
        missing_tool("Needs LibreOffice. On Debian: sudo apt-get install libreoffice-calc")
    documents = {f"{number}.xlsx": copy.deepcopy(DOCUMENTS[name]) for number, (name, _, _) in enumerate(TRIALS)}
    for name in DOCUMENTS:
        book = openpyxl.load_workbook(io.BytesIO(exported(name)))
        for (file, given), (of_document, owner, changes) in zip(documents.items(), TRIALS, strict=True):
            if of_document == name:
                with inputs_put_back(book):
                    change(book, given, owner, changes)
                    book.save(tmp_path / file)  # which drops the cached values
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    command = ["soffice", profile, "--headless", "--convert-to", "xlsx", "--outdir", "done", *documents]
    subprocess.run(command, check=True, capture_output=True, timeout=300, cwd=tmp_path)
    return [(values_in((tmp_path / "done" / file).read_bytes()), given) for file, given in documents.items()]


RECOMMENDED = "Recommended, on the numbers below"
OF_A_CALENDAR = {
    "Most that it is ever out of pocket": "out_of_pocket",
    "Months until it is live, as priced": "build_months",
    "Months of rollout, as priced": "rollout_months",
}
OF_A_MONTH = {
    "All costs": "cost",
    "Model bills and fees": "cash",
    "Hours freed": "hours_freed",
    "Position so far": "ahead",
}


def assert_months(rows, found):
    calendars = {entry["name"]: entry["calendar"] for entry in candidates(found)}
    calendars[shown_name(found, "today")], owner = found["today"]["calendar"], None
    for name, _, heading, *months in zip(*rows[2:], strict=True):
        owner = name or owner
        if heading in OF_A_MONTH:
            wanted = calendars[owner][OF_A_MONTH[heading]]
            assert months[: len(wanted)] == pytest.approx(wanted, rel=1e-9, abs=1e-6), (owner, heading)


def by_label(rows):
    return {label: cells for label, *cells in rows}


def assert_matches(book, given):
    rows, found = by_label(book["Costs"]), result(given)
    entries = [entry for entry in candidates(found) if not lacks_a_fee(entry)]

    def assert_row(label, values):
        wanted = ["no price" if value is None else value for value in values]
        assert rows[label][1 : len(entries) + 1] == pytest.approx(wanted, abs=1e-7), label

    def payback(entry):
        if entry["running"]:
            return "runs today"
        return "never" if entry["saving"] is not None and entry["payback_months"] is None else entry["payback_months"]

    for label, key in {"Total a month": "total", "Cash a month": "cash", "People's hours a month": "hours"}.items():
        assert_row(label, [entry["monthly"][key] for entry in entries])
    assert_row("Lifetime cost", [entry["lifetime"] for entry in entries])
    assert_row("Payback, in months", [payback(entry) for entry in entries])
    assert_row("Gain a month, on today" if is_new(found) else "Saving a month", [entry["saving"] for entry in entries])
    assert_row("Gain over the life (net present value)", [entry["gain"] for entry in entries])
    assert_months(book["Months"], found)
    for at, entry in enumerate(entries, 1):
        if entry["calendar"] and not entry["running"]:
            for label, key in OF_A_CALENDAR.items():
                assert rows[label][at] == pytest.approx(entry["calendar"][key], abs=1e-7), label
    if is_new(found):
        assert_row("Earns over its life, net", [entry["lifetime_earned"] for entry in entries])
    assert rows["Lifetime cost"][0] == pytest.approx(found["today"]["lifetime"])
    if RECOMMENDED in rows:
        assert rows[RECOMMENDED][0] == shown_name(found, found["best"])
    for entry in references(found):
        assert by_label(book["Other shapes"])[entry["name"]][1] == pytest.approx(entry["monthly"]["model"])
    return found["best"]


def assert_shows_what_its_formulas_come_to(saved, recomputed):
    """A preview shows the values that were saved beside the formulas."""
    for sheet, rows in saved.items():
        for at, row in enumerate(rows):
            numbers = {column: value for column, value in enumerate(row) if isinstance(value, int | float)}
            found = {column: recomputed[sheet][at][column] for column in numbers}
            assert found == pytest.approx(numbers, rel=1e-9, abs=1e-6), (sheet, at)


def test_the_formulas_agree_with_the_core_on_every_case_and_after_changes(recomputed, subtests):
    """One test, so that LibreOffice starts once."""
    bests = {}
    for (name, owner, changes), (book, given) in zip(TRIALS, recomputed, strict=True):
        with subtests.test(name=name, owner=owner, changes=changes):
            bests.setdefault(name, set()).add(assert_matches(book, given))
            if not changes:
                assert_shows_what_its_formulas_come_to(values_in(exported(name)), book)
    assert bests["calendar-build-or-buy"] >= {"Agent", "Vendor"}
    assert bests["advice-close-call"] >= {"Single call", "Agent"}
    assert bests["advice-new-product"] == {"Many workers", "One call", "today"}


def test_a_preview_shows_the_cores_figures_and_the_one_winner(subtests):
    """One test, so that one process makes all the workbooks."""
    for name, given in DOCUMENTS.items():
        with subtests.test(name=name):
            book = values_in(exported(name))
            assert_matches(book, given)
            assert (RECOMMENDED in by_label(book["Costs"])) == bool(result(given)["headline"]["winner"])


def test_inputs_say_where_they_came_from(export):
    given = case("calendar-build-or-buy")
    given["task"]["origins"] = {"discount_rate": "house"}
    given["guesses"] = ["options.Vendor.upkeep_per_month"]
    rows = rows_of(openpyxl.load_workbook(export(given, "xlsx"))["Costs"])
    origins = [rows[label][1].value for label in ("Discount rate", "Growth", "Freed time that becomes money")]
    assert origins == ["house default", "typed", "our default"]
    assert rows["Inputs that the team didn't type"][3].value == "Upkeep a month: a guess"


@pytest.mark.parametrize("name", OLDER)
def test_a_revision_of_an_older_method_shows_what_it_stored_and_has_no_months(name):
    record = OLDER[name]
    book = openpyxl.load_workbook(io.BytesIO(workbook(record)), data_only=True)
    rows, entries = rows_of(book["Costs"]), [e for e in candidates(record.latest.results) if not lacks_a_fee(e)]
    assert "Months" not in book and "Growth" not in rows and "Timing" not in rows
    assert [cell.value for cell in rows["Build cost"][1 : len(entries) + 1]] == pytest.approx(
        [e["build"] for e in entries]
    )
    for cell, entry in zip(rows["Payback, in months"][1:], entries, strict=False):
        assert isinstance(cell.value, str) or cell.value == pytest.approx(entry["payback_months"])


def test_a_new_product_is_never_done_by_hand(export):
    sheet = openpyxl.load_workbook(export(case("advice-new-product"), "xlsx"))["Costs"]
    assert not [cell.value for row in sheet for cell in row if "by hand" in str(cell.value).lower()]


def test_a_steps_name_is_never_a_formula(export):
    cells = openpyxl.load_workbook(export(DOCUMENTS["names"], "xlsx"))["Board"]["A"]
    assert [(cell.value, cell.data_type) for cell in cells if cell.value in AWKWARD_NAMES] == [
        (name, "s") for name in AWKWARD_NAMES
    ] * 2


def test_users_text_is_never_a_formula(export):
    cells = [cell for sheet in openpyxl.load_workbook(export(demanding(), "xlsx")) for row in sheet for cell in row]
    assert {cell.data_type for cell in cells if cell.value in ("=1+1", "=SUM(A1)")} == {"s"}
