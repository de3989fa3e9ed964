"""How a revision is stored: its logs by name, and all but the first as its difference from an earlier one."""

from typing import Any

import orjson
import zstandard

from advisor.drafts.decision_file import with_pilot_results, with_runs
from advisor.models.pilots import PilotNumbers
from advisor.models.run_logs import RunLog
from advisor.records.data import RevisionData

_LEVEL = 15


def with_logs_named(data: RevisionData) -> str:
    """Its JSON. Each log's numbers are stored once, for every revision and draft that has them."""
    document = with_runs(data.document, lambda runs: RunLog.keep_inline(runs) if isinstance(runs, dict) else runs)
    return data.model_copy(update={"document": with_pilot_results(document, PilotNumbers.keep)}).model_dump_json()


def with_logs_inline(text: bytes | str) -> dict[str, Any]:
    content: dict[str, Any] = orjson.loads(text)
    document = with_runs(content["document"], lambda runs: RunLog.inline(runs) if isinstance(runs, str) else runs)
    return content | {"document": with_pilot_results(document, PilotNumbers.inline)}


def difference(text: str, base: str) -> bytes:
    return zstandard.ZstdCompressor(_LEVEL, _as_dictionary(base), write_checksum=True).compress(text.encode())


def applied(stored_difference: bytes, base: str) -> bytes:
    return zstandard.ZstdDecompressor(_as_dictionary(base)).decompress(stored_difference)


def _as_dictionary(base: str) -> zstandard.ZstdCompressionDict:
    return zstandard.ZstdCompressionDict(base.encode(), zstandard.DICT_TYPE_RAWCONTENT)
