"""A student says that something is wrong with a question, and staff resolve it."""

from django.db import transaction
from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from gradeserver.api.base.endpoint import Endpoint, Listing
from gradeserver.api.base.fields import Id, Resource
from gradeserver.api.base.filters import FROM_ATTEMPT_ITEM, Filters
from gradeserver.api.models import Scope
from gradeserver.core.assigning import assign
from grading.attempts.problem_reports import report_problem
from grading.models import AttemptItem, ProblemReport

from .attempts import Working
from .verdicts import WITH_ITEM


class ProblemSerializer(Resource[ProblemReport]):
    attempt_item = Id(source="item_id", read_only=True, help_text="It has the student's exact numbers.")
    item = Id(source="item_id", read_only=True, help_text="The older name of `attempt_item`.")

    class Meta:
        model = ProblemReport
        fields = ["id", "attempt_item", "item", "text", "resolved", "created_at"]
        read_only_fields = ["resolved"]


class ResolutionSerializer(ProblemSerializer):
    class Meta(ProblemSerializer.Meta):
        read_only_fields = ["text"]


class ProblemFilters(Filters):
    paths = FROM_ATTEMPT_ITEM
    resolved = serializers.BooleanField(required=False)


class ReportProblem(Working):
    serializer_class = ProblemSerializer

    @extend_schema(responses={201: ProblemSerializer})
    def post(self, request: Request, id: int) -> Response:
        """Tell the teacher of a problem with a question."""
        begun = self.caller.work_to_do(AttemptItem).exclude(attempt__started_at=None)
        item, text = self.find(begun.select_related(*WITH_ITEM)), self.body()["text"]
        with transaction.atomic():
            self.audit("Reported a problem in", item.attempt)
            return self.reply(report_problem(item, text), 201)


class Problems(Listing):
    """The problems that students have reported. A dropped student's are left out."""

    reads = (Scope.READ,)
    serializer_class, filters = ProblemSerializer, ProblemFilters

    def get_queryset(self) -> QuerySet[ProblemReport]:
        return self.caller.staffed(ProblemReport) & ProblemReport.objects.of_class()


class OneProblem(Endpoint):
    serializer_class = ProblemSerializer

    @extend_schema(request=ResolutionSerializer)
    def patch(self, request: Request, id: int) -> Response:
        """Mark a reported problem as resolved, or not."""
        problem, changes = self.to_view(ProblemReport), self.body(ResolutionSerializer)
        assign(problem, changes).save(update_fields=changes)
        return self.reply(problem)
