"""What the presenter can ask, in order, and what comes next."""

from dataclasses import dataclass

from advisor.models import Room, Round
from advisor.services.room import topics
from advisor.services.room.topics import Topic
from advisor.services.room.weighing import best_choice

Groups = dict[str, list[tuple[Topic, list[Round]]]]  # each topic, with its revealed askings to look at again


@dataclass(frozen=True)
class Agenda:
    groups: Groups
    following: Topic | None


def agenda_of(room: Room) -> Agenda:
    """Next comes an open question, then each number in turn, then the option that is advised. Nothing follows that."""
    draft, heard = room.decision.draft, list(room.rounds.filter(revealed=True))
    asked, questions = set(room.rounds.values_list("kind", "topic")), topics.questions(draft)
    estimates, choices = topics.estimates(draft), topics.choices(draft)
    groups: Groups = {
        "Questions": [(topic, []) for topic in questions],
        "Estimates": [(topic, [each for each in heard if each.topic == topic.key]) for topic in estimates],
        "The final choice": [(topic, []) for topic in choices],
    }
    if still_open := topics.first_open(draft):
        return Agenda(groups, still_open)
    if not asked:  # the presenter answered alone, and the room is to answer afresh
        return Agenda(groups, questions[0])
    if waiting := [topic for topic in estimates if (topic.kind, topic.key) not in asked]:
        return Agenda(groups, waiting[0])
    best = best_choice(draft)
    last = (topic for topic in choices if topic.key == best and (topic.kind, best) not in asked)
    return Agenda(groups, next(last, None))
