"""A teacher's link must never become a way into another teacher's course, in whatever order things happen."""

import pytest
from django.test import Client, RequestFactory
from django.urls import reverse
from django.utils import timezone

from gradeserver.accounts.models import SignInLink, User
from gradeserver.accounts.passwords import ownership
from gradeserver.accounts.signing_in import login
from gradeserver.core.errors import RefusedError
from grading.courses.editing import create_course
from grading.courses.people.members import accounts_for, change_member, enrol
from grading.models import Course, Membership
from questions.versions.banks import default_bank
from tests.gradeserver.accounts.visitors import (
    FIRST,
    SECOND,
    add,
    as_student,
    choose,
    enters,
    has_password,
    is_in,
    link_from,
    sign_in,
    signed_in,
)
from tests.support.school import PASSWORD


@pytest.fixture
def kim(school):
    return add(school.teacher, "kim")


@pytest.fixture
def held(school, kim):
    """The teacher's own browser, signed in as Kim: they used the link themselves, and told Kim the password."""
    return choose(link_from(school.teacher.user, kim), FIRST)


def set_dropped(teacher, member, dropped):
    member.dropped = dropped
    change_member(teacher.user, member)


def make_teacher(username):
    user = User.objects.get(username=username)
    user.is_staff = True
    ownership.save_account(user)


def test_a_link_works_once_and_opening_it_does_not_count(school, kim):
    link = link_from(school.teacher.user, kim)
    assert Client().get(link).status_code == 200
    assert is_in(choose(link, FIRST))
    assert choose(link, SECOND).response.status_code == 404
    assert has_password("kim", FIRST)


def test_a_link_can_be_typed_in_capitals(school, kim):
    code = link_from(school.teacher.user, kim).split("/")[2]
    assert is_in(choose(f"/welcome/{code.upper()}/", FIRST))


def test_a_link_ends_when_it_expires_is_replaced_or_the_password_changes(school):
    replaced, current = (link_from(school.teacher.user, school.student) for _ in range(2))
    assert [Client().get(link).status_code for link in (replaced, current)] == [404, 200]
    choose(reverse("password_change"), FIRST, sign_in("student"), old_password=PASSWORD)
    assert Client().get(current).status_code == 404

    expired = link_from(school.teacher.user, school.classmate)
    SignInLink.objects.update(expires_at=timezone.now())
    assert Client().get(expired).status_code == 404


def test_only_the_courses_teachers_make_links(school, kim):
    assert [link_from(each.user, kim) for each in (school.assistant, school.outsider, school.student)] == [
        None
    ] * 3


def test_a_link_ends_when_its_teacher_leaves_the_course(school, kim):
    link = link_from(school.teacher.user, kim)
    set_dropped(add(school.teacher, "outsider", "teacher"), school.teacher, True)
    assert choose(link, FIRST).response.status_code == 403


def test_a_link_made_earlier_stops_working_once_the_account_is_in_another_course(school, kim):
    link = link_from(school.teacher.user, kim)
    add(school.outsider, "KIM")
    page = choose(link, FIRST).response
    assert page.status_code == 403
    assert "Another course" not in page.text
    assert not has_password("kim", FIRST)


def test_adding_another_teachers_student_gives_no_way_into_their_account(school):
    choose(link_from(school.outsider.user, add(school.outsider, "student")), FIRST)
    assert has_password("student", PASSWORD)
    assert enters(school.student)


def test_no_teacher_opens_an_administrator_an_invited_teacher_or_a_bank_editor(school, administrator):
    User.objects.create_user("colleague", is_staff=True)
    default_bank(school.teacher.user).editors.add(school.student.user)
    for member in (
        as_student(school.teacher, "root"),
        as_student(school.teacher, "colleague"),
        school.student,
    ):
        assert link_from(school.teacher.user, member) is None


def test_an_earlier_link_does_not_open_an_account_that_is_then_invited(school, kim, administrator):
    link = link_from(school.teacher.user, kim)
    make_teacher("kim")
    assert choose(link, FIRST).response.status_code == 403


def test_the_same_teachers_next_course_needs_no_new_link(school, held):
    course = create_course(school.teacher.user, Course(title="Next term"))
    assert enters(add(course.members.get(), "kim"))


def test_another_teachers_course_opens_only_with_its_own_link_and_a_new_password(school, kim, held):
    there = add(school.outsider, "kim")
    assert not enters(there)
    choose(reverse("password_change"), SECOND, held, old_password=FIRST)
    choose(reverse("password_change"), FIRST, held, old_password=SECOND)
    choose(link_from(school.teacher.user, kim), SECOND, held)
    assert not enters(there)

    link = link_from(school.outsider.user, there)
    assert "Sign in first" in choose(link, SECOND).response.text
    owner = sign_in("kim", FIRST)
    assert "differs from your present one" in choose(link, FIRST, owner).response.text
    choose(link, SECOND, owner)

    assert (enters(kim), enters(there), is_in(owner), is_in(held)) == (True, True, True, False)
    for teacher, member in [(school.teacher, kim), (school.outsider, there)]:
        assert choose(link_from(teacher.user, member), FIRST).response.status_code == 403


