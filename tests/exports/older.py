"""Records that earlier releases exported, under the first two methods."""

import gzip
from pathlib import Path

from advisor.records.data import RecordFile

_RELEASES = Path(__file__).parents[1] / "releases"
OLDER = {"first": RecordFile.model_validate_json((_RELEASES / "1/record.json").read_bytes())} | {
    f"second-{path.name.partition('.')[0]}": RecordFile.model_validate_json(gzip.decompress(path.read_bytes()))
    for path in sorted(_RELEASES.glob("2/exports/*.json.gz"))
}
