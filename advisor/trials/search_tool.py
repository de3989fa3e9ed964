"""A table of the team's records, as a tool that can only search it."""

import json
import re
from dataclasses import dataclass
from typing import IO

from advisor.files.errors import FileError
from advisor.files.verbatim_rows import read_rows
from advisor.trials.conversation import Tool
from advisor.trials.refusal import TrialRefused
from advisor.trials.replies import plain

MAX_ROWS, ROWS_RETURNED, LONGEST_RESULT = 50_000, 5, 4000


@dataclass(frozen=True)
class Table:
    name: str
    header: list[str]
    rows: list[list[str]]

    @property
    def tool_name(self) -> str:
        """Providers take only these characters, and 64 of them."""
        return f"search_{re.sub(r'[^A-Za-z0-9_]', '_', self.name)}"[:64]

    def as_tool(self) -> Tool:
        texts = [plain(" ".join(row)) for row in self.rows]

        def search(query: str) -> str:
            """The rows with the most of its words. A whole cell beats part of one, so that id 7 comes before 17."""
            words = {word.strip("\"',.?:;") for word in plain(query).split()[:20]} - {""}
            counts = [sum(word in text for word in words) for text in texts]
            most = max(counts, default=0)
            if not most:
                return "No row matches."
            best = [row for row, count in zip(self.rows, counts, strict=True) if count == most]
            whole = words | {plain(query)}
            best.sort(key=lambda row: -sum(cell.strip().casefold() in whole for cell in row))
            shown = [dict(zip(self.header, row, strict=False)) for row in best[:ROWS_RETURNED]]
            more = f"\n{len(best) - len(shown)} more rows match." if len(best) > len(shown) else ""
            return "\n".join(json.dumps(row, ensure_ascii=False) for row in shown)[:LONGEST_RESULT] + more

        columns = ", ".join(self.header)[:500]
        return Tool(self.tool_name, f"Search the table of {self.name} by words. Its columns are {columns}.", search)


def read_table(name: str, file_name: str, file: IO[bytes]) -> Table:
    """Raises TrialRefused."""
    try:
        header, rows = read_rows(file, lambda row: any(cell.strip() for cell in row), MAX_ROWS)
    except FileError as error:
        raise TrialRefused(f"{file_name} {error}") from None
    return Table(name, header, [row for _, row in rows])
