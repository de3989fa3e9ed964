"""The rows of a board, from a pasted list: a step to a line, or a spreadsheet's cells with their minutes and shares."""

import csv
import re

from advisor.core.document.board import MAX_ROWS, Row
from advisor.core.document.inputs import inputs_of
from advisor.core.document.typed_numbers import quoted
from advisor.core.questions.rule import NEEDS
from advisor.drafts.draft import Draft
from advisor.drafts.field_text import from_text

_BULLET = re.compile(r"^\s*(?:[-*•–]|\d{1,2}[.)])\s+")
_AMOUNT = r"[\d.]*\d(?:\s*(?:to|-|–)\s*[\d.]*\d)?\s*(?:%|m|mins?|minutes?)?"
_AFTER_A_NAME = re.compile(rf"(.*?\D)\s*[,:]\s*({_AMOUNT})(?:\s*,\s*({_AMOUNT}))?", re.IGNORECASE)
_IN_BRACKETS = re.compile(rf"(.*?\S)\s*\(\s*({_AMOUNT})(?:\s*[,;]\s*({_AMOUNT})[a-z ]*)?\s*\)[.;]?", re.IGNORECASE)
_HEADERS = {
    "name": r"step|name|task|activity|description",
    "minutes": r"min|time|duration",
    "share": r"share|%|percent|often|frequency",
    "needs": r"needs?\b",
}
_KEYS = ("name", "minutes", "share", "needs")


def read_rows(text: str) -> list[Draft]:
    """Raises ValueError with a sentence, which names the row."""
    lines = [cells for cells in _cells(text) if any(cells)]
    columns = _columns(lines[0]) if lines else None
    lines = lines[1:] if columns else lines
    if not lines:
        raise ValueError("Type or paste the steps, one to a line.")
    if columns is None:
        is_numbered = all(len(cells) > 1 and cells[0].rstrip(".").isdecimal() for cells in lines)
        columns = {key: position + is_numbered for position, key in enumerate(_KEYS)}
    texts = [{key: cells[at] for key, at in columns.items() if at < len(cells) and cells[at]} for cells in lines]
    if len(texts) > 1 and texts[-1].get("name", "").casefold() in ("total", "sum"):
        texts.pop()
    if len(texts) > MAX_ROWS:
        name = quoted(texts[MAX_ROWS].get("name", ""))
        raise ValueError(f"{name} is row {MAX_ROWS + 1}, and a board has at most {MAX_ROWS}. Join some of them.")
    are_fractions = _are_fractions([row["share"] for row in texts if "share" in row])
    return [_row(row, number, are_fractions) for number, row in enumerate(texts, 1)]


def _cells(text: str) -> list[list[str]]:
    """A name may have a comma in it, so commas part only the amounts at the end of a line, unless there is a header."""
    lines = text.replace("\ufeff", "").splitlines()
    first = next((line for line in lines if line.strip()), "")
    if "\t" in text:
        rows = list(csv.reader(text.replace("\ufeff", "").splitlines(keepends=True), delimiter="\t"))
    elif first.lstrip().startswith("|"):
        rows = [line.strip().strip("|").split("|") for line in lines if re.search(r"[^|:\-\s]", line)]
    elif re.search(r";\s*\d[^()\n]*$", text, re.MULTILINE) or _columns(first.split(";")):
        rows = list(csv.reader(lines, delimiter=";"))
    elif _columns(first.split(",")):
        rows = list(csv.reader(lines))
    else:
        found = ((line, _amounts_after(line.strip())) for line in lines)
        rows = [[cell or "" for cell in match.groups()] if match else [line] for line, match in found]
    return [[" ".join(cell.split()) for cell in row] for row in rows]


def _amounts_after(line: str) -> re.Match[str] | None:
    """A bare number in brackets, as in "Appeal (2)", is a part of the name."""
    in_brackets = _IN_BRACKETS.fullmatch(line)
    return in_brackets if in_brackets and not in_brackets[2][-1].isdigit() else _AFTER_A_NAME.fullmatch(line)


def _columns(cells: list[str]) -> dict[str, int] | None:
    """None unless these cells are a header."""
    if len(cells) < 2 or any(re.search(r"\d", cell) for cell in cells):
        return None
    found: dict[str, int] = {}
    for key in ("share", "minutes", "needs", "name"):
        fits = (at for at, cell in enumerate(cells) if re.search(_HEADERS[key], cell, re.IGNORECASE))
        if (position := next((at for at in fits if at not in found.values()), None)) is not None:
            found[key] = position
    for cell in cells if "name" in found else ():
        if re.search(r"\b(hours?|hrs?|h|seconds?|secs?|s)\b", cell, re.IGNORECASE):
            raise ValueError(f"The column {quoted(cell)} is not in minutes. Convert it, and call it Minutes.")
    return found if "name" in found and len(found) > 1 else None


def _are_fractions(shares: list[str]) -> bool:
    """A spreadsheet's unformatted share is 0.2. Where any has a % or is above 1, they are all percentages."""
    return all(re.fullmatch(r"0?[.,]\d+|[01]|1[.,]0*", share) for share in shares)


def _row(texts: dict[str, str], number: int, are_fractions: bool) -> Draft:
    name, inputs = _BULLET.sub("", texts.get("name", "")), inputs_of(Row)
    if not name:
        raise ValueError(f"Row {number} has no name.")
    if "share" in texts and are_fractions:
        texts["share"] = f"{float(texts['share'].replace(',', '.')) * 100:.10g}"
    if "share" not in texts and texts.get("minutes", "").endswith("%"):
        texts["share"] = texts.pop("minutes")
    if texts.get("needs", "").casefold() not in NEEDS:
        texts.pop("needs", None)
    row: Draft = {}
    for key, text in (texts | {"name": name}).items():
        try:
            row[key] = from_text(inputs[key], text.casefold() if key == "needs" else text)
        except ValueError as error:
            raise ValueError(f"In the row {quoted(name)}, “{inputs[key].label}” {str(error).rstrip('.')}.") from None
    return row
