"""Worked examples, each a decision file. Their numbers are made up."""

import tomllib
from importlib.resources import files
from typing import Any

EXAMPLES = {
    "leads": ("Replying to leads", "A workflow. The steps can be drawn, so one call does it.", "single_call"),
    "claims": ("Handling warranty claims", "A job of six steps. One needs an agent, and one won't pay.", "chaining"),
    "crm": ("Copying a form into a CRM", "A script. Nothing needs judgment.", "script"),
    "payments": ("Payments that match no invoice", "An agent fits, and doesn't pay.", "agent"),
    "code-check": ("Checking a code change", "Sectioning and voting, for one costly call.", "voting"),
    "alerts": ("Investigating alerts", "Orchestrator-workers, because nobody accepts an open bill.", "orchestrator"),
    "reports": ("Research reports for customers", "A new product. Nobody does it today, so it earns.", "orchestrator"),
    "tickets": (
        "Tickets that the workflow can't sort",
        "A system runs already. One more branch beats an agent.",
        "routing",
    ),
    "refunds": ("Checking refund requests", "A pilot of 40 made-up cases says to test more.", "chaining"),
    "messages": ("Sorting a bike shop's messages", "Ready for a trial on your own model, under Pilot.", "single_call"),
}


def example(name: str) -> dict[str, Any]:
    return tomllib.loads((files(__name__) / f"{name}.toml").read_text(encoding="utf-8"))


def example_cases(name: str) -> bytes | None:
    """For its trial, if it has one."""
    path = files(__name__) / f"{name}.csv"
    return path.read_bytes() if path.is_file() else None
