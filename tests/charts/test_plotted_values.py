"""What each chart draws is what the result says. A chart of other settings is held against the result at each."""

import datetime
import math
from itertools import accumulate

import numpy as np
import pytest
from pytest import approx

from advisor.charts.actuals import actuals_charts
from advisor.charts.costs import main_charts
from advisor.charts.payback import MOST_LABELS, month_name
from advisor.charts.steps import step_charts
from advisor.charts.tornado import tornado_chart
from advisor.charts.volume import volume_chart
from advisor.core.analysis.course import Month
from advisor.core.analysis.so_far import so_far
from advisor.core.display import money
from advisor.core.pricing.comparison import Comparison
from advisor.core.report.reading import lacks_a_fee, today_name
from advisor.drafts.decision_file import loads
from advisor.examples import EXAMPLES, example
from tests.courses import live
from tests.helpers import CASES, decision, logged, option, parsed, result, shortlist

DOCUMENTS = {case.stem: loads(case.read_bytes()) for case in CASES.glob("*.toml")}
DOCUMENTS |= {name: example(name) for name in EXAMPLES}
every_document = pytest.mark.parametrize("name", sorted(DOCUMENTS))


def traces(chart, **wanted):
    return [trace for trace in chart.figure["data"] if wanted.items() <= trace.items()]


def trace(chart, **wanted):
    [found] = traces(chart, **wanted)
    return found


def points(line):
    assert line["x"]
    return zip(line["x"], line["y"], strict=True)


def marked(chart):
    """Where the upright lines stand."""
    return [shape["x0"] for shape in chart.figure["layout"]["shapes"] if shape["type"] == "line"]


def step_chart(kind, step, **more):
    charts = step_charts(Comparison.of(parsed(decision(step, **more))), 0, 0)
    return next(chart for chart in charts if chart.id == f"{kind}-0")


def drawn_options(found):
    """The candidates, but for an empty quote."""
    return [entry for entry in found["options"] if not entry["reference"] and not lacks_a_fee(entry)]


@every_document
def test_each_monthly_bar_is_its_candidates_parts_under_its_name_and_total(name):
    found = result(DOCUMENTS[name])
    chart, _ = main_charts(found)
    layout, entries = chart.figure["layout"], drawn_options(found)
    parts = [bar for bar in traces(chart, type="bar") if "name" in bar]
    names, totals = layout["annotations"][1::3], layout["annotations"][2::3]
    first = len(names) - len(entries)  # after today's row, if it has one
    assert first == 1 or (first == 0 and found["baseline"]["name"] != "today")
    assert (layout["barmode"], layout["xaxis"]["range"][0]) == ("stack", 0)
    for row, entry in enumerate(entries, first):
        assert entry["name"] in names[row]["text"].replace("-<br>", "-").replace("<br>", " ")
        assert names[row]["text"].startswith("✕") == (not entry["in_field"])
        lengths = {bar["name"].lower(): bar["x"][row] for bar in parts}
        assert all(0 < bar["y"][row] - names[row]["y"] < 1 for bar in parts)
        if entry["lifetime"] is None:
            assert not any(lengths.values())
            continue
        monthly, kept = entry["monthly"], lengths.pop("kept", 0)
        assert lengths == {part: monthly[part] for part in lengths}
        assert sum(lengths.values()) == approx(monthly["total"] - monthly["lost"])
        assert kept == max(monthly.get("net_earned", 0), 0)
        assert layout["xaxis"]["range"][1] >= (sum(lengths.values()) + kept) * (1 - 1e-9)
        total = money(monthly.get("net_earned", monthly["total"]), found["currency"])
        assert totals[row]["text"] == total == chart.rows[row][-1]
    if first and found["today"]["kind"] == "by_hand":
        assert chart.figure["data"][0]["x"] == [found["today"]["monthly"]]


