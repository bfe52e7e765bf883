"""How well a student knows each topic."""

from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response
from typing_extensions import TypedDict

from gradeserver.api.models import Scope
from gradeserver.api.v1.attempts.attempts import StudentSerializer, Working
from grading.attempts.progress.course_progress import course_progress


class TopicScore(TypedDict):
    """`score` is the mean of each answered question's best try, from 0 to 1."""

    topic: str
    answered: int
    score: float


class TopicScores(TypedDict):
    results: list[TopicScore]
    next: None


class Topics(Working):
    reads, filters = (Scope.ACT,), StudentSerializer

    @extend_schema(responses=TopicScores)
    def get(self, request: Request, id: int) -> Response:
        """A student's topics as their own page shows them: the weakest first, from released marks only."""
        course = self.find(self.caller.courses())
        member = self.member_in(course.pk, self.query().get("student"))
        topics = [
            TopicScore(topic=topic.name, answered=topic.answered, score=float(topic.score))
            for progress in course_progress(member.user, course.pk)
            for topic in progress.topics
        ]
        return Response(TopicScores(results=topics, next=None))
