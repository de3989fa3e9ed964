"""What the room said. Ballots are read together only here, and only for a reveal."""

from collections import Counter
from dataclasses import dataclass

from advisor.core.questions.rule import MODEL_LED, PICKERS, QUESTIONS, RUNNING_ORDER, walk
from advisor.core.questions.wording import QUESTION_WORDS, picker_name, shapes_name
from advisor.drafts.draft import Draft, walk_of
from advisor.models import Ballot, LateObjection, Round
from advisor.records.data import Objection, Poll
from advisor.records.polls import STANCES
from advisor.services.room.topics import estimated_input

_KINDS = {
    "a script": ("script",),
    "a single call": ("single_call",),
    "a fixed workflow": RUNNING_ORDER,
    "orchestrator-workers": ("orchestrator",),
    "an agent": ("agent",),
}


def poll_of(asking: Round) -> Poll | None:
    """None until it is revealed."""
    is_heard = asking.revealed or (asking.kind == Round.Kind.CHOICE and not asking.room.is_open)
    return count_ballots(asking) if is_heard else None


def count_ballots(asking: Round) -> Poll | None:
    """None if nobody answered. It is sorted by value, so that its order gives nobody away."""
    ballots = list(asking.ballots.select_related("guest"))
    if not ballots:
        return None
    about = {"kind": asking.kind, "asked": asking.asked, "asked_at": asking.asked_at}
    if asking.kind == Round.Kind.ESTIMATE:
        values = sorted(ballot.estimate or 0 for ballot in ballots)
        return Poll.model_validate(about | {"estimates": values, "unit": estimated_input(asking).unit})
    counts = Counter(ballot.answer for ballot in ballots)
    if asking.kind == Round.Kind.QUESTION:
        return Poll.model_validate(about | {"counts": {key: counts[key] for key in asking.answers}})
    stances = {key: counts[key] for key in STANCES}
    return Poll.model_validate(about | {"counts": stances, "objections": _objections(asking, ballots)})


def _objections(asking: Round, ballots: list[Ballot]) -> list[Objection]:
    """What a guest wrote before changing their answer to Agree is left out."""
    written = [each for each in ballots if each.objection and each.answer != "agree"]
    written.sort(key=lambda one: (one.answer != "object", one.objection))
    late = asking.late_objections.select_related("guest").order_by("objection")
    asked_again = Round.objects.filter(
        room__decision=asking.room.decision_id, topic=asking.topic, pk__gt=asking.pk, revealed=True
    )
    last_word = dict(
        Ballot.objects.filter(round__in=asked_again).order_by("round").values_list("guest__phone", "answer")
    )
    every: list[Ballot | LateObjection] = [*written, *late]
    return [
        Objection(
            text=each.objection,
            name=each.guest.name if each.signed else "",
            late=isinstance(each, LateObjection),
            withdrawn=last_word.get(each.guest.phone) == "agree",
        )
        for each in every
    ]


@dataclass(frozen=True)
class Side:
    answer: str
    count: int
    leads_to: str


def sides_of_a_row(poll: Poll) -> list[Side]:
    def leads_to(needs: str) -> str:
        picker = PICKERS[needs]
        return (
            f"It goes to a {picker_name(picker).lower()}."
            if picker
            else "It goes to an agent, or a capped orchestrator."
        )

    return [Side(needs, count, leads_to(needs)) for needs, count in poll.in_order]


def sides_of(draft: Draft, key: str, poll: Poll) -> list[Side]:
    """Where each answer to a question would lead, with the review's other answers as they stand."""
    answers = draft["answers"]

    def leads_to(answer: str) -> str:
        path = walk_of(draft, **{key: answer})
        if key not in path.taken:
            return "As the other answers stand, the verdict doesn't rest on this question."
        if answer == "unsure":
            return f"Counts as {QUESTIONS[key].unsure_counts_as} for now. {QUESTION_WORDS[key].measure}"
        if path.pickers:
            leader = next((picker for picker in path.pickers if picker in MODEL_LED), None)
            if leader:
                return f"Each open step goes to: {picker_name(leader).lower()}."
            return f"Next: “{QUESTION_WORDS[str(path.next_question)].text}”"
        if path.shapes:
            return f"The verdict: {shapes_name(path.shapes)}."
        adds = QUESTIONS[key].adds if answer == "yes" else None
        effect = f"Adds {shapes_name([adds]).lower()}." if adds else _still_open(answers | {key: answer})
        return f"{effect} Next: “{QUESTION_WORDS[str(path.next_question)].text}”"

    return [Side(answer, count, leads_to(answer)) for answer, count in poll.in_order]


def _still_open(answers: dict[str, str]) -> str:
    reached = _shapes_reached(answers)
    kinds = [words for words, shapes in _KINDS.items() if reached.intersection(shapes)]
    if len(kinds) == len(_KINDS):
        return "Leaves every shape open, an agent too."
    return f"Leads to {', '.join(kinds[:-1])} or {kinds[-1]}." if kinds[1:] else f"Leads to {kinds[0]}."


def _shapes_reached(answers: dict[str, str]) -> set[str]:
    path = walk(answers)
    if path.next_question is None:
        return set(path.shapes or ())
    return {shape for answer in ("yes", "no") for shape in _shapes_reached(answers | {path.next_question: answer})}
