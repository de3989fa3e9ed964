"""The one writer of a draft's `guesses`: the paths of the inputs that hold our values, and not yet the team's."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from advisor.core.document.input_path import InputPath
from advisor.drafts import memo
from advisor.drafts.draft import Draft, DraftTable, draft_tables

_GUESSES = "guesses"


def guessed_paths(draft: Draft) -> frozenset[str]:
    return frozenset(draft.get(_GUESSES, ()))


def is_guess(draft: Draft, path: InputPath | str) -> bool:
    return str(path) in draft.get(_GUESSES, ())


def mark(draft: Draft, paths: Iterable[InputPath | str]) -> None:
    draft.setdefault(_GUESSES, []).extend(str(path) for path in paths)


def settle(draft: Draft, paths: Iterable[InputPath | str]) -> None:
    """These inputs are no longer guesses, and stop following other numbers."""
    settled = {str(path) for path in paths}
    if _GUESSES in draft:
        draft[_GUESSES] = [path for path in draft[_GUESSES] if path not in settled]


def move(draft: Draft, old: InputPath, new: InputPath) -> None:
    """The guesses within a table go with it to another position."""
    was, now = str(old / ""), str(new / "")
    draft[_GUESSES] = [now + path[len(was) :] if path.startswith(was) else path for path in draft.get(_GUESSES, [])]


def drop_repeats(draft: Draft) -> None:
    if _GUESSES in draft:
        draft[_GUESSES] = list(dict.fromkeys(draft[_GUESSES]))


def mark_as_in(draft: Draft, original: DraftTable, copy: DraftTable) -> None:
    """Whatever is a guess in an option is one in its copy too."""
    tables = [found for found in draft_tables(draft) if found.is_within(original)]
    own = {found.path_of(key) for found in tables for key in found.table}
    for table, copied in zip(tables, [found for found in draft_tables(draft) if found.is_within(copy)], strict=True):
        own -= {table.path_of(key) for key in table.table if key not in copied.table}
        for key in copied.table:
            if memo.is_held(draft, table.key, key):
                memo.hold(draft, copied.key, key)
    if guessed := [path for path in draft.get(_GUESSES, []) if path in own]:
        mark(draft, [copy.path_of(path.removeprefix(original.prefix)) for path in guessed])


@contextmanager
def keeping_guesses(draft: Draft) -> Iterator[set[tuple[str, str]]]:
    """Keep each guess with its input while names and positions change. Yields them, by table key and input."""
    paths = guessed_paths(draft)
    guessed = {(found.key, key) for found, key in _stated(draft) if found.path_of(key) in paths}
    yield guessed
    if _GUESSES in draft:
        draft[_GUESSES] = [found.path_of(key) for found, key in _stated(draft) if (found.key, key) in guessed]


def _stated(draft: Draft) -> Iterator[tuple[DraftTable, str]]:
    return ((found, key) for found in draft_tables(draft) for key in found.table)
