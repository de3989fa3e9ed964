"""Decision files: TOML or JSON, to and from plain data."""

import io
import json
import re
import tomllib
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from typing import Any

import tomli_w

from advisor import catalogue
from advisor.core.document.inputs import nearest
from advisor.core.document.pilot_rows import PilotRows
from advisor.core.document.runs import Runs
from advisor.core.document.schema import Document, Sources
from advisor.core.document.stated_numbers import input_tables
from advisor.core.document.typed_numbers import quoted
from advisor.core.resolving.resolve import parse
from advisor.drafts import marks
from advisor.files.encoding import encoding_of
from advisor.files.errors import FileError
from advisor.files.json_values import depth
from advisor.files.mapping import in_a_decision_file, mapping_from_data

MAX_BYTES = 128 * 2**20  # with logged runs inline
MAX_TYPED_BYTES = 2 * 2**20  # without them
MAX_DEPTH = 20
_LOGGED_NUMBERS = re.compile(r'"[0-9 .e+-]{200,}"')


def read_bytes(path: Path) -> bytes:
    try:
        if path.stat().st_size > MAX_BYTES:
            raise FileError(f"The file is too large: the limit is {MAX_BYTES // 2**20} MB.")
        with path.open("rb") as file:
            return file.read(MAX_BYTES + 1)
    except OSError as error:
        raise FileError(f"The file can't be read: {error.strerror}.") from None


def loads(content: bytes, most_typed: int = MAX_TYPED_BYTES) -> Any:
    """The first character tells JSON from TOML, whatever the file is called."""
    if len(content) > MAX_BYTES:
        raise FileError(f"The file is too large: the limit is {MAX_BYTES // 2**20} MB.")
    encoding = encoding_of(io.BytesIO(content))
    try:
        text = content.decode(encoding)
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        raise FileError(f"Line {line} is not {encoding} text, as the rest is. Save the file as UTF-8.") from None
    if len(text) > most_typed and len(_LOGGED_NUMBERS.sub("", text)) > most_typed:
        raise FileError(f"The file is too large: the limit is {most_typed // 2**20} MB, logged runs aside.")
    if not text.strip():
        raise FileError("The file is empty.")
    if text.lstrip().startswith(("```", "//", "/*")):
        raise FileError("The file starts with a code fence or a comment that is not TOML's. Take that out.")
    is_json = bool(re.match(r'\s*(\{|\[\s*[\[{]\s*["\[{\]}])', text))
    text = re.sub(r"\r\n?", "\n", text)
    try:
        data = json.loads(text, object_pairs_hook=_without_twins) if is_json else tomllib.loads(text)
    except RecursionError:
        data = None
    except ValueError as error:
        raise FileError(f"The file is not valid {'JSON' if is_json else 'TOML'}: {error}.") from None
    if data is None or depth(data) > MAX_DEPTH:
        raise FileError(f"The file is nested too deeply: the limit is {MAX_DEPTH} levels.")
    return data


def _without_twins(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    table: dict[str, Any] = {}
    for key, value in pairs:
        if key in table:
            raise ValueError(f"the key '{key[:80]}' is given twice")
        table[key] = value
    return table


def dumps(given: dict[str, Any], as_json: bool = False) -> str:
    return json.dumps(given, indent=2, ensure_ascii=False) + "\n" if as_json else tomli_w.dumps(given)


def with_runs(given: dict[str, Any], change: Callable[[Any], Any]) -> dict[str, Any]:
    """A copy of a valid document with each step's `runs` passed through `change`."""

    def option_with_runs(option: dict[str, Any]) -> dict[str, Any]:
        steps = [
            step | {"runs": change(step["runs"])} if step.get("runs") else step for step in option.get("steps") or []
        ]
        return option | {"steps": steps} if steps else option

    options = [option_with_runs(option) for option in given.get("options") or []]
    return given | {"options": options} if options else given


def with_pilot_results(given: dict[str, Any], change: Callable[[Any], Any]) -> dict[str, Any]:
    """A copy of a valid document with each batch's `results` passed through `change`."""

    def changed(table: dict[str, Any]) -> dict[str, Any]:
        own = {"results": change(table["results"])} if table.get("results") else {}
        return table | own | ({"batches": list(map(changed, table["batches"]))} if table.get("batches") else {})

    return given | {"pilot": changed(given["pilot"])} if given.get("pilot") else given


def load_decision(path: str | Path, changes: Mapping[str, Any] | None = None) -> Document:
    """A decision file, in TOML or JSON, ready for `assess`. Raises a ValueError that names the cause.

    `changes` are values to use in place of the file's, by keys such as "options.Agent.build_hours".
    """
    given, document, _ = open_decision(Path(path))
    if not changes:
        return document
    tables = {str(name): at for at, name, _ in input_tables(document)}
    for name, value in changes.items():
        owner, _, key = name.rpartition(".")
        if owner not in tables:
            raise ValueError(f"{quoted(name)} names no table of this decision. {nearest(owner, tables, 'tables')}")
        table = given
        for part in tables[owner]:
            table = table.setdefault(part, {}) if isinstance(part, str) else table[part]  # type: ignore[index]
        marks.state(table, key, value)
    if "guesses" in given:
        given["guesses"] = [name for name in given["guesses"] if name not in changes]
    return open_decision(Path(path), given)[1]


def open_decision(path: Path, given: Any = None) -> tuple[dict[str, Any], Document, list[str]]:
    """A file as plain data and as a Document, with its logs' warnings. Logs are found relative to the file.

    Pass `given` when the file has been loaded already. Raises FileError or DocumentError.
    """
    given = loads(read_bytes(path)) if given is None else given
    logs: dict[tuple[str, str], Any] = {}
    warnings: list[str] = []

    def runs(mapping: dict[str, Any], name: str) -> Runs:
        from advisor.runlogs import VOCABULARY, read_logs  # slow to load, and most documents never need it

        if (key := (name, repr(mapping))) not in logs:
            try:
                logs[key] = read_logs([path.parent / name], mapping=mapping_from_data(mapping, VOCABULARY))
            except FileError as error:
                raise ValueError(f"names a log that can't be read. {in_a_decision_file(error)}") from None
        return logs[key].runs

    def pilot(mapping: dict[str, Any], name: str) -> PilotRows:
        from advisor.pilots import VOCABULARY, read_pilot

        try:
            results = read_pilot([path.parent / name], mapping_from_data(mapping, VOCABULARY))
        except FileError as error:
            raise ValueError(f"names results that can't be read. {in_a_decision_file(error)}") from None
        warnings.extend(results.warnings)
        return results.rows

    def sources(mapping: dict[str, Any]) -> Sources:
        return Sources(catalogue.listing, partial(runs, mapping), pilot=partial(pilot, mapping), mapped=sources)

    document = parse(given, sources({}))
    return given, document, [*(warning for log in logs.values() for warning in log.warnings), *warnings]
