"""An email address stands for its account wherever a username is typed."""

import pytest
from axes.models import AccessAttempt
from django.core.exceptions import ValidationError
from django.test import Client
from django.urls import reverse
from django.utils.html import strip_tags

from gradeserver.accounts.models import User
from gradeserver.accounts.passwords.lockout import paused_accounts
from gradeserver.accounts.passwords.ownership import invite_teacher
from grading.courses.editing import create_course
from grading.models import Course
from questions.versions.banks import default_bank, share_bank
from tests.gradeserver.accounts.visitors import FIRST, add, ask, choose, is_in, link_in, sign_in, signed_in
from tests.gradeserver.api.calling import Api
from tests.support.school import make_user, work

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


@pytest.mark.parametrize("door", [by_sharing, by_form, by_api])
def test_an_address_that_two_accounts_have_is_explained_to_a_teacher(school, ada, door):
    make_user("ada2", email=ADDRESS, is_staff=True)
    assert "Several accounts have the address" in door(school)


def test_a_class_lists_address_signs_in_but_gets_no_bank(school):
    add(school.outsider, "outsider", "teacher", email=ADDRESS)
    assert by_signing_in(school) == school.outsider.user
    assert "No invited teacher" in by_sharing(school)


def test_an_address_that_two_accounts_have_signs_in_to_the_older(school, ada):
    make_user("ada2", email=ADDRESS)
    assert by_signing_in(school) == ada


@pytest.mark.parametrize("names", [["ada"] * 10, [ADDRESS] * 10, ["ada", ADDRESS] * 5])
def test_wrong_passwords_count_against_the_account_however_it_is_named(ada, client, names):
    for name in names:
        sign_in(name, "a wrong guess", client)
    assert not any(is_in(sign_in(name, client=client)) for name in ("ada", ADDRESS))
    assert paused_accounts() == {"ada"}


def test_a_new_address_gives_a_teacher_no_more_guesses(school, client):
    for number in range(2):
        add(school.teacher, "student", email=(address := f"{number}@example.edu"))
        for _ in range(5):
            sign_in(address, "a wrong guess", client)
    assert not is_in(sign_in("student", client=client))


def test_the_replies_to_wrong_passwords_say_nothing_of_which_accounts_exist(db):
    def replies():
        AccessAttempt.objects.all().delete()
        client = Client()
        pages = [sign_in(name, "a wrong guess", client).response for name in ["ada"] * 10 + [ADDRESS] * 10]
        return [(page.status_code, strip_tags(page.text)) for page in pages]

    with_none = replies()
    assert [status for status, _ in with_none] == ([200] * 9 + [429]) * 2
    for username in ("ada", "ada2"):
        make_user(username, email=ADDRESS)
        assert replies() == with_none


def test_a_co_teacher_who_lists_a_colleagues_address_does_not_get_their_place(school):
    add(school.teacher, "outsider", "teacher", email=ADDRESS)
    school.course = create_course(school.teacher.user, Course(title="Next term"))
    assert by_form(school).username == TYPED.strip()


def test_a_class_lists_address_makes_no_teacher_without_asking(school):
    add(school.teacher, "student", email=ADDRESS)
    school.course = create_course(school.teacher.user, Course(title="Next term"))
    assert "Someone has the username “student”" in by_form(school)
    assert by_api(school).username == TYPED.strip()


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
