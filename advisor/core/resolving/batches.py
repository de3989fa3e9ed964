"""Give each option the rows of the pilot that measured its design. Rows of two designs never pool."""

from collections.abc import Callable, Iterator
from itertools import count

from advisor.core.document import design
from advisor.core.document.inputs import Misfit
from advisor.core.document.measured import error_share, has_one_price_for_tokens, last_check
from advisor.core.document.origins import RETYPED, STARTING, InputTable, Resolved
from advisor.core.document.pilot import Batch, Design, Measured, Outdated, Pilot, Use
from advisor.core.document.pilot_cases import PilotCases, Portion, pooled
from advisor.core.document.schema import Document, DocumentError, Option, Path, Problem
from advisor.core.document.stated_numbers import table_at, with_value
from advisor.core.document.steps import Step


def measure_options(document: Document) -> None:
    """It changes the document, which is new, and whose steps are resolved. Raises DocumentError."""
    if (pilot := document.pilot) is None:
        return
    pilot.__dict__["uses"] = tuple(_uses(document, pilot, batch) for batch in pilot.every_batch)
    names = _pooled_names(pilot)
    by_tokens = {names[one.name] for one in document.options if one.name in names and has_one_price_for_tokens(one)}
    cases = _pool(pilot, lambda at, use: None if use.changes else names[use.option or (at, use.name)], by_tokens)
    pilot.__dict__["cases"] = cases
    for option in document.options:
        own = [(batch, use) for _, batch, use in _every_use(pilot) if use.option == option.name]
        if option.name in names:
            found = cases.options[names[option.name]]
            designs = tuple(batch.designs.get(use.name, {}) for batch, use in own if not use.changes)
            option.__dict__["measured"] = Measured(found, found.means, designs)
        elif own:
            option.__dict__["outdated"] = _outdated(pilot, *own[-1])


def _uses(document: Document, pilot: Pilot, batch: Batch) -> tuple[Use, ...]:
    options = {option.name: option for option in document.options}
    try:
        matches = batch.matches(list(options), [option.name for option in document.options if not option.reference])
    except Misfit as error:
        position = next((at for at, other in enumerate(pilot.batches) if other is batch), None)
        path: Path = ("pilot", "results") if position is None else ("pilot", "batches", position, "results")
        raise _refusal(path, error) from None

    def changes(name: str) -> list[str]:
        if name not in matches or name not in batch.designs:
            return []
        now = design.design_of(document, options[matches[name]], is_a_check=batch.rows.is_a_check(name))
        return design.changes(batch.designs[name], now)

    return tuple(Use(name, matches.get(name, ""), tuple(changes(name))) for name in batch.rows.names)


def _refusal(path: Path, error: ValueError) -> DocumentError:
    return DocumentError([Problem(path, ".".join(map(str, path)), str(error))])


def _every_use(pilot: Pilot) -> Iterator[tuple[int, Batch, Use]]:
    for position, (batch, uses) in enumerate(zip(pilot.every_batch, pilot.uses, strict=True)):
        yield from ((position, batch, use) for use in uses)


def _pooled_names(pilot: Pilot) -> dict[str | tuple[int, str], str]:
    """By option, or by batch and name for rows that have none. It is the rows' own name, which no rename changes."""
    names: dict[str | tuple[int, str], str] = {}
    for position, _, use in _every_use(pilot):
        key = use.option or (position, use.name)
        if not use.changes and key not in names:
            numbered = (use.name if number == 1 else f"{use.name} ({number})".strip() for number in count(1))
            names[key] = next(name for name in numbered if name not in names.values())
    return names


def _pool(pilot: Pilot, pooled_as: Callable[[int, Use], str | None], by_tokens: set[str]) -> PilotCases:
    portions = tuple(
        Portion(batch.rows, tuple(pooled_as(at, use) for use in uses), batch.failures, batch.pass_at, batch.case_set)
        for at, (batch, uses) in enumerate(zip(pilot.every_batch, pilot.uses, strict=True))
    )
    try:
        return pooled(portions, frozenset(by_tokens))
    except ValueError as error:
        raise _refusal(("pilot",), error) from None


def _outdated(pilot: Pilot, latest: Batch, use: Use) -> Outdated:
    """From the option's latest batch, and any other that measured the same design in the same way."""
    measured: Design = latest.designs[use.name]

    def pooled_as(position: int, other: Use) -> str | None:
        batch = pilot.every_batch[position]
        if other.option != use.option or batch.rows.is_a_check(other.name) != latest.rows.is_a_check(use.name):
            return None
        return None if design.changed_keys(batch.designs[other.name], measured) else use.option

    return Outdated(_pool(pilot, pooled_as, set()).options[use.option], use.changes)


def starting_values(option: Option) -> dict[Path, float]:
    """What its earlier design measured, by the path from the option to each input."""
    if option.outdated is None:
        return {}
    cases = option.outdated.cases
    if not cases.is_check:
        return {("handoff_share",): cases.means["handed"], ("error_share",): error_share(cases.means)}
    at = last_check(option)
    rates = {"catch_share": cases.flagged_share(True, 1, 1), "false_flag_share": cases.flagged_share(False, 1, 1)}
    return {("steps", at, key): rate for key, rate in rates.items() if at is not None and rate is not None}


def with_starting_values(document: Document) -> Document:
    """What was typed before the pilot stays out of use, or a change of design would bring an old hope back."""
    for position, option in enumerate(document.options):
        for (*within, key), share in starting_values(option).items():
            path = ("options", position, *within)
            table: InputTable = table_at(document, path)
            own = table.own(str(key))
            if own.origin != RETYPED and own.origin.kind != "measured":
                started = table.with_input(str(key), own, Resolved(round(float(share), 4), STARTING))
                document = with_value(document, path, started) if _can_hold(started) else document
    return document


def _can_hold(table: InputTable) -> bool:
    """A vote's blind spots were typed for another catch rate."""
    return not isinstance(table, Step) or bool(table.is_possible())
