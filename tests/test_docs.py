import re
import tomllib
from pathlib import Path

from advisor.core.document.pilot import Pilot
from advisor.core.document.prices import LongContext, Model
from advisor.core.document.schema import Document, Option, Start, Task
from advisor.core.document.shapes import STEP_CLASSES, Route
from advisor.core.document.trial import Trial
from tests.helpers import result

ROOT = Path(__file__).parents[1]
REFERENCE = (ROOT / "docs/decision-file.md").read_text(encoding="utf-8")
NAMED = {word for code in re.findall(r"`([^`\n]+)`", REFERENCE) for word in re.findall(r"\w+", code)}


def keys_in(node):
    for key, value in node.items() if isinstance(node, dict) else enumerate(node) if isinstance(node, list) else ():
        yield from [key] if isinstance(key, str) else []
        yield from keys_in(value) if key not in ("lost", "saving_band") else ()


def test_the_reference_names_every_key_of_a_file():
    tables = (Document, Start, Task, Model, LongContext, Option, Pilot, Trial, Route, *STEP_CLASSES.values())
    assert {key for table in tables for key in table.model_fields} - NAMED == set()


def test_the_references_example_runs_and_every_key_of_its_result_is_named():
    given = tomllib.loads(re.search(r"```toml\n(.*?)```", REFERENCE, re.DOTALL)[1])
    given["task"]["peak_per_minute"] = 5
    assert set(keys_in(result(given, explore=True))) - NAMED == set()


def test_every_link_between_the_docs_leads_somewhere():
    for page in (ROOT / "README.md", *ROOT.glob("docs/*.md")):
        for target in re.findall(r"\]\((?!https:)([^)#]+)", page.read_text(encoding="utf-8")):
            assert (page.parent / target).exists(), f"{page.name}: {target}"
