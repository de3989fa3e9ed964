"""A draft's answers and notes."""

from advisor.core.document.schema import ANSWER
from advisor.core.questions.rule import COST_QUESTION, walk
from advisor.core.questions.wording import QUESTION_WORDS
from advisor.drafts import pipelines
from advisor.drafts.draft import Draft, walk_of
from advisor.drafts.shortlist import follow_the_answers


def answered(given: Draft) -> list[tuple[str, str, str]]:
    """The questions on the path, each with its answer and note."""
    answers = {key: ANSWER.check(answer) for key, answer in (given.get("answers") or {}).items()}
    needs = [str(row["needs"]).strip().lower() if row.get("needs") else None for row in given.get("board") or []]
    notes = dict(given.get("notes") or {})
    if answers.get(COST_QUESTION) == "yes" and (name := given.get("cost_accepted_by")):
        notes[COST_QUESTION] = f"Accepted by {name}. {notes.get(COST_QUESTION, '')}".strip()
    return [(QUESTION_WORDS[key].text, answers[key], notes.get(key, "")) for key in walk(answers, needs).taken]


def write_answer(draft: Draft, question: str, answer: str) -> None:
    """The shortlist follows the verdict."""
    before, pickers = walk_of(draft), pipelines.pickers_of(draft)
    draft["answers"][question] = answer
    if draft.get("board"):
        pipelines.follow_the_board(draft, pickers)
    else:
        follow_the_answers(draft, before)


def write_note(draft: Draft, question: str, note: str) -> None:
    notes = draft.get("notes", {}) | {question: note}
    draft["notes"] = {key: text for key, text in notes.items() if text}
    if not draft["notes"]:
        del draft["notes"]


def write_who_accepts(draft: Draft, name: str) -> None:
    """Who accepts an open-ended bill."""
    if name:
        draft["cost_accepted_by"] = name
    else:
        draft.pop("cost_accepted_by", None)
