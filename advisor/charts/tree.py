"""The whole rule as a picture: a column of questions, simplest shape first, with the shapes that they lead to."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from advisor.core.questions.detours import Branch, leads_to, turning_point
from advisor.core.questions.rule import QUESTIONS, Walk, walk
from advisor.core.questions.wording import QUESTION_WORDS, SHAPE_WORDS

_ROW, _HEIGHT = 44, 26  # from one row to the next, and of a box
_RAIL, _LEFT, _RIGHT = 3, 32, 256  # the x of the line that passes many rows, and of a question's two sides
_DOWN = 72  # the x of the lines from one row to the next
_LEAF_LEFT, _WIDTH = 304, 472
_WITHOUT_A_PATTERN = "single_call"


@dataclass(frozen=True)
class Box:
    words: str
    x: int
    y: int
    width: int
    is_lit: bool
    address: str  # empty where there is nothing to change
    spoken: str  # what it is to a screen reader
    shape: str = ""  # empty for a question


@dataclass(frozen=True)
class Arrow:
    path: str  # in SVG
    words: str
    x: int  # of the words
    y: int
    is_lit: bool


@dataclass(frozen=True)
class Tree:
    height: int
    width: int = _WIDTH
    box_height: int = _HEIGHT
    boxes: list[Box] = field(default_factory=list)
    arrows: list[Arrow] = field(default_factory=list)


def decision_tree(answers: Mapping[str, str], address_of: Callable[[str], str]) -> Tree:
    """For answers that reach a verdict. `address_of` gives the page of a question."""
    path, tops = walk(answers), _tops()
    tree = Tree(height=max(tops.values()) + _ROW + _HEIGHT + 2)
    for key, top in tops.items():
        tree.boxes.append(_question(key, top, answers, path, address_of))
        if QUESTIONS[key].adds:
            _add_pattern(tree, key, tops, path, address_of)
            continue
        for answer in ("no", "yes"):
            _add_branch(tree, (key, answer), tops, path, address_of)
    tree.arrows.sort(key=lambda arrow: arrow.is_lit)  # the last is drawn on top
    return tree


def _tops() -> dict[str, int]:
    """A row for each question. One after which no question follows has its last shape in the row below."""
    tops, top = {}, 2
    for key in QUESTIONS:
        tops[key] = top
        top += _ROW * (2 if _is_last(key) else 1)
    return tops


def _is_last(key: str) -> bool:
    return QUESTIONS[key].yes not in QUESTIONS and QUESTIONS[key].no not in QUESTIONS


def _question(key: str, top: int, answers: Mapping[str, str], path: Walk, address_of: Callable[[str], str]) -> Box:
    words, is_asked = QUESTION_WORDS[key], key in path.taken
    spoken = f"{words.short}? You answered {answers[key]}." if is_asked else f"{words.short}? Not asked."
    return Box(f"{words.short}?", _LEFT, top, _RIGHT - _LEFT, is_asked, address_of(key) if is_asked else "", spoken)


def _add_branch(tree: Tree, branch: Branch, tops: dict[str, int], path: Walk, address_of: Callable[[str], str]) -> None:
    (key, answer), following = branch, str(leads_to(branch))
    top, is_lit = tops[key], path.taken.get(key) == answer
    words = f"{answer}?" if is_lit and key in path.unsure else answer
    if following in tops:
        tree.arrows.append(_between_questions(top, tops[following], words, is_lit))
        return
    is_below = _is_last(key) and answer == "yes"
    tree.arrows.append(_down(top, words, is_lit) if is_below else _across(top, words, is_lit))
    turn = None if is_lit else turning_point(path, branch)
    tree.boxes.append(_leaf(following, SHAPE_WORDS[following].name, top, is_below, turn, address_of))


def _add_pattern(tree: Tree, key: str, tops: dict[str, int], path: Walk, address_of: Callable[[str], str]) -> None:
    """A yes adds the pattern, and either answer goes on to the next question."""
    shape, top, is_added = str(QUESTIONS[key].adds), tops[key], path.taken.get(key) == "yes"
    tree.arrows.append(_across(top, "yes", is_added))
    turn = None if is_added else turning_point(path, (key, "yes"))
    tree.boxes.append(_leaf(shape, f"+ {SHAPE_WORDS[shape].name}", top, False, turn, address_of))
    if not _is_last(key):
        tree.arrows.append(_down(top, "no?" if key in path.unsure else "", key in path.taken))
        return
    turn = _turn_to_no_pattern(path, key)
    tree.arrows.append(_down(top, "none of these", turn is None))
    tree.boxes.append(_leaf(_WITHOUT_A_PATTERN, SHAPE_WORDS[_WITHOUT_A_PATTERN].name, top, True, turn, address_of))


def _turn_to_no_pattern(path: Walk, last: str) -> Branch | None:
    if last not in path.taken:
        return turning_point(path, (last, "no"))
    added = (key for key, answer in path.taken.items() if QUESTIONS[key].adds and answer == "yes")
    return next(((key, "no") for key in added), None)


def _leaf(
    shape: str, words: str, top: int, is_below: bool, turn: Branch | None, address_of: Callable[[str], str]
) -> Box:
    """`top` is its question's. `turn` is the other answer that leads towards it, or None when it is the verdict."""
    place = (_LEFT, top + _ROW) if is_below else (_LEAF_LEFT, top)
    width = _WIDTH - _LEAF_LEFT - 2
    if turn is None:
        return Box(words, *place, width, True, "", f"{words}: your verdict.", shape)
    question, answer = turn
    spoken = f"{words}: the way there starts with a {answer} to this. {QUESTION_WORDS[question].text}"
    return Box(words, *place, width, False, address_of(question), spoken, shape)


def _down(top: int, words: str, is_lit: bool) -> Arrow:
    return Arrow(f"M{_DOWN} {top + _HEIGHT}V{top + _ROW - 1}m-4-5 4 5 4-5", words, _DOWN + 10, top + _ROW - 5, is_lit)


def _across(top: int, words: str, is_lit: bool) -> Arrow:
    y = top + _HEIGHT - 8
    return Arrow(f"M{_RIGHT} {y}H{_LEAF_LEFT - 1}m-5-4 5 4-5 4", words, _RIGHT + 21, y - 5, is_lit)


def _between_questions(top: int, next_top: int, words: str, is_lit: bool) -> Arrow:
    """Straight down, round one row on the right, or past many on the left."""
    if next_top - top == _ROW:
        return _down(top, words, is_lit)
    y = top + _HEIGHT // 2
    if next_top - top == 2 * _ROW:
        round_one = f"M{_RIGHT} {y}h16V{next_top + 7}h-15m5-4-5 4 5 4"
        return Arrow(round_one, words, _RIGHT + 21, y + 12, is_lit)
    past_many = f"M{_LEFT} {y}H{_RAIL}V{next_top + _HEIGHT // 2}H{_LEFT - 1}m-5-4 5 4-5 4"
    return Arrow(past_many, words, _RAIL + 4, y - 5, is_lit)
