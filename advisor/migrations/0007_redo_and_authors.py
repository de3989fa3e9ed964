"""Know an edit by its account, keep an undone one for a redo, and know who began a what-if."""

from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("advisor", "0006_search_more_of_each_record"),
    ]

    operations = [
        migrations.AddField(
            model_name="decision",
            name="what_if_author",
            field=models.CharField(blank=True, max_length=210),
        ),
        migrations.AddField(
            model_name="decision",
            name="what_if_token",
            field=models.CharField(blank=True, max_length=16),
        ),
        migrations.AddField(
            model_name="edit",
            name="after",
            field=models.JSONField(blank=True, null=True),
        ),
        migrations.AddField(
            model_name="edit",
            name="author",
            field=models.CharField(blank=True, max_length=210),
        ),
        migrations.AddField(
            model_name="edit",
            name="in_what_if",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="edit",
            name="made_at",
            field=models.DateTimeField(blank=True, null=True),
        ),
    ]
