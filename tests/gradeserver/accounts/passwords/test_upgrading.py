"""A site from when an account had at most one sponsor."""

import pytest

EARLIER = """
from django.db import connection
from django.db.migrations.executor import MigrationExecutor

targets = [("accounts", "0002_wrong_password"), ("api", "0002_launches_and_events")]
model = MigrationExecutor(connection).migrate(targets).apps.get_model
users, places = model("accounts.User").objects, model("grading.Membership").objects
def user(name, **fields):
    return users.create(username=name, **fields)
def course(teachers, students, locked=()):
    made = model("grading.Course").objects.create(title="Earlier")
    for seat, each in enumerate([*teachers, *students, *locked], start=1):
        role = "teacher" if each in teachers else "student"
        places.create(course=made, user=each, role=role, seat=seat, locked=each in locked)
    return made

ada, bob = user("ada", is_staff=True), user("bob", is_staff=True)
handed, mailed = user("handed", origin="course", sponsor=ada), user("mailed", origin="course")
joined, shared, new = user("joined", origin="joined"), user("shared", origin="course"), user("new")
first = course([ada], [handed, mailed, joined, new])
course([bob], [joined], locked=[handed])
course([ada, bob], [shared])
model("accounts.SignInLink").objects.create(user=new, mail="sent", expires_at="2031-01-01T00:00Z")
for text in ["Added as student", "Changed given name, email", "Updated from a class list: email, sections",
             "Changed role to teacher", "Lifted a pause on signing in"]:
    model("grading.AuditRecord").objects.create(course=first, member=places.get(user=new), text=text)
webhook = model("api.Webhook").objects.create(course=first, owner=ada, url="https://hooks.example/")
model("api.Delivery").objects.create(webhook=webhook, outcome="HTTP 503", created_at="2026-01-01T00:00Z")
"""
TODAY = """
from gradeserver.accounts.models import SignInLink, User
from gradeserver.api.models import Delivery
from grading.models import AuditRecord

print(*sorted(f"{user}:{teacher}" for user in User.objects.all() for teacher in user.sponsors.all()))
print(SignInLink.objects.get().mail, *Delivery.objects.values_list("outcome", "failures").get())
print(*(each.kind or "-" for each in AuditRecord.objects.order_by("pk")))
"""


@pytest.mark.parametrize("kind", ["embedded", "distributed"])
def test_an_upgrade_and_a_restore_name_the_teachers_who_had_let_each_student_in(request, kind):
    site = request.getfixturevalue(kind)
    site.python(EARLIER)
    site.run("backup", "earlier.zip")
    for command in (["migrate"], ["restore", "earlier.zip", "--replace"]):
        site.run(*command)
        assert site.python(TODAY).splitlines() == [
            "handed:ada joined:ada joined:bob mailed:ada",
            "sent HTTP 503 []",
            "member_added email_changed email_changed - pause_lifted",
        ]
