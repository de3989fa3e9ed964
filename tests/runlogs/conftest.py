import json

import pytest

from advisor.runlogs import read_logs


@pytest.fixture
def read(tmp_path):
    """Read files made of bytes, of text, or of a list of objects, one to a line."""

    def read_them(*contents, **options):
        paths = []
        for number, content in enumerate(contents, 1):
            if isinstance(content, list):
                content = "".join(f"{json.dumps(row)}\n" for row in content)
            paths.append(tmp_path / f"log{number}")
            paths[-1].write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_logs(paths, **options)

    return read_them


@pytest.fixture
def calls():
    """A log's runs, each as a list of (input, output, read, written)."""

    def listed(log):
        runs = log.runs
        columns = (runs.input_tokens, runs.output_tokens, runs.cache_read_tokens, runs.cache_write_tokens)
        every = list(zip(*(column.tolist() for column in columns), strict=True))
        return [every[start : start + turns] for start, turns in zip(runs.starts, runs.turns, strict=True)]

    return listed
