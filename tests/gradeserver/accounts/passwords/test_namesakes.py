"""A username that matches is no proof of the same person, at any door."""

import pytest
from django.core.exceptions import ValidationError
from django.urls import reverse

from grading.courses.roster import import_roster
from tests.gradeserver.accounts.visitors import FIRST, add, choose, join_link, signed_in
from tests.support.school import make_user

JOHN = {"given_name": "John", "family_name": "Smith", "email": "john@example.edu", "student_id": "007"}


def by_function(teacher, details):
    try:
        add(teacher, "JSmith", **details)
    except ValidationError as error:
        return error.messages[0]


def by_form(teacher, details):
    page = f"{reverse('admin:grading_membership_add')}?course={teacher.course_id}"
    fields = {"username": "JSmith", "role": "student", "time_factor": 1, **details}
    return signed_in(teacher.user).post(page, fields).text


def by_class_list(teacher, details):
    row = ",".join(details.get(name, "") for name in JOHN)
    text = f"Username,First name,Last name,Email,Student ID\nJSmith,{row}"
    return " ".join(each.message for each in import_roster(teacher.user, teacher.course, text).problems)


def jsmith(teacher):
    return teacher.course.members.filter(user__folded_username="jsmith").first()


doors = pytest.mark.parametrize("door", [by_function, by_form, by_class_list])


@doors
@pytest.mark.parametrize(
    "other",
    [
        {"given_name": "Jane", "family_name": "Smith"},
        {"given_name": "John", "family_name": "Smith", "email": "another.john@example.edu"},
        {"student_id": "8"},
    ],
)
def test_someone_else_is_not_given_an_account_that_has_their_username(school, door, other):
    add(school.outsider, "jsmith", **JOHN)
    assert "belongs to someone with another" in door(school.teacher, other)
    assert jsmith(school.teacher) is None


@doors
@pytest.mark.parametrize(
    "same", [{"given_name": "Jack", "email": "John@example.edu"}, {"student_id": "7", "email": "j@home.org"}]
)
def test_the_same_person_keeps_one_account(school, door, same):
    john = add(school.outsider, "jsmith", **JOHN)
    door(school.teacher, same)
    assert jsmith(school.teacher).user == john.user


@doors
@pytest.mark.parametrize("rank", ["is_staff", "is_superuser"])
def test_a_teachers_account_becomes_a_student_only_by_its_email(school, door, rank):
    john = make_user("jsmith", first_name="John", last_name="Smith", email=JOHN["email"], **{rank: True})
    for details in ({}, {"given_name": "John", "family_name": "Smith"}):
        assert "give the email that it has" in door(school.teacher, details)
    assert jsmith(school.teacher) is None
    door(school.teacher, {"email": JOHN["email"]})
    assert jsmith(school.teacher).user == john


@doors
def test_a_namesake_does_not_overwrite_a_member(school, door):
    add(school.teacher, "jsmith", **JOHN)
    assert door(school.teacher, {"given_name": "Jane", "family_name": "Smith", "email": "jane@example.edu"})
    assert (jsmith(school.teacher).name, jsmith(school.teacher).email) == ("John Smith", JOHN["email"])


def test_a_teacher_is_asked_before_an_existing_account_becomes_staff(school):
    add(school.outsider, "jsmith")
    assert 'name="confirmed_account" value="jsmith"' in by_form(school.teacher, {"role": "assistant"})
    assert jsmith(school.teacher) is None
    by_form(school.teacher, {"role": "assistant", "confirmed_account": "jsmith"})
    assert jsmith(school.teacher).role == "assistant"


def test_a_class_list_does_not_give_a_place_to_whoever_joined_with_its_address(school):
    choose(join_link(school.teacher), FIRST, username="eve", given_name="Eve", email=JOHN["email"])
    assert "seems to be someone else" in by_class_list(school.teacher, JOHN)
