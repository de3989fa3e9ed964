"""Which of a draft's options are candidates, and how that follows the team's answers and edits."""

from advisor.core.document.schema import MAX_OPTIONS
from advisor.core.document.shortlist import DECIDING
from advisor.core.questions.rule import Walk
from advisor.core.resolving.like import TAKEN
from advisor.drafts import first_options, lenders, marks, page_state, pipelines
from advisor.drafts.draft import KEY, Draft, add_keys, walk_of
from advisor.drafts.lenders import is_reference, is_ruled_out, shapes_of
from advisor.drafts.marks import is_own

# A hand-off share is given either for an option that can do the whole task, or for one that the answers rule out.
_FOR_THE_WHOLE_TASK, _WHILE_RULED_OUT = "for the whole task", "while ruled out"


def candidates(draft: Draft) -> list[Draft]:
    return [option for option in draft.get("options", []) if not is_reference(option)]


def lately_ruled_out(draft: Draft) -> list[Draft]:
    """The references that were candidates until an answer ruled them out."""
    keys = page_state.recall(draft, "ruled_out", [])
    return [option for option in draft.get("options", []) if option.get(KEY) in keys and is_reference(option)]


def _note_ruled_out(draft: Draft, option: Draft, is_noted: bool) -> None:
    others = [key for key in page_state.recall(draft, "ruled_out", []) if key != option.get(KEY)]
    page_state.remember(draft, "ruled_out", [*others, option[KEY]] if is_noted else others)


def shortlist(draft: Draft, option: Draft) -> None:
    """Make a reference a candidate. One that the answers rule out does nothing until it is given its hand-offs."""
    if not is_reference(option):
        return
    if is_ruled_out(option, walk_of(draft)):
        lenders.hand_over(draft, option)  # its share is now that of a part of the task, which no other should take
        if not marks.is_shelved(option, _FOR_THE_WHOLE_TASK):
            marks.shelve(option, _FOR_THE_WHOLE_TASK, ["handoff_share"])
            marks.unshelve(option, _WHILE_RULED_OUT)
    pipelines.stop_following(option)
    option["reference"] = False
    first_options.guess_the_builders_rate(draft)
    _note_ruled_out(draft, option, False)


def shortlist_as_edited(draft: Draft, option: Draft) -> None:
    """An edit shortlists an option, unless that would put aside the hand-off share that the team typed for it."""
    if not (is_ruled_out(option, walk_of(draft)) and is_own(option, "handoff_share")):
        shortlist(draft, option)


def set_aside(draft: Draft, option: Draft) -> None:
    """Make an option a reference. It keeps its numbers."""
    if option.get("running"):
        raise ValueError(f"{option['name']} runs today, so every saving is measured against it.")
    option["reference"] = True
    _note_ruled_out(draft, option, False)


def follow_the_answers(draft: Draft, before: Walk) -> None:
    """After an answer. The team's numbers stay, and nothing that the answer rules out can go on winning."""
    after = walk_of(draft)
    former = before.shapes or page_state.recall(draft, "last_verdict")
    page_state.remember(draft, "last_verdict", None if after.shapes else former)
    if former and not after.shapes:
        draft["reopened"] = True
    else:
        draft.pop("reopened", None)
    if not draft.get("options"):
        if after.shapes:
            first_options.fill_if_empty(draft)
        return
    if after.shapes:
        for option in draft["options"]:
            if marks.is_shelved(option, _FOR_THE_WHOLE_TASK) and not is_ruled_out(option, after):
                marks.shelve(option, _WHILE_RULED_OUT, ["handoff_share"])
                marks.unshelve(option, _FOR_THE_WHOLE_TASK)
        for option in lately_ruled_out(draft):
            if not is_ruled_out(option, after):
                shortlist(draft, option)
        if after.shapes != before.shapes:
            _shortlist_the_verdict(draft, after.shapes, former or ["single_call"])
    for option in candidates(draft):
        if is_ruled_out(option, after) and not is_ruled_out(option, before) and not option.get("running"):
            option["reference"] = True
            _note_ruled_out(draft, option, _has_numbers(option))


def _has_numbers(option: Draft) -> bool:
    return any(is_own(option, key) for key in TAKEN)


def _shortlist_the_verdict(draft: Draft, shapes: list[str], former_shapes: list[str]) -> None:
    options = draft["options"]
    fitting = [option for option in options if shapes_of(option) == shapes and not lenders.is_quote(option)]
    if not fitting and len(options) >= MAX_OPTIONS:
        return
    own = min(fitting, key=is_reference) if fitting else first_options.add_option(draft, shapes)
    add_keys(draft)
    shortlist(draft, own)
    for former in options:
        is_former = former is not own and shapes_of(former) == former_shapes and not lenders.is_quote(former)
        if is_former and not _has_numbers(former) and not former.get("running") and "reference" in former:
            former["reference"] = True
    lender = lenders.lender_of(draft, own)
    if lender is not None and is_reference(lender) and not _has_numbers(lender):
        _take_the_place_of(draft, own, lender)


def _take_the_place_of(draft: Draft, own: Draft, lender: Draft) -> None:
    """The lender holds nothing but our guesses, so the review is as if it had started with this verdict."""
    del own["like"]
    for option in [*lenders.followers_of(draft, lender), lender]:
        lenders.follow(option, own["name"])
    has_settings = any(
        is_own(step, key) for step in lender["steps"] for key in step.keys() - {KEY, "shape", marks.ORIGINS}
    )
    if len(lender["steps"]) > 1 and not has_settings:  # it is no rung of the ladder
        draft["options"].remove(lender)


def lead_with_the_teams_numbers(draft: Draft) -> None:
    """Once a candidate has numbers of its own, the references follow it, and not an option that was set aside."""
    for option in candidates(draft):
        lender = lenders.lender_of(draft, option)
        if lender is not None and is_reference(lender) and all(is_own(option, key) for key in DECIDING):
            lenders.detach(draft, option)
            for follower in lenders.followers_of(draft, lender):
                if is_reference(follower):
                    follower["like"] = option["name"]
