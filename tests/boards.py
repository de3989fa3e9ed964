"""Decision documents with a board."""

from tests.helpers import CALL

AWKWARD_NAMES = [
    'Say "no"] --> x["',
    "end",
    "`code` **bold** _it_ ```",
    "<b>HTML</b> &amp; <br>",
    "#35; #quot; a; b",
    "%% note %%{init: {}}%%",
    "fa:fa-car $$x^2$$ \\n",
    "1. (a) {b} [c] | d",
    "=SUM(A1)",
    "style x fill:#f00; 研究 é",
]


def board_of(names, **option):
    """Each row takes 6 minutes, and has a step of 10 hours that hands off a tenth."""
    steps = [CALL | {"does": name, "build_hours": 10, "handoff_share": 0.1} for name in names]
    return {
        "format": 1,
        "title": "A job",
        "task": {"per_month": 1000, "hourly_rate": 30, "builder_rate": 100},
        "models": {"default": {"input": 2, "output": 8}},
        "board": [{"name": name, "minutes": 6, "needs": "judgment"} for name in names],
        "options": [{"name": "Ours", "build_hours": 20, "build_months": 1, "steps": steps} | option],
    }


def all_people():
    rows = [{"name": name, "minutes": 6, "needs": "person"} for name in ("Meet", "Sign")]
    return board_of([]) | {"board": rows, "options": []}