def test_a_link_used_while_a_class_list_is_being_imported_still_locks_the_new_place(school, kim):
    [read_earlier] = accounts_for(["kim"])
    choose(link_from(school.teacher.user, kim), FIRST)
    [there] = enrol(school.outsider.user, school.outsider.course, [Membership(user=read_earlier)])
    assert not enters(there)


def test_a_link_tells_a_stranger_nothing_about_the_present_password(school):
    assert is_in(choose(link_from(school.teacher.user, school.student), PASSWORD))


def test_a_teacher_cannot_clear_an_account_through_a_second_teacher_of_their_own_making(school, held):
    course = create_course(school.teacher.user, Course(title="A blind"))
    maker = course.members.get()
    puppet = add(maker, "puppet", "teacher")
    choose(link_from(maker.user, puppet), FIRST)
    set_dropped(puppet, maker, True)
    blind = add(puppet, "kim")
    choose(link_from(puppet.user, blind), SECOND, held)
    assert enters(blind)
    assert not enters(add(school.outsider, "kim"))


def test_an_unused_account_on_two_class_lists_opens_to_both_links_together(school, kim):
    there = add(school.outsider, "kim")
    links = [link_from(school.teacher.user, kim), link_from(school.outsider.user, there)]
    assert [choose(link, FIRST).response.status_code for link in links] == [403, 403]

    browser = Client()
    browser.get(links[0])
    assert is_in(choose(links[1], FIRST, browser))
    assert (enters(kim), enters(there)) == (True, True)


def test_a_link_for_one_account_does_not_help_with_another(school, kim):
    add(school.outsider, "kim")
    browser = Client()
    browser.get(link_from(school.outsider.user, add(school.outsider, "lee")))
    assert choose(link_from(school.teacher.user, kim), FIRST, browser).response.status_code == 403


def test_a_course_that_dropped_the_account_blocks_no_link_but_stays_shut_if_restored(school, kim):
    there = add(school.outsider, "kim")
    set_dropped(school.outsider, there, True)
    assert is_in(choose(link_from(school.teacher.user, kim), FIRST))
    set_dropped(school.outsider, there, False)
    assert not enters(there)


def test_an_administrators_link_opens_every_course_and_ends_the_teachers_hold(school, held, administrator):
    there = add(school.outsider, "kim")
    choose(link_from(administrator, there), SECOND)
    later = create_course(administrator, Course(title="Later")).members.get()
    assert (enters(there), enters(add(later, "kim")), is_in(held)) == (True, True, False)


def test_an_invitation_withdraws_a_password_that_a_teacher_could_know(held, administrator):
    make_teacher("kim")
    assert (has_password("kim", FIRST), is_in(held)) == (False, False)


def test_an_administrators_choice_of_teacher_invites_only_an_account_that_nobody_else_holds(
    school, held, administrator
):
    school.teacher.user = administrator
    for name in ("kim", "newcomer", "student"):
        add(school.teacher, name, "teacher")
    invited = User.objects.filter(is_staff=True).exclude(username__in=["teacher", "outsider"])
    assert {user.username for user in invited} == {"newcomer", "student"}


def test_an_lms_claims_only_an_unused_entry_that_is_in_no_other_course(school, kim):
    shared = add(school.teacher, "shared")
    add(school.outsider, "shared")
    for member in (school.student, shared):
        with pytest.raises(RefusedError):
            ownership.claim(member)
    ownership.claim(kim)
    assert not enters(add(school.outsider, "kim"))


def test_a_launch_from_the_other_courses_lms_unlocks_it_with_a_new_password(school, held):
    there, owner = add(school.outsider, "kim"), sign_in("kim", FIRST)
    assert choose(reverse("unlock"), SECOND, held).response.status_code == 404

    request = RequestFactory().get("/")
    request.session = owner.session
    page = login.offer_unlock(request, there, "/onward/")
    request.session.save()
    assert choose(page, SECOND, owner).response.url == "/onward/"
    assert (enters(there), is_in(owner), is_in(held)) == (True, True, False)


def test_someone_locked_out_of_a_course_is_told_how_to_enter(school, held):
    for teacher in (school.teacher, school.outsider):
        add(teacher, "kim", student_id="7")
    page = sign_in("kim", FIRST).get(reverse("password_change"))
    assert "You have been added to Another course" in page.text


def test_the_teacher_is_warned_when_their_link_is_not_enough(school, kim):
    page = reverse("member_link", args=[kim.pk])
    assert "another teacher" not in signed_in(school.teacher.user).get(page).text
    add(school.outsider, "kim")
    assert "another teacher" in signed_in(school.teacher.user).get(page).text
