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
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def named_in(page):
    text = (ROOT / "docs" / page).read_text(encoding="utf-8")
    return {word for code in re.findall(r"`([^`\n]+)`", text) for word in re.findall(r"\w+", code)}


def links_in(page):
    return re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8"))


def anchors_of(page):
    """As GitHub makes them of the headings."""
    prose = re.sub(r"```.*?```", "", page.read_text(encoding="utf-8"), flags=re.DOTALL)
    headings = re.findall(r"^#+ (.+)", prose, re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def keys_in(node):
    for key, value in node.items() if isinstance(node, dict) else enumerate(node) if isinstance(node, list) else ():
        yield from [key] if isinstance(key, str) else []
        yield from keys_in(value) if key not in ("lost", "saving_band") else ()


def test_the_reference_names_every_key_of_a_file():
    tables = (Document, Start, Task, Model, LongContext, Option, Pilot, Trial, Route, *STEP_CLASSES.values())
    assert {key for table in tables for key in table.model_fields} - named_in("decision-file.md") == set()


def test_the_references_example_runs_and_every_key_of_its_result_is_named():
    given = tomllib.loads(re.search(r"```toml\n(.*?)```", REFERENCE, re.DOTALL)[1])
    given["task"]["peak_per_minute"] = 5
    assert set(keys_in(result(given, explore=True))) - named_in("json-result.md") == set()


def test_every_link_between_the_docs_leads_somewhere():
    for page in PAGES:
        for path, anchor in links_in(page):
            target = page.parent / path if path else page
            assert target.exists(), f"{page.name}: {path}"
            assert not anchor or anchor in anchors_of(target), f"{page.name}: {path}#{anchor}"


def test_the_readme_lists_every_page():
    listed = {ROOT / path for path, _ in links_in(ROOT / "README.md")}
    assert set(ROOT.glob("docs/*.md")) - listed == set()
