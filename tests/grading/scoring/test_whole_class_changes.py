"""A change to a large class is left to a worker, and no total is wrong meanwhile."""

from datetime import timedelta

import pytest
from django.urls import reverse
from django.utils import timezone

from gradeserver.api.v1.attempts.attempt_pages import attempt_standing
from grading.assignments.editing import changing
from grading.assignments.extensions import grant_extension
from grading.attempts.answering.submissions import submit
from grading.attempts.progress.course_progress import course_progress
from grading.attempts.state import state_of
from grading.models import Attempt, Extension, Section
from grading.reports.gradebook import columns_of, rows_for
from grading.reports.results import results_for
from grading.scoring import stored_totals
from tests.support.school import work

pytestmark = pytest.mark.slow


@pytest.fixture(autouse=True)
def two_students_are_a_large_class(monkeypatch):
    monkeypatch.setattr(stored_totals, "REVIEWED_AT_ONCE", 1)


@pytest.fixture
def changed(school):
    """Both students were right, and the question has just gone from 10 points to 4."""
    assignment = school.assignment()
    for member in (school.student, school.classmate):
        [item] = school.start(assignment, member)
        submit(item, item.solved.key)
    work()
    with changing(school.teacher.user, assignment):
        assignment.items.update(points=4)
    return assignment


def test_a_worker_brings_the_totals_up_to_date_and_tells_the_feed(changed):
    assert stored_totals.outdated(changed.attempts.all()).count() == 2
    work()
    assert [(each.points, each.entry["points"]) for each in changed.attempts.all()] == [(4, 4), (4, 4)]
    assert not stored_totals.outdated(changed.attempts.all()).exists()


@pytest.mark.parametrize(
    "read",
    [
        lambda assignment, member: results_for(assignment, [member])[0].points,
        lambda assignment, member: rows_for(columns_of(assignment.course), [member])[0].points,
        lambda assignment, member: course_progress(member.user)[0].total.points,
        lambda assignment, member: attempt_standing(state_of(member.attempts.get()))["points"],
    ],
    ids=["results", "gradebook", "home page", "API"],
)
def test_a_total_is_right_before_the_worker_reaches_it(school, changed, read):
    assert read(changed, school.student) == 4


def test_the_gradebook_shows_the_progress(school, changed, client):
    client.force_login(school.teacher.user)
    page = reverse("admin:grading_attempt_gradebook", args=[school.course.pk])
    assert "1 total to go" in client.get(page, {"q": "classmate"}).text
    work()
    assert "to go" not in client.get(page).text


def test_extending_a_section_reopens_its_timed_out_exams_at_once(school, clock):
    exam = school.assignment(mode="exam", time_limit=10, closes_at=timezone.now() + timedelta(days=1))
    section = Section.objects.create(course=school.course, name="A")
    for member in (school.student, school.classmate):
        member.sections.add(section)
        school.start(exam, member)
    clock.advance(timedelta(minutes=15))
    work()
    assert Attempt.objects.filter(timed_out=True).count() == 2
    grant_extension(school.teacher.user, Extension(assignment=exam, section=section, extra_minutes=30))
    assert Attempt.objects.filter(finished_at=None).count() == 2
