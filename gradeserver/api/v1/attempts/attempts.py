"""Start, resume and hand in an attempt: the caller's own, or a student's."""

from collections.abc import Sequence

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import QuerySet
from django.http import Http404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.exceptions import PermissionDenied
from rest_framework.request import Request
from rest_framework.response import Response

from gradeserver.api.base.endpoint import Endpoint, Listing, found
from gradeserver.api.base.fields import Body, Id, Username
from gradeserver.api.base.filters import Filters, from_attempt
from gradeserver.api.models import Scope
from gradeserver.core.database.rows import only_row
from gradeserver.core.errors import RefusedError
from grading.assignments.previews import discard_preview
from grading.attempts.lifecycle import attempt_of, hand_in, items_of, start_or_resume
from grading.attempts.queries import attempt_by_user, item_with_attempt
from grading.attempts.secrecy.exams import require_no_exam
from grading.attempts.state import state_of, states_of
from grading.attempts.trying_again.practice import practise_again
from grading.attempts.trying_again.retakes import retake
from grading.models import AssignmentItem, Attempt, AttemptItem, Course, Membership

from .attempt_pages import AttemptStanding, FullAttempt, attempt_standing, full_attempt
from .sheets import DealtItem, dealt_item


class StudentSerializer(Body):
    student = Username(
        required=False,
        allow_null=True,
        max_length=150,
        help_text="The username to act for. By default, the caller.",
    )


class AccessCodeSerializer(Body):
    access_code = serializers.CharField(default="", allow_blank=True, max_length=100)


class StartSerializer(StudentSerializer, AccessCodeSerializer):
    pass


class PractiseSerializer(Body):
    item = Id(
        required=False, help_text="An assignment item. By default one is drawn, leaning to those missed."
    )


class AttemptFilters(Filters):
    paths = from_attempt()


class Working(Endpoint):
    """A call on a member's work."""

    reads: tuple[Scope, ...] = (Scope.READ, Scope.ACT)
    writes = (Scope.ACT,)

    def member_in(self, course_id: int, username: str | None) -> Membership:
        """The student whom the caller names, or with no name the caller."""
        caller = self.caller
        if username is None or username == caller.user.folded_username:
            if not caller.only_acts and (
                own := only_row(caller.user.memberships.usable().filter(course=course_id))
            ):
                return own
            raise ValidationError({"student": "Name the student to act for."})
        member = only_row(
            caller.students_acted_for().filter(course=course_id, user__folded_username=username)
        )
        if member is None:
            if not caller.taught(Course).filter(pk=course_id).exists():
                raise PermissionDenied("Only a teacher of the course can act for its students.")
            raise ValidationError({"student": "The course has no current student with that username."})
        return member

    def attempt_by(self, username: str | None) -> Attempt:
        """On the assignment that the path names. It is unsaved if the member has none."""
        own = None if username else attempt_by_user(self.kwargs["id"], self.caller.user.pk)
        if own and self.caller.owns(own):
            return own
        assignment = self.find(self.caller.assignments().select_related("course"))
        member = self.member_in(assignment.course_id, username)
        if member.user_id != self.caller.user.pk and not assignment.published:
            raise RefusedError("not_open", "This hasn't been published yet.")
        return attempt_of(assignment, member)

    def attempt_to_do(self) -> Attempt:
        return self.find(begun(self.caller.work_to_do(Attempt)))

    def item_to_answer(self) -> AttemptItem:
        item = found(item_with_attempt(self.kwargs["id"]))
        if not self.caller.may_do(item.attempt):
            raise Http404
        return item

    def audit(self, deed: str, attempt: Attempt) -> None:
        if record := self.caller.audit_of(deed, attempt.assignment, attempt.member):
            record.save()


