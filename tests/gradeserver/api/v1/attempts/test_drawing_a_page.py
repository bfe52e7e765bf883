"""What a program needs to draw a student's page by itself."""

import pytest

from gradeserver.operations.serving import arrivals
from grading.attempts.answering.answers import as_shown
from tests.support import specs
from tests.support.answering import answer, choose, right
from tests.support.school import work
from tests.support.statements import recorded_statements


def test_one_call_gives_text_verdicts_points_addresses_and_rules(school, student):
    assignment = school.assignment(specs.UPDATE, specs.product())
    first, second = school.start(assignment)
    answer(first, right(first))
    student.post(f"attempt-items/{second.pk}/draft/", {"answers": {"p": "1 +"}})
    attempt = student.get(f"attempts/{first.attempt_id}/")
    done, typed = attempt["items"]
    assert (done["answers"], done["points"], done["unsubmitted"]) == (right(first), 10, False)
    assert done["submission"]["fields"]["next.w"]["status"] == "correct"
    assert (typed["answers"], typed["points"], typed["unsubmitted"]) == ({"p": "1 +"}, 0, True)
    assert attempt["url"] == f"http://testserver/assignments/{assignment.pk}/"
    assert done["url"] == f"http://testserver/questions/{first.pk}/"
    for rules in (attempt["rules"], student.get(f"assignments/{assignment.pk}/")):
        assert (rules["counts"], rules["feedback"], rules["solutions"]) == ("best", "instant", "when_done")


def test_a_running_exam_shows_its_text_and_no_mark(school, teacher):
    [item] = school.start(school.assignment(mode="exam"))
    answer(item, right(item))
    attempt = teacher.get(f"attempts/{item.attempt_id}/")
    [shown] = attempt["items"]
    assert (attempt["points"], attempt["awaiting_staff"], shown["points"]) == (None, None, None)
    assert shown["answers"] == right(item)
    assert not {"score", "points", "fields"} & shown["submission"].keys()


def test_an_unmarked_explanation_has_no_points_yet(school, student):
    [item] = school.start(school.assignment(specs.EXPLAIN))
    submission = student.get(f"submissions/{answer(item, {'why': 'Because.'}).pk}/")
    assert submission["points"] is submission["fields"]["why"]["points"] is None
    attempt = student.get(f"attempts/{item.attempt_id}/")
    assert (attempt["awaiting_staff"], attempt["final"]) == (1, False)


def test_a_negative_mark_shows_in_its_verdict(school, student):
    [item] = school.start(school.assignment(specs.CHOICE, points=3, tries=1, negative_marking=True))
    wrong = next(each.id for each in item.solved.sheet.parts[0].fields[0].options if each.id != "right")
    submission = student.get(f"submissions/{choose(item, wrong).pk}/")
    assert submission["answers"] == as_shown(item, {"way": wrong})
    assert submission["points"] == submission["fields"]["way"]["points"] == -1
    assert student.get(f"attempts/{item.attempt_id}/")["points"] == -1


def test_reading_text_writes_nothing(school, teacher):
    [item] = school.start(school.assignment())
    with recorded_statements() as sent:
        reply = teacher.post(
            f"attempt-items/{item.pk}/readings/", {"answers": {"next.w": "1/2", "grad.w": "w +"}}
        )
    assert set(sent) == {"SELECT"}
    assert reply["readings"]["next.w"]["latex"] == r"\frac{1}{2}"
    assert reply["readings"]["grad.w"]["problem"]


def test_a_key_comes_typeset(school, student):
    [item] = school.start(school.assignment(specs.product(), tries=1))
    answer(item, {"p": "0"})
    solution = student.get(f"attempt-items/{item.pk}/solution/")
    assert solution["key_latex"] == solution["key"] != {}  # a whole number is its own LaTeX


@pytest.mark.parametrize(("graded", "held"), [(False, 2.5), (True, None)])
def test_a_reply_is_held_only_while_its_submission_is_pending(school, student, graded, held):
    submission = student.submit(student.start(school.assignment(specs.product())), {"p": 1})
    if graded:
        work()
    reply = student.send("GET", f"submissions/{submission['id']}/?wait=2.5")
    assert reply.wsgi_request.META.get(arrivals._HOLD) == held
    student.get(f"submissions/{submission['id']}/?wait=31", 400)
