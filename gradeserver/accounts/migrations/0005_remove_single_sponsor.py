from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("accounts", "0004_find_sponsors")]

    operations = [migrations.RemoveField(model_name="user", name="sponsor")]
