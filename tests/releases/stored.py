"""What each release stored, and how today's code is held to it. The README beside this says what is in there."""

import gzip
import json
from functools import cache
from pathlib import Path

import pytest

from advisor.core.assess import assess
from advisor.drafts.resolved import parse_draft

FIRST, SECOND = RELEASES = [Path(__file__).parent / name for name in ("1", "2")]


def unzipped(path):
    return json.loads(gzip.decompress(path.read_bytes()))


@cache
def expected(release):
    return unzipped(release / "expected.json.gz")


def every(kind, having=None):
    """Run a test on each release's "decisions" or "records", with `release`, `number` and what it was `then`."""
    cases = [
        pytest.param(release, int(number), then, id=f"{release.name}-{number}")
        for release in RELEASES
        for number, then in expected(release)[kind].items()
        if having is None or then.get(having)
    ]
    return pytest.mark.parametrize(("release", "number", "then"), cases)


def assert_holds(stored, now, key=""):
    """A later release may add keys, and must keep all that were there."""
    if isinstance(stored, dict):
        for name, value in stored.items():
            assert name in now, f"{key}.{name}"
            assert_holds(value, now[name], f"{key}.{name}")
    elif isinstance(stored, list):
        assert len(now) == len(stored), key
        for position, pair in enumerate(zip(stored, now, strict=True)):
            assert_holds(*pair, f"{key}.{position}")
    else:
        assert stored == now, key


def assert_same_document(state, document):
    """The order of the guesses means nothing."""
    stated = dict(state["document"])
    assert set(document.get("guesses", [])) == set(stated.pop("guesses", []))
    assert_holds(stated, document)


def assert_same_figures(state, result):
    assert [entry["name"] for entry in result["options"]] == list(state["options"])
    for entry, figures in zip(result["options"], state["options"].values(), strict=True):
        parts = {f"{part}.{key}": value for part in ("monthly", "run") for key, value in entry[part].items()}
        assert {key: (entry | parts)[key] for key in figures} == pytest.approx(figures), entry["name"]
    assert result["best"] == state["best"]
    assert result["headline"]["winner"] == state["winner"]


def as_the_changelog_says(document):
    """With the step that gives the figures from before builds took time."""
    return document | {"options": [option | {"build_months": 0} for option in document.get("options", [])]}


def assert_is_in(state, decision):
    decision.refresh_from_db()
    assert_same_document(state, decision.portable())
    assert_same_figures(state, assess(parse_draft(as_the_changelog_says(decision.draft)), False).result)
