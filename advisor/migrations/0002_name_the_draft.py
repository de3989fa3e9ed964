from django.db import migrations, models


class Migration(migrations.Migration):
    """Renames two fields in Python alone. Their columns keep their names, so no row is touched."""

    dependencies = [("advisor", "0001_initial")]

    operations = [
        migrations.SeparateDatabaseAndState(
            state_operations=[
                migrations.RenameField("decision", "working", "draft"),
                migrations.AlterField("decision", "draft", models.JSONField(db_column="working")),
                migrations.RenameField("decision", "pinned", "draft_before_what_if"),
                migrations.AlterField(
                    "decision", "draft_before_what_if", models.JSONField(blank=True, db_column="pinned", null=True)
                ),
            ]
        ),
    ]
