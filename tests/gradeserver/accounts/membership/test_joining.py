import pytest
from django.test import Client

from gradeserver.accounts.membership import joining
from gradeserver.accounts.models import User
from grading.courses.editing import set_join_link
from grading.courses.people.members import change_member
from tests.gradeserver.accounts.visitors import (
    FIRST,
    SECOND,
    add,
    choose,
    enters,
    is_in,
    join_link,
    link_from,
    sign_in,
)

KIM = {"given_name": "Kim", "family_name": "Lee", "email": "kim@example.edu"}


def register(link, **changes):
    return choose(link, FIRST, **{"username": "kim", **KIM, **changes})


def place(teacher, username="kim"):
    return teacher.course.members.filter(user__username=username).first()


def test_a_newcomer_makes_an_account_and_joins_as_a_student(school):
    assert is_in(register(join_link(school.teacher), role="teacher"))
    member = place(school.teacher)
    assert (member.role, member.name, member.email, enters(member)) == (
        "student",
        "Kim Lee",
        KIM["email"],
        True,
    )
    assert member.user.email == ""  # nobody has checked the address


def test_an_existing_account_joins_once(school):
    link, client = join_link(school.outsider), sign_in("student")
    assert [client.post(link, KIM).url for _ in range(2)] == ["/", "/"]
    assert enters(place(school.outsider, "student"))


def test_a_link_that_is_renewed_or_switched_off_stops_working(school):
    old, new = join_link(school.teacher), join_link(school.teacher)
    assert [Client().get(link).status_code for link in (old, new)] == [404, 200]
    set_join_link(school.teacher.user, school.course, False)
    assert register(new).response.status_code == 404


@pytest.mark.parametrize(
    "listed",
    [{"username": "KIM"}, {"username": "k1", "email": "Kim@example.edu"}, {"username": KIM["email"]}],
)
def test_nobody_takes_or_doubles_a_place_on_the_class_list(school, listed):
    add(school.teacher, **listed)
    before = User.objects.count()
    client = register(join_link(school.teacher))
    assert "errorlist" in client.response.text
    assert 'value="Lee"' in client.response.text
    assert (is_in(client), User.objects.count()) == (False, before)


def test_a_dropped_student_cannot_rejoin(school):
    school.student.dropped = True
    change_member(school.teacher.user, school.student)
    assert sign_in("student").post(join_link(school.teacher), KIM).status_code == 403
    assert not enters(school.student)


def test_a_name_taken_at_a_join_link_does_not_get_its_owners_place_in_another_course(school):
    squatter = register(join_link(school.teacher))
    listed = add(school.outsider, "kim")
    choose(join_link(school.outsider), SECOND, squatter, **KIM)
    assert not enters(listed)


def test_an_account_made_at_one_join_link_joins_at_another_with_the_same_password(school):
    register(join_link(school.teacher)).post(join_link(school.outsider), KIM)
    assert enters(place(school.outsider))


def test_joining_elsewhere_needs_a_new_password_if_a_teacher_could_know_the_old(school):
    held = choose(link_from(school.teacher.user, add(school.teacher, "kim")), FIRST)
    owner, link = sign_in("kim", FIRST), join_link(school.outsider)
    owner.post(link, KIM)
    choose(link, FIRST, owner, **KIM)
    assert place(school.outsider) is None

    choose(link, SECOND, owner, **KIM)
    assert (enters(place(school.outsider)), is_in(owner), is_in(held)) == (True, True, False)


def test_a_link_admits_only_so_many_until_it_is_renewed(school, monkeypatch):
    monkeypatch.setattr(joining, "MOST_BY_ONE_LINK", 1)
    link, second = join_link(school.teacher), {"username": "sam", "email": "sam@example.edu"}
    register(link)
    register(link, **second)
    assert (bool(place(school.teacher)), User.objects.filter(username="sam").exists()) == (True, False)
    assert is_in(register(join_link(school.teacher), **second))


@pytest.mark.parametrize("email", ["ada@example.edu", "kim@example.edu"])
@pytest.mark.parametrize("username", ["ada@example.edu", "ada＠example.edu"])
def test_nobody_takes_an_email_address_as_their_username(school, username, email):
    page = register(join_link(school.outsider), username=username, email=email).response
    assert "without an @" in page.text
    assert is_in(choose(link_from(school.teacher.user, add(school.teacher, "ada@example.edu")), SECOND))
