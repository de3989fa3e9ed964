"""Answer a question, or note something beside it.

The page sends what it was showing. A field that its author left alone is not written, and one that a colleague has
changed too is held as a conflict.
"""

from collections.abc import Mapping

from advisor.core.document.inputs import inputs_of
from advisor.core.document.schema import NOTE, Document
from advisor.core.questions.rule import COST_QUESTION
from advisor.core.questions.wording import QUESTION_WORDS
from advisor.drafts.answers import write_answer, write_note, write_who_accepts
from advisor.drafts.draft import Draft
from advisor.models import Decision
from advisor.services.editing import change_draft
from advisor.services.keystrokes import edited_fields, take_back_burst

WHO = "cost_accepted_by"
_WHO_AS_AN_INPUT = f"decision-{WHO}"
_TEXTS = {"note": ("The note", NOTE), WHO: ("The name", inputs_of(Document)[WHO])}


class NameNeededError(ValueError):
    """A yes to the cost question would be left without the name of who accepts the bill."""


def stored_values(draft: Draft, question: str) -> dict[str, str]:
    """Of a question's fields."""
    note = draft.get("notes", {}).get(question, "")
    return {"answer": draft["answers"].get(question, ""), "note": note, WHO: draft.get(WHO, "")}


def answer_question(
    decision: Decision,
    question: str,
    actor: str,
    *,
    answer: str | None,
    note: str,
    accepted_by: str | None = None,
    shown: Mapping[str, str] | None = None,
    bursts: Mapping[str, str] | None = None,
) -> set[str]:
    """Returns the fields in conflict, and saves the rest. Raises ValueError with a sentence, and saves nothing.

    An `answer` or `accepted_by` of None stays as it was. `shown` and `bursts` are by the keys of `stored_values`.
    """
    shown, bursts = {field: _tidy(text) for field, text in (shown or {}).items()}, bursts or {}
    texts = {"note": note} | ({} if accepted_by is None else {WHO: accepted_by})
    wanted = {field: _checked(field, text) for field, text in texts.items() if _tidy(text) != shown.get(field)}
    if answer:
        wanted["answer"] = answer
    with decision.locked():
        stored = {field: _tidy(text) for field, text in stored_values(decision.draft, question).items()}
        conflicts = {field for field in wanted if stored[field] not in (wanted[field], shown.get(field, stored[field]))}
        is_a_yes_to_the_bill = question == COST_QUESTION and answer == "yes"
        held = conflicts | ({"answer"} if is_a_yes_to_the_bill and WHO in conflicts else set())
        values = {field: value for field, value in wanted.items() if field not in held}
        if not _leaves_a_yes_unnamed(decision.draft, question, values):
            _write(decision, question, actor, {key: new for key, new in values.items() if new != stored[key]}, bursts)
            return conflicts
        if WHO in bursts and not answer:  # the name was rubbed out a letter at a time
            take_back_burst(decision, _WHO_AS_AN_INPUT, bursts[WHO], actor)
    if is_a_yes_to_the_bill:
        raise NameNeededError("A yes needs a name. Who accepts the bill?")
    raise NameNeededError(
        f"A yes needs a name, so {decision.draft.get(WHO)} is kept. Type another, or change the answer."
    )


def _leaves_a_yes_unnamed(draft: Draft, question: str, values: dict[str, str]) -> bool:
    if question == COST_QUESTION and "answer" in values:
        return values["answer"] == "yes" and not values.get(WHO, draft.get(WHO))
    return draft["answers"].get(COST_QUESTION) == "yes" and values.get(WHO) == "" and bool(draft.get(WHO))


def _write(decision: Decision, question: str, actor: str, values: dict[str, str], bursts: Mapping[str, str]) -> None:
    def edit(draft: Draft) -> None:
        if "note" in values:
            write_note(draft, question, values["note"])
        if WHO in values:
            write_who_accepts(draft, values[WHO])
        if "answer" in values:
            write_answer(draft, question, values["answer"])

    asked = QUESTION_WORDS[question].text
    if "answer" in values:
        change_draft(decision, f"The answer to “{asked}”", actor, edit)
    elif values:
        names = {"note": f"notes-{question}", WHO: _WHO_AS_AN_INPUT}
        fields = edited_fields(
            (names[key] for key in values), {names[key]: bursts[key] for key in names if key in bursts}
        )
        label = f"The note on “{asked}”" if "note" in values else "Who accepts the bill"
        change_draft(decision, label, actor, edit, fields)


def _tidy(text: str) -> str:
    return text.replace("\r\n", "\n").strip()


def _checked(field: str, text: str) -> str:
    name, described = _TEXTS[field]
    try:
        return str(described.check(_tidy(text)))
    except ValueError as error:
        raise ValueError(f"{name} {error}.") from None
