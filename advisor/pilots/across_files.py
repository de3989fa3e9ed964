"""Files that have the same ids for one option. Only the team knows whether those are the same cases."""

from collections import defaultdict
from pathlib import PurePath

from advisor.files.mapping import Question
from advisor.pilots import cells
from advisor.pilots.case_ids import Case
from advisor.pilots.gathering import Gathering, Try
from advisor.pilots.vocabulary import FILES, VOCABULARY


def question_about(tries: list[Try]) -> Question | None:
    """There is none when the tries are numbered on from file to file, or a tool shows that the request is the same."""
    first_of: dict[tuple[str, Case, str], Try] = {}
    shared: set[Case] = set()
    files: dict[str, None] = {}
    for found in tries:
        first = first_of.setdefault((found.option, found.case, found.attempt), found)
        is_the_same_request = found.source.asked and found.source.asked == first.source.asked
        if first.source.file != found.source.file and not is_the_same_request:
            shared.add(found.case)
            files |= {first.source.file: None, found.source.file: None}
    if not shared:
        return None
    one, other, *_ = files
    ids = "1 case id" if len(shared) == 1 else f"{len(shared):,} case ids"
    asks = f"{one} and {other} share {ids} for one option. Are they the same cases, or different ones?"
    return Question(f"differences.{FILES}", asks, tuple(VOCABULARY.differences))


def set_apart(gathering: Gathering, meaning: str) -> None:
    if meaning == "options":
        _name_for_files(gathering.tries)
    elif meaning == "cases":
        _give_each_file_its_own_cases(gathering.tries)
    elif meaning == "copies":
        _drop_copies(gathering)


def _name_for_files(tries: list[Try]) -> None:
    files = {found.source.file for found in tries}
    stems = {file: PurePath(file).stem for file in files}
    names = stems if len(set(stems.values())) == len(files) else {file: file for file in files}
    for found in tries:
        found.option = cells.name(", ".join(filter(None, (found.option, names[found.source.file]))))


def _give_each_file_its_own_cases(tries: list[Try]) -> None:
    """The first files of two options still share their cases, and so do the second."""
    files_of: dict[str, dict[str, int]] = defaultdict(dict)
    for found in tries:
        files = files_of[found.option]
        position = files.setdefault(found.source.file, len(files))
        found.case = found.case._replace(within=f"{position}\n{found.case.within}")


def _drop_copies(gathering: Gathering) -> None:
    """A later file's row stands in for an earlier one that wasn't graded."""
    file_of: dict[tuple[str, Case, str], str] = {}
    for found in gathering.tries:
        if found.outcome is None:
            continue
        if file_of.setdefault((found.option, found.case, found.attempt), found.source.file) != found.source.file:
            gathering.notes.skip(found.source.file, found.source.line, "an earlier file has the same try")
            found.outcome = None
