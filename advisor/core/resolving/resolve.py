"""Give each input of a document its value and its origin. It runs when one is parsed, and in every draw and flip.

An input's own value is the first of these that there is: what the document states, our guess, what it takes through
`like`, the catalogue's, and its default. A pilot or the track record may then put another in use.
"""

import copy
import math
from collections.abc import Callable, Container, Iterable, Iterator, Mapping
from dataclasses import replace
from functools import cache, lru_cache
from itertools import chain
from typing import Any

from advisor.core.document.counts import Counts
from advisor.core.document.origins import CATALOGUE, DEFAULT, HELD_GUESS, STARTING, TYPED, InputTable, Origin, Resolved
from advisor.core.document.schema import Document, Option, Path, Sources, refuse_impossible_steps, validate
from advisor.core.document.stated_numbers import input_tables, table_at, with_value
from advisor.core.document.typed_numbers import Range
from advisor.core.resolving.batches import measure_options, with_starting_values
from advisor.core.resolving.board_guesses import leading_pipeline
from advisor.core.resolving.evidence import in_place_of
from advisor.core.resolving.guesses import EVERYTHING, RULES, Rule
from advisor.core.resolving.levered import FOLLOWED, from_its_base
from advisor.core.resolving.like import taken
from advisor.core.resolving.logged_failures import from_logs, has_logged_failures
from advisor.core.resolving.places import Place, Review

# Whether an input is left to our rule. It is asked once, when the document is parsed.
IsLeftToUs = Callable[[Place, Rule], bool]


def parse(given: Any, sources: Sources | None = None, is_a_draft: bool = False) -> Document:
    """Validate and resolve a decision document. Raises DocumentError, which names each key at fault and the cause.

    What a draft leaves out is our guess. What a file leaves out has its default.
    """
    document = _with_listed_guesses_marked(validate(given, sources))
    is_left_to_us = _is_left_in_a_draft if is_a_draft else _is_left_in_a_file
    document, _ = _resolved(document, None, is_left_to_us, _before_the_options(document))
    measure_options(document)  # only now, since a design has our guesses in it
    document, _ = _resolved(document, None, is_left_to_us, _options_in_order(document))
    if any(option.outdated for option in document.options):
        document, _ = _resolved(with_starting_values(document), None)
    refuse_impossible_steps(document)
    return document


def with_values(document: Document, values: Mapping[Path, Any]) -> tuple[Document, set[Path]]:
    """The document at other values, each a number or an array of draws, and the paths of all that has changed."""
    for path, value in values.items():
        table = table_at(document, path[:-1])
        if isinstance(table, InputTable) and path[-1] in table.displaced and not document.is_fixed:
            document = with_value(document, path[:-1], table.holding(str(path[-1]), value))
        else:
            document = with_value(document, path, value)
    keys = frozenset(str(path[-1]) for path in values)
    if document.board or any(path[0] != "options" for path in values):
        document, followed = _resolved(document, keys)
    else:
        document, followed = _resolved_after_options_alone(document, keys, {int(path[1]) for path in values})
    return document, {*values, *followed}


def _resolved_after_options_alone(
    document: Document, keys: frozenset[str], edited: set[int]
) -> tuple[Document, set[Path]]:
    """Most flips try one option's number. Only a rule that reads the shortlist carries that to an unrelated option."""
    related = edited | {at for at, option in enumerate(document.options) if option.like or option.based_on}
    reaches_all = any(rule.reads_the_shortlist for rule in _rules_for(Option, False, keys))
    steps = [("options", at, "steps", step) for at in edited for step in range(len(document.options[at].steps))]
    options = list(_options_in_order(document, None if reaches_all else related))
    unrelated = {path for path in options if path[1] not in related}
    return _resolved(document, keys, paths=[*steps, *options], unrelated=unrelated)


def as_typed(document: Document, path: Path) -> Document:
    """As it would be if the team confirmed one of our guesses."""
    table, key = table_at(document, path[:-1]), str(path[-1])
    confirmed = with_value(document, path[:-1], table.with_input(key, Resolved(table.own(key).value, TYPED)))
    return _resolved(confirmed, None)[0]


