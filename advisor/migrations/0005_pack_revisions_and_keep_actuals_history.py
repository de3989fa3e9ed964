import django.db.models.deletion
from django.db import migrations, models

PROTECT = django.db.models.deletion.PROTECT


class Migration(migrations.Migration):
    dependencies = [
        ("advisor", "0004_remember_submissions"),
    ]

    operations = [
        # The column keeps its name, and the revisions that are in it stay as they are.
        migrations.SeparateDatabaseAndState(
            state_operations=[
                migrations.RenameField(model_name="revision", old_name="content", new_name="whole"),
                migrations.AlterField(model_name="revision", name="whole", field=models.TextField(db_column="content")),
            ]
        ),
        migrations.AddField(
            model_name="revision",
            name="base",
            field=models.ForeignKey(null=True, on_delete=PROTECT, related_name="+", to="advisor.revision"),
        ),
        migrations.AddField(model_name="revision", name="difference", field=models.BinaryField(null=True)),
        migrations.AddField(
            model_name="revision",
            name="supersedes",
            field=models.ForeignKey(null=True, on_delete=PROTECT, related_name="+", to="advisor.record"),
        ),
        migrations.CreateModel(
            name="ActualChange",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("month", models.CharField(max_length=7)),
                ("before", models.JSONField(null=True)),
                ("after", models.JSONField(null=True)),
                ("actor", models.CharField(blank=True, max_length=200)),
                ("at", models.DateTimeField(auto_now_add=True)),
                ("record", models.ForeignKey(on_delete=PROTECT, related_name="actual_changes", to="advisor.record")),
            ],
            options={"ordering": ["-pk"]},
        ),
    ]
