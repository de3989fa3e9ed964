"""A record as files for other tools. Markdown and the workbook show its latest revision."""

from collections.abc import Callable
from dataclasses import dataclass

from advisor.exports.file_names import slug
from advisor.exports.madr import madr
from advisor.exports.workbook import workbook
from advisor.records.data import RecordFile


@dataclass(frozen=True)
class Format:
    ending: str
    content_type: str
    write: Callable[[RecordFile], bytes]


FORMATS = {
    "madr": Format("md", "text/markdown; charset=utf-8", lambda record: madr(record).encode()),
    "xlsx": Format("xlsx", "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet", workbook),
    "json": Format("json", "application/json", lambda record: f"{record.model_dump_json(indent=1)}\n".encode()),
}


def file_name(number: int, record: RecordFile, kind: str) -> str:
    return f"{number:04d}-{slug(record.latest.title)}.{FORMATS[kind].ending}"
