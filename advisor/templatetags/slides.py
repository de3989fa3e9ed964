"""The slides of a presentation, in order."""

from typing import NamedTuple

from django import template
from django.urls import reverse

from advisor.core.questions.rule import FIRST_QUESTION
from advisor.models import Decision

register = template.Library()
_KEYS = {-1: "arrowleft pageup", 1: "arrowright pagedown"}  # by how far a slide is from the current one
# The room stands between the slide that leads up to what it is being asked, and the one that follows from it.
_BEFORE_THE_ROOM = {"": "record", "question": "questions", "estimate": "numbers", "choice": "advice"}


class SlideLink(NamedTuple):
    title: str
    address: str
    is_current: bool
    keys: str


@register.simple_tag
def slide_links(decision: Decision, stage: str, being_asked: str = "") -> list[SlideLink]:
    pk = decision.pk
    slides = {
        "questions": ("Questions", reverse("question", args=[pk, FIRST_QUESTION]) + "?present=1"),
        "verdict": ("Verdict", reverse("verdict", args=[pk]) + "?present=1"),
        "numbers": ("Numbers", reverse("slide", args=[pk, "numbers"])),
        "shortlist": ("Shortlist", reverse("slide", args=[pk, "shortlist"])),
        "cost": ("Cost", reverse("slide", args=[pk, "cost"])),
        "payback": ("Payback", reverse("slide", args=[pk, "payback"])),
        "advice": ("Advice", reverse("slide", args=[pk, "advice"])),
        "record": ("Save", reverse("save_record", args=[pk]) + "?present=1"),
    }
    if decision.draft.get("board"):
        slides["questions"] = ("Board", reverse("board", args=[pk]) + "?present=1")
    stages = list(slides)
    links = []
    for position, (title, address) in enumerate(slides.values()):
        keys = _KEYS.get(position - stages.index(stage), "") if stage in stages else ""
        if stage == "room":
            after = (position - stages.index(_BEFORE_THE_ROOM[being_asked])) % len(stages)
            keys = {0: _KEYS[-1], 1: _KEYS[1]}.get(after, "")
        links.append(SlideLink(title, address, stages[position] == stage, keys))
    return links
