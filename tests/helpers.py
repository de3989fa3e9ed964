"""Decision documents for tests. Their builds take no time unless they say so, which keeps a sum to one month."""

from pathlib import Path

from advisor import catalogue
from advisor.core.assess import assess
from advisor.core.document.schema import Sources
from advisor.core.resolving.resolve import parse
from advisor.drafts.decision_file import loads

CASES = Path(__file__).parent / "cases"
TASK = {"per_month": 400, "minutes_by_hand": 10, "hourly_rate": 30, "builder_rate": 100}
CALL = {"shape": "single_call"}


def decision(*steps, task=None, model=None, **option):
    return {
        "format": 1,
        "answers": {"unbounded_cost_accepted": "yes"},
        "task": TASK | (task or {}),
        "models": {"default": {"input": 2, "output": 8} if model is None else model},
        "options": [{"name": "A", "steps": list(steps), "build_months": 0, **option}],
    }


def case(name):
    return loads((CASES / f"{name}.toml").read_bytes())


def parsed(given):
    return parse(given, Sources(catalogue.listing, None))


def result(given, explore=False):
    return assess(parsed(given), explore).result


def option(*steps, **more):
    return result(decision(*steps, **more))["options"][0]


def logged(*runs, **more):
    """Inline runs, each a list of (input, output) or (input, output, read, written)."""
    calls = [(*call, 0, 0)[:4] for run in runs for call in run]
    keys = ("input_tokens", "output_tokens", "cache_read_tokens", "cache_write_tokens")
    return (
        {"turns": [len(run) for run in runs]}
        | {key: [call[at] for call in calls] for at, key in enumerate(keys)}
        | more
    )


def shortlist(*options, **task):
    """A decision of several options, with no answers."""
    return {
        "format": 1,
        "task": TASK | task,
        "models": {"default": {"input": 2, "output": 8}},
        "options": [{"build_months": 0} | option for option in options],
    }


def entries(given):
    return {entry["name"]: entry for entry in result(given)["options"]}
