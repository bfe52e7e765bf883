import re
from datetime import timedelta

import pytest
from axes.models import AccessAttempt
from django.contrib.auth.hashers import make_password
from django.db import IntegrityError
from django.db.models import F
from django.test import Client
from django.urls import reverse

from gradeserver.accounts.models import User, WrongPassword
from gradeserver.accounts.passwords.lockout import paused_accounts
from gradeserver.settings import PASSWORD_HASHERS
from grading.courses.people.erasure import erasing
from grading.models import Membership
from tests.gradeserver.accounts.visitors import (
    FIRST,
    add,
    as_student,
    choose,
    has_password,
    is_in,
    link_from,
    sign_in,
    signed_in,
)
from tests.support.school import PASSWORD, make_user


@pytest.mark.parametrize(
    ("stored", "typed"), [("Ada", "aDA"), ("José", "JOSÉ"), ("o'dwyer@x.edu", " O'Dwyer@X.edu ")]
)
def test_a_username_works_in_any_letter_case(db, stored, typed):
    make_user(stored)
    assert is_in(sign_in(typed))


def test_two_accounts_cannot_differ_in_case_alone(db):
    make_user("Émile")
    with pytest.raises(IntegrityError):
        make_user("émile")


@pytest.mark.parametrize(
    ("username", "page"), [("student", "/"), ("teacher", "/admin/"), ("assistant", "/admin/")]
)
def test_each_role_lands_on_its_own_pages(school, username, page):
    assert sign_in(username).response.url == page


@pytest.mark.parametrize(
    ("asked", "reached"), [("/password/", "/password/"), ("https://elsewhere.example/", "/admin/")]
)
def test_next_is_followed_only_within_the_site(school, client, asked, reached):
    assert client.post("/login/", {"username": "teacher", "password": PASSWORD, "next": asked}).url == reached


@pytest.mark.parametrize("username", ["", "a\0b", "x" * 5000, "ß" * 150, "a b stranger c"])
def test_a_strange_username_is_just_wrong(db, username):
    assert sign_in(username).response.status_code == 200


def test_signing_out_ends_the_session(school):
    client = sign_in("student")
    client.post(reverse("logout"))
    assert not is_in(client)


def test_a_new_password_ends_the_other_sessions(school):
    here, there = sign_in("student"), sign_in("student")
    choose(reverse("password_change"), FIRST, here, old_password=PASSWORD)
    assert (is_in(here), is_in(there), has_password("student", FIRST)) == (True, False, True)


@pytest.mark.parametrize("weak", ["short one", "password123", "8274619305718", "kavya.natarajan1"])
def test_a_weak_password_is_refused_and_the_link_still_works(school, weak):
    link = link_from(school.teacher.user, add(school.teacher, "kavya.natarajan"))
    assert "errorlist" in choose(link, weak).response.text
    assert is_in(choose(link, FIRST))


def test_passwords_are_stored_with_argon2id_at_owasps_settings(settings):
    settings.PASSWORD_HASHERS = PASSWORD_HASHERS
    assert make_password(FIRST).startswith("argon2$argon2id$v=19$m=19456,t=2,p=1$")


def guess(username, times, client=None):
    client = client or Client()
    for _ in range(times):
        sign_in(username, "a wrong guess", client)
    return client


def use_up_the_strangers_tries(username):
    for _ in range(10):
        guess(username, 10)


def test_ten_wrong_passwords_pause_that_browser_for_a_quarter_of_an_hour(school, settings):
    client = guess("Student", 10)
    assert sign_in("student", client=client).response.status_code == 429
    AccessAttempt.objects.update(attempt_time=F("attempt_time") - settings.AXES_COOLOFF_TIME)
    assert is_in(sign_in("student", client=client))


def test_a_classmates_guesses_from_the_same_address_keep_nobody_out(school):
    guesser = guess("student", 15)
    assert is_in(sign_in("student"))
    assert is_in(sign_in("classmate", client=guesser))


def test_a_script_posing_as_new_browsers_is_stopped_but_keeps_out_no_known_one(school):
    own = sign_in("student")
    own.post(reverse("logout"))
    classmates = sign_in("classmate")
    use_up_the_strangers_tries("student")

    assert sign_in("student").response.status_code == 429
    assert sign_in("student", client=classmates).response.status_code == 429
    assert is_in(sign_in("student", client=own))

    # In an exam room, the teacher's link lets a new browser try, even where it can't set a password.
    add(school.outsider, "student")
    lab = Client()
    assert lab.get(link_from(school.teacher.user, school.student)).status_code == 403
    assert is_in(sign_in("student", client=lab))


def test_new_links_give_a_teacher_no_more_guesses(school):
    for expected in (200, 429):
        browser = Client()
        browser.get(link_from(school.teacher.user, school.student))
        assert guess("student", 6, browser).response.status_code == expected


def test_erasing_a_student_forgets_the_tries_at_their_account(school):
    guess("student", 1)
    guess("classmate", 1)
    erasing.send(Membership, member=school.student, with_account=True)
    assert [each.username.split()[0] for each in AccessAttempt.objects.all()] == ["classmate"]


def test_an_inactive_account_cannot_sign_in(school):
    User.objects.filter(username="student").update(is_active=False)
    assert not is_in(sign_in("student"))


def lift(teacher, member):
    page = reverse("member_link", args=[member.pk])
    return signed_in(teacher.user).post(page, {"action": "lift"}, follow=True)


@pytest.mark.parametrize("browsers", [1, 10])
def test_a_teacher_sees_a_pause_on_the_class_list_and_lifts_it(school, browsers):
    class_list = f"{reverse('admin:grading_membership_changelist')}?course={school.course.pk}"
    teacher = signed_in(school.teacher.user)
    guess("classmate", 9)
    lab, *_ = [guess("student", 10) for _ in range(browsers)]
    assert re.findall(r"paused for (\w+)", teacher.get(class_list).text) == ["student"]
    assert lift(school.outsider, school.student).status_code == 404
    assert sign_in("student", client=lab).response.status_code == 429
    lift(school.teacher, school.student)
    assert "paused for" not in teacher.get(class_list).text
    assert is_in(sign_in("student", client=lab))


def test_lifting_gives_a_teacher_no_endless_guesses(school):
    for _ in range(5):
        guess("student", 10)
        assert "can sign in again" in lift(school.teacher, school.student).text
    guess("student", 10)
    assert "Someone keeps guessing" in lift(school.teacher, school.student).text
    guess("outsider", 10)
    assert "Only an administrator" in lift(school.teacher, as_student(school.teacher, "outsider")).text
    assert paused_accounts() == {"student", "outsider"}


def test_one_password_cannot_be_tried_on_every_account(school):
    own = sign_in("student")
    own.post(reverse("logout"))
    User.objects.create_user("kim", password=FIRST)
    for number in range(20):
        sign_in(f"student{number}")

    assert sign_in("student").response.status_code == 429
    assert is_in(sign_in("kim", FIRST))
    assert is_in(sign_in("student", client=own))
    WrongPassword.objects.update(tried_at=F("tried_at") - timedelta(days=1))
    assert is_in(sign_in("classmate"))
