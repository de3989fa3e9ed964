"""Ready a draft for its first edit, when it came from a file or an earlier release. Opening one changes nothing."""

import copy

from advisor.core.document.schema import Document
from advisor.core.document.shortlist import DECIDING, roles_of
from advisor.core.document.starting import HANDOFF_SHARE
from advisor.drafts import guesses, likes, memo
from advisor.drafts.draft import KEY, MEMO, Draft, draft_tables
from advisor.drafts.refreshing import refresh


def is_adopted(draft: Draft) -> bool:
    return MEMO in draft


def adopt(draft: Draft, document: Document) -> None:
    """`document` is the draft, parsed."""
    draft[MEMO] = {}
    # In this order, since an option's guesses are made from the task's.
    _hold_values_that_are_not_ours(draft, document, of_options=False)
    _hold_values_that_are_not_ours(draft, document, of_options=True)
    converted = []
    for option, role in zip(draft.get("options", []), roles_of(document), strict=True):
        is_untouched = all(guesses.is_guess(draft, likes.path_of(option, key)) for key in DECIDING)
        if "reference" not in option and is_untouched:
            option["reference"] = role.reference
            if role.reference:
                converted.append(option)
    source = likes.best_source(draft)
    if source is None or likes.is_reference(source):
        return
    converted = [
        option for option in converted if likes.can_be_a_source(option) and not likes.followers_of(draft, option)
    ]
    for option in converted:
        _follow_in_place_of_our_values(draft, option, source)
    if converted:
        memo.add_notice(
            draft,
            f"The shapes that nobody had estimated now take their build and hand-offs from {source['name']}, so that "
            "they are compared fairly. They can't win until you shortlist them. Every number that you typed is kept.",
        )


def _hold_values_that_are_not_ours(draft: Draft, document: Document, of_options: bool) -> None:
    """Someone may have changed a value in the file, and left it listed as a guess."""
    ours = copy.deepcopy(draft)
    refresh(ours, document)
    guessed = guesses.guessed_paths(draft)
    for found, refreshed in zip(draft_tables(draft), draft_tables(ours), strict=True):
        if of_options != (found.path[:1] == ("options",)):
            continue
        for key, value in found.table.items():
            was_our_start = key == "handoff_share" and value == HANDOFF_SHARE
            if found.path_of(key) in guessed and value != refreshed.table.get(key) and not was_our_start:
                memo.hold(draft, found.key, key)


def _follow_in_place_of_our_values(draft: Draft, option: Draft, source: Draft) -> None:
    for key in (*DECIDING, "upkeep_per_month"):
        path = likes.path_of(option, key)
        if guesses.is_guess(draft, path) and not memo.is_held(draft, option[KEY], key):
            option.pop(key, None)
            guesses.settle(draft, [path])
    option["like"] = source["name"]
