"""What the room said. Ballots are read together only here, and only once their round is revealed."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from django.db.models import Q
from django.utils import timezone

from advisor.core.questions.rule import MODEL_LED, PICKERS, QUESTIONS, RUNNING_ORDER, walk
from advisor.core.questions.wording import QUESTION_WORDS, picker_name, shapes_name
from advisor.drafts.draft import Draft, walk_of
from advisor.drafts.inputs import inputs_named
from advisor.models import Decision, Room, Round
from advisor.records.data import Objection, Poll
from advisor.records.polls import ANSWER_WORDS, STANCES
from advisor.services.room.topics import estimated_input, is_measured
from advisor.services.room.weighing import weigh

_KINDS = {
    "a script": ("script",),
    "a single call": ("single_call",),
    "a fixed workflow": RUNNING_ORDER,
    "orchestrator-workers": ("orchestrator",),
    "an agent": ("agent",),
}


def poll_of(asking: Round) -> Poll | None:
    """None until it is revealed. It is sorted by value, so that its order gives nobody away."""
    is_heard = asking.revealed or (asking.kind == Round.Kind.CHOICE and not asking.room.is_open)
    ballots = list(asking.ballots.select_related("guest")) if is_heard else []
    if not ballots:
        return None
    about = {"kind": asking.kind, "asked": asking.asked, "asked_at": asking.asked_at}
    if asking.kind == Round.Kind.ESTIMATE:
        values = sorted(ballot.estimate or 0 for ballot in ballots)
        return Poll.model_validate(about | {"estimates": values, "unit": estimated_input(asking).unit})
    counts = Counter(ballot.answer for ballot in ballots)
    written = sorted(
        (each for each in ballots if each.objection), key=lambda one: (one.answer != "object", one.objection)
    )
    objections = [Objection(text=each.objection, name=each.guest.name if each.signed else "") for each in written]
    answers = asking.answers if asking.kind == Round.Kind.QUESTION else STANCES
    return Poll.model_validate(about | {"counts": {key: counts[key] for key in answers}, "objections": objections})


def last_estimates(room: Room) -> dict[str, Round]:
    """The last revealed asking of each number, by its input's name."""
    return {asking.topic: asking for asking in room.rounds.filter(kind=Round.Kind.ESTIMATE, revealed=True)}


def polls_to_record(decision: Decision, earlier: Sequence[Poll]) -> list[Poll]:
    """Oldest first. Those of the `earlier` revision that were held elsewhere, before an import, are kept."""
    heard = Q(revealed=True) | Q(kind=Round.Kind.CHOICE, room__ends_at__lte=timezone.now())
    rounds = list(Round.objects.filter(heard, room__decision=decision).select_related("room"))
    found = [(asking, poll) for asking in rounds if (poll := poll_of(asking))]
    for asking, poll in {(each.kind, each.topic): (each, poll) for each, poll in found}.values():  # the last of each
        poll.outcome = _outcome(decision.draft, asking, poll)
    here = {asking.asked_at for asking in rounds}
    return [*(poll for poll in earlier if poll.asked_at not in here), *(poll for _, poll in found)]


def _outcome(draft: Draft, asking: Round, poll: Poll) -> str:
    if asking.is_about_a_row:
        row = inputs_named(draft, [asking.topic]).get(asking.topic)
        return (
            f"The review took: {ANSWER_WORDS[row.text].lower()}."
            if row and row.text
            else "The verdict doesn't rest on it."
        )
    if asking.kind == Round.Kind.QUESTION:
        is_taken = asking.topic in walk_of(draft).taken
        return f"The review took: {draft['answers'][asking.topic]}." if is_taken else "The verdict doesn't rest on it."
    used = inputs_named(draft, [asking.topic]).get(asking.topic) if asking.kind == Round.Kind.ESTIMATE else None
    if used is None:
        return ""
    if is_measured(used):
        return "A pilot has since measured it."
    weighed = weigh(draft, asking.topic, poll.estimates, with_flips=False)
    unit = {"share": "" if "of" in used.text else "%", "tasks": ""}.get(poll.unit, f" {poll.unit}")
    took = [f"The review took: {used.text}{unit}{', our guess' if used.is_guess else ''}."] if used.text else []
    return " ".join([*took, weighed.sentence, *weighed.notes] if weighed.answers else took)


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
