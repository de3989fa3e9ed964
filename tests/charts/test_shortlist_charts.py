"""The charts follow the shortlist and its one winner."""

import json
from itertools import pairwise

import pytest

from advisor.charts.colours import candidate_colours, option_colour
from advisor.charts.costs import main_charts
from advisor.charts.steps import step_charts
from advisor.charts.style import signed_money_axis
from advisor.charts.tornado import tornado_chart
from advisor.charts.volume import volume_chart
from advisor.core.pricing.comparison import Comparison
from advisor.examples import example
from tests.helpers import CALL, decision, parsed, result, shortlist

AGENT = {"shape": "agent", "turns": {"median": 4, "p95": 8}}
LONG_NAME = "Single call with the larger model and retrieval over the handbook"


def candidate(name, shape="single_call", **more):
    return {"name": name, "steps": [{"shape": shape}], "build_hours": 20, "handoff_share": 0.1} | more


def words_of(chart):
    labels = [label["text"].replace("<br>", " ") for label in chart.figure["layout"]["annotations"]]
    return " | ".join([chart.title, chart.lead, *labels, *(cell for row in chart.rows for cell in row)])


def stressed(chart):
    labels = chart.figure["layout"]["annotations"]
    return [label["text"] for label in labels if label["font"].get("weight") == 700]


def test_a_reference_and_an_empty_quote_are_not_drawn():
    given = shortlist(
        candidate("Ours"),
        {"name": "Voting", "reference": True, "like": "Ours", "steps": [{"shape": "voting"}]},
        {"name": "Quote", "fee_per_task": 0},
    )
    for chart in main_charts(result(given | {"guesses": ["options.Quote.fee_per_task"]})):
        assert [row[0] for row in chart.rows] == ["By hand, as today", "Ours (recommended)"]
        assert "Voting" not in json.dumps(chart.figure) and "Quote" not in json.dumps(chart.figure)


def test_a_cheaper_candidate_that_is_left_out_does_not_look_like_a_winner():
    guessed = {"name": "Script", "like": "Ours", "steps": [{"shape": "script"}]}
    cost, payback = main_charts(
        result(shortlist(candidate("Ours"), candidate("Agent", "agent", build_hours=1), guessed))
    )
    assert [row[0] for row in cost.rows[2:]] == ["✕ Agent (open bill not accepted)", "✕ Script (left out: on guesses)"]
    assert stressed(cost)[0] == "Ours (recommended)" and stressed(payback)[0] == "Ours"
    dashes = {line["name"]: line["line"]["dash"] for line in payback.figure["data"] if line["mode"] == "lines"}
    assert dashes == {"By hand, as today": "solid", "Ours": "solid", "Agent": "dot", "Script": "dot"}
    assert sum(trace["mode"] == "markers" for trace in payback.figure["data"]) == 1


def test_nothing_is_stressed_while_there_is_no_winner():
    for chart in main_charts(result(shortlist(candidate("Ours")) | {"guesses": ["options.Ours.build_hours"]})):
        assert stressed(chart) == []
        assert chart.rows[1][0] == "Ours (on guesses)"


def test_a_new_product_shows_what_it_earns():
    for chart in main_charts(result(example("reports"))):
        assert chart.title.startswith("Earned")
        assert "by hand" not in words_of(chart).lower()


def test_with_a_running_system_doing_it_by_hand_is_drawn_only_when_it_would_save():
    running = candidate("Ours", running=True)
    for chart in main_charts(result(shortlist(running))):
        assert "By hand" not in words_of(chart)
    for chart in main_charts(result(shortlist(running | {"upkeep_per_month": 5000}))):
        assert chart.rows[0][0] == "By hand (recommended)"


def test_no_name_is_cut_off():
    for chart in main_charts(result(shortlist(candidate(LONG_NAME)))):
        assert any(LONG_NAME in label["text"].replace("<br>", " ") for label in chart.figure["layout"]["annotations"])


def test_names_at_the_ends_of_equal_lines_stand_apart_inside_the_chart():
    _, chart = main_charts(result(shortlist(*(candidate(f"Call {number}") for number in range(9)))))
    low, high = chart.figure["layout"]["yaxis"]["range"]
    heights = [label["ay"] for label in chart.figure["layout"]["annotations"] if "ay" in label]
    assert all(above - below > (high - low) / 10 for above, below in pairwise(heights))
    assert low < min(heights) and max(heights) < high
    assert (len(heights), len(chart.rows), chart.lead) == (7, 10, "3 more in the table")


