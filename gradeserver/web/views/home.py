"""A member's courses: what is due, what is done, and how it went."""

from django.http import Http404, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from grading.attempts.progress.course_progress import AssignmentProgress, CourseProgress, course_progress
from grading.scoring.course_total import RULE

from .lookups import SignedInRequest, student_page

HEADINGS = ("To do", "You can still improve", "Coming up", "Practice", "Done", "Closed")


@require_safe
@student_page
def home(request: SignedInRequest) -> HttpResponse:
    courses = [(course, _groups(course)) for course in course_progress(request.user)]
    locked = request.user.memberships.filter(locked=True, dropped=False).exists()
    return render(request, "web/home.html", {"courses": courses, "locked": locked, "rule": RULE})


@require_safe
@student_page
def whole_course(request: SignedInRequest, pk: int) -> HttpResponse:
    for course in course_progress(request.user, pk):
        return render(request, "web/course.html", {"course": course, "groups": _groups(course), "rule": RULE})
    raise Http404


def _groups(course: CourseProgress) -> list[tuple[str, list[AssignmentProgress]]]:
    groups: dict[str, list[AssignmentProgress]] = {heading: [] for heading in HEADINGS}
    for entry in course.assignments:
        groups[_heading(entry)].append(entry)
    return [(heading, entries) for heading, entries in groups.items() if entries]


def _heading(entry: AssignmentProgress) -> str:
    attempt = entry.state.attempt
    if entry.is_upcoming:
        return "Coming up"
    if entry.assignment.is_practice:
        return "Practice" if entry.state.is_open else "Closed"
    if entry.is_to_do:
        return "To do"
    if entry.can_improve:
        return "You can still improve"
    return "Done" if entry.answered or attempt.finished_at else "Closed"
