"""Try a question before any student does."""

from typing import Any, NotRequired

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.exceptions import PermissionDenied
from rest_framework.request import Request
from rest_framework.response import Response
from typing_extensions import TypedDict

from gradeserver.api.base.fields import Body
from gradeserver.api.v1.attempts.sheets import QuestionSheet, key_as_latex, question_sheet
from gradeserver.api.v1.attempts.submissions import Answers
from gradeserver.api.v1.attempts.verdicts import Verdict, verdicts
from questions.engine.sheets.sheet import PartSolution
from questions.versions.previewing import preview

from .questions import Authoring, Spec


class QuestionPreview(TypedDict):
    """One of `samples` fair variants. `score` and `fields` mark the trial answers, if there were any."""

    sheet: QuestionSheet
    key: dict[str, str]
    key_latex: dict[str, str]
    solution: tuple[PartSolution, ...]
    samples: int
    warnings: tuple[str, ...]
    score: NotRequired[float]
    fields: NotRequired[dict[str, Verdict]]


class TrialSerializer(Body):
    sample = serializers.IntegerField(
        default=0, min_value=0, help_text="The same number gives the same variant."
    )
    answers = Answers(required=False, help_text="To see how they would be marked.")


class FileTrialSerializer(TrialSerializer):
    spec = Spec()


def question_preview(spec: str, sample: int, answers: Any = None) -> QuestionPreview:
    tried = preview(spec, sample, answers)
    reply: QuestionPreview = {
        "sheet": question_sheet(tried.variant.sheet),
        "key": tried.variant.key,
        "key_latex": key_as_latex(tried.variant, tried.variant.key),
        "solution": tried.variant.solution(),
        "samples": tried.samples,
        "warnings": tried.warnings,
    }
    if tried.marking:
        reply["score"], reply["fields"] = float(tried.marking.score), verdicts(tried.marking.fields)
    return reply


class PreviewFile(Authoring):
    @extend_schema(request=FileTrialSerializer, responses=QuestionPreview)
    def post(self, request: Request) -> Response:
        """Check and preview a question file. Nothing is stored."""
        # A student could type their own question in, and be given its key.
        if not self.caller.is_teacher:
            raise PermissionDenied("Only a teacher can preview a question.")
        return Response(question_preview(**self.body(FileTrialSerializer)))


class PreviewQuestion(Authoring):
    @extend_schema(request=TrialSerializer, responses=QuestionPreview)
    def post(self, request: Request, id: int) -> Response:
        """Preview a question's newest version."""
        source = self.find(self.caller.questions()).version.source
        return Response(question_preview(source, **self.body(TrialSerializer)))
