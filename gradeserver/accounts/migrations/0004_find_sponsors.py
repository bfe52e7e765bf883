from django.db import migrations
from django.db.backends.base.schema import BaseDatabaseSchemaEditor
from django.db.migrations.state import StateApps


def find_sponsors(apps: StateApps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    """Besides an account's one sponsor, the creator of each course that lets it in and has no other teacher."""
    users, places = apps.get_model("accounts", "User"), apps.get_model("grading", "Membership")
    alias, sponsorships = schema_editor.connection.alias, users.sponsors.through
    members = places.objects.using(alias)
    teachers = members.filter(role="teacher")
    alone = teachers.filter(seat=1).exclude(course__in=teachers.exclude(seat=1).values("course"))
    creators = dict(alone.values_list("course", "user"))
    entered = members.filter(locked=False).exclude(user__origin="own").values_list("user", "course")
    pairs = {(user, creators[course]) for user, course in entered if course in creators}
    pairs |= set(users.objects.using(alias).exclude(sponsor=None).values_list("pk", "sponsor"))
    sponsorships.objects.using(alias).bulk_create(
        sponsorships(from_user_id=user, to_user_id=teacher) for user, teacher in pairs
    )


class Migration(migrations.Migration):
    dependencies = [("accounts", "0003_sponsors_and_course_mail")]

    operations = [migrations.RunPython(find_sponsors, migrations.RunPython.noop)]
