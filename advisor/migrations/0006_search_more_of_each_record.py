from typing import Any

import orjson
from django.db import migrations

from advisor.records.search import searched_words


def fill_in(apps: Any, schema_editor: Any) -> None:
    """Each record's words, and on its revisions the record that it supersedes."""
    alias = schema_editor.connection.alias
    records = apps.get_model("advisor", "Record").objects.using(alias)
    revisions = apps.get_model("advisor", "Revision").objects.using(alias)
    for number, predecessor in list(records.values_list("pk", "supersedes_id")):
        own = revisions.filter(record_id=number)
        if predecessor:
            own.update(supersedes_id=predecessor)
        if latest := own.order_by("-number").values_list("whole", flat=True).first():
            records.filter(pk=number).update(words=searched_words(orjson.loads(latest)))


class Migration(migrations.Migration):
    dependencies = [
        ("advisor", "0005_pack_revisions_and_keep_actuals_history"),
    ]

    operations = [migrations.RunPython(fill_in, migrations.RunPython.noop)]
