"""Launches and class lists disagree about roles, and a teacher here has the last word."""

import pytest

from grading.courses.people.members import add_member, change_member
from tests.gradeserver.lti.conftest import on_both
from tests.gradeserver.lti.platform import NON_EDITING
from tests.gradeserver.lti.visitor import Visitor
from tests.support.school import work


def roles_after(linked, role, steps):
    """The member's role after each launch or sync."""
    person, roles = linked.lms.add("t2", role), []
    for step in steps.split():
        linked.sync() if step == "sync" else Visitor(linked.lms, person).launch(linked.activity)
        roles.append(linked.member("t2").role)
    return roles


def test_moodles_non_editing_teacher_is_an_assistant_from_their_first_launch(linked):
    assert roles_after(linked, NON_EDITING, "launch sync launch sync") == ["assistant"] * 4
    assert not linked.member("t2").user.is_staff


def test_one_who_was_synced_as_a_learner_becomes_an_assistant_at_their_launch(linked):
    assert roles_after(linked, NON_EDITING, "sync launch sync") == ["student", "assistant", "assistant"]
    assert roles_after(linked, "Learner", "launch") == ["student"]


def test_a_moodle_instructor_is_a_teacher_once_the_class_list_says_so_which_is_read_at_once(linked):
    assert roles_after(linked, "Instructor", "launch") == ["assistant"]
    work()
    assert linked.member("t2").role == "teacher"


def test_with_no_class_list_picking_content_shows_that_they_can_edit(linked):
    linked.teacher.post(linked.admin(), {"stop": ""})
    teacher = linked.visit("t2", "Instructor")
    assert "What should this activity open?" in teacher.launch().text
    teacher.launch(linked.activity)
    assert linked.member("t2").role == "teacher"


@on_both
def test_the_class_list_demotes_but_a_switched_role_does_not(linked):
    roles_after(linked, "Instructor", "launch sync")
    assert roles_after(linked, "Learner", "launch sync") == ["teacher", "student"]


def test_a_teacher_demoted_in_the_class_list_keeps_nothing_from_an_earlier_launch(linked):
    roles_after(linked, "Instructor", "sync launch")
    assert roles_after(linked, "Learner", "sync") == ["student"]


@pytest.mark.parametrize("role", ["student", "teacher"])
def test_a_role_that_a_teacher_sets_here_stands(linked, role):
    roles_after(linked, NON_EDITING, "launch")
    member = linked.member("t2")
    member.role = role
    change_member(linked.school.teacher.user, member)
    for there in (NON_EDITING, "Instructor", "Learner", NON_EDITING):
        assert roles_after(linked, there, "sync launch") == [role, role]


def test_an_assistant_added_here_is_not_doubled_as_a_student_by_a_sync(linked):
    helper = add_member(
        linked.school.teacher.user, linked.school.course, "helper", "assistant", email="a@example.test"
    )
    linked.lms.add("t2", NON_EDITING, email="a@example.test")
    linked.sync()
    assert linked.lms_course.participants.waiting().get().member == helper
    assert "Student there, assistant here" in linked.teacher.get(linked.admin("people")).text
