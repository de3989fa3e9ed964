"""Every key of an exported record, damaged in turn."""

import json

from django.core.files.uploadedfile import SimpleUploadedFile

from advisor.core.document.schema import DocumentError
from advisor.examples import example
from advisor.files.errors import FileError
from advisor.models import Record
from advisor.records.reading import read_record

MISSING = object()


def paths_in(node, path=()):
    """Every key, and the first item of every list."""
    if isinstance(node, dict):
        items = node.items()
    elif isinstance(node, list):
        items = enumerate(node[:1])
    else:
        return
    for key, value in items:
        yield (*path, key)
        if key != "index":  # of the workings: hundreds of keys, all alike
            yield from paths_in(value, (*path, key))


def damaged(original, path, damage):
    *within, key = path
    node = exported = json.loads(original)
    for step in within:
        node = node[step]
    if damage is MISSING:
        del node[key]
    else:
        node[key] = damage
    return json.dumps(exported)


def upload(client, text):
    Record.objects.update(archived=True)  # or the import would be recognised
    return client.post("/", {"open": "", "file": SimpleUploadedFile("r.json", text.encode())})


def test_a_damaged_export_is_refused_or_else_opens_everywhere(client, saved_record):
    given = example("payments")
    given["models"]["default"] = {"catalogue": "openai/gpt-4o"}
    original = client.get(f"/records/{saved_record(given, chosen='Agent').pk}/export/json/").content
    opened = set()
    for path in paths_in(json.loads(original)):
        for damage in (None, "text", MISSING):
            text = damaged(original, path, damage)
            try:
                as_read = read_record(json.loads(text)).model_dump_json()
            except (FileError, DocumentError):
                continue
            if as_read in opened:  # such as a null and a missing key, which are often read alike
                continue
            opened.add(as_read)
            response = upload(client, text)
            assert response.status_code in (302, 400), (path, damage)
            if response.status_code == 302:
                for page in ("", "revisions/1/memo/", "actuals/", "export/madr/", "export/xlsx/"):
                    assert client.get(response.url + page).status_code == 200, (path, damage, page)
    assert opened


def test_the_page_names_the_key_for_which_an_export_is_refused(client, saved_record):
    original = client.get(f"/records/{saved_record().pk}/export/json/").content
    response = upload(client, damaged(original, ("revisions", 0, "results", "best"), MISSING))
    assert response.status_code == 400
    assert "revisions.0.results.best is not valid" in response.text
