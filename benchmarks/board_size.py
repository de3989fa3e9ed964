"""A live edit of a board against one of the usual decision, and a whole assessment of twenty rows against two."""

import statistics
from typing import Any

from advisor.core.assess import assess
from advisor.core.resolving.resolve import parse
from benchmarks.common import decision_of, in_turn, report, usual_decision
from benchmarks.live_edit import typist

_NEEDS = ("judgment", "open", "code", "judgment", "person")
_SHAPES = {"judgment": "single_call", "open": "agent", "code": "script"}


def board_of(count: int) -> dict[str, Any]:
    """Three candidates: a pipeline, one agent for everything, and a vendor. A fifth of the rows are open."""
    rows: list[dict[str, Any]] = [
        {"name": f"Step {at}", "minutes": 1 + at % 4, "share": 1 / (1 + at % 3), "needs": _NEEDS[at % 5]}
        for at in range(count)
    ]
    turns = {"turns": {"median": 8, "p95": 20}, "max_turns": 50}
    steps = [
        {"does": row["name"], "shape": _SHAPES[row["needs"]], "build_hours": 10, "handoff_share": 0.1}
        | (turns if row["needs"] == "open" else {})
        for row in rows
        if row["needs"] in _SHAPES
    ]
    agent = {"name": "Agent", "build_hours": 300, "handoff_share": 0.3, "steps": [{"shape": "agent", **turns}]}
    vendor = {"name": "Vendor", "fee_per_task": 0.99, "handoff_share": 0.4, "build_hours": 10}
    given = decision_of([{"name": "Pipeline", "build_hours": 8, "steps": steps}, agent, vendor])
    del given["task"]["minutes_by_hand"]
    given["answers"]["needs_to_act"] = "yes"
    return given | {"board": rows}


if __name__ == "__main__":
    route = "/decisions/{}/compare/"
    taken = in_turn(60, usual=typist(route, usual_decision()), board=typist(route, board_of(10)))
    usual, board = (statistics.median(each) for each in taken.values())
    report(f"A live edit of 10 rows, {board:.0f} ms against {usual:.0f} ms", board / usual, 2, "×")
    taken = in_turn(9, two=lambda _: assess(parse(board_of(2))), twenty=lambda _: assess(parse(board_of(20))))
    two, twenty = (statistics.median(each) for each in taken.values())
    report(f"An assessment of 20 rows, {twenty:.0f} ms against {two:.0f} ms", twenty / two, 12, "×")
