"""An email address stands for its account wherever a username is typed."""

import pytest
from django.core.exceptions import ValidationError
from django.urls import reverse

from gradeserver.accounts.models import User
from gradeserver.accounts.passwords.ownership import invite_teacher
from questions.versions.publishing import default_bank, share_bank
from tests.gradeserver.api.calling import Api
from tests.support.school import make_user, work

from .visitors import FIRST, add, ask, choose, is_in, link_in, sign_in, signed_in

ADDRESS, TYPED = "ada@example.edu", " Ada@Example.edu "


@pytest.fixture
def ada(db):
    return make_user("ada", email=ADDRESS, is_staff=True)


def by_signing_in(school):
    client = sign_in(TYPED)
    return client.get("/").wsgi_request.user if is_in(client) else client.response.text


def by_sharing(school):
    try:
        return share_bank(default_bank(school.teacher.user), TYPED)
    except ValidationError as error:
        return error.messages[0]


def by_form(school):
    page = f"{reverse('admin:grading_membership_add')}?course={school.course.pk}"
    reply = signed_in(school.teacher.user).post(
        page, {"username": TYPED, "role": "teacher", "time_factor": 1}
    )
    return reply.text if reply.status_code == 200 else school.course.members.teaching().latest("pk").user


def by_api(school):
    body = {"username": TYPED, "role": "teacher", "external_id": "7"}
    for _ in range(2):
        reply = Api.of(school.teacher).send("POST", f"courses/{school.course.pk}/members/", body).json()
    return reply.get("message") or User.objects.get(username=reply["username"])


doors = pytest.mark.parametrize("door", [by_signing_in, by_sharing, by_form, by_api])


@doors
def test_an_address_means_its_account_whatever_other_teachers_list(school, ada, door):
    add(school.outsider, ADDRESS)
    add(school.outsider, "student", email=ADDRESS)
    assert door(school) == ada


@doors
def test_an_address_that_two_accounts_have_is_explained(school, ada, door):
    make_user("ada2", email=ADDRESS, is_staff=True)
    assert "Several accounts have the address" in door(school)


def test_a_class_lists_address_signs_in_but_gets_no_bank(school):
    add(school.outsider, "outsider", "teacher", email=ADDRESS)
    assert by_signing_in(school) == school.outsider.user
    assert "No invited teacher" in by_sharing(school)


def test_wrong_passwords_count_against_the_account_however_it_is_named(ada, client):
    for name in ["ada", ADDRESS] * 5:
        sign_in(name, "a wrong guess", client)
    assert [sign_in(name, client=client).response.status_code for name in ("ada", ADDRESS)] == [429, 429]


def test_an_invitation_makes_no_second_account_from_an_address(ada, administrator):
    with pytest.raises(ValidationError, match="Another account has"):
        invite_teacher(administrator, TYPED)


def test_a_teacher_invited_under_an_address_gets_mail(administrator, email, mailoutbox):
    signed_in(administrator).post(reverse("admin:accounts_user_invite"), {"username": TYPED})
    work()
    User.objects.update(email="")  # as an earlier invitation left it
    ask(ADDRESS)
    assert [message.to for message in mailoutbox] == [[ADDRESS]] * 2
    assert is_in(choose(link_in(mailoutbox[1].body), FIRST))
