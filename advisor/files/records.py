"""Any JSON as a table: find its list of records, and give each a row under dotted paths."""

from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import Any

from advisor.files.errors import FileError
from advisor.files.mapping import FileMapping, Question, Reading, unsettled
from advisor.files.opening import Values
from advisor.files.paths import as_cell, flattened, opened_up, plain_path, value_at, with_inner_paths
from advisor.files.tables import BATCH, MAX_COLUMNS, Batch, IsHeader, Row, Sheet

TOP_LEVEL = "."  # as `records`: each line, or each item of the list that the file is
OUTSIDE = "top"  # leads the path of a value outside the records, as in `top.config.model`
LOOK_AHEAD = 5000  # records, whose paths are the header
_SEARCHED, _MOST_LISTS, _DEEPEST_LIST = 200, 20, 6

Record = tuple[int, dict[str, Any], dict[str, str]]  # its line, itself, and the cells from outside it


def as_sheet(
    contents: Sheet | Values,
    mapping: FileMapping,
    fits: IsHeader = lambda _: False,
    *,
    prefer_top: bool = True,
    only_a_glance: bool = False,
    least_rows: int = 1,
) -> Sheet:
    """Whatever `opened` gave, as a table of paths. Raises Unsettled when the records could be several lists.

    `fits` says whether a header has what its reader needs, which picks among the lists. Without `prefer_top`, a line
    that fits is not taken over a list in it that fits too, as a run's totals do beside its calls. A list of fewer
    than `least_rows` doesn't fit, since one object with a grade is more likely a summary.
    """
    if isinstance(contents, Sheet) and not prefer_top and holds_records(contents, mapping, fits):
        contents = _as_objects(contents)
    if isinstance(contents, Sheet):
        return with_inner_paths(contents, list(mapping.columns.values()))
    items = _top_items(contents)
    first = list(islice(items, LOOK_AHEAD))
    if not first:
        raise FileError("holds no records: there is no JSON object in it.")
    named = [plain_path(path) for path in mapping.columns.values() if path]
    lists = (TOP_LEVEL, *_lists_in([item for _, item in first[:_SEARCHED]]))

    def sheet_of(path: str, source: Iterable[tuple[int, Any]], glance: bool) -> Sheet:
        remarks: list[str] = []
        records = _records(_noting_broken_lists(source, path, remarks), path, named)
        sheet = _sheet(islice(records, _SEARCHED if glance else None), named, remarks)
        sheet.records, sheet.record_lists = path, lists
        return sheet

    def own_header(path: str) -> Row:
        header = sheet_of(path, first, True).header
        if prefer_top:
            return header
        others = (f"{OUTSIDE}.", *(f"{other}.".removeprefix(f"{path}.") for other in lists if other != path))
        return [name for name in header if name in named or not name.startswith(others)]

    if mapping.records:
        chosen = plain_path(mapping.records)
        likely = [chosen] if next(_records(first, chosen, []), None) else []
        asks = f"It has no records at '{mapping.records[:80]}'. Which list holds them?"
    else:
        fitting = [path for path in lists if fits(own_header(path))]
        fitting = [path for path in fitting if len(list(islice(_records(first, path, []), least_rows))) == least_rows]
        if prefer_top and TOP_LEVEL in fitting and len(first) > 1:
            fitting = [TOP_LEVEL]
        likely, asks = (
            _likely(lists, fitting, is_one_object=len(first) == 1),
            f"Which list holds its records, with one for each call or try? '{TOP_LEVEL}' takes the file's own rows.",
        )
    if len(likely) == 1:
        return sheet_of(likely[0], chain(first, items), only_a_glance)
    choices = tuple(likely or lists)
    longest = max(choices, key=lambda path: sum(1 for _ in islice(_records(first, path, []), LOOK_AHEAD)))
    reading = Reading(sheet_of(longest, first, True).samples(), mapping, record_lists=lists)
    raise unsettled([Question("records", asks, choices)], reading)


def _as_objects(sheet: Sheet) -> Values:
    for lines, rows in sheet.batches:
        yield from ((line, dict(zip(sheet.header, row, strict=False))) for line, row in zip(lines, rows, strict=True))


def holds_records(sheet: Sheet, mapping: FileMapping, fits: IsHeader) -> bool:
    """Whether a cell has a list that could be the records, as a trace's row has its calls. It is then read as JSON."""
    rows = [row for row in sheet.first_rows()[:_MOST_LISTS] if any(cell.startswith(("{", "[")) for cell in row)]
    first = [(0, dict(zip(sheet.header, row, strict=False))) for row in rows]
    lists = _lists_in([item for _, item in first])
    if mapping.records:
        return plain_path(mapping.records) in lists
    return any(fits(list(flattened(record))) for path in lists for _, record, _ in _records(first, path, []))


def _likely(lists: tuple[str, ...], fitting: list[str], is_one_object: bool) -> list[str]:
    if not is_one_object and not fitting:
        return [TOP_LEVEL]
    outermost = [path for path in lists[1:] if not any(path.startswith(f"{other}.") for other in lists)]
    return fitting or outermost or [TOP_LEVEL]


