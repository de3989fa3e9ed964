"""Edits to a draft's pilot, and what pages need to know of it."""

from advisor.core.document.design import changed_keys, changes, design_of
from advisor.core.document.origins import RETYPED
from advisor.core.document.pilot_cases import OptionCases
from advisor.core.document.pilot_rows import PilotRows
from advisor.core.document.schema import Option
from advisor.drafts import batches, lenders, marks, operations, shortlist
from advisor.drafts.draft import KEY, Draft, TableRemoved, require_table
from advisor.drafts.first_options import free_name
from advisor.drafts.resolved import resolved

NEW = "new:"  # starts a target that is the shape of a new candidate, where any other is an option's key


def place_options(draft: Draft, targets: dict[str, str]) -> dict[str, str]:
    """From each name in some results to its option's, which is then a candidate. Raises TableRemoved."""
    names = {}
    for name, target in targets.items():
        if target.startswith(NEW):
            option = require_table(draft, operations.add_option(draft, target.removeprefix(NEW)), Option).table
            if name and name != option["name"]:
                lenders.rename(draft, option, free_name(draft, name[:190]))
        else:
            option = require_table(draft, target, Option).table
            shortlist.shortlist(draft, option)
        names[name] = option["name"]
    return names


def batch_at(draft: Draft, key: str) -> int:
    """Its position. Raises TableRemoved."""
    keys = [table.get(KEY) for table in batches.tables_of(draft)]
    if key not in keys:
        raise TableRemoved
    return keys.index(key)


def as_they_stand(draft: Draft, rows: PilotRows) -> Draft:
    """The `names` and `designs` of an upload whose rows go by their options' names."""
    document = resolved(draft)
    options = {option.name: option for option in document.options}
    designs = {name: design_of(document, options[name], "upload", rows.is_a_check(name)) for name in rows.names}
    return {"names": {name: name for name in rows.names}, "designs": designs}


def forget_retyping(draft: Draft) -> None:
    """Once a pilot has measured an option's design, a share that was typed for it is a hope like any other."""
    for table, option in zip(draft["options"], resolved(draft).options, strict=True):
        for part in [table, *table.get("steps", [])] if option.measured else ():
            for key in [key for key in part if marks.origin_of(part, key) == RETYPED]:
                marks.state(part, key, part[key])


def say_it_was_measured_so(draft: Draft, key: str, option_name: str) -> None:
    """That batch, and any other of the same design, measured the option as it stands. Raises TableRemoved."""
    document, tables = resolved(draft), batches.tables_of(draft)
    option = next((option for option in document.options if option.name == option_name), None)
    theirs = _rows_of(tables[batch_at(draft, key)], option_name)
    if option is None or theirs is None or document.pilot is None:
        raise TableRemoved
    measured = tables[batch_at(draft, key)]["designs"][theirs]
    for table, batch in zip(tables, document.pilot.every_batch, strict=True):
        name = _rows_of(table, option_name)
        if name is None or changed_keys(table["designs"][name], measured):
            continue
        now = design_of(document, option, "trial" if batch.trial else "upload", batch.rows.is_a_check(name))
        if corrections := changes(table["designs"][name], now):
            said = [table.get("corrected", {}).get(name), *(f"{correction}." for correction in corrections)]
            table.setdefault("corrected", {})[name] = " ".join(filter(None, said))[-2000:]
            table["designs"][name] = now
    forget_retyping(draft)


def _rows_of(table: Draft, option_name: str) -> str | None:
    """The name that an option has in a batch."""
    return next((theirs for theirs, ours in table["names"].items() if ours == option_name), None)


def twin_of(draft: Draft, position: int) -> int | None:
    """Another batch in use that has every row which this one has in use."""
    pilot = resolved(draft).pilot
    assert pilot
    in_use = [{use.option: use.name for use in uses if use.option and not use.changes} for uses in pilot.uses]
    own, rows = in_use[position], pilot.every_batch[position].rows

    def has_them_all(at: int) -> bool:
        other = pilot.every_batch[at].rows
        return all(ours in in_use[at] and rows.has_the_rows_of(own[ours], other, in_use[at][ours]) for ours in own)

    return next((at for at in range(len(in_use)) if own and at != position and has_them_all(at)), None)


def retire_rows(draft: Draft, option: Draft, as_priced: Option) -> None:
    """Real use has measured the option since. What only the pilot knew of it is written out as its own."""
    values = {"handoff_share": as_priced.handoff_share, "error_share": as_priced.error_share}
    if as_priced.run_cost is not None:
        values["run_cost"] = as_priced.run_cost
    for key, value in values.items():
        marks.state(option, key, float(f"{value:.6g}"), "measured from the pilot")
    batches.hand_rows_to(draft, option["name"], "")
    batches.store(draft, [table for table in batches.tables_of(draft) if any(table["names"].values())])


def piloted_options(draft: Draft) -> dict[str, OptionCases]:
    """By name, each option whose hand-offs and errors a valid draft's pilot has measured."""
    options = resolved(draft).options if "pilot" in draft else []
    return {option.name: option.piloted.cases for option in options if option.piloted}
