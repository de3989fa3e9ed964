"""A verdict in words: its reason, why each other shape lost, what is unsure, and the safeguards that it obliges."""

from collections.abc import Callable, Mapping
from typing import Annotated, NotRequired

from pydantic import AfterValidator
from typing_extensions import TypedDict  # pydantic needs this one before Python 3.12

from advisor.core.display import counted
from advisor.core.questions.rule import COST_QUESTION, MODEL_LED, PERSON, QUESTIONS, Walk, walk
from advisor.core.questions.wording import QUESTION_WORDS, SHAPE_WORDS, shapes_name


def known_word(is_known: Callable[[str], bool], what: str) -> AfterValidator:
    """For a word of a stored result that the pages look up."""

    def check(word: str) -> str:
        if not is_known(word):
            raise ValueError(f"it is not a known {what}")
        return word

    return AfterValidator(check)


Shape = Annotated[str, known_word(SHAPE_WORDS.__contains__, "shape")]


_EACH_TO_ITS_PICKER = "Each step goes to the cheapest picker that can do it."


class Outcome(TypedDict):
    shapes: list[Shape] | None  # None while a question is open
    next_question: str | None


class Doubt(TypedDict):
    """An unsure answer, and where the other answer would lead."""

    question: str
    text: str
    counted_as: str
    otherwise: Outcome
    gives: str
    measure: str


class RowVerdict(TypedDict):
    name: str
    shape: Annotated[str, known_word(lambda word: word in (*SHAPE_WORDS, PERSON), "shape")] | None  # None while open


class Verdict(Outcome):
    provisional: bool
    name: str | None
    reasons: list[str]
    advice: list[str]
    lost: dict[Shape, str]
    unsure: list[Doubt]
    safeguards: list[str]
    steps: NotRequired[list[RowVerdict]]  # with a board


def verdict(answers: Mapping[str, str], board: Mapping[str, str | None] | None = None) -> Verdict:
    """`board` has what each row needs, by its name."""
    needs = list((board or {}).values())
    path = walk(answers, needs)
    shapes = path.shapes or []
    found: Verdict = {
        "shapes": path.shapes,
        "next_question": path.next_question,
        "provisional": bool(path.unsure),
        "name": shapes_name(shapes) if shapes else None,
        "reasons": [
            _meaning(path, key) for key, said in path.taken.items() if said == "yes" or not QUESTIONS[key].adds
        ],
        "advice": _advice(path),
        "lost": {
            shape: _why_lost(path, shape) for shape in SHAPE_WORDS if shapes and shape not in shapes and not board
        },
        "unsure": [_doubt(answers, needs, path, key) for key in path.unsure],
        "safeguards": [safeguard for shape in shapes for safeguard in SHAPE_WORDS[shape].safeguards],
    }
    if not board:
        return found
    steps: list[RowVerdict] = [{"name": name, "shape": shape} for name, shape in zip(board, path.pickers, strict=True)]
    found["name"] = None if path.shapes is None else _name_of_a_board(path)
    return {**found, "steps": steps, "reasons": [_EACH_TO_ITS_PICKER, *found["reasons"]]}


def _name_of_a_board(path: Walk) -> str:
    rows = len(path.pickers)
    led = [picker for picker in path.pickers if picker in MODEL_LED]
    if not path.shapes:
        return "A job for people"
    if not led:
        return "A workflow" if "single_call" in path.shapes else "A workflow of scripts"
    leader = "an agent" if led[0] == "agent" else "a capped orchestrator"
    if len(led) == rows:
        return f"{leader.capitalize()} in every step" if rows > 1 else leader.capitalize()
    return f"A workflow with {leader} in {counted(len(led))} {'step' if len(led) == 1 else 'steps'} of {counted(rows)}"


def _meaning(path: Walk, key: str) -> str:
    words = QUESTION_WORDS[key]
    meaning = words.yes_means if path.taken[key] == "yes" else words.no_means
    return f"{meaning[:-1]} (assumed, since you were unsure)." if key in path.unsure else meaning


def _advice(path: Walk) -> list[str]:
    advice = []
    if path.taken.get("one_more_branch") == "yes":
        advice.append("Add that one branch to the drawing.")
    if path.taken.get("one_call_enough") == "no" and path.shapes == ["single_call"]:
        advice.append("Give the call the information that it lacks. More calls would share the same gap.")
    return advice


def _why_lost(path: Walk, shape: str) -> str:
    if path.taken.get("one_more_branch") == "no":
        if shape not in MODEL_LED:
            return f"It follows a fixed drawing. {_meaning(path, 'one_more_branch')}"
        if shape == "orchestrator":
            return "It plans once, and this task needs a choice after each result. Its ceiling isn't required."
        return _meaning(path, COST_QUESTION if COST_QUESTION in path.taken else "needs_to_act")
    if shape in MODEL_LED:
        drawn = _meaning(path, "one_more_branch" if "one_more_branch" in path.taken else "steps_knowable")
        return f"{drawn} The model needn't pick them."
    if shape == "script" or path.shapes == ["script"]:
        return _meaning(path, "needs_judgment")
    own = [key for key in path.taken if QUESTIONS[key].adds == shape]
    return _meaning(path, own[0] if own else "one_call_enough")


def _doubt(answers: Mapping[str, str], needs: list[str | None], path: Walk, key: str) -> Doubt:
    other = "no" if path.taken[key] == "yes" else "yes"
    otherwise = walk({**answers, key: other}, needs)
    if otherwise.shapes:
        name = _name_of_a_board(otherwise) if needs else shapes_name(otherwise.shapes)
        gives = f"A {other} would give: {name.lower()}."
    elif otherwise.next_question is None:
        gives = "A row of the board is still open."
    else:
        gives = f"A {other} would lead on to “{QUESTION_WORDS[str(otherwise.next_question)].text}”"
    return {
        "question": key,
        "text": QUESTION_WORDS[key].text,
        "counted_as": path.taken[key],
        "otherwise": {"shapes": otherwise.shapes, "next_question": otherwise.next_question},
        "gives": gives,
        "measure": QUESTION_WORDS[key].measure,
    }
