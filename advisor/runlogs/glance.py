"""A look at a file's start: what it holds, and whether a tool's reader or the table's should have it."""

from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from itertools import chain, islice

from advisor.files.errors import FileError
from advisor.files.mapping import FileMapping, Unsettled
from advisor.files.opening import Values
from advisor.files.records import TOP_LEVEL, as_sheet
from advisor.files.tables import Row, Sheet
from advisor.runlogs import columns, formats
from advisor.runlogs.entry import NO_CALL
from advisor.runlogs.export import rows_as_objects
from advisor.runlogs.formats import providers
from advisor.runlogs.formats.pages import Pages
from advisor.runlogs.formats.sessions import Sessions
from advisor.runlogs.layout import Layout

ROWS = 50
_BESIDE_THE_USAGE = ("run_id", "success", "cost", "currency", "turns", "requests")


@dataclass(frozen=True)
class Glance:
    is_a_table: bool
    tool: str = ""  # whose signature it has
    samples: dict[str, list[str]] = field(default_factory=dict)
    record_lists: tuple[str, ...] = ()


def fits(mapping: FileMapping, header: Row) -> bool:
    """Whether these could be the calls. Counts that are named must be there."""
    named = {ours: theirs for ours in ("input_tokens", "output_tokens") if (theirs := mapping.columns.get(ours))}
    return len(columns.named_positions(header, named)) == len(named) and columns.has_counts(header, named)


def glance_at(contents: Sheet | Values, mapping: FileMapping) -> tuple[Glance, Sheet | Values]:
    """Also gives the contents back, from their start."""
    start: Sheet | Values
    if isinstance(contents, Sheet):
        if not formats.is_export_header(contents.header):
            return Glance(is_a_table=True), contents
        rows = contents.first_rows()[:ROWS]
        start, again = (Sheet(contents.header, iter([(range(len(rows)), rows)])) for _ in range(2))
        first = list(rows_as_objects(again, lambda line, cause: None))
    else:
        first = list(islice(contents, ROWS))
        start, contents = iter(first), chain(first, contents)

    readers = formats.Readers(Pages(), Sessions())
    entries = list(islice((entry for _, value in first for entry in readers.entries(value)), ROWS))
    entries += readers.finish()
    tools = [entry.format for entry in entries if entry is not NO_CALL and not providers.is_plain_usage(entry)]
    tool = tools[0] if tools and any(entry.tokens for entry in entries) else ""
    named = {ours: theirs for ours, theirs in mapping.columns.items() if theirs}
    with suppress(FileError):
        try:
            sheet = as_sheet(start, mapping, partial(fits, mapping), prefer_top=False, only_a_glance=True)
        except Unsettled as error:
            samples, lists = error.reading.samples, error.reading.record_lists
            is_for_another_file = bool(tool and mapping.records)
            return Glance(bool(named) and not is_for_another_file, tool, samples, lists), contents
        is_named = bool(named) and len(columns.named_positions(sheet.header, named)) == len(named)
        is_named |= not named and mapping.records not in ("", TOP_LEVEL)
        is_plain = bool(entries) and all(map(providers.is_plain_usage, entries))
        is_a_table = is_named or (is_plain and _says_more(Layout(sheet.header, sheet.first_rows(), mapping)))
        return Glance(is_a_table, tool, sheet.samples(), sheet.record_lists), contents
    return Glance(is_a_table=False), contents


def _says_more(layout: Layout) -> bool:
    """Whether a team's own rows have, beside a provider's usage, something that only a table's reader would see."""
    if not columns.is_enough(layout.at):
        return False
    settings = {f"columns.{ours}" for ours in _BESIDE_THE_USAGE} | {"units.cost", "dollar_rate"}
    if any(question.setting in settings for question in layout.questions) or layout.unit != "USD":
        return True
    used = layout.in_force()
    if "tools" in used and layout.filled(layout.at["tools"]):
        return True
    if "run_id" not in used and ("turn" in used or layout.mapping.columns.get("run_id") == ""):
        return True
    return any(ours in used and not providers.reads(used[ours]) for ours in _BESIDE_THE_USAGE)
