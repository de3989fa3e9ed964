"""What a room can be asked about a decision as it stands."""

from dataclasses import dataclass

from advisor.core.document.board import Row
from advisor.core.document.inputs import Input, inputs_of
from advisor.core.document.schema import TODAY, Option, Task
from advisor.core.document.steps import Step
from advisor.core.questions.rule import QUESTIONS
from advisor.core.questions.wording import QUESTION_WORDS
from advisor.drafts.draft import Draft, DraftTable, tables_of_kind, walk_of
from advisor.drafts.inputs import DraftInput, inputs_named, is_new
from advisor.drafts.lenders import is_pipeline, is_reference
from advisor.drafts.pilots import piloted_options
from advisor.models import Round
from advisor.records.polls import choice_asked


@dataclass(frozen=True)
class Topic:
    kind: str
    key: str
    label: str  # in the presenter's list
    asked: str

    @property
    def name(self) -> str:
        return f"{self.kind}:{self.key}"


def question(key: str) -> Topic:
    return Topic(Round.Kind.QUESTION, key, QUESTION_WORDS[key].short, QUESTION_WORDS[key].text)


def questions(draft: Draft) -> list[Topic]:
    """Those of the path so far, after one for each row of a board."""
    path = walk_of(draft)
    rows = [(f"{row.key}-needs", row.table["name"]) for row in tables_of_kind(draft, Row)]
    about_rows = [Topic(Round.Kind.QUESTION, key, name, f"What does “{name}” need?") for key, name in rows]
    return about_rows + [question(key) for key in (*path.taken, path.next_question) if key]


def first_open(draft: Draft) -> Topic | None:
    open_rows = {f"{row.key}-needs" for row in tables_of_kind(draft, Row) if "needs" not in row.table}
    waiting = {*open_rows, walk_of(draft).next_question}
    return next((topic for topic in questions(draft) if topic.key in waiting), None)


def estimates(draft: Draft) -> list[Topic]:
    """Nobody is asked to guess what is spent already, or what a pilot has measured."""
    tasks = draft.get("task", {}).get("counted_as", "tasks")
    found = [("task-per_month", "Volume", f"How many {tasks} are there a month?")]
    for row in tables_of_kind(draft, Row):
        name = row.table["name"]
        found.append(
            (f"{row.key}-minutes", f"Minutes: {name}", f"How many minutes does “{name}” take by hand, each time?")
        )
    if not (is_new(draft) or draft.get("board")):
        found.append(("task-minutes_by_hand", "Minutes by hand", "How many minutes does one take by hand?"))
    piloted, fate = piloted_options(draft), "leave unfinished" if is_new(draft) else "hand to a person"
    for option in _shortlist(draft):
        for key, name in _parts_with_numbers(draft, option):
            if not option.table.get("running"):
                asked = f"How many hours would {name} take to build?"
                found.append((f"{key}-build_hours", f"Build hours: {name}", asked))
            if name not in piloted:
                of_what = "the cases that reach it" if key != option.key else tasks
                found.append(
                    (f"{key}-handoff_share", f"Hand-offs: {name}", f"What share of {of_what} would {name} {fate}?")
                )
    return [Topic(Round.Kind.ESTIMATE, *each) for each in found]


def _parts_with_numbers(draft: Draft, option: DraftTable) -> list[tuple[str, str]]:
    """Each one's key and name: a pipeline's steps, or else the option itself."""
    if not is_pipeline(option.table):
        return [(option.key, option.table["name"])]
    steps = tables_of_kind(draft, Step, within=option)
    return [(step.key, f"“{step.table['does']}” in {option.table['name']}") for step in steps]


def choices(draft: Draft) -> list[Topic]:
    names = {option.key: option.table["name"] for option in _shortlist(draft)}
    found = [(key, name, choice_asked(name)) for key, name in names.items()]
    found.append((TODAY, "Building nothing", choice_asked(TODAY)))
    return [Topic(Round.Kind.CHOICE, *each) for each in found]


def named(draft: Draft, name: str) -> Topic | None:
    every = [*map(question, QUESTIONS), *questions(draft), *estimates(draft), *choices(draft)]
    return next((topic for topic in every if topic.name == name), None)


def estimated_input(asking: Round) -> Input:
    table, _, key = asking.topic.partition("-")
    return inputs_of(Task if table == "task" else Row if key == "minutes" else Option)[key]


def is_measured(estimated: DraftInput) -> bool:
    """Whether a pilot has replaced this number since the room was asked."""
    return estimated.key == "handoff_share" and estimated.owner.option_name in piloted_options(estimated.draft)


def why_unusable(draft: Draft, name: str) -> str:
    """Why a room's estimates of this input can no longer be weighed or used. Empty while they can."""
    if any(topic.key == name for topic in estimates(draft)):
        return ""
    found = inputs_named(draft, [name]).get(name)
    if found and is_measured(found):
        return "A pilot's figure is used in their place."
    if found and found.path[0] == "options" and is_reference(draft["options"][found.path[1]]):
        return f"{found.owner.option_name} has been taken off the shortlist."
    return "That number is no longer part of the decision."


def _shortlist(draft: Draft) -> list[DraftTable]:
    return [option for option in tables_of_kind(draft, Option) if not is_reference(option.table)]
