"""A course with one person in each role, and an outsider who teaches another."""

import threading
from dataclasses import dataclass
from decimal import Decimal

import pytest

from gradeserver.accounts.models import User
from gradeserver.core.workers.queues import background_tasks
from grading.assignments.editing import create_assignment
from grading.attempts.lifecycle import start_attempt
from grading.courses.editing import create_course
from grading.courses.people.members import add_member
from grading.models import Assignment, AssignmentItem, Course, Membership
from questions.versions.banks import default_bank
from questions.versions.publishing import add_question

from . import specs

PASSWORD = "a long sample password"
# A browser test also works in a thread, which must finish what it has claimed before `work` can return.
_working = threading.Lock()


def work():
    """Do all waiting background work, as the workers would."""
    with _working:
        while any([task() for task in background_tasks().values()]):  # noqa: C419 - every task gets its turn
            pass


def make_user(username, **fields):
    return User.objects.create_user(username, password=PASSWORD, **fields)


@dataclass
class School:
    course: Course
    teacher: Membership
    assistant: Membership
    student: Membership
    classmate: Membership
    outsider: Membership

    def add_student(self, username, **details):
        make_user(username)
        return add_member(self.teacher.user, self.course, username, "student", **details)

    def question(self, source=specs.UPDATE):
        """A question in the teacher's bank, with its variants made."""
        question = add_question(default_bank(self.teacher.user), source, self.teacher.user)
        work()
        question.refresh_from_db()
        return question

    def assignment(self, *questions, points=10, tries=3, **fields):
        """A published homework. Each of `questions` is a stored question or a file's text."""
        stored = [
            self.question(each) if isinstance(each, str) else each for each in questions or [specs.UPDATE]
        ]
        items = [AssignmentItem(version=each.version, points=Decimal(points), tries=tries) for each in stored]
        fields = {"title": "Homework 1", "published": True, **fields}
        return create_assignment(self.teacher.user, Assignment(course=self.course, **fields), items)

    def start(self, assignment, member=None):
        """The items of a started attempt: the student's, unless another member is named."""
        assignment.refresh_from_db()
        return start_attempt(assignment, member or self.student)


@pytest.fixture
def school(db):
    teacher, outsider = make_user("teacher", is_staff=True), make_user("outsider", is_staff=True)
    course = create_course(teacher, Course(title="Machine learning", time_zone="Europe/London"))
    other = create_course(outsider, Course(title="Another course"))
    members = {
        name: add_member(teacher, course, make_user(name).username, role)
        for name, role in [("assistant", "assistant"), ("student", "student"), ("classmate", "student")]
    }
    return School(course, course.members.get(user=teacher), outsider=other.members.get(), **members)
