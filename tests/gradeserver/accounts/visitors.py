"""What people do in a browser, in a line each."""

import re

from django.test import Client
from django.urls import reverse

from gradeserver.accounts.models import User
from gradeserver.accounts.sessions import BACKEND
from grading.courses.editing import set_join_link
from grading.courses.people.members import add_member, enrol
from grading.models import Membership
from tests.support.school import PASSWORD, work

FIRST, SECOND = "plum orchard ladder", "violet harbour kettle"


def signed_in(user):
    client = Client()
    client.force_login(User.objects.get(pk=user.pk), BACKEND)
    return client


def sign_in(username, password=PASSWORD, client=None):
    client = client or Client()
    client.get("/login/")
    client.response = client.post("/login/", {"username": username, "password": password})
    return client


def is_in(client):
    return client.get(reverse("password_change")).status_code == 200


def add(teacher, username, role="student", **details):
    """`teacher` is a membership, and the account is added to its course."""
    return add_member(teacher.user, teacher.course, username, role, confirmed=True, **details)


def as_student(teacher, username, **details):
    """For a teacher's account, which `add` would want proof of. Its holder can always join by link."""
    member = Membership(user=User.objects.get(username=username), role="student", **details)
    return enrol(teacher.user, teacher.course, [member])[0]


def ask(name):
    page = Client().post(reverse("password_reset"), {"name": name})
    work()
    return page


def link_in(text):
    found = re.search(r"/welcome/[\w-]+/", text)
    return found and found[0]


def link_from(user, member):
    page = signed_in(user).post(reverse("member_link", args=[member.pk]), {"action": "show"})
    return link_in(page.text)


def join_link(teacher):
    set_join_link(teacher.user, teacher.course, True)
    return reverse("join", args=[teacher.course.join_code])


def choose(path, password, client=None, **more):
    client = client or Client()
    client.response = client.post(path, {"new_password1": password, "new_password2": password, **more})
    return client


def has_password(username, password):
    return User.objects.get_by_natural_key(username).check_password(password)


def enters(member):
    return member.user.memberships.usable().filter(pk=member.pk).exists()
