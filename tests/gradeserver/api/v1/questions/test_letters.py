"""Answers in letters, in closed form and as a list of points, from the question's creation to its grade."""

from questions.models import Question
from tests.gradeserver.api.v1.attempts.test_answering import graded
from tests.support.school import work

SPEC = {
    "slug": "letters",
    "title": "Letters",
    "prompt": "Go on.",
    "symbols": ["alpha"],
    "domains": {"w": {"above": 0}},
    "notation": {"loss": "J"},
    "loss": "w^2*ln(w)",
    "weights": {"w": 2},
    "optimizer": {"lr": "alpha"},
    "parts": [
        {"name": "next", "ask": "update", "weights": {"w": 1}},
        {"name": "least", "ask": "minimum", "exact": True},
        {"name": "points", "ask": "stationary_points"},
    ],
}


def test_each_kind_of_answer_is_marked(school, teacher, student):
    made = teacher.post("questions/", {"spec": SPEC}, 201)
    work()
    item = student.start(school.assignment(Question.objects.get(pk=made["id"])))
    answers = {"next.w": "1 - α", "least.w": "1/√e", "least.loss": "-0.184", "points": "0.61: minimum"}
    fields = graded(student, item, answers)["fields"]
    assert [fields[name]["status"] for name in answers] == ["correct", "correct", "incorrect", "correct"]