@every_document
def test_each_payback_line_starts_at_minus_the_build_and_meets_the_payback_and_the_lifetime_saving(name):
    found = result(DOCUMENTS[name])
    _, chart = main_charts(found)
    life, horizon, paybacks = found["life_months"], found["horizon_months"], []
    priced = {entry["name"]: entry for entry in drawn_options(found) if entry["lifetime"] is not None}
    lines = {line["name"]: line for line in traces(chart, mode="lines")}
    assert len(lines) == min(len(chart.rows), MOST_LABELS)
    assert len(chart.rows) - len(priced) in (0, 1)
    today = {"build": 0, "lifetime": found["today"]["lifetime"], "payback_months": None}
    low, high = chart.figure["layout"]["yaxis"]["range"]
    for drawn, line in lines.items():
        entry = today if drawn == today_name(found) else priced[drawn]
        assert (line["x"][0], line["x"][-1], line["y"][0]) == (0, horizon, -entry["build"])
        assert low < min(line["y"]) <= max(line["y"]) < high
        if not found["discount_rate"] and life == int(life):
            gain = found["baseline"]["lifetime"] - entry["lifetime"]
            assert np.interp(life, line["x"], line["y"]) == approx(gain, abs=1e-6)
        if entry["payback_months"] is not None and entry["payback_months"] <= horizon and entry["in_field"]:
            assert np.interp(entry["payback_months"], line["x"], line["y"]) == approx(0, abs=1e-6)
            paybacks.append((entry["payback_months"], 0))
    dots = [dot for dot in traces(chart, mode="markers") if "symbol" not in dot["marker"]]
    assert sorted(next(points(dot)) for dot in dots) == sorted(paybacks)
    assert marked(chart) == [life]


def test_the_shaded_band_and_the_payback_label_are_the_stressed_options():
    given = decision({"shape": "single_call"}, build_hours="10 to 50")
    given["options"].append({"name": "B", "steps": [{"shape": "single_call"}], "build_hours": "60 to 90"})
    found = result(given, explore=True)
    for entry in found["options"]:
        _, chart = main_charts(found, entry["name"], datetime.date(2030, 1, 1))
        band = entry["saving_band"]
        edges = [*zip(band["months"], band["low"], strict=True), *zip(band["months"], band["high"], strict=True)]
        assert sorted(points(trace(chart, fill="toself"))) == sorted(edges)
        month = ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul"][math.ceil(entry["payback_months"]) - 1]
        assert chart.figure["layout"]["annotations"][-1]["text"] == f"Pays back in {month} 2030"


def build_or_buy():
    """By hand $2,000 a month. The script saves all of it once rolled out, and the vendor half, from the start."""
    ours = {"name": "Ours", "steps": [{"shape": "script"}], "build_hours": 35, "build_months": 2, "rollout_months": 2}
    vendor = {"name": "Vendor", "fee_per_month": 1000, "rollout_months": 0}
    return result(shortlist(ours, vendor))


def test_the_calendar_names_its_months_and_marks_the_build_the_rollout_and_the_crossover():
    _, chart = main_charts(build_or_buy(), start=datetime.date(2030, 11, 20))
    ours, layout = trace(chart, name="Ours"), chart.figure["layout"]
    assert ours["y"][:7] == approx([-3500, -3500, -3500, -3000, -1500, 500, 2500])
    assert (layout["xaxis"]["tickvals"][:2], layout["xaxis"]["ticktext"][:2]) == (
        [0, 3],
        ["Nov<br>2030", "Feb<br>2031"],
    )
    assert {(shape["x0"], shape["x1"]) for shape in layout["shapes"] if shape["type"] == "rect"} == {(0, 2), (2, 4)}
    assert layout["annotations"][-1]["text"] == "Pays back in Apr 2031"  # 4.75 months after 20 November
    # 2,000 × k − 9,500 first passes 1,000 × k in month 10.
    [diamond] = [mark for mark in traces(chart, mode="markers") if "symbol" in mark["marker"]]
    assert list(points(diamond)) == [(10, approx(10_500))]
    assert "Ours leads from Sep 2031" in chart.lead
    assert chart.rows[1][1:] == ["$3,500", "Jan 2031", "Apr 2031", "−$3,000", "$2,500", "$8,500", "$14,500"]


