"""Who is calling, and what their token reaches: the user's own querysets, narrowed by its course and scopes."""

from dataclasses import dataclass
from typing import Any, Self, TypeVar, cast

from django.db.models import Q, QuerySet
from rest_framework.exceptions import PermissionDenied

from gradeserver.accounts.models import User
from gradeserver.api.models import Scope, Token
from grading.models import Assignment, Attempt, AuditRecord, Course, Membership
from grading.models.access import CourseRows, Record, WorkRows, rows_of
from questions.models import Bank, Question

from .tokens import teaches

Rows = TypeVar("Rows", bound=CourseRows[Any])


@dataclass(frozen=True, slots=True)
class Caller:
    user: User
    course_id: int | None
    scopes: frozenset[Scope]
    token: Token

    @classmethod
    def of(cls, token: Token) -> Self:
        return cls(token.user, token.course_id, token.scopes, token)

    @property
    def is_teacher(self) -> bool:
        return self.user.can_create_courses or teaches(self.token)

    @property
    def only_acts(self) -> bool:
        """Such a token sees no more than a student, so not even its own user's previews."""
        return self.scopes == {Scope.ACT}

    def require(self, *scopes: Scope) -> None:
        """Any one of them."""
        if self.scopes.isdisjoint(scopes):
            raise PermissionDenied(f"This call needs a token with the scope {' or '.join(scopes)}.", "scope")

    def require_unlimited(self) -> None:
        if self.course_id:
            raise PermissionDenied(
                "This token is limited to one course, and this call goes beyond it.", "scope"
            )

    def staffed(self, model: type[Record]) -> CourseRows[Record]:
        return self._limited(rows_of(model).for_staff(self.user))

    def taught(self, model: type[Record]) -> CourseRows[Record]:
        return self._limited(rows_of(model).for_teacher(self.user))

    def courses(self) -> QuerySet[Course]:
        return self._limited(Course.objects.visible_to(self.user))

    def assignments(self) -> QuerySet[Assignment]:
        rows = Assignment.objects.visible_to(self.user)
        return self._limited(rows.filter(published=True) if self.only_acts else rows)

    def students_acted_for(self) -> QuerySet[Membership]:
        return self._limited(Membership.objects.acted_for_by(self.user))

    def work_to_do(self, model: type[Record]) -> CourseRows[Record]:
        """The caller's own work, and that of the students for whom they may act."""
        rows = _work(model)
        return self._own(rows) | self._acted_for(rows)

    def work_to_read(self, model: type[Record]) -> CourseRows[Record]:
        rows = _work(model)
        return self._own(rows) | self._others_to_read(rows)

    def may_do(self, attempt: Attempt) -> bool:
        """Whether it is in `work_to_do`. Asking each half alone is quicker, and one is usually enough."""
        return self.owns(attempt) or self._acted_for(Attempt.objects.filter(pk=attempt.pk)).exists()

    def may_read(self, attempt: Attempt) -> bool:
        """Whether it is in `work_to_read`."""
        return self.owns(attempt) or self._others_to_read(Attempt.objects.filter(pk=attempt.pk)).exists()

    def work_to_list(self, model: type[Record]) -> CourseRows[Record]:
        """The same rows as `work_to_read`, whose OR would have a list search the whole site's work."""
        if not self.staffed(Course).exists():
            return self._own(_work(model))
        return self.work_to_read(model).filter(**{f"{model.course_path}__in": self.courses()})

    def sees_as_staff(self, attempt: Attempt) -> bool:
        """For an attempt from `work_to_read`: whether its marks are shown without waiting for their release."""
        return Scope.READ in self.scopes and attempt.member.user_id != self.user.pk

    def audit_of(self, deed: str, assignment: Assignment, member: Membership) -> AuditRecord | None:
        """An unsaved record of something done in a student's name. The caller's own work needs none."""
        if member.user_id == self.user.pk:
            return None
        text = f"{deed} {assignment} in the student's name, with the API token “{self.token}”"
        return AuditRecord(actor_id=self.user.pk, course_id=member.course_id, member_id=member.pk, text=text)

    def banks(self) -> QuerySet[Bank]:
        banks = Bank.objects.visible_to(self.user)
        return banks.filter(Q(shipped=True) | Q(pk=self.token.bank_id)) if self.course_id else banks

    def editable_banks(self) -> QuerySet[Bank]:
        return Bank.objects.editable_by(self.user).filter(pk__in=self.banks())

    def questions(self) -> QuerySet[Question]:
        return Question.objects.filter(bank__in=self.banks()).select_related("newest")

    def owns(self, attempt: Attempt) -> bool:
        in_course = self.course_id in (None, attempt.member.course_id)
        return in_course and not self.only_acts and attempt.is_owned_by(self.user)

    def _own(self, rows: WorkRows[Record]) -> WorkRows[Record]:
        return rows.none() if self.only_acts else self._limited(rows.owned_by(self.user))

    def _acted_for(self, rows: WorkRows[Record]) -> WorkRows[Record]:
        return self._limited(rows.acted_for_by(self.user))

    def _others_to_read(self, rows: WorkRows[Record]) -> WorkRows[Record]:
        return (
            self._limited(rows.for_staff(self.user)) if Scope.READ in self.scopes else self._acted_for(rows)
        )

    def _limited(self, rows: Rows) -> Rows:
        return rows.in_course(self.course_id) if self.course_id else rows


def _work(model: type[Record]) -> WorkRows[Record]:
    return cast("WorkRows[Record]", rows_of(model))
