"""A member's courses: what is due, what is done, and how it went."""

from django.http import HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from grading.attempts.progress import AssignmentProgress, course_progress
from grading.scoring.course_total import RULE

from .lookups import SignedInRequest, student_page

HEADINGS = ("To do", "You can still improve", "Coming up", "Practice", "Done", "Closed")


@require_safe
@student_page
def home(request: SignedInRequest) -> HttpResponse:
    courses = []
    for course in course_progress(request.user):
        groups: dict[str, list[AssignmentProgress]] = {heading: [] for heading in HEADINGS}
        for entry in course.assignments:
            groups[_heading(entry)].append(entry)
        courses.append((course, [(heading, entries) for heading, entries in groups.items() if entries]))
    locked = request.user.memberships.filter(locked=True, dropped=False).exists()
    return render(request, "web/home.html", {"courses": courses, "locked": locked, "rule": RULE})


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
