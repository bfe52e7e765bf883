"""Submit answers and read their verdicts. A whole class makes these calls at once, so they are kept lean."""

from collections.abc import Iterable, Sequence
from typing import Any, cast

from django.db.models import QuerySet
from django.http import Http404
from drf_spectacular.utils import extend_schema, extend_schema_field
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from typing_extensions import TypedDict

from gradeserver.api.base.endpoint import Listing, found
from gradeserver.api.base.fields import Body, Id, refuse_unknown
from gradeserver.api.base.filters import FROM_ATTEMPT_ITEM, Filters
from gradeserver.api.base.idempotency import key_of
from gradeserver.api.models import Scope
from gradeserver.core.errors import RefusedError
from gradeserver.operations.serving.arrivals import arrival_of, hold_reply
from grading.attempts import queries
from grading.attempts.answering.submissions import submit
from grading.attempts.state import state_of, states_of
from grading.attempts.trying_again.practice import require_offered
from grading.models import Attempt, AttemptItem, Submission
from grading.scoring.marking.manual_grading import stuck, to_mark
from questions.engine.limits import MAX_FIELDS

from .attempts import Working
from .verdicts import SubmittedAnswers, grade_of, submitted_answers, with_grades

STAFF_VIEW = "For staff who may read results: give verdicts and keys that the student can't see yet."
LONGEST_WAIT = 30


class Receipt(TypedDict):
    """The answers are stored, and will be graded whatever else fails."""

    id: str
    state: Submission.State


def typed_answers(sent: Any) -> dict[str, str]:
    """A number stands for its text, and null for an empty box."""
    if not isinstance(sent, dict):
        raise serializers.ValidationError("Give an object from each field's name to its answer.")
    if len(sent) > MAX_FIELDS:
        raise serializers.ValidationError(f"No question has more than {MAX_FIELDS} fields.")
    if faulty := [name for name, answer in sent.items() if isinstance(answer, bool | list | dict)]:
        raise serializers.ValidationError({name: ["Give a string or a number."] for name in faulty})
    return {name: "" if answer is None else str(answer) for name, answer in sent.items()}


@extend_schema_field(
    {
        "type": "object",
        "additionalProperties": {"type": ["string", "number", "null"]},
        "examples": [{"grad.w": "6(w - 5)", "next.w": "3.8"}],
    }
)
class Answers(serializers.Field[dict[str, str], Any, Any, Any]):
    def to_internal_value(self, data: Any) -> dict[str, str]:
        return typed_answers(data)


class AnswersSerializer(Body):
    answers = Answers(help_text="Each field's name, and its text.")


def answers_in(request: Request) -> dict[str, str]:
    """What `AnswersSerializer` gives, without the cost of building one."""
    body = cast("dict[str, Any]", request.data)  # the parser allows nothing else
    refuse_unknown(body, AnswersSerializer._declared_fields)
    try:
        return typed_answers(body.get("answers"))
    except serializers.ValidationError as error:
        by_field = error.detail if isinstance(error.detail, dict) else {"answers": error.detail}
        raise serializers.ValidationError(by_field) from None


class Submit(Working):
    keeps_own_keys = True  # with the submission: for good, for any token, and in no more statements

    @extend_schema(request=AnswersSerializer, responses={202: Receipt})
    def post(self, request: Request, id: int) -> Response:
        """Submit answers, spending a try. Unreadable ones are refused by field, and cost nothing.

        The same text as the item's latest submission costs nothing either, and the reply is that submission.
        """
        item = self.item_to_answer()
        answers, key = answers_in(request), key_of(request)
        audit = self.caller.audit_of("Submitted an answer to", item.attempt.assignment, item.attempt.member)
        submission = submit(item, answers, key, audit, arrival_of(request))
        return Response(Receipt(id=str(submission.pk), state=Submission.State(submission.state)), 202)


class SubmissionQuery(Body):
    view = serializers.ChoiceField(["staff"], required=False, help_text=STAFF_VIEW)
    wait = serializers.FloatField(
        required=False,
        min_value=0,
        max_value=LONGEST_WAIT,
        help_text="Hold the reply for up to this many seconds, until it is graded.",
    )


class OneSubmission(Working):
    filters = SubmissionQuery

    @extend_schema(responses=SubmittedAnswers)
    def get(self, request: Request, id: int) -> Response:
        """A submission, with its verdicts once it is graded and they are released."""
        submission = found(queries.submission_with_attempt(id))
        attempt = submission.item.attempt
        if not self.caller.may_read(attempt):
            raise Http404
        asked = self.query() if request.query_params else {}
        if submission.state == Submission.State.PENDING:
            hold_reply(request, asked.get("wait", 0))
        grade = None if submission.state == Submission.State.PENDING else queries.counting_grade(id)
        as_staff = self.caller.sees_as_staff(attempt) and "view" in asked
        if not as_staff:
            require_offered(submission.item)
        return Response(submitted_answers(submission, grade, state_of(attempt), as_staff))


class SubmissionFilters(Filters):
    paths = FROM_ATTEMPT_ITEM
    item = Id(required=False, help_text="The older name of `attempt_item`.")
    state = serializers.ChoiceField(Submission.State.values, required=False)
    awaiting_staff = serializers.BooleanField(
        required=False, help_text="For staff: what a person has to mark."
    )
    stuck = serializers.BooleanField(required=False, help_text="For staff: what the engine failed on.")
    view = serializers.ChoiceField(["staff"], required=False, help_text=STAFF_VIEW)


@extend_schema(responses=SubmittedAnswers)
class Submissions(Working, Listing):
    """Submissions. A student gets their own."""

    filters = SubmissionFilters

    def get_queryset(self) -> QuerySet[Submission]:
        # Filtering on it tells something of a hidden verdict.
        for_staff = not {"awaiting_staff", "stuck"}.isdisjoint(self.request.query_params)
        if for_staff:
            self.caller.require(Scope.READ)
        rows = self.caller.staffed(Submission) if for_staff else self.caller.work_to_list(Submission)
        return with_grades(rows).prefetch_related("item__attempt__assignment__course")

    def narrow(self, rows: QuerySet[Submission], lookups: dict[str, Any]) -> QuerySet[Submission]:
        self.staff_view = lookups.pop("view", None) is not None
        if (wanted := lookups.pop("stuck", None)) is not None:
            rows = stuck(rows) if wanted else rows.exclude(pk__in=stuck(Submission.objects.all()))
        if lookups.get("awaiting_staff"):
            rows = to_mark(rows)
        return rows.filter(**lookups)

    def present(self, page: Sequence[Submission]) -> list[SubmittedAnswers]:
        def as_staff(attempt: Attempt) -> bool:
            return self.staff_view and self.caller.sees_as_staff(attempt)

        withheld = _withheld(each.item for each in page if not as_staff(each.item.attempt))
        return [
            submitted_answers(submission, grade_of(submission), state, as_staff(state.attempt))
            for submission, state in zip(page, states_of([each.item.attempt for each in page]), strict=True)
            if (submission.item.attempt_id, submission.item.item_id) not in withheld
        ]


def _withheld(items: Iterable[AttemptItem]) -> set[tuple[int, int]]:
    """By attempt and question, the practice that its student may not look at just now."""
    withheld = set()
    for key, item in {(each.attempt_id, each.item_id): each for each in items}.items():
        try:
            require_offered(item)
        except RefusedError:
            withheld.add(key)
    return withheld
