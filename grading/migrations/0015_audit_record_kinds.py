"""Until now, only its wording told what kind of change an audit record was."""

from django.apps.registry import Apps
from django.db import migrations, models
from django.db.backends.base.schema import BaseDatabaseSchemaEditor

WORDINGS = {
    "member_added": "^Added as",
    "email_changed": "^(Changed|Updated from a class list).*email",
    "pause_lifted": "^Lifted a pause on signing in$",
}


def read_kinds(apps: Apps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    records = apps.get_model("grading", "AuditRecord").objects.using(schema_editor.connection.alias)
    for kind, wording in WORDINGS.items():
        records.filter(member__isnull=False, text__regex=wording).update(kind=kind)


class Migration(migrations.Migration):
    dependencies = [("grading", "0014_archived_courses_and_discarded_regrades")]
    operations = [
        migrations.AddField(
            model_name="auditrecord",
            name="kind",
            field=models.CharField(
                blank=True,
                choices=[
                    ("member_added", "Member Added"),
                    ("email_changed", "Email Changed"),
                    ("pause_lifted", "Pause Lifted"),
                ],
                db_default="",
                default="",
                max_length=20,
            ),
        ),
        migrations.RunPython(read_kinds, migrations.RunPython.noop),
    ]
