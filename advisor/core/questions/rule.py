"""The rule: replay the answers to find the next question, or the verdict."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

ANSWERS = ("yes", "no", "unsure")
FIRST_QUESTION = "steps_knowable"
COST_QUESTION = "unbounded_cost_accepted"
RUNNING_ORDER = ("routing", "chaining", "sectioning", "voting", "evaluator")
MODEL_LED = ("orchestrator", "agent")
PERSON, OPEN = "person", "open"
PICKERS = {"code": "script", "judgment": "single_call", OPEN: None, PERSON: PERSON}  # by what a board's row needs
NEEDS = tuple(PICKERS)


@dataclass(frozen=True)
class Question:
    """`yes` and `no` name the next question or a shape. None ends the run of pattern questions."""

    yes: str | None
    no: str | None
    unsure_counts_as: str
    adds: str | None = None


QUESTIONS = {
    "steps_knowable": Question("needs_judgment", "one_more_branch", "yes"),
    "one_more_branch": Question("needs_judgment", "needs_to_act", "yes"),
    "needs_judgment": Question("one_call_enough", "script", "no"),
    "one_call_enough": Question("single_call", "dependent_steps", "yes"),
    "dependent_steps": Question("input_kinds", "input_kinds", "no", adds="chaining"),
    "input_kinds": Question("independent_parts", "independent_parts", "no", adds="routing"),
    "independent_parts": Question("noisy_verdict", "noisy_verdict", "no", adds="sectioning"),
    "noisy_verdict": Question("written_bar", "written_bar", "no", adds="voting"),
    "written_bar": Question(None, None, "no", adds="evaluator"),
    "needs_to_act": Question(COST_QUESTION, "orchestrator", "no"),
    COST_QUESTION: Question("agent", "orchestrator", "no"),
}


@dataclass(frozen=True)
class Walk:
    taken: dict[str, str]  # the questions on the path so far, in order, each with the yes or no that it counts as
    unsure: list[str]
    next_question: str | None
    shapes: list[str] | None
    pickers: tuple[str | None, ...] = ()  # for each row of a board. None while its question is open

    def rules_out(self, shapes: Sequence[str]) -> bool:
        """Whether these answers say that an option made of such steps can't do the task."""
        if any(shape in MODEL_LED for shape in shapes):
            return False
        if self.pickers:
            is_open = any(picker in MODEL_LED for picker in self.pickers)
            return is_open or (set(shapes) == {"script"} and "single_call" in self.pickers)
        if self.taken.get("needs_judgment") == "yes" and set(shapes) == {"script"}:
            return True
        if self.taken.get("one_call_enough") == "no" and not set(self.shapes or ()) <= set(shapes):
            return True
        return self.taken.get("one_more_branch") == "no"


def walk(answers: Mapping[str, str], board: Sequence[str | None] = ()) -> Walk:
    """`board` has what each row needs. With one, only an open row raises any question."""
    if not board:
        return _walk_from(FIRST_QUESTION, answers)
    path = _walk_from("needs_to_act", answers) if OPEN in board else Walk({}, [], None, [])
    for_open_rows = path.shapes[0] if path.shapes else None
    pickers = tuple(for_open_rows if needs == OPEN else PICKERS[needs] if needs else None for needs in board)
    shapes = [picker for picker in dict.fromkeys(pickers) if picker and picker != PERSON]
    return Walk(path.taken, path.unsure, path.next_question, None if None in pickers else shapes, pickers)


def _walk_from(first: str, answers: Mapping[str, str]) -> Walk:
    taken: dict[str, str] = {}
    at: str | None = first
    while at in QUESTIONS and at in answers:
        question = QUESTIONS[at]
        taken[at] = question.unsure_counts_as if answers[at] == "unsure" else answers[at]
        at = question.yes if taken[at] == "yes" else question.no
    unsure = [key for key in taken if answers[key] == "unsure"]
    if at in QUESTIONS:
        return Walk(taken, unsure, at, None)
    patterns = {QUESTIONS[key].adds for key, answer in taken.items() if answer == "yes"}
    shapes = [at] if at else [shape for shape in RUNNING_ORDER if shape in patterns] or ["single_call"]
    return Walk(taken, unsure, None, shapes)
