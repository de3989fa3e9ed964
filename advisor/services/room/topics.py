"""What a room can be asked about a decision as it stands."""

from dataclasses import dataclass

from advisor.core.document.inputs import Input, inputs_of
from advisor.core.document.schema import TODAY, Option, Task
from advisor.core.questions.rule import QUESTIONS
from advisor.core.questions.wording import QUESTION_WORDS
from advisor.drafts.draft import Draft, DraftTable, tables_of_kind
from advisor.drafts.inputs import DraftInput, is_new
from advisor.drafts.lenders import is_reference
from advisor.drafts.pilots import piloted_options
from advisor.models import Round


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


def estimates(draft: Draft) -> list[Topic]:
    """Nobody is asked to guess what is spent already, or what a pilot has measured."""
    tasks = draft.get("task", {}).get("counted_as", "tasks")
    found = [("task-per_month", "Volume", f"How many {tasks} are there a month?")]
    if not is_new(draft):
        found.append(("task-minutes_by_hand", "Minutes by hand", "How many minutes does one take by hand?"))
    piloted, fate = piloted_options(draft), "leave unfinished" if is_new(draft) else "hand to a person"
    for option in _shortlist(draft):
        name = option.table["name"]
        if not option.table.get("running"):
            asked = f"How many hours would {name} take to build?"
            found.append((f"{option.key}-build_hours", f"Build hours: {name}", asked))
        if name not in piloted:
            asked = f"What share of {tasks} would {name} {fate}?"
            found.append((f"{option.key}-handoff_share", f"Hand-offs: {name}", asked))
    return [Topic(Round.Kind.ESTIMATE, *each) for each in found]


def choices(draft: Draft) -> list[Topic]:
    names = {option.key: option.table["name"] for option in _shortlist(draft)}
    found = [(key, name, f"Do you back the choice of {name}?") for key, name in names.items()]
    found.append((TODAY, "Building nothing", "Do you back the choice to build nothing?"))
    return [Topic(Round.Kind.CHOICE, *each) for each in found]


def named(draft: Draft, name: str) -> Topic | None:
    every = [*map(question, QUESTIONS), *estimates(draft), *choices(draft)]
    return next((topic for topic in every if topic.name == name), None)


def estimated_input(asking: Round) -> Input:
    table, _, key = asking.topic.partition("-")
    return inputs_of(Task if table == "task" else Option)[key]


def is_measured(estimated: DraftInput) -> bool:
    """Whether a pilot has replaced this number since the room was asked."""
    return estimated.key == "handoff_share" and estimated.owner.table["name"] in piloted_options(estimated.draft)


def _shortlist(draft: Draft) -> list[DraftTable]:
    return [option for option in tables_of_kind(draft, Option) if not is_reference(option.table)]
