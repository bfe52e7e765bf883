"""What was open to someone closes when they are dropped or locked out, or the assignment is withdrawn."""

from itertools import product

import pytest

from gradeserver.api.models import Scope
from grading.assignments.publishing import set_published
from grading.models import Membership
from tests.gradeserver.api.calling import Api
from tests.support.answering import right

SHUT_OUT = ["dropped", "locked"]


def shut_out(member, how):
    Membership.objects.filter(pk=member.pk).update(**{how: True})


@pytest.mark.parametrize(
    ("how", "acting"), [("locked", False), *product(["dropped", "unpublished"], [False, True])]
)
def test_a_started_question_closes_to_its_student_and_to_whoever_acts_for_them(school, how, acting):
    assignment = school.assignment()
    [item] = school.start(assignment)
    api = Api.limited(school.teacher, Scope.ACT) if acting else Api.of(school.student)
    api.get(f"attempt-items/{item.pk}/")
    if how == "unpublished":
        set_published(school.teacher.user, assignment, False)
    else:
        shut_out(school.student, how)
    api.get(f"attempt-items/{item.pk}/", 404)
    api.submit({"id": item.pk}, right(item), 404)


@pytest.mark.parametrize("how", SHUT_OUT)
def test_an_assistant_who_is_shut_out_no_longer_reads_students_work(school, assistant, how):
    [item] = school.start(school.assignment())
    assistant.get(f"attempts/{item.attempt_id}/")
    shut_out(school.assistant, how)
    assistant.get(f"attempts/{item.attempt_id}/", 404)
