import json

import plotly.graph_objects as go
import pytest

from advisor.charts.costs import main_charts
from advisor.charts.steps import step_charts
from advisor.charts.tornado import tornado_chart
from advisor.charts.volume import volume_chart
from advisor.core.analysis.adjustable_step import AdjustableStep
from advisor.core.analysis.caps import at_each_cap, dearest_tenth
from advisor.core.analysis.sections import guardrails, race
from advisor.core.analysis.sensitivity import caching, most_worth_measuring, swings
from advisor.core.analysis.timeline import timeline
from advisor.core.assess import assess
from advisor.core.pricing.comparison import Comparison
from advisor.drafts.decision_file import loads
from advisor.levers import saving_of_caching
from tests.helpers import CASES, decision, logged, option, parsed

LOG = logged(*([(1000 + 500 * turn, 100) for turn in range(turns)] for turns in [2] * 9 + [12]), success=[1] * 10)


def probe(step, **more):
    return AdjustableStep(Comparison.of(parsed(decision(step, **more))), 0, 0)


def every_chart(given):
    assessment = assess(parsed(given))
    comparison, result = assessment.comparison, assessment.result
    yield from main_charts(result)
    yield from filter(None, [tornado_chart(comparison), volume_chart(comparison, result)])
    for position, priced in enumerate(comparison.options):
        for at in range(len(priced.run.steps)):
            yield from step_charts(comparison, position, at)


def with_real_colours(node):
    if isinstance(node, dict):
        return {key: with_real_colours(value) for key, value in node.items()}
    if isinstance(node, list):
        return [with_real_colours(item) for item in node]
    return "black" if isinstance(node, str) and node.startswith("var(") else node


DOCUMENTS = {case.stem: loads(case.read_bytes()) for case in CASES.glob("*.toml")}
DOCUMENTS["a log"] = decision({"shape": "agent", "runs": LOG, "guessed_turns": 3, "max_spend": 0.02})
DOCUMENTS["nothing"] = decision(
    {"shape": "agent"}, {"shape": "voting", "catch_share": 0}, task={"per_month": 0}, model={"input": 0, "output": 0}
)
DOCUMENTS["no price"] = decision(
    {"shape": "agent", "max_spend": 1}, {"shape": "sectioning", "catch_share": 0.5}, model={}
)


@pytest.mark.parametrize("name", sorted(DOCUMENTS))
def test_every_chart_is_a_valid_figure_with_its_table(name):
    for chart in every_chart(DOCUMENTS[name]):
        go.Figure(with_real_colours(json.loads(json.dumps(chart.figure, allow_nan=False))))
        assert all(len(row) == len(chart.header) for row in chart.rows)
        assert chart.rows or not chart.figure["data"]
        assert "nan" not in f"{chart.lead} {chart.rows}".lower().split()


def test_a_name_is_never_markup_in_a_chart():
    route = {"shape": "routing", "routes": [{"name": "<b>x"}]}
    for chart in every_chart(decision(route, name="<a href=x>見積もり", build_hours=5)):
        assert "<a" not in json.dumps(chart.figure) and "<b>" not in json.dumps(chart.figure)


def test_parallel_loses_the_race_at_three_parts_and_wins_from_four():
    rows = {row["width"]: row for row in race(probe({"shape": "sectioning"}))}
    assert (rows[3]["at_once"], rows[3]["in_a_row"]) == pytest.approx((6.8333, 6.5), abs=1e-3)
    assert rows[3]["merged_tokens"] > rows[3]["tokens"]
    assert rows[4]["at_once"] < rows[4]["in_a_row"]


@pytest.mark.parametrize(
    "step",
    [
        {"shape": "chaining", "links": 5, "tool_seconds": 2},
        {"shape": "evaluator", "pass_share": 0.1},
        {"shape": "sectioning", "branch_seconds": [1, 9, 2], "merge": "model"},
        {"shape": "voting", "votes": 12},
        {"shape": "orchestrator", "worker_turns": 3, "tool_seconds": 1},
        {"shape": "agent", "turns": 300, "tool_seconds": 1},
        {"shape": "agent", "runs": LOG},
    ],
    ids=lambda step: step["shape"],
)
def test_a_timeline_ends_at_the_runs_wait(step):
    spans, wait, _ = timeline(probe(step))
    assert max(span.start + span.seconds for span in spans) == pytest.approx(wait)


@pytest.mark.parametrize(
    ("step", "key"),
    [
        ({"shape": "agent", "turns": {"median": 8, "p95": 20}}, "max_turns"),
        ({"shape": "orchestrator", "workers": [1, 2, 2, 3, 9]}, "max_workers"),
    ],
)
def test_the_suggested_cap_is_the_lowest_within_one_percent_of_the_best(step, key):
    lifetimes = {cap: option(step | {key: cap}, build_hours=80)["lifetime"] for cap in range(1, 90)}
    _, suggested = at_each_cap(probe(step, build_hours=80))
    assert suggested == min(cap for cap, lifetime in lifetimes.items() if lifetime <= 1.01 * min(lifetimes.values()))


def test_a_cap_never_looks_free_for_cutting_fewer_runs_than_are_handed_off():
    step = {"shape": "agent", "turns": {"median": 8, "p95": 20}, "max_turns": 50}
    inside, on_top = (at_each_cap(probe(step, handoff_share=0.4, handoff_includes_caps=it)) for it in (True, False))
    assert inside == on_top
    assert next(row["capped"] for row in inside[0] if row["cap"] == inside[1]) < 0.05


@pytest.mark.parametrize("shape", ["single_call", "chaining", "agent"])
def test_what_caching_saves_is_what_its_lever_saves(shape):
    comparison = probe({"shape": shape}, model={"input": 3, "output": 15, "cache_read": 0.3}).comparison
    [row] = caching(comparison)
    assert row["saved"] == pytest.approx(saving_of_caching(comparison, 0))
    assert row["saved"] > 0


def test_a_log_shows_the_successes_that_a_cap_loses_and_its_dearest_tenth():
    measured = probe({"shape": "agent", "runs": LOG})
    assert {row["cap"]: row["lost"] for row in at_each_cap(measured)[0] if row["cap"] in (1, 2, 11, 12)} == {
        1: 10,
        2: 1,
        11: 1,
        12: 0,
    }
    long, short = 45_000 * 2 + 1200 * 8, 2500 * 2 + 200 * 8
    assert dearest_tenth(measured) == pytest.approx(long / (long + 9 * short))


def test_a_cheap_check_first_saves_the_blocked_share_of_the_other_checks():
    held, first = guardrails(
        probe({"shape": "sectioning", "catch_share": 0.9, "false_flag_share": 0.02}, task={"flaw_share": 0.1})
    )
    assert dict(held)[3] == pytest.approx(1 - 0.98**3)
    assert first["saved"] == pytest.approx((0.09 + 0.018) * 2 * 0.0024)


def test_caching_costs_more_when_writes_are_never_read():
    model = {"input": 3, "output": 15, "cache_read": 0.3, "cache_write": 3.75}
    [cold], [loop] = (
        caching(probe({"shape": shape, "cache_hit": 1}, model=model).comparison) for shape in ("voting", "agent")
    )
    assert cold["saved"] == pytest.approx(-400 * 5 * 1200 * 0.75e-6)
    assert loop["saved"] > 0


def test_the_input_most_worth_measuring_is_one_that_could_change_the_answer():
    found = swings(probe({"shape": "single_call"}, task={"per_month": 60}, build_hours="10 to 50").comparison)
    assert most_worth_measuring(found).stated.key == "options.A.build_hours"
