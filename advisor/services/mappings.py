"""Remember a mapping once it has been used, for later files with the same headers."""

import hashlib
from collections.abc import Sequence
from dataclasses import replace
from typing import IO

from advisor.files.errors import FileError
from advisor.files.fingerprint import fingerprint
from advisor.files.mapping import FileMapping, Vocabulary, mapping_from_data, mapping_to_data
from advisor.models import RememberedMapping
from advisor.pilots.vocabulary import FILES


def headers_of(files: Sequence[IO[bytes]]) -> str:
    """One digest for them all. Empty when any of them has no headers."""
    found = {fingerprint(file) for file in files}
    return "" if "" in found else hashlib.sha256(" ".join(sorted(found)).encode()).hexdigest()


def recall(kind: str, headers: str, vocabulary: Vocabulary) -> FileMapping:
    stored = RememberedMapping.objects.filter(kind=kind, headers=headers).first()
    try:
        return mapping_from_data(stored.mapping, vocabulary) if stored else FileMapping()
    except FileError:  # it names a column that this release no longer has
        return FileMapping()


def remember(kind: str, headers: str, said: FileMapping) -> None:
    """A rate, and how the files stand to each other, are true of one upload only."""
    differences = {title: meaning for title, meaning in said.differences.items() if title != FILES}
    lasting = mapping_to_data(replace(said, dollar_rate=None, differences=differences))
    if headers and lasting:
        RememberedMapping.objects.update_or_create(kind=kind, headers=headers, defaults={"mapping": lasting})
    else:
        RememberedMapping.objects.filter(kind=kind, headers=headers).delete()
