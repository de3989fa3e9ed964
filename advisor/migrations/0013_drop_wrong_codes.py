from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [
        ("advisor", "0012_hold_rooms"),
    ]

    operations = [
        migrations.DeleteModel(
            name="WrongCode",
        ),
    ]
