from datetime import timedelta
from io import StringIO

import pytest
from django.core.management import CommandError, call_command

from gradeserver.api.access.tokens import revoke_token
from gradeserver.api.models import Scope, Token
from grading.courses.editing import create_course
from grading.courses.people.members import add_member
from grading.models import Course
from questions.versions.banks import default_bank
from tests.gradeserver.api.calling import Api
from tests.support.school import make_user


def test_the_command_prints_a_working_token_alone_and_stores_only_its_digest(school):
    output = StringIO()
    call_command("token", "Teacher", stdout=output)
    [text] = output.getvalue().splitlines()
    assert [course["title"] for course in Api(text).list("courses/")] == ["Machine learning"]
    assert text[3:] not in str(Token.objects.values().get())


def test_the_command_names_an_unknown_account(db):
    with pytest.raises(CommandError, match="no account named nobody"):
        call_command("token", "nobody")


@pytest.mark.parametrize("header", ["", "Bearer", "Bearer nonsense", "Basic dGVhY2hlcjp4", "Bearer é"])
def test_a_bad_token_is_a_401(client, db, header):
    response = client.get("/api/v1/courses/", headers={"Authorization": header})
    assert (response.status_code, response["WWW-Authenticate"]) == (401, "Bearer")
    assert response.json()["code"] == "bad_token"


def test_a_signed_in_browser_is_not_a_token(client, school):
    client.force_login(school.teacher.user)
    assert client.get("/api/v1/courses/").status_code == 401


def revoke(school, clock):
    revoke_token(school.teacher.user, Token.objects.get())


def let_expire(school, clock):
    clock.now += timedelta(days=30)


def deactivate(school, clock):
    school.teacher.user.is_active = False
    school.teacher.user.save()


def change_password(school, clock):
    school.teacher.user.set_password("another long password")
    school.teacher.user.save()


def demote(school, clock):
    create_course(school.teacher.user, Course(title="Still taught"))
    add_member(school.teacher.user, school.course, "assistant", "teacher")
    add_member(school.assistant.user, school.course, "teacher", "assistant")


@pytest.mark.parametrize(
    ("event", "reason"),
    [
        (revoke, "revoked"),
        (let_expire, "expired"),
        (deactivate, "inactive"),
        (change_password, "password has changed"),
        (demote, "no longer teaches"),
    ],
)
def test_a_token_stops_working_and_says_why(school, clock, event, reason):
    api = Api.limited(school.teacher, *Scope)
    api.get("courses/")
    event(school, clock)
    assert reason in api.get("courses/", 401)["message"]


def test_a_full_token_loses_a_course_with_its_users_role(school, teacher, clock):
    item = teacher.start(school.assignment(), student="student")
    demote(school, clock)
    teacher.submit(item, {"grad.w": "w"}, 404)


@pytest.mark.parametrize("administrator", [False, True])
def test_a_limited_token_reaches_nothing_outside_its_course(school, administrator):
    assignment = school.assignment()
    [item] = school.start(assignment)
    user = make_user("root", is_superuser=True) if administrator else school.teacher.user
    api = Api.limited(create_course(user, Course(title="Second")).members.get(), *Scope)

    assert [course["title"] for course in api.list("courses/")] == ["Second"]
    for path in ("assignments/", "attempts/", "questions/", "results/changes/"):
        assert api.list(path) == []
    api.get(f"courses/{school.course.pk}/members/", 404)
    api.get(f"questions/{item.item.version.question_id}/", 404)
    api.post(f"assignments/{assignment.pk}/attempts/", {"student": "student"}, 404)
    api.submit({"id": item.pk}, {"grad.w": "w"}, 404)
    assert (
        "course" in api.post("assignments/", {"course": str(school.course.pk), "title": "x"}, 400)["fields"]
    )
    api.post("courses/", {"title": "Third"}, 403)


def test_a_limited_token_writes_questions_only_in_the_bank_it_was_given(school, teacher):
    spec = teacher.get(f"questions/{school.question().pk}/")["spec"]
    Api.limited(school.teacher, Scope.MANAGE).post("questions/", {"spec": spec}, 403)
    bank = default_bank(school.teacher.user)
    added = Api.limited(school.teacher, Scope.MANAGE, bank=bank).post("questions/", {"spec": spec})
    assert added["bank"] == str(bank.pk)


@pytest.mark.parametrize("scope", Scope)
def test_each_scope_opens_only_its_own_calls(school, scope):
    assignment, api = school.assignment(), Api.limited(school.teacher, scope)
    replies = {
        Scope.READ: api.send("GET", f"assignments/{assignment.pk}/results/"),
        Scope.MANAGE: api.send("PATCH", f"assignments/{assignment.pk}/", {"title": "Renamed"}),
        Scope.ACT: api.send("POST", f"assignments/{assignment.pk}/attempts/", {"student": "student"}),
    }
    assert replies.pop(scope).status_code in (200, 201)
    assert [(each.status_code, each.json()["code"]) for each in replies.values()] == [(403, "scope")] * 2


def test_a_limited_token_cannot_make_a_teacher_who_would_outlast_it(school):
    api = Api.limited(school.teacher, Scope.MANAGE)
    api.post(f"courses/{school.course.pk}/members/", {"username": "new", "role": "teacher"}, 403)
    api.patch(f"members/{school.assistant.pk}/", {"role": "teacher"}, 403)