@pytest.mark.parametrize(
    ("day", "months", "name"), [(31, 0.5, "Jan 2031"), (1, 0.5, "Dec 2030"), (1, 1, "Dec 2030"), (31, 0, "Dec 2030")]
)
def test_a_time_is_named_by_the_month_in_which_it_really_ends(day, months, name):
    assert month_name(datetime.date(2030, 12, day), months) == name


def test_a_result_that_was_saved_without_a_calendar_is_drawn_in_straight_lines():
    found = result(decision({"shape": "script"}, build_hours=30))
    for figures in (found["today"], *found["options"]):
        del figures["calendar"]
    del found["crossovers"], found["discount_rate"], found["options"][0]["monthly"]["unused"]
    _, chart = main_charts(found)
    assert list(points(trace(chart, name="A"))) == [(0, -3000), (15, 27_000)]


def test_each_tornado_bar_runs_from_the_lead_now_to_the_lead_at_that_end_of_its_input():
    def lead(build_hours="10 to 50", **task):
        found = result(decision({"shape": "single_call"}, task=task, build_hours=build_hours))
        return found["today"]["lifetime"] - found["options"][0]["lifetime"]

    chart = tornado_chart(Comparison.of(parsed(decision({"shape": "single_call"}, build_hours="10 to 50"))))
    labels = chart.figure["layout"]["yaxis"]["ticktext"]
    volume, build = (next(row for row, label in enumerate(labels) if word in label) for word in ("a month", "<br>(A)"))
    bars = trace(chart, name="It still wins")
    ends = {row: [bars["base"] + length for length, at in points(bars) if at == row] for row in (volume, build)}
    assert bars["base"] == approx(lead())
    assert ends[volume] == approx([lead(per_month=320), lead(per_month=500)])
    assert ends[build] == approx([lead(10), lead(50)])


def test_each_volume_line_is_the_lead_for_each_task_at_that_volume():
    def given(volume):
        return decision({"shape": "single_call"}, task={"per_month": volume}, build_hours=40)

    chart = volume_chart(Comparison.of(parsed(given(400))), result(given(400)))
    for volume, each in points(trace(chart, name="By hand")):
        assert each * volume * 12 == approx(result(given(volume))["options"][0]["gain"])
    break_even = 4000 / 12 / (5 - option({"shape": "single_call"})["run"]["cost"])
    assert marked(chart) == approx([break_even, 400], rel=1e-4)


def test_the_turn_charts_show_the_cost_of_a_run_of_each_length():
    agent = {"shape": "agent", "turns": {"median": 6, "p95": 12}}
    bars, by_length = trace(step_chart("turns", agent)), step_chart("length", agent)
    costs = [option({"shape": "agent", "turns": turns})["run"]["cost"] for turns in bars["x"]]
    real, flat = trace(by_length, name="Real"), by_length.figure["data"][1]
    assert bars["x"] == real["x"] == flat["x"] == list(range(1, 21))
    assert list(accumulate(bars["y"])) == approx(costs)
    assert real["y"] == approx(costs)
    assert flat["y"] == approx([costs[0] * turns for turns in flat["x"]])
    assert marked(by_length) == [6, 12]


@pytest.mark.parametrize(
    ("lengths", "bars"),
    [([2, 2, 2, 5], {2: 3, 5: 1}), ([1, 2, 3, 100], {1.5: 2, 3.5: 1, 99.5: 1})],
    ids=["a bar for each count", "two counts to a bar"],
)
def test_the_log_chart_counts_the_runs_of_each_length(lengths, bars):
    chart = step_chart("log", {"shape": "agent", "runs": logged(*([(100, 10)] * turns for turns in lengths))})
    assert {turns: runs for turns, runs in points(trace(chart)) if runs} == bars
    assert marked(chart) == [2, lengths[-1], lengths[-1]]


