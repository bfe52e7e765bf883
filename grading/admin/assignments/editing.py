"""The one page on which an assignment is built, changed and published."""

from __future__ import annotations

from typing import TYPE_CHECKING

from django.core.exceptions import ValidationError
from django.http import QueryDict

from gradeserver.core.views.forms import faults_on
from grading.assignments import publishing
from grading.assignments.editing import arrange, create_assignment
from grading.attempts.secrecy.seen_solutions import guarding_solutions
from grading.models import Assignment

from .forms import AssignmentForm
from .items import ItemTable

if TYPE_CHECKING:
    from gradeserver.accounts.models import User
CLOSED_BY_RELEASE = (
    "It has no closing time, so the release closes it, though not before it is due. Students who are working "
    "against the clock may finish, and results are shown once they have."
)
WAITS_FOR_HAND_INS = (
    "Nobody else can start it now. It has no time limit, so results are shown once all who started have handed in. "
    "To end it for those who haven't, set a closing time."
)


class Editor:
    """Every button saves the whole page before it does its own work, so none can lose what was typed."""

    def __init__(self, assignment: Assignment, user: User, data: QueryDict | None) -> None:
        self.assignment, self.user = assignment, user
        self.form = AssignmentForm(data, instance=assignment)
        self.table = ItemTable(assignment, user, data)
        self.despite_solutions = bool(data and "despite_solutions" in data)
        self.despite_dates = bool(data and "despite_dates" in data)

    def save(self, button: str) -> str | None:
        """What was done, or None if it was all taken back and the forms say why."""
        for title in self.table.missing:
            self.form.add_error(
                None, f"{title} was deleted or removed meanwhile. Save again to go on without it."
            )
        if not all([self.form.is_valid(), self.table.is_valid()]):
            return None
        items = list(self.table.items())
        new = [each for each in (self.assignment, *items) if each.pk is None]
        with faults_on(self.form), guarding_solutions(self.assignment, self.despite_solutions):
            if self.assignment.pk:
                if button == "unpublish":  # first, so that its last question can go too
                    publishing.set_published(self.user, self.assignment, False)
                arrange(self.user, self.assignment, self.form.changed_data, items, self.table.removed)
            else:
                create_assignment(self.user, self.assignment, items)
            return self._press(button)
        self.table.keep_removed()
        for each in new:
            each.pk = None
        return None

    def _press(self, button: str) -> str:
        user, assignment = self.user, self.assignment
        if button == "unpublish":
            return "Unpublished. Students' work is kept."
        if button == "publish":
            publishing.set_published(user, assignment, True)
            if (past := publishing.past_dates(assignment)) and not self.despite_dates:
                raise ValidationError(
                    f"{past} Change the date, or tick the box and publish again.", "past_dates"
                )
            return "Published."
        if button == "release":
            publishing.release_now(user, assignment)
            if (
                assignment.last_close_at
                and assignment.release_at
                and assignment.last_close_at > assignment.release_at
            ):
                return "Results will be released as soon as it has closed for everyone."
            if assignment.closes_on_release:
                has_no_clock = assignment.is_exam and not (assignment.time_limit or assignment.due_at)
                return WAITS_FOR_HAND_INS if has_no_clock else CLOSED_BY_RELEASE
            return "Results are released."
        for row in self.table.rows:
            if button == f"newest-{row.prefix}":
                publishing.move_to_newest(user, row.instance)
                return f"“{row.instance}” is now at version {row.instance.version.number}."
        return "Saved."
