"""Which of a draft's options are candidates, and how that follows the team's answers and edits."""

from advisor.core.document.schema import MAX_OPTIONS
from advisor.core.document.shortlist import DECIDING
from advisor.core.questions.rule import Walk, walk
from advisor.drafts import first_options, guesses, likes, memo
from advisor.drafts.draft import KEY, Draft, add_keys, draft_tables
from advisor.drafts.likes import is_own, is_reference, path_of, shapes_of


def is_ruled_out(option: Draft, answers: Walk) -> bool:
    return not likes.is_quote(option) and answers.rules_out(shapes_of(option))


def candidates(draft: Draft) -> list[Draft]:
    return [option for option in draft.get("options", []) if not is_reference(option)]


def lately_ruled_out(draft: Draft) -> list[Draft]:
    """The references that were candidates until an answer ruled them out."""
    keys = memo.recall(draft, "ruled_out", [])
    return [option for option in draft.get("options", []) if option.get(KEY) in keys and is_reference(option)]


def _note_ruled_out(draft: Draft, option: Draft, is_noted: bool) -> None:
    others = [key for key in memo.recall(draft, "ruled_out", []) if key != option.get(KEY)]
    memo.remember(draft, "ruled_out", [*others, option[KEY]] if is_noted else others)


def shortlist(draft: Draft, option: Draft, handoff_share: float | str | None = None) -> None:
    """Make a reference a candidate. One that the answers rule out does nothing until it is given its hand-offs."""
    if not is_reference(option):
        return
    if is_ruled_out(option, walk(draft["answers"])):
        likes.hand_over(draft, option)  # its share is now that of a part of the task, which no other should take
        option["handoff_share"] = 1 if handoff_share is None else handoff_share
        memo.release(draft, option[KEY], "handoff_share")
        mark = guesses.mark if handoff_share is None else guesses.settle
        mark(draft, [path_of(option, "handoff_share")])
    option["reference"] = False
    _note_ruled_out(draft, option, False)


def shortlist_as_edited(draft: Draft, option: Draft) -> None:
    """An edit shortlists an option, unless that would throw away the hand-off share that the team typed for it."""
    if not (is_ruled_out(option, walk(draft["answers"])) and is_own(draft, option, "handoff_share")):
        shortlist(draft, option)


def set_aside(draft: Draft, option: Draft) -> None:
    """Make an option a reference. It keeps its numbers."""
    if option.get("running"):
        raise ValueError(f"{option['name']} runs today, so every saving is measured against it.")
    option["reference"] = True
    _note_ruled_out(draft, option, False)


def follow_the_answers(draft: Draft, before: Walk) -> None:
    """After an answer. The team's numbers stay, and nothing that the answer rules out can go on winning."""
    after = walk(draft["answers"])
    former = before.shapes or memo.recall(draft, "last_verdict")
    memo.remember(draft, "last_verdict", None if after.shapes else former)
    if not draft.get("options"):
        if after.shapes:
            first_options.add_first_options(draft)
        return
    if after.shapes:
        for option in lately_ruled_out(draft):
            if not is_ruled_out(option, after):
                shortlist(draft, option)
        if after.shapes != before.shapes:
            _shortlist_the_verdict(draft, after.shapes, former or ["single_call"])
    for option in candidates(draft):
        if is_ruled_out(option, after) and not is_ruled_out(option, before) and not option.get("running"):
            option["reference"] = True
            _note_ruled_out(draft, option, _has_numbers(draft, option))


def _has_numbers(draft: Draft, option: Draft) -> bool:
    return any(is_own(draft, option, key) for key in likes.TAKEN)


def _shortlist_the_verdict(draft: Draft, shapes: list[str], former_shapes: list[str]) -> None:
    options = draft["options"]
    fitting = [option for option in options if shapes_of(option) == shapes and not likes.is_quote(option)]
    if not fitting and len(options) >= MAX_OPTIONS:
        return
    own = min(fitting, key=is_reference) if fitting else first_options.add_option(draft, shapes)
    add_keys(draft)
    shortlist(draft, own)
    for former in options:
        is_former = former is not own and shapes_of(former) == former_shapes and not likes.is_quote(former)
        if is_former and not _has_numbers(draft, former) and not former.get("running") and "reference" in former:
            former["reference"] = True
    source = likes.source_of(draft, own)
    if source is not None and is_reference(source) and not _has_numbers(draft, source):
        _take_the_place_of(draft, own, source)


def _take_the_place_of(draft: Draft, own: Draft, source: Draft) -> None:
    """The source holds nothing but our guesses, so the review is as if it had started with this verdict."""
    del own["like"]
    first_options.guess_numbers(draft, own)
    for option in [*likes.followers_of(draft, source), source]:
        likes.follow(draft, option, own)
    if len(source["steps"]) > 1 and not _has_settings(draft, source):  # it is no rung of the ladder
        with guesses.keeping_guesses(draft):
            draft["options"].remove(source)


def _has_settings(draft: Draft, option: Draft) -> bool:
    steps = [found for found in draft_tables(draft) if any(found.table is step for step in option["steps"])]
    stated = [found.path_of(key) for found in steps for key in found.table if key not in (KEY, "shape")]
    return not all(guesses.is_guess(draft, path) for path in stated)


def lead_with_the_teams_numbers(draft: Draft) -> None:
    """Once a candidate has numbers of its own, the references follow it, and not an option that was set aside."""
    for option in candidates(draft):
        source = likes.source_of(draft, option)
        if source is not None and is_reference(source) and all(is_own(draft, option, key) for key in DECIDING):
            likes.detach(draft, option)
            memo.release(draft, option[KEY], "upkeep_per_month")  # a guess at it follows the option's own build
            for follower in likes.followers_of(draft, source):
                if is_reference(follower):
                    follower["like"] = option["name"]