def _top_items(values: Values) -> Iterator[tuple[int, Any]]:
    for line, value in values:
        if isinstance(value, dict) and _is_keyed(value):
            rows = list(next(iter(value.values())))
            if all(map(str.isdecimal, rows)):  # pandas writes a column at a time, by the rows' numbers
                value = [{column: cells[row] for column, cells in value.items()} for row in rows]
            else:
                value = [{"key": key} | item for key, item in value.items()]
        for item in value if isinstance(value, list) else [value]:
            if isinstance(item, dict):
                yield line, item
            elif item is not None:
                raise FileError(f"can't be read at line {line}: each record must be an object.")


def _is_keyed(value: dict[str, Any]) -> bool:
    """Whether it holds records under their ids, in place of a list."""
    parts = list(value.values())
    return len(parts) > 2 and all(isinstance(part, dict) and part and part.keys() == parts[0].keys() for part in parts)


def _lists_in(objects: list[Any]) -> list[str]:
    """The path of each list of objects. One inside another has no index in its path, as it is taken from every item."""
    found: dict[str, None] = {}
    level = [("", each) for each in objects]
    for _ in range(_DEEPEST_LIST):
        below = []
        for prefix, holder in level:
            for key, value in islice(holder.items(), MAX_COLUMNS):
                value = opened_up(value)
                if isinstance(value, dict):
                    below.append((f"{prefix}{key}.", value))
                elif isinstance(value, list) and value and isinstance(value[0], dict):
                    found[prefix + key] = None
                    below += [(f"{prefix}{key}.", item) for item in value[:20] if isinstance(item, dict)]
        level = below
    return list(found)[:_MOST_LISTS]


def _noting_broken_lists(items: Iterable[tuple[int, Any]], path: str, remarks: list[str]) -> Iterator[tuple[int, Any]]:
    """A cell whose JSON was cut short or edited has no records, and its row must not vanish without a word."""
    column = path.partition(".")[0]
    for line, item in items:
        cell = item.get(column)
        if isinstance(cell, str) and cell.strip() and isinstance(opened_up(cell), str) and len(remarks) < _MOST_LISTS:
            remarks.append(f"line {line} was left out, since its '{column[:80]}' can't be read as JSON")
        yield line, item


def _records(items: Iterable[tuple[int, Any]], path: str, named: list[str]) -> Iterator[Record]:
    for line, item in items:
        if path == TOP_LEVEL:
            yield line, item, {}
            continue
        asked = {name: value_at({OUTSIDE: item}, name) for name in named if name.startswith(f"{OUTSIDE}.")}
        outside = {name: as_cell(value) for name, value in asked.items() if value is not None}
        yield from ((line, record, cells) for record, cells in _within(item, path, OUTSIDE, outside))


def _within(value: Any, path: str, prefix: str, outside: dict[str, str]) -> Iterator[tuple[Any, dict[str, str]]]:
    """The records at a path, each with the cells of the objects that hold it."""
    value = opened_up(value)
    if isinstance(value, list):
        position, _, rest = path.partition(".")
        if position.isdecimal():
            value, path = [value_at(value, position)], rest
        for item in value:
            yield from _within(item, path, prefix, outside)
    elif isinstance(value, dict) and not path:
        yield value, outside
    elif isinstance(value, dict):
        for key in value:
            if path == key or path.startswith(f"{key}."):
                around = flattened({other: part for other, part in value.items() if other != key}, prefix)
                yield from _within(value[key], path[len(key) + 1 :], f"{prefix}.{key}", outside | around)


def _sheet(records: Iterator[Record], named: list[str], remarks: list[str]) -> Sheet:
    """The header has the paths of the first records. The rest are streamed, and a number under a new path is noted."""

    def cells_of(record: dict[str, Any], outside: dict[str, str]) -> dict[str, str]:
        cells = flattened(record) | outside
        for path in named:
            if path not in cells and (value := value_at(record, path)) is not None:
                cells[path] = as_cell(value)
        return cells

    flat = ((line, cells_of(record, outside)) for line, record, outside in records)
    first = list(islice(flat, LOOK_AHEAD))
    paths = list(dict.fromkeys(path for _, cells in first for path in cells))
    if len(paths) > MAX_COLUMNS:  # the shallowest are the likeliest to be wanted
        kept = set(sorted(paths, key=lambda path: (path not in named, path.count(".")))[:MAX_COLUMNS])
        paths = [path for path in paths if path in kept]
    is_all = len(first) < LOOK_AHEAD
    header = paths if is_all else list(dict.fromkeys(paths + named))
    known = set(header)

    def note_new_paths(line: int, cells: dict[str, str]) -> None:
        for path in cells.keys() - known:
            if len(remarks) < _MOST_LISTS and cells[path][:1].isdigit():
                known.add(path)
                remarks.append(f"'{path[:80]}' first appears on line {line}, so it is read only if you name it")

    def batches() -> Iterator[Batch]:
        some = first
        while some:
            yield [line for line, _ in some], [[cells.get(path, "") for path in header] for _, cells in some]
            some = list(islice(flat, BATCH))
            for line, cells in some:
                note_new_paths(line, cells)

    return Sheet(header, batches(), kind="JSON", remarks=remarks)