@pytest.mark.parametrize(
    ("step", "key"),
    [
        ({"shape": "agent", "turns": {"median": 4, "p95": 8}}, "max_turns"),
        ({"shape": "orchestrator", "workers": [1, 2, 2, 3, 9]}, "max_workers"),
        ({"shape": "agent", "runs": logged([(900, 50)] * 2, [(900, 50)] * 6)}, "max_turns"),
    ],
    ids=["agent", "orchestrator", "log"],
)
def test_each_panel_of_the_cap_chart_is_the_result_at_that_cap(step, key):
    chart = step_chart("cap", step, build_hours=80)
    bill, ceiling, capped = chart.figure["data"]
    entries = [option(step | {key: cap}, build_hours=80) for cap in bill["x"]]
    assert bill["x"] == ceiling["x"] == capped["x"] != []
    assert bill["y"] == approx([entry["monthly"]["model"] for entry in entries])
    assert ceiling["y"] == approx([entry["run"]["cost_max"] for entry in entries])
    assert capped["y"] == approx([entry["steps"][0]["capped_share"] for entry in entries])
    assert [panel["yaxis"] for panel in chart.figure["data"]] == ["y", "y2", "y3"]
    assert (marked(chart), chart.suggestion["key"]) == ([chart.suggestion["value"]], key)


def test_the_cap_chart_counts_the_logged_successes_that_each_cap_cuts_short():
    runs = logged(*([(900, 50)] * turns for turns in (1, 3, 3, 4)), success=[1, 1, 0, 1])
    lost = trace(step_chart("cap", {"shape": "agent", "runs": runs}), name="Successes lost")
    assert dict(points(lost)) == {1: 2, 2: 2, 3: 1, 4: 0, 5: 0, 6: 0}


def test_the_race_is_the_summed_time_against_the_merged_wait_at_each_width():
    def run(branches, merge):
        return option({"shape": "sectioning", "branches": branches, "merge": merge})["run"]

    chart = step_chart("race", {"shape": "sectioning", "branches": 5})
    for width, seconds in points(trace(chart, name="One after another")):
        assert seconds == approx(run(width, "code")["summed_seconds"])
    for width, seconds in points(trace(chart, name="At once, merged")):
        assert seconds == approx(run(width, "model")["wait_seconds"])
    assert marked(chart) == [5]


def test_the_voting_lines_are_the_shares_at_each_threshold_and_the_cheapest_is_marked():
    task = {"flaw_share": 0.1, "error_cost": 20}
    step = {"shape": "voting", "votes": 5, "flags_needed": 5, "catch_share": 0.7, "false_flag_share": 0.2}
    step["hidden_share"] = 0.1
    chart = step_chart("votes", step, task=task)
    for name, key, change in (
        ("Caught", "caught_share", {}),
        ("Wrongly flagged", "false_flagged_share", {}),
        ("If independent", "caught_share", {"hidden_share": 0}),
    ):
        for needed, share in points(trace(chart, name=name)):
            assert share == approx(option(step | change | {"flags_needed": needed}, task=task)["steps"][0][key])
    cheapest = min(range(1, 6), key=lambda needed: option(step | {"flags_needed": needed}, task=task)["lifetime"])
    assert (marked(chart), chart.suggestion["value"]) == ([cheapest, 5], cheapest)


def test_the_guardrail_lines_are_the_good_work_held_by_each_count_of_checks():
    step = {"shape": "sectioning", "branches": 4, "catch_share": 0.9, "false_flag_share": 0.02}
    chart = step_chart("guardrails", step)
    for checks, share in points(trace(chart, name="Separate checks")):
        assert share == approx(option(step | {"branches": checks})["steps"][0]["false_flagged_share"])
    assert set(trace(chart, name="One combined call")["y"]) == {0.02}
    assert marked(chart) == [4]


