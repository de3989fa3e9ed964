"""Add a shape to a copy of the package, as a developer would, and use it through the pages."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[3]

THE_CLASS = """
@offered
class Debate(Step):
    shape: Literal["debate"]
    speeches: Annotated[Num, Input("Speeches", "count", low=1, high=200)] = 2

    def plan(self, sizes: Sizes) -> Plan:
        return Workflow([Stage(sizes.call("Speech", self.model, sizes.prompt, sizes.answer_tokens), self.speeches)])


"""
THE_ROW = """
    "debate": ShapeWords(
        "Debate", "workflow", "panel", "The chair", "Both sides.", "It rambles.", "Listen.", ("Keep time.",),
        "Yes", "Yes", "Yes", "Yes", 20,
    ),"""
THE_REVIEW = """
import json
import django
django.setup()
from django.core.management import call_command
from django.test import Client
from advisor import assess
from advisor.models import Decision
from tests.pages import Page

call_command("migrate", verbosity=0)
client = Client(headers={"Host": "localhost"})
compare = Page.at(client, "/").send(title="A task").send(answer="yes").send(answer="yes").send(answer="yes")
compare = compare.follow("compare").send(per_month="10000", minutes_by_hand="0.5", hourly_rate="30")
as_guessed = compare.follow(Decision.objects.get().draft["options"][-1]["_key"])
editor = as_guessed.send(speeches="3", build_hours="0", handoff_share="0")
print(json.dumps({
    "editor": editor.text,
    "shapes": Page.at(client, "/shapes/").html,
    "result": assess(Decision.objects.get().parsed()).result,
}))
"""


def insert_before(path, marker, text):
    source = path.read_text()
    assert source.count(marker) == 1
    path.write_text(source.replace(marker, text + marker))


@pytest.fixture(scope="module")
def review(tmp_path_factory):
    copy = tmp_path_factory.mktemp("checkout")
    shutil.copytree(ROOT / "advisor", copy / "advisor")
    for folder in ("templates", "static", "tests"):
        (copy / folder).symlink_to(ROOT / folder)
    insert_before(copy / "advisor/core/document/shapes.py", "if TYPE_CHECKING:", THE_CLASS)
    insert_before(copy / "advisor/core/questions/wording.py", '\n    "agent": ShapeWords(', THE_ROW)
    environment = os.environ | {"ADVISOR_DATA": str(copy), "DJANGO_SETTINGS_MODULE": "advisor.settings"}
    environment.pop("DATABASE_URL", None)
    done = subprocess.run([sys.executable, "-c", THE_REVIEW], cwd=copy, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def test_it_is_in_the_editor_with_the_usual_folds(review):
    assert all(words in review["editor"] for words in ("Speeches", "Caching", "Token sizes", "A typical run"))


def test_it_is_priced(review):
    runs = {option["name"]: option["run"] for option in review["result"]["options"]}
    assert runs["Debate"]["cost"] == pytest.approx(3 * runs["Single call"]["cost"])


def test_its_setting_has_a_flip(review):
    flips = {flip["input"]: flip for flip in review["result"]["flips"]}
    assert review["result"]["best"] == "Debate"
    assert flips["options.Debate.steps.0.speeches"]["value"] > 3


def test_it_gets_the_generic_diagram(review):
    assert 'class="diagram debate"' in review["shapes"]
