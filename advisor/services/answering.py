"""Answer a question, or note something beside it."""

from collections.abc import Mapping

from advisor.core.document.inputs import inputs_of
from advisor.core.document.schema import NOTE, Document
from advisor.core.questions.rule import COST_QUESTION
from advisor.core.questions.wording import QUESTION_WORDS
from advisor.drafts.answers import write_answer, write_note, write_who_accepts
from advisor.drafts.draft import Draft
from advisor.merging import merge
from advisor.models import Decision
from advisor.services import what_if
from advisor.services.bursts import LiveFields, take_back_earlier_saves
from advisor.services.editing import change_draft
from advisor.services.live_edits import Edits

WHO = "cost_accepted_by"
_TEXTS = {"note": ("The note", NOTE), WHO: ("The name", inputs_of(Document)[WHO])}


def stored_values(draft: Draft, question: str) -> dict[str, str]:
    """Of a question's fields."""
    note = draft.get("notes", {}).get(question, "")
    return _tidied({"answer": draft["answers"].get(question, ""), "note": note, WHO: draft.get(WHO, "")})


def answer_question(
    decision: Decision,
    question: str,
    actor: str,
    *,
    answer: str | None,
    note: str,
    accepted_by: str | None = None,
    shown: Mapping[str, str] | None = None,
) -> set[str]:
    """Returns the fields in conflict. Raises ValueError with a sentence, when the note or the name is refused.

    An `answer` or `accepted_by` of None stays as it was. `shown` is by the keys of `stored_values`.
    """
    told = {"answer": answer, "note": note, WHO: accepted_by}
    typed = {name: text for name, text in told.items() if text is not None}
    edits = save_question(decision, question, LiveFields(typed, dict(shown or {}), confirm="answer"), actor)
    if edits.errors:
        raise ValueError(" ".join(edits.errors.values()))
    return edits.conflicts


def save_question(decision: Decision, question: str, sent: LiveFields, actor: str) -> Edits:
    """Save those of a question's fields that can be saved, and hold the rest."""
    with decision.locked():
        if what_if.has_ended(decision, sent.what_if):
            return Edits.after_the_what_if(sent)
        sent = take_back_earlier_saves(decision, sent, actor, lambda draft: stored_values(draft, question))
        stored = stored_values(decision.draft, question)
        typed = _tidied({name: sent.typed[name] for name in sent.changed})
        merged = merge(_tidied(sent.was), typed, stored, retyped=["answer"])
        edits = Edits(sent.typed, sent.was, conflicts=set(merged.conflicts), errors=_errors(merged.changes))
        edits.held = {*edits.conflicts, *edits.errors}
        if question == COST_QUESTION:
            _keep_a_name_under_a_yes(stored, merged.changes, edits)
        values = {name: new for name, new in merged.changes.items() if name not in edits.held and new != stored[name]}
        if values:
            _write(decision, question, actor, values, sent.marks(values))
    return edits


def _errors(changes: dict[str, str]) -> dict[str, str]:
    errors = {}
    for name, (subject, described) in _TEXTS.items():
        try:
            described.check(changes.get(name, ""))
        except ValueError as error:
            errors[name] = f"{subject} {error}."
    return errors


def _keep_a_name_under_a_yes(stored: dict[str, str], changes: dict[str, str], edits: Edits) -> None:
    name = changes.get(WHO, stored[WHO])
    if changes.get("answer") == "yes" and WHO in edits.held:
        edits.held.add("answer")
    elif changes.get("answer") == "yes" and not name:
        edits.errors[WHO] = "A yes needs a name. Who accepts the bill?"
        edits.held |= {"answer", *changes.keys() & {WHO}}
    elif changes.get("answer", stored["answer"]) == "yes" and stored[WHO] and not name:
        edits.errors[WHO] = "A yes needs a name. Type another, or change the answer."
        edits.unreadable.add(WHO)
        edits.held.add(WHO)


def _write(decision: Decision, question: str, actor: str, values: dict[str, str], marks: str) -> None:
    def edit(draft: Draft) -> None:
        if "note" in values:
            write_note(draft, question, values["note"])
        if WHO in values:
            write_who_accepts(draft, values[WHO])
        if "answer" in values:
            write_answer(draft, question, values["answer"])

    asked = QUESTION_WORDS[question].text
    if "answer" in values:
        label = f"The answer to “{asked}”"
    else:
        label = f"The note on “{asked}”" if "note" in values else "Who accepts the bill"
    change_draft(decision, label, actor, edit, marks)


def _tidied(texts: Mapping[str, str]) -> dict[str, str]:
    return {name: text.replace("\r\n", "\n").strip() for name, text in texts.items()}