def test_candidates_of_one_shape_have_colours_of_their_own_which_a_later_one_does_not_change():
    calls = [candidate(f"Call {number}") for number in range(15)]
    few = candidate_colours(result(shortlist(*calls[:2])))
    found = result(shortlist(*calls, candidate("Agent", "agent"), {"name": "Seen", "reference": True, "steps": [CALL]}))
    colours = candidate_colours(found)
    assert len(set(colours.values())) == 16
    assert few.items() <= colours.items()
    assert [option_colour(entry, found) for entry in found["options"][-2:]] == ["agent", "single_call"]


@pytest.mark.parametrize(
    ("currency", "amounts", "ticks"),
    [
        ("USD", [-60_000, 120_000], ["−$50k", "$0", "$50k", "$100k"]),
        ("EUR", [-2_400_000], ["−€2M", "−€1.5M", "−€1M", "−€500k", "€0"]),
        ("USD", [-0.5, 0.9], ["−$0.50", "$0", "$0.50"]),
    ],
)
def test_the_minus_sign_stands_before_the_currency(currency, amounts, ticks):
    assert signed_money_axis(currency, amounts)["ticktext"] == ticks


def test_the_tornado_marks_a_value_only_where_the_winner_really_changes():
    def given(build_hours):
        dearer = candidate("B", build_hours=build_hours, handoff_share=0.08)
        return shortlist(candidate("A"), dearer, tie_margin=0.05)

    chart = tornado_chart(Comparison.of(parsed(given("23 to 40"))))
    row = chart.figure["layout"]["yaxis"]["ticktext"].index("Build<br>(B)")
    holds, flips = chart.figure["data"]
    lower = holds["y"].index(row)
    assert holds["base"] + holds["x"][lower] > 0  # A costs more there, and its margin keeps it right of zero
    assert (result(given(23))["best"], holds["text"][lower]) == ("A", "23")
    assert "margin" in chart.lead and "“" not in chart.lead

    chart = tornado_chart(Comparison.of(parsed(given("15 to 60"))))
    holds, flips = chart.figure["data"]
    assert (result(given(15))["best"], flips["name"], flips["text"][0]) == ("B", "Another wins", "15")
    assert (
        max(flips["base"] + length for length in flips["x"]) < 0 < min(holds["base"] + length for length in holds["x"])
    )
    assert chart.lead.startswith("Most worth measuring: the build hours of B.")


def test_the_volume_chart_draws_the_field_and_no_other():
    given = shortlist(candidate("Ours"), candidate("Agent", "agent"), candidate("Seen", reference=True, build_hours=1))
    assert volume_chart(Comparison.of(parsed(given)), result(given)).header[1:] == ["Lead over By hand, for each task"]


def leads_of_the_last_step(*steps, **more):
    charts = step_charts(Comparison.of(parsed(decision(*steps, **more))), 0, len(steps) - 1)
    return {chart.id.partition("-")[0]: chart.lead for chart in charts}


def test_a_steps_charts_say_what_they_leave_out():
    talking = leads_of_the_last_step(AGENT, task={"exchanges": 3})
    assert all("one exchange, the last of 3" in talking[kind] for kind in ("turns", "length", "timeline"))
    assert "whole conversation" in talking["cap"]
    assert "known cost of $0.50 a run" in leads_of_the_last_step(AGENT, run_cost=0.5)["length"]
    fallback = leads_of_the_last_step(CALL, AGENT | {"rescues": 0.5}, handoff_share=0.2, task={"exchanges": 3})
    assert "only 20% of tasks" in fallback["cap"] and "exchange" not in fallback["turns"]


def test_a_new_products_cap_is_chosen_by_the_value_lost_and_hands_nothing_to_a_person():
    task = {"today": "nothing", "value_per_task": 3, "minutes_by_hand": 0}
    lead = leads_of_the_last_step(AGENT, task=task, handoff_share=0.1)["cap"]
    assert lead.startswith("Suggested") and "person" not in lead