def with_guesses_held(document: Document, change: Callable[[Document], Document] = lambda same: same) -> Document:
    """A copy in which no guess follows anything. What is taken or measured is resolved again, after the `change`."""
    for path, _, table in input_tables(document):
        if not table.left_to_us:
            continue
        ongoing = [
            rule.key for rule in rules_of(table.__class__, bool(document.board)) if rule.is_a_default or rule.repeats
        ]
        for key in [key for key in table.left_to_us if table.is_guess(key)]:
            table = table.holding(key, table.own(key).value)
        table = copy.copy(table)
        table.__dict__["left_to_us"] = table.left_to_us.intersection(ongoing)
        document = with_value(document, path, table)
    return _resolved(change(document), None)[0]


def fixed(document: Document) -> Document:
    """A copy in which every input keeps the value that it has now, whatever else is changed."""
    document = copy.copy(with_guesses_held(document))
    document.__dict__["is_fixed"] = True
    return document


def _with_listed_guesses_marked(document: Document) -> Document:
    """It changes the document, which is new."""
    listed = set(document.guesses)
    for _, name, table in input_tables(document) if document.states("guesses") else ():
        prefix = str(name / "")
        for key in table.__pydantic_fields_set__:
            marked = table.origin(key)
            if prefix + key in listed and marked.kind != "taken":
                table.origins[key] = HELD_GUESS
            elif prefix + key not in listed and marked.kind == "taken":  # someone has confirmed it in the file
                table.origins[key] = Origin.from_mark(replace(marked, kind="copied").mark)
    return document


def _is_left_in_a_draft(place: Place, rule: Rule) -> bool:
    """A key that it marks as a default, and doesn't state, came so from a file, or was blanked to mean "none"."""
    if place.table.states(rule.key):
        return place.table.is_guess(rule.key) and _is_as_ours(place, rule)
    return not place.table.origin(rule.key).is_stored


def _is_left_in_a_file(place: Place, rule: Rule) -> bool:
    """Nothing may change by opening it, so a rule applies only where it gives just what the file has."""
    table, key = place.table, rule.key
    if table.states(key):
        may_follow = table.is_guess(key) or (bool(rule.repeats) and key not in table.origins)
        return may_follow and _is_as_ours(place, rule)
    if table.origin(key).is_stored or (rule.needs_guesses and not place.review.document.guesses):
        return False
    return rule.ours(place) is None


def _is_as_ours(place: Place, rule: Rule) -> bool:
    ours = rule.ours(place)
    return ours is not None and _is_the_same(ours.value, getattr(place.table, rule.key))


def _is_the_same(one: Any, other: Any) -> bool:
    if isinstance(one, Counts) and isinstance(other, Counts):
        return one.stated == other.stated
    if isinstance(one, Range) or isinstance(other, Range):
        return type(one) is type(other) and _is_the_same(one.low, other.low) and _is_the_same(one.high, other.high)
    if isinstance(one, int | float) and isinstance(other, int | float):
        return math.isclose(one, other, rel_tol=1e-9)
    return bool(one == other)


def _resolved(
    document: Document,
    changed_keys: frozenset[str] | None,
    is_left_to_us: IsLeftToUs | None = None,
    paths: Iterable[Path] | None = None,
    unrelated: Container[Path] = (),
) -> tuple[Document, set[Path]]:
    """With `changed_keys`, only what follows inputs of those names is resolved. Gives the paths that changed, too."""
    review, changed = Review(document), set[Path]()
    paths = paths or chain(_before_the_options(document), _options_in_order(document))
    for path in () if document.is_fixed else paths:
        table = before = table_at(review.document, path)
        rules = _rules_for(table.__class__, bool(document.board), changed_keys)
        if path in unrelated:
            rules = tuple(rule for rule in rules if rule.reads_the_shortlist and rule.key in table.left_to_us)
        if not rules:
            continue
        steps, position = (document.options[int(path[1])].steps, int(path[3])) if len(path) == 4 else ([], 0)
        reads_more = _has_other_sources(table)
        for rule in rules:
            if is_left_to_us:
                table = _opened(Place(review, table, rule.key, steps, position), rule, is_left_to_us)
            if reads_more or rule.key in table.left_to_us:
                resolved = _resolved_input(Place(review, table, rule.key, steps, position), rule)
                if resolved is not table:
                    table = resolved
                    changed.add((*path, rule.key))
        if table is not before:
            review.document = with_value(review.document, path, table)
    return review.document, changed


