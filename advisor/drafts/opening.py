"""From a decision document to a draft, and back. Neither way changes a value.

A document holds every value as it was resolved, and lists our guesses. A draft holds only what people said.
"""

import copy

from advisor.core.document.inputs import inputs_of
from advisor.core.document.origins import TYPED, InputTable
from advisor.core.document.schema import Document, Option
from advisor.core.document.shortlist import DECIDING, roles_of
from advisor.core.document.starting import HANDOFF_SHARE
from advisor.core.document.stated_numbers import table_at
from advisor.core.resolving.resolve import rules_of
from advisor.drafts import batches, lenders, marks, page_state
from advisor.drafts.copied_shares import say_what_copies_meant
from advisor.drafts.draft import (
    OPEN_TO_GUESSES,
    Draft,
    add_keys,
    attach,
    draft_tables,
    is_open_to_guesses,
    without_keys,
)
from advisor.drafts.field_text import as_stored
from advisor.drafts.resolved import resolved


def new_draft(given: Draft, document: Document) -> Draft:
    """`document` is `given`, parsed. Its title, answers and names are taken in their tidied form."""
    draft = without_keys(given) | {"title": document.title, "answers": dict(document.answers)}
    for table, option in zip(draft.get("options", []), document.options, strict=True):
        table["name"] = option.name
    batches.spell_out(draft, document)
    add_keys(draft)
    return draft


def opened(original: Draft) -> Draft:
    """A copy without the values that are as ours, which then follow what they come from. Raises DocumentError."""
    draft, document = copy.deepcopy(original), resolved(original)
    draft.pop("guesses", None)
    draft[OPEN_TO_GUESSES] = True
    for found in draft_tables(draft):
        table = table_at(document, found.path)
        if not isinstance(table, InputTable):
            continue
        for key in found.table.keys() & inputs_of(found.kind).keys():
            origin = table.own(key).origin
            if origin.is_stored:
                marks.state(found.table, key, found.table[key], "" if origin == TYPED else origin.mark)
            else:
                marks.leave_to_us(found.table, key)
        for rule in rules_of(type(table)):
            if rule.key not in found.table and rule.key not in table.left_to_us:
                marks.keep_at_its_default(found.table, rule.key)
        attach(draft, found)
    batches.spell_out(draft, document)
    return draft


def frozen(draft: Draft) -> Draft:
    """The decision document. Logs and a pilot are still only named."""
    given = say_what_copies_meant(without_keys(draft))
    batches.flatten_a_lone_batch(given)
    if not is_open_to_guesses(draft):
        return given
    document, unconfirmed = resolved(draft), []
    tables = [(found, table_at(document, found.path)) for found in draft_tables(given)]
    tables = [(found, table) for found, table in tables if isinstance(table, InputTable)]
    for found, table in tables:
        for key in inputs_of(found.kind):
            value, origin = table.own(key)
            if origin.kind == "guess" or (origin.asked_as and not origin.is_stored):
                marks.state(found.table, key, found.table.get(key, as_stored(value)))
            if origin.kind == "guess" or (origin.kind == "taken" and origin.is_stored):
                unconfirmed.append(found.path_of(key))
    for found, table in tables:
        _keep_the_marks_that_a_file_needs(found.table, table, document, has_guesses=bool(unconfirmed))
        attach(given, found)
    return given | {"guesses": unconfirmed} if unconfirmed else given


def _keep_the_marks_that_a_file_needs(stored: Draft, table: InputTable, document: Document, has_guesses: bool) -> None:
    """Only where the file would otherwise open differently."""
    for rule in rules_of(type(table)):
        is_kept_at_default = rule.key not in stored and rule.key not in table.left_to_us
        if is_kept_at_default and not (rule.needs_guesses and has_guesses):
            marks.leave_to_us(stored, rule.key)
        elif rule.repeats and document.start.states(rule.repeats) and table.origin(rule.key) == TYPED:
            marks.state(stored, rule.key, stored[rule.key], "typed")


def make_unestimated_shapes_follow(draft: Draft) -> None:
    """A document from before `reference` and `like` has our starting numbers on each shape that nobody estimated."""
    document = resolved(draft)
    references = []
    for table, option, role in zip(draft.get("options", []), document.options, roles_of(document), strict=True):
        if "reference" not in table and all(option.is_guess(key) for key in DECIDING):
            table["reference"] = role.reference
            if role.reference:
                references.append((table, option))
    lender = lenders.best_lender(draft)
    if lender is None or lenders.is_reference(lender):
        return
    for table, option in references:
        if lenders.can_lend(table) and not lenders.followers_of(draft, table):
            _follow_in_place_of_our_values(table, option, lender)
            page_state.add_notice(
                draft,
                f"The shapes that nobody had estimated now take their build and hand-offs from {lender['name']}, so "
                "that they are compared fairly. They can't win until you shortlist them. Every number that you typed "
                "is kept.",
            )


def _follow_in_place_of_our_values(table: Draft, option: Option, lender: Draft) -> None:
    if option.handoff_share == HANDOFF_SHARE:  # every shape started there, whatever the answers and the kind of work
        marks.leave_to_us(table, "handoff_share")
    table["like"] = lender["name"]
