"""The one number that the headline asks for next, and the way to its field."""

from dataclasses import dataclass

from django.urls import reverse

from advisor.core.document.board import Row
from advisor.core.document.input_path import InputPath
from advisor.core.document.prices import Model
from advisor.core.document.schema import Option
from advisor.core.report.result import Headline, Result, Wanted
from advisor.drafts import quotes
from advisor.drafts.draft import KEY, Draft, draft_tables
from advisor.drafts.inputs import WHO, DraftInput, draft_input, inputs_named, is_new, worth_key
from advisor.models import Decision


@dataclass(frozen=True)
class Ask:
    words: str
    address: str  # of a page that always has its field
    on_a_slide: str
    field: DraftInput | None = None  # None for an open question


def next_ask(decision: Decision, result: Result) -> Ask | None:
    pk, draft = decision.pk, decision.draft
    names = [*(entry["name"] for entry in result["options"]), *draft.get("models", {})]
    wanted = _next_wanted(result["headline"], names)
    if wanted is None:
        return None
    table, _, key = wanted["input"].rpartition(".")
    if table == "answers":
        address = reverse("question", args=[pk, key])
        return Ask("Answer the question", address, f"{address}?present=1")
    field = _field_for(draft, wanted["input"], key)
    if field is None:
        return None
    words = {WHO: "who does it today", "revenue_per_month": "the revenue a month"}.get(field.key, wanted["words"])
    if field.key == "seats":
        words = f"the seats of {field.owner.option_name}"
    verb = "Check" if field.is_stated and not field.is_guess else "Fill in"
    is_all_it_says = result["headline"]["recommendation"].endswith(f"fill in {words}.")
    anchor = f"#id_{field.name}"
    return Ask(
        "Go to its field" if is_all_it_says else f"{verb} {words}",
        _page_of(field, pk) + anchor,
        reverse("slide", args=[pk, "numbers"]) + anchor,
        field,
    )


def _page_of(field: DraftInput, pk: int) -> str:
    if field.owner.kind is Row:
        return reverse("board", args=[pk])
    if "does" in field.owner.table:
        return reverse("compare", args=[pk])
    if field.owner.option_name:
        return reverse("option", args=[pk, field.draft["options"][field.owner.path[1]][KEY]])
    if field.owner.kind is Model:
        return reverse("models", args=[pk])
    return reverse("task" if field.owner.key == "task" else "compare", args=[pk])


def _next_wanted(headline: Headline, names: list[str]) -> Wanted | None:
    """What the headline's own sentence asks for comes first, and then what keeps a candidate out."""
    if headline["winner"]:
        return headline["to_settle"] or next(iter(headline["to_fill_in"]), None)

    def is_in_the_sentence(wanted: Wanted) -> bool:
        owner, sentence = InputPath.parse(wanted["input"], names).option_name, headline["recommendation"]
        return wanted["words"] in sentence or f" of {owner}" in sentence

    return max(headline["to_fill_in"], key=is_in_the_sentence, default=None)


def _field_for(draft: Draft, path: str, key: str) -> DraftInput | None:
    """The core names a worth or a fee by one key, whichever way the team has chosen to give it."""
    owner = next((found for found in draft_tables(draft) if found.path_of(key) == path), None)
    if owner is None:
        return None
    if key == "value_per_task":
        name = f"task-{worth_key(draft)}" if is_new(draft) else f"start-{WHO}"
        return inputs_named(draft, [name])[name]
    if owner.kind is Option and key == "fee_per_task":
        key = quotes.term_to_ask_for(owner.table)
    return draft_input(draft, owner, key)