@pytest.mark.parametrize(
    ("step", "unit", "seconds"),
    [
        ({"shape": "chaining", "links": 3}, "Seconds", 1),
        ({"shape": "sectioning", "branch_seconds": [1, 9, 2], "merge": "model"}, "Seconds", 1),
        ({"shape": "chaining", "links": 2, "tool_seconds": 9000}, "Hours", 3600),
    ],
)
def test_the_timelines_bars_end_at_the_wait_and_its_totals_are_the_results(step, unit, seconds):
    chart, run = step_chart("timeline", step), option(step)["run"]
    spans, totals = chart.figure["data"]
    end = max(start + length for start, length in zip(spans["base"], spans["x"], strict=True))
    assert chart.figure["layout"]["xaxis"]["title"]["text"] == unit
    assert end * seconds == approx(run["wait_seconds"])
    assert [total * seconds for total in totals["x"]] == approx([run["wait_seconds"], run["summed_seconds"]])


def test_the_charts_of_actuals_show_each_real_month_against_the_stored_forecast():
    given = decision({"shape": "agent", "turns": {"median": 4, "p95": 9}}, build_hours="30 to 50", handoff_share=0.1)
    found = result(given, explore=True)
    [entry] = found["options"]
    months = [
        Month("2027-01", volume=200, model_bill=10, handoffs=40, build_hours=50),
        Month("2027-02", volume=300, model_bill=20, handoffs=30),
    ]
    course = live(parsed(given), "A", months)
    charts = {chart.id: chart for chart in actuals_charts(found, entry, course, so_far(course))}
    for key, forecast in (("volume", 400), ("model_bill", entry["monthly"]["model"]), ("handoffs", 40)):
        assert trace(charts[key], name="Real")["y"] == [getattr(month, key) for month in months]
        assert trace(charts[key], name="Forecast")["y"] == approx([forecast] * 4)
    assert sorted(set(trace(charts["model_bill"], fill="toself")["y"])) == approx(entry["monthly"]["model_range"])

    january, shown = 2027 * 12, min(math.ceil(found["horizon_months"]), 2 + 12)
    net, band = charts["net"], entry["saving_band"]
    assert dict(points(trace(net, name="Real"))) == approx({january: -5000 + 790, january + 1: -5000 + 790 + 1330})
    forecast = {january - 1 + k: k * entry["saving"] - entry["build"] for k in range(shown + 1)}
    assert dict(points(trace(net, name="Forecast"))) == approx(forecast)
    count = sum(month <= shown for month in band["months"])
    assert trace(net, fill="toself")["y"] == band["low"][:count] + band["high"][:count][::-1]


@pytest.mark.parametrize(
    "more", [{"task": {"exchanges": 3}}, {"run_cost": 0.5}], ids=["a conversation", "a known cost"]
)
def test_the_cap_chart_is_that_of_a_whole_run(more):
    step = {"shape": "agent", "turns": {"median": 4, "p95": 8}}
    bill, ceiling, capped = step_chart("cap", step, **more).figure["data"]
    entries = [option(step | {"max_turns": cap}, **more) for cap in bill["x"]]
    assert bill["y"] == approx([entry["monthly"]["model"] for entry in entries])
    assert ceiling["y"] == approx([entry["run"]["cost_max"] for entry in entries])
    assert capped["y"] == approx([entry["steps"][0]["capped_share"] for entry in entries])


def test_a_new_products_volume_line_is_what_it_earns_on_each_task():
    def given(volume):
        task = {"today": "nothing", "value_per_task": 3, "per_month": volume}
        return decision({"shape": "single_call"}, task=task, build_hours=40, handoff_share=0.1)

    chart = volume_chart(Comparison.of(parsed(given(400))), result(given(400)))
    for volume, each in points(trace(chart)):
        assert each * volume * 12 == approx(result(given(volume))["options"][0]["lifetime_earned"])
