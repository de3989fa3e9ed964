"""Answer a question, or note something beside it."""

from advisor.core.document.inputs import Input, inputs_of
from advisor.core.document.schema import NOTE, Document
from advisor.core.questions.rule import COST_QUESTION
from advisor.core.questions.wording import QUESTION_WORDS
from advisor.drafts.answers import write_answer, write_note, write_who_accepts
from advisor.drafts.draft import Draft
from advisor.models import Decision
from advisor.services.editing import change_draft


class NameNeededError(ValueError):
    """A yes to the cost question would be left without the name of who accepts the bill."""


def answer_question(
    decision: Decision, question: str, actor: str, *, answer: str | None, note: str, accepted_by: str | None = None
) -> None:
    """An `answer` or `accepted_by` of None stays as it was. Raises ValueError with a sentence, and saves nothing."""
    note = _checked_text("The note", NOTE, note)
    if accepted_by is not None:
        accepted_by = _checked_text("The name", inputs_of(Document)["cost_accepted_by"], accepted_by)
    if question == COST_QUESTION and answer == "yes" and not accepted_by:
        raise NameNeededError("A yes needs a name. Who accepts the bill?")

    def edit(draft: Draft) -> None:
        cost_answer = answer if answer and question == COST_QUESTION else draft["answers"].get(COST_QUESTION)
        if cost_answer == "yes" and accepted_by == "" and (standing := draft.get("cost_accepted_by")):
            raise NameNeededError(f"A yes needs a name, so {standing} is kept. Type another, or change the answer.")
        write_note(draft, question, note)
        if accepted_by is not None:
            write_who_accepts(draft, accepted_by)
        if answer:
            write_answer(draft, question, answer)

    asked = QUESTION_WORDS[question].text
    if answer:
        change_draft(decision, f"The answer to “{asked}”", actor, edit)
    else:
        change_draft(decision, f"The note on “{asked}”", actor, edit, fields=f"notes-{question}")


def _checked_text(name: str, described: Input, text: str) -> str:
    try:
        return str(described.check(text.replace("\r\n", "\n")))
    except ValueError as error:
        raise ValueError(f"{name} {error}.") from None
