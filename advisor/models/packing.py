"""How a revision is stored: its logs by name, and all but the first as its difference from an earlier one."""

import sys
from typing import Any

import orjson

from advisor.drafts.decision_file import with_pilot_results, with_runs
from advisor.models.stored_numbers import PilotNumbers, RunLog, with_numbers_inline
from advisor.records.data import RevisionData

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

_OPTIONS: dict[int, int] = {zstd.CompressionParameter.compression_level: 15, zstd.CompressionParameter.checksum_flag: 1}


def with_logs_named(data: RevisionData) -> str:
    """Its JSON. Each log's numbers are stored once, for every revision and draft that has them."""
    document = with_runs(data.document, RunLog.named)
    return data.model_copy(update={"document": with_pilot_results(document, PilotNumbers.named)}).model_dump_json()


def with_logs_inline(text: bytes | str) -> dict[str, Any]:
    content: dict[str, Any] = orjson.loads(text)
    return content | {"document": with_numbers_inline(content["document"])}


def difference(text: str, base: str) -> bytes:
    return zstd.compress(text.encode(), options=_OPTIONS, zstd_dict=_as_dictionary(base))


def applied(stored_difference: bytes, base: str) -> bytes:
    return zstd.decompress(stored_difference, zstd_dict=_as_dictionary(base))


def _as_dictionary(base: str) -> zstd.ZstdDict:
    return zstd.ZstdDict(base.encode(), is_raw=True)
