from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("advisor", "0016_say_what_was_inferred"),
    ]

    operations = [
        migrations.CreateModel(
            name="RememberedMapping",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("kind", models.CharField(max_length=10)),
                ("headers", models.CharField(max_length=64)),
                ("mapping", models.JSONField()),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("kind", "headers"), name="one_mapping_for_each_layout")
                ],
            },
        ),
    ]
