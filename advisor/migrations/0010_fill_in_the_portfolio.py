from typing import Any

from django.db import migrations

from advisor.models import packing
from advisor.records.data import ActualData, RevisionData
from advisor.records.holding import forecast, outturn


def fill_in(apps: Any, schema_editor: Any) -> None:
    """From each record's latest revision and its actuals. No revision changes."""
    model = apps.get_model("advisor", "Record")
    records, columns = model.objects.using(schema_editor.connection.alias), {field.name for field in model._meta.fields}
    for record in list(records.only("pk")):
        latest = record.revisions.order_by("-number").first()
        if latest is None:
            continue
        text = packing.applied(bytes(latest.difference), latest.base.whole) if latest.base else latest.whole
        data = RevisionData.model_validate(packing.with_logs_inline(text))
        actuals = [ActualData.model_validate(actual.content) for actual in record.actuals.all()]
        values = forecast(data) | outturn(data, actuals)
        records.filter(pk=record.pk).update(**{key: value for key, value in values.items() if key in columns})


class Migration(migrations.Migration):
    dependencies = [
        ("advisor", "0009_hold_the_portfolio"),
    ]

    operations = [migrations.RunPython(fill_in, migrations.RunPython.noop)]
