import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("advisor", "0014_mark_origins"),
    ]

    operations = [
        migrations.CreateModel(
            name="CalendarStep",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("month", models.CharField(max_length=7)),
                ("cash", models.FloatField()),
                ("hours_freed", models.FloatField()),
            ],
        ),
        migrations.CreateModel(
            name="Outturn",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("month", models.CharField(max_length=7)),
                ("cash", models.FloatField()),
                ("hours_freed", models.FloatField()),
                ("forecast_cash", models.FloatField()),
                ("forecast_hours_freed", models.FloatField()),
            ],
        ),
        migrations.RemoveIndex(
            model_name="record",
            name="record_totals",
        ),
        migrations.AddField(
            model_name="record",
            name="earlier_hours_freed",
            field=models.FloatField(default=0),
        ),
        migrations.AddField(
            model_name="record",
            name="earlier_saving",
            field=models.FloatField(default=0),
        ),
        migrations.AddField(
            model_name="record",
            name="grown_cash",
            field=models.FloatField(null=True),
        ),
        migrations.AddField(
            model_name="record",
            name="grown_hours_freed",
            field=models.FloatField(null=True),
        ),
        migrations.AddField(
            model_name="record",
            name="progress",
            field=models.JSONField(default=dict),
        ),
        migrations.AddIndex(
            model_name="record",
            index=models.Index(
                condition=models.Q(("status", "accepted"), ("archived", False)),
                fields=[
                    "currency",
                    "is_new_product",
                    "model_shares",
                    "cash",
                    "model_bill",
                    "hours_freed",
                    "ceiling",
                    "monthly_cost",
                    "monthly_saving",
                    "earlier_saving",
                    "earlier_hours_freed",
                    "status",
                    "archived",
                ],
                name="record_totals",
            ),
        ),
        migrations.AddField(
            model_name="calendarstep",
            name="record",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="calendar_steps", to="advisor.record"
            ),
        ),
        migrations.AddField(
            model_name="outturn",
            name="record",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="outturns", to="advisor.record"
            ),
        ),
    ]
