import pytest

from grading.models import Grade, Regrade
from grading.reports.class_mistakes import class_mistakes
from grading.reports.statistics import question_statistics
from tests.gradeserver.api.calling import Api
from tests.support import specs
from tests.support.answering import answer, half_right, points
from tests.support.school import work

RIDGE = """\
slug: ridge
title: Ridge
parameters:
  w0: {from: 1.1, to: 3.9, step: 0.2}
  x: {from: 2, to: 6}
loss: "1/2*(w*x - 1)^2 + 7*w^2"
weights: {w: w0}
prompt: Here $x = {{ x }}$ and $w = {{ w0 }}$.
parts:
  - {name: g, ask: slope, decimals: 3}
"""


@pytest.fixture(autouse=True, params=[1, 200])
def students_at_once(request, monkeypatch):
    for report in ("class_mistakes", "statistics"):
        monkeypatch.setattr(f"grading.reports.{report}.STUDENTS_AT_ONCE", request.param)


def forget_the_penalty(school, assignment, member):
    [item] = school.start(assignment, member)
    w, x = (float(item.variant.parameters[name]) for name in ("w0", "x"))
    answer(item, {"g.w": f"{(w * x - 1) * x:.3f}"})
    return item


def test_different_numbers_from_one_slip_are_one_wrong_answer_and_take_part_marks(school, teacher):
    assignment = school.assignment(RIDGE)
    items = [forget_the_penalty(school, assignment, each) for each in (school.student, school.classmate)]
    [question] = question_statistics(assignment)
    [mistake] = question.mistakes
    assert [(each.mistake, each.students) for each in question.wrong_answers] == [(mistake.code, 2)]
    assert "<b>2 students</b> left out the term" in teacher.get("attempt_statistics", assignment).text

    query = {"code": mistake.code}
    assert "Give a message, or" in teacher.post("regrade_mistake", question.item, query=query).text
    teacher.post("regrade_mistake", question.item, query=query, say="Mind the penalty.", credit="0.5")
    regrade = Regrade.objects.get()
    assert (regrade.state, regrade.raised, points(items[0])) == ("previewed", 2, 0)
    teacher.post("regrade_change", regrade, apply="")
    assert [points(each) for each in items] == [5, 5]
    assert "Mind the penalty." in Grade.objects.latest("pk").results["g.w"].message
    assert "Mind the penalty." in teacher.get("regrade_mistake", question.item, **query).text


def test_the_terms_mistakes_count_each_student_once_across_assignments(school, teacher):
    question = school.question(specs.UPDATE)
    for members in ([school.student, school.classmate, school.teacher], [school.student]):
        assignment = school.assignment(question)
        for member in members:
            [item] = school.start(assignment, member)
            answer(item, half_right(item))
    forget_the_penalty(school, school.assignment(RIDGE), school.student)

    found = class_mistakes(school.course)
    assert [(each.kind, each.students) for each in found] == [("ascent", 2), ("no_term", 1)]
    assert [place.students for place in found[0].places] == [2, 1]
    assert "2 students got a sign the wrong way round" in teacher.get("attempt_mistakes", school.course).text


def test_the_api_lists_causes_and_gives_one_part_marks(school):
    api, assignment = Api.of(school.teacher), school.assignment()
    [item] = school.start(assignment)
    answer(item, half_right(item))
    [question] = api.list(f"assignments/{assignment.pk}/statistics/")
    assert [each["mistake"] for each in question["wrong_answers"]] == ["ascent"]
    [mistake] = api.get(f"courses/{school.course.pk}/statistics/")["mistakes"]

    call = f"assignment-items/{mistake['items'][0]['assignment_item']}/mistakes/"
    assert "code" in api.post(call, {"code": "unheard_of", "credit": 0.5}, 400)["fields"]
    assert "credit" in api.post(call, {"code": "ascent", "credit": 50}, 400)["fields"]
    assert "say" in api.post(call, {"code": "ascent", "say": "{{ nothing }}"}, 400)["fields"]
    regrade = api.post(call, {"code": "ascent", "credit": 0.4}, 201)
    work()
    api.post(f"regrades/{regrade['id']}/apply/")
    work()
    assert points(item) == 7
