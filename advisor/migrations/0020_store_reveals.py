import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("advisor", "0019_link_a_step_to_its_board")]

    operations = [
        migrations.AddField(model_name="round", name="reveals", field=models.JSONField(default=list)),
        migrations.AddField(model_name="round", name="taken", field=models.CharField(blank=True, max_length=100)),
        migrations.CreateModel(
            name="LateObjection",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("objection", models.TextField()),
                ("signed", models.BooleanField(default=False)),
                (
                    "guest",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="late_objections", to="advisor.guest"
                    ),
                ),
                (
                    "round",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="late_objections", to="advisor.round"
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("round", "guest"), name="one_late_objection_for_each_guest")
                ],
            },
        ),
    ]
