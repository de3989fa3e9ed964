"""A question's answer and note, and who accepts an open-ended bill."""

from dataclasses import replace

from django import forms
from django.http import QueryDict

from advisor.core.questions.rule import ANSWERS
from advisor.forms.conflicts import Conflict
from advisor.forms.field_state import FieldState
from advisor.forms.live import read_live_fields
from advisor.forms.unchecked import TextField, UncheckedForm
from advisor.services.answering import WHO
from advisor.services.live_edits import Edits, LiveFields

TEXTS = ("note", WHO)


def read_question(posted: QueryDict) -> LiveFields:
    """The answer is a button, so it is sent only when it is pressed. A program may leave out the twins."""
    sent = read_live_fields(posted)
    typed = {name: sent.typed.get(name, posted.get(name, "")) for name in TEXTS if name in posted}
    keeps_the_answer = posted.get("keep_mine") == "answer" or "after_what_if" in posted
    answer = posted.get("held_answer" if keeps_the_answer else "answer", "")
    if answer in ANSWERS:
        typed["answer"] = answer
    bursts = {name: burst for name, burst in sent.bursts.items() if name in typed}
    return replace(sent, typed=typed, confirm="answer", bursts=bursts)


class AnswerForm(UncheckedForm):
    """The note and the name, which are saved as they are typed. The page draws the answer as three buttons."""

    note = TextField(widget=forms.Textarea, rows=2)
    cost_accepted_by = TextField("Who accepts it? A yes needs a name.", id="who", maxlength=200)

    def __init__(self, stored: dict[str, str], edits: Edits) -> None:
        self.stored, self.edits = stored, edits
        self.states = {name: FieldState(name, stored[name], edits) for name in TEXTS}
        super().__init__(initial={name: state.value for name, state in self.states.items()})
        self.fields["note"].widget.attrs["aria-label"] = "Note"
        for name, state in self.states.items():
            self.fields[name].widget.attrs |= state.attributes | {"autofocus": bool(state.error)}

    @property
    def held_answer(self) -> str:
        return self.edits.typed["answer"] if "answer" in self.edits.held else ""

    @property
    def answer_conflict(self) -> Conflict | None:
        if "answer" not in self.edits.conflicts:
            return None
        theirs = self.stored["answer"]
        return Conflict("answer", theirs, theirs.capitalize(), "The answer", self.held_answer.capitalize())