def _opened(place: Place, rule: Rule, is_left_to_us: IsLeftToUs) -> InputTable:
    """It changes the table, which is new."""
    table, key = place.table, rule.key
    is_left = not table.states(key) if rule.is_a_default else is_left_to_us(place, rule)
    if is_left:
        table.__dict__["left_to_us"] = table.left_to_us | {key}
    if table.origin(key).is_stored and (is_left or not table.states(key)):
        table.origins.pop(key, None)
        table.__pydantic_fields_set__.discard(key)
    return table


def _has_other_sources(table: InputTable) -> bool:
    """Than our guesses: a log, a pilot, another option, the track record or a pipeline's steps."""
    if has_logged_failures(table):
        return True
    if not isinstance(table, Option):
        return False
    return bool(table.like or table.lever or table.measured or table.has_overruns or table.is_pipeline)


def _resolved_input(place: Place, rule: Rule) -> InputTable:
    """The same table, if nothing changes."""
    table, key, document = place.table, rule.key, place.review.document
    own = before = table.own(key)
    if not own.origin.is_stored:
        base = document.changed_by_the_lever_of(table) if isinstance(table, Option) else None
        if isinstance(table, Option) and base and key in (*FOLLOWED, "run_cost"):
            found = from_its_base(document, table, base, key)
        else:
            found = rule.ours(place) if key in table.left_to_us else None
        if found is None and isinstance(table, Option) and (lender := document.lender_of(table)):
            found = taken(table, lender, key)
        if found is not None:
            own = found
        elif own.origin not in (DEFAULT, CATALOGUE):
            own = Resolved(type(table).model_fields[key].default, DEFAULT)
    if table.origins.get(key) is STARTING:
        in_use: Resolved | None = Resolved(getattr(table, key), STARTING)
    else:
        in_use = in_place_of(document, table, key, own) if isinstance(table, Option) else None
    in_use = from_logs(document, table, key, own) or in_use
    is_as_before = _is_unchanged(own, before) and (
        in_use is None or _is_unchanged(in_use, Resolved(getattr(table, key), table.origin(key)))
    )
    return table if is_as_before else table.with_input(key, own, in_use)


def _is_unchanged(new: Resolved, old: Resolved) -> bool:
    are_numbers = isinstance(new.value, int | float) and isinstance(old.value, int | float)
    return (new.value is old.value or (are_numbers and new.value == old.value)) and new.origin == old.origin


@cache
def rules_of(kind: type[InputTable], has_a_board: bool = False) -> tuple[Rule, ...]:
    return tuple(rule for rule in RULES if issubclass(kind, rule.table) and (has_a_board or not rule.needs_a_board))


@lru_cache(maxsize=1024)
def _rules_for(kind: type[InputTable], has_a_board: bool, changed_keys: frozenset[str] | None) -> tuple[Rule, ...]:
    """Those of a table that could give another value. A flip asks hundreds of times."""
    if changed_keys is None:
        return rules_of(kind, has_a_board)
    moving, due = {EVERYTHING, *changed_keys}, []
    for rule in RULES:
        if not moving.isdisjoint((rule.key, *rule.follows)) and (has_a_board or not rule.needs_a_board):
            moving.add(rule.key)
            due.append(rule)
    return tuple(rule for rule in rules_of(kind, has_a_board) if rule in due)


def _before_the_options(document: Document) -> Iterator[Path]:
    """The path of each table, after those of the tables that it reads."""
    yield from (("task",), ("start",))
    yield from (("models", name) for name in document.models)
    for index, option in enumerate(document.options):
        yield from (("options", index, "steps", position) for position in range(len(option.steps)))


def _options_in_order(document: Document, only: Container[int] | None = None) -> Iterator[Path]:
    positions = {id(option): at for at, option in enumerate(document.options) if only is None or at in only}
    pipeline = leading_pipeline(document) if document.board else None

    def after_those_it_reads(option: Option) -> Iterator[Path]:
        if (index := positions.pop(id(option), None)) is not None:
            for other in filter(None, (document.lender_of(option), document.base_of(option), pipeline)):
                yield from after_those_it_reads(other)
            yield ("options", index)

    for index in list(positions.values()):
        yield from after_those_it_reads(document.options[index])
