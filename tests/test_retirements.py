"""Models that their providers have withdrawn, or are about to."""

import datetime
import re
from pathlib import Path

import pytest
from django.urls import reverse

from advisor import catalogue
from advisor.cli import main
from advisor.services.decisions import begin_decision
from tests.fixtures.trials import decision_with

ROOT = Path(__file__).parents[1]
GONE = "anthropic/claude-3-sonnet"
WORDS = "was retired on 2025-07-21, in favour of anthropic/claude-sonnet-5-5"


def test_the_table_is_what_pydantic_ai_knows():
    pytest.importorskip("pydantic_ai")
    from scripts.update_retirements import retirements

    assert catalogue.retirements() == retirements(), "Run: python -m scripts.update_retirements"


@pytest.mark.parametrize(
    ("model_id", "day", "words"),
    [
        (GONE, "2026-01-01", WORDS),
        ("openai/o3-pro", "2026-12-10", "will be retired on 2026-12-11, in favour of openai/gpt-6.1-sol"),
        ("openai/o3-pro", "2026-12-11", "was retired on 2026-12-11, in favour of openai/gpt-6.1-sol"),
        ("openai/o1-preview", "2026-12-11", "was retired on 2025-07-28, in favour of openai/gpt-6.1-sol"),  # not o3
    ],
)
def test_a_listing_has_the_day_and_a_replacement_that_is_staying(model_id, day, words):
    assert catalogue.listing(model_id, day=datetime.date.fromisoformat(day)).withdrawal == words


@pytest.mark.parametrize("model_id", ["openai/gpt-5.2", "azure/o3-pro"])
def test_neither_a_variants_retirement_nor_another_platforms_is_the_models(model_id):
    assert not catalogue.listing(model_id).deprecated


def test_no_default_example_or_page_of_the_manual_names_one():
    files = [*ROOT.glob("advisor/examples/*.toml"), *ROOT.glob("docs/*.md"), ROOT / "README.md"]
    named = {*catalogue.COMMON, *re.findall(r"[a-z]+/[\w.-]*\w", " ".join(file.read_text("utf-8") for file in files))}
    assert not [model_id for model_id in named & catalogue.entries().keys() if catalogue.is_deprecated(model_id)]


def test_assess_warns(tmp_path, capsys):
    (tmp_path / "old.toml").write_text(
        f'format = 1\ntitle = "Old"\n[models.default]\ncatalogue = "{GONE}"\n'
        '[[options]]\nname = "One"\nsteps = [{ shape = "single_call" }]\n'
    )
    main(["assess", str(tmp_path / "old.toml"), "--json"])
    assert f"{GONE} {WORDS}" in capsys.readouterr().out


@pytest.mark.django_db
def test_the_models_page_warns(client):
    decision = begin_decision(decision_with({"One": {"shape": "single_call"}}, models={"default": {"catalogue": GONE}}))
    assert WORDS in client.get(reverse("models", args=[decision.pk])).content.decode()
