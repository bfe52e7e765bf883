import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("accounts", "0002_wrong_password"), ("grading", "0001_initial")]

    operations = [
        migrations.AddField(
            model_name="signinlink",
            name="course",
            field=models.ForeignKey(
                help_text="That emailed it.",
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="+",
                to="grading.course",
            ),
        ),
        migrations.AddField(
            model_name="user",
            name="sponsors",
            field=models.ManyToManyField(
                editable=False,
                help_text="The teachers who have let in whoever knows the present password.",
                related_name="+",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.AlterField(
            model_name="signinlink",
            name="mail",
            field=models.CharField(
                blank=True,
                choices=[
                    ("waiting", "Waiting"),
                    ("sent", "Sent"),
                    ("failed", "Failed"),
                    ("refused", "Refused"),
                ],
                max_length=10,
            ),
        ),
    ]
