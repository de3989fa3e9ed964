"""A room, as other pages show it."""

from django import template

from advisor.core.display import show
from advisor.records import polls
from advisor.services.room.presenting import open_room_of

register = template.Library()
register.simple_tag(open_room_of)
register.filter(polls.split)
register.filter(polls.aftermath)
register.filter(polls.author)
register.filter("in_unit", show)


@register.filter
def answer_words(answer: str) -> str:
    return polls.ANSWER_WORDS[answer]
