"""A draft's pilot, as a list of batches. Each says which option its rows belong to, and what design they measured."""

import copy

from advisor.core.document.design import design_of, known_only_as
from advisor.core.document.pilot import Batch, Design
from advisor.core.document.schema import Document
from advisor.drafts.draft import KEY, Draft

BATCHES = "batches"


def tables_of(given: Draft) -> list[Draft]:
    """Of a draft or a document, in the order of `Pilot.every_batch`."""
    pilot = given.get("pilot") or {}
    return [*([pilot] if pilot.get("results") else []), *(pilot.get(BATCHES) or [])]


def spell_out(draft: Draft, document: Document) -> None:
    """Record what a file may leave unsaid, so that it stays true as options are renamed and changed.

    `document` is the draft, resolved. Rows that state no design have measured their option as it stands.
    """
    if document.pilot is None:
        return
    pilot, options = draft["pilot"], {option.name: option for option in document.options}
    if pilot.get("results"):
        first = {key: pilot.pop(key) for key in Batch.model_fields if key in pilot}
        pilot[BATCHES] = [first, *(pilot.get(BATCHES) or [])]
    found = zip(pilot[BATCHES], document.pilot.every_batch, document.pilot.uses, strict=True)
    for position, (table, batch, uses) in enumerate(found):
        table.setdefault(KEY, f"kbatch{position}")  # the same each time, for a draft that is only read
        table["names"] = {use.name: use.option for use in uses}
        for use in uses:
            if use.option and use.name not in batch.designs:
                stamp = design_of(document, options[use.option], "upload", batch.rows.is_a_check(use.name))
                table["designs"] = (table.get("designs") or {}) | {use.name: stamp}


def spelled_out(draft: Draft, document: Document) -> Draft:
    draft = copy.deepcopy(draft)
    spell_out(draft, document)
    return draft


def flatten_a_lone_batch(given: Draft) -> None:
    """A document with one batch states it in `[pilot]` itself."""
    pilot = given.get("pilot", {})
    if len(pilot.get(BATCHES, ())) == 1 and "results" not in pilot:
        pilot.update(pilot.pop(BATCHES)[0])


def store(draft: Draft, tables: list[Draft]) -> None:
    """With no batch, there is no pilot."""
    if tables:
        draft.setdefault("pilot", {})[BATCHES] = tables
    else:
        draft.pop("pilot", None)


def hand_rows_to(draft: Draft, option: str, successor: str) -> None:
    """An empty `successor` leaves them unused, so that no later option of that name inherits them."""
    for table in tables_of(draft):
        names = table.get("names", {})
        names.update({theirs: successor for theirs, ours in names.items() if ours == option})


def rename_a_model(design: Design, names: dict[str, str]) -> None:
    """A model that is not from the catalogue is known only by its name. `names` goes from the old to the new."""
    new = {known_only_as(old): known_only_as(name) for old, name in names.items()}
    design.update({key: new[value] for key, value in design.items() if isinstance(value, str) and value in new})


def designs_of(draft: Draft, option: str | None = None) -> list[Design]:
    """Those that were measured of one option, or of any."""
    return [
        design
        for table in tables_of(draft)
        for name, design in table.get("designs", {}).items()
        if option in (None, table.get("names", {}).get(name))
    ]