class StartAttempt(Working):
    @extend_schema(request=StartSerializer, responses={200: FullAttempt, 201: FullAttempt})
    def post(self, request: Request, id: int) -> Response:
        """Start an attempt, or resume an open one. A member of staff's own is a preview, and never counts."""
        body = self.body(StartSerializer) if request.data else {}
        state = state_of(self.attempt_by(body.get("student")))
        audit = self.caller.audit_of("Started", state.attempt.assignment, state.attempt.member)
        items = start_or_resume(state, body.get("access_code", ""), audit)
        is_new = state.attempt.started_at == state.now
        return Response(full_attempt(request, state, items), 201 if is_new else 200)


class OwnStanding(Working):
    reads, filters = (Scope.ACT,), StudentSerializer

    @extend_schema(responses=AttemptStanding)
    def get(self, request: Request, id: int) -> Response:
        """A student's dates and total on an assignment. It starts nothing."""
        return Response(attempt_standing(state_of(self.attempt_by(self.query().get("student")))))


@extend_schema(responses=AttemptStanding)
class Attempts(Working, Listing):
    """Attempts, without their questions. A student gets their own."""

    filters = AttemptFilters

    def get_queryset(self) -> QuerySet[Attempt]:
        return (
            self.caller.work_to_list(Attempt).select_related("member").prefetch_related("assignment__course")
        )

    def present(self, page: Sequence[Attempt]) -> list[AttemptStanding]:
        return [attempt_standing(each) for each in states_of(page)]


class OneAttempt(Working):
    @extend_schema(responses=FullAttempt)
    def get(self, request: Request, id: int) -> Response:
        """An attempt with its questions, as its student sees it, even once it has closed."""
        state = state_of(self.find(begun(self.caller.work_to_read(Attempt))))
        if state.attempt.assignment.is_practice:
            require_no_exam(state.attempt.member.user_id)
        return Response(full_attempt(request, state, items_of(state)))

    @extend_schema(responses={204: None})
    def delete(self, request: Request, id: int) -> Response:
        """Throw away a member of staff's own preview. A student's attempt can't be deleted."""
        attempt = self.attempt_to_do()
        discard_preview(attempt.assignment, attempt.member)
        return Response(status=204)


class HandIn(Working):
    post_has_body = False

    @extend_schema(responses=AttemptStanding)
    def post(self, request: Request, id: int) -> Response:
        """Hand in an exam or a timed assignment, submitting its drafts. Doing it again changes nothing."""
        attempt = self.attempt_to_do()
        with transaction.atomic():
            if attempt.finished_at is None:
                self.audit("Handed in", attempt)
            hand_in(attempt)
        return Response(attempt_standing(state_of(attempt)))


class Retake(Working):
    @extend_schema(request=AccessCodeSerializer, responses={200: FullAttempt, 201: FullAttempt})
    def post(self, request: Request, id: int) -> Response:
        """Sit an exam again, with fresh numbers and a new clock. A repeat replies 200 with the running sitting."""
        attempt, body = self.attempt_to_do(), self.body(AccessCodeSerializer)
        audit = self.caller.audit_of("Retook", attempt.assignment, attempt.member)
        is_new = retake(attempt, body["access_code"], audit)
        state = state_of(attempt)
        return Response(full_attempt(request, state, items_of(state)), 201 if is_new else 200)


class Practise(Working):
    @extend_schema(request=PractiseSerializer, responses={201: DealtItem})
    def post(self, request: Request, id: int) -> Response:
        """Deal another practice question, with fresh numbers."""
        state, wanted = state_of(self.attempt_to_do()), self.body(PractiseSerializer).get("item", 0)
        item = AssignmentItem.objects.filter(assignment=state.attempt.assignment_id, pk=wanted).first()
        if wanted and item is None:
            raise ValidationError({"item": "The assignment has no item with that id."})
        with transaction.atomic():
            dealt = practise_again(state, item)
            self.audit("Drew a question of", state.attempt)
        return Response(dealt_item(state, dealt), 201)


def begun(attempts: QuerySet[Attempt]) -> QuerySet[Attempt]:
    """Questions that were dealt only to be printed stay unseen."""
    return attempts.exclude(started_at=None).select_related("assignment", "member")
