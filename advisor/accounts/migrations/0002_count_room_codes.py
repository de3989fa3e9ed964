from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("accounts", "0001_initial"),
    ]

    operations = [
        migrations.AddField(
            model_name="signinattempt",
            name="is_room_code",
            field=models.BooleanField(default=False),
        ),
    ]
