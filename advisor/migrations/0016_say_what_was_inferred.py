"""Write down what the first two methods inferred of each record, and lay its flat month out for the portfolio."""

from typing import Any

from django.db import migrations
from django.utils import timezone

Content = dict[str, Any]


def shows_it_running(month: Content) -> bool:
    has_run = any(month.get(key) is not None for key in ("model_bill", "handoffs", "runs"))
    return has_run or (month.get("volume") is not None and not month.get("build_hours"))


def progress_of(chosen: str, months: list[Content]) -> Content:
    """An option was taken to be built, and live, from the first of its months that showed it running."""
    running = [month for month in months if month.get("option") in (None, chosen) and shows_it_running(month)]
    if not running:
        return {}
    first = min(running, key=lambda month: month["month"])
    return {"went_live": first["month"], "build_finished": True, "option_id": first.get("option_id") or chosen}


def gained_before(record: Any, by_number: dict[int, Any], once_accepted: dict[int, Any]) -> tuple[float, float]:
    """The saving and the hours of each predecessor that it builds on."""
    saving, hours, seen = 0.0, 0.0, {record.pk}
    currency = record.currency
    while record.baseline != "today" and record.supersedes_id and record.supersedes_id not in seen:
        record = by_number[record.supersedes_id]
        seen.add(record.pk)
        if record.pk in once_accepted:
            saving += (record.monthly_saving or 0) if record.currency == currency else 0
            hours += record.hours_freed or 0
    return saving, hours


def fill_in(apps: Any, schema_editor: Any) -> None:
    alias = schema_editor.connection.alias
    records, revisions, steps = (
        apps.get_model("advisor", name).objects.using(alias) for name in ("Record", "Revision", "CalendarStep")
    )
    accepted_at = dict(revisions.filter(status="accepted").order_by("-number").values_list("record_id", "saved_at"))
    by_number = records.defer("words").in_bulk()
    for pk, record in by_number.items():
        progress = progress_of(record.chosen, [actual.content for actual in record.actuals.all()])
        saving, hours = gained_before(record, by_number, accepted_at)
        records.filter(pk=pk).update(progress=progress, earlier_saving=saving, earlier_hours_freed=hours)
        if pk in accepted_at:
            start = progress.get("went_live") or f"{timezone.localtime(accepted_at[pk]):%Y-%m}"
            steps.create(
                record_id=pk, month=start, cash=record.cash or 0, hours_freed=(record.hours_freed or 0) + hours
            )


class Migration(migrations.Migration):
    dependencies = [
        ("advisor", "0015_keep_progress_and_months"),
    ]

    operations = [migrations.RunPython(fill_in, migrations.RunPython.noop)]
