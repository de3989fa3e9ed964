"""Every figure of the worked cases, as each version of the method gave it. Run this module to store them."""

import json

from advisor.core.assess import METHOD_VERSION
from advisor.drafts.decision_file import loads
from tests.helpers import CASES, result

STORE = CASES / "figures" / f"method-{METHOD_VERSION}.json"
COMMAND = "python -m tests.stored_figures"


def numbers_in(node, key):
    """Each number with its dotted key. A null counts, since it stands for "never" or "no price"."""
    if isinstance(node, dict | list):
        for name, value in node.items() if isinstance(node, dict) else enumerate(node):
            yield from numbers_in(value, f"{key}.{name}")
    elif not isinstance(node, str):
        yield key, node


def figures_of(case):
    found = result(loads(case.read_bytes()), explore=True)
    figures = {"best": found["best"]}
    for part in ("today", "options", "horizon_months"):
        figures.update(numbers_in(found[part], part))
    figures.update(numbers_in({flip["input"]: flip for flip in found["flips"]}, "flips"))
    figures["headline.break_even_hours"] = found["headline"].get("break_even_hours")
    return figures


def stored():
    return json.loads(STORE.read_text(encoding="utf-8")) if STORE.exists() else {}


def store():
    """Add what is new. A figure that is already stored for this version is never replaced."""
    cases = stored()
    for case in sorted(CASES.glob("*.toml")):
        cases[case.stem] = figures_of(case) | cases.get(case.stem, {})
    STORE.parent.mkdir(exist_ok=True)
    STORE.write_text(json.dumps(cases, indent=1) + "\n", encoding="utf-8")
    print(f"Stored in {STORE}")


if __name__ == "__main__":
    store()
