from fractions import Fraction

import pytest

from grading.models import Submission
from grading.scoring.marking import grader
from grading.scoring.marking.grades import grade_from, record
from grading.scoring.marking.manual_grading import mark_field
from questions.engine.answers.results import Result, Status
from tests.support import specs
from tests.support.answering import answer, points, right


@pytest.fixture
def assignment(school):
    return school.assignment(specs.EXPLAIN, counts="last")


def queued(staff, **query):
    return list(staff.get("submission_changelist", **query).context["cl"].result_list)


def test_an_assistant_marks_by_the_rubric_and_is_led_to_the_next(school, staff, assignment):
    assistant = staff(school.assistant)
    [item], [other], [preview] = (
        school.start(assignment, each) for each in (school.student, school.classmate, school.teacher)
    )
    first, second, _ = (answer(each, {"why": "It is <i>smooth</i>."}) for each in (item, other, preview))
    assert queued(assistant) == [first, second]
    page = assistant.get("submission_change", first).text
    assert "Errors can't cancel" in page
    assert "It is &lt;i&gt;smooth" in page

    page = assistant.post("submission_change", first, field="why", **{"why-met": [1], "why-comment": "And?"})

    assert points(item) == 5
    assert first.grades.last().results["why"].message == "And?"
    assert page.context["submission"] == second
    assert queued(assistant) == [second]


def test_the_same_text_in_other_tries_is_marked_once(school, teacher, assignment):
    [item] = school.start(assignment)
    earlier, different = answer(item, {"why": "It is smooth."}), answer(item, {"why": "No idea."})
    answer(item, {"why": " It is  smooth. "})

    mark_field(school.teacher.user, earlier, "why", Fraction(1, 2))

    assert queued(teacher) == [different]
    assert points(item) == 5


def test_a_later_try_that_repeats_a_marked_text_keeps_its_mark(school, teacher, assignment):
    [item] = school.start(assignment)
    first = answer(item, {"why": "It is smooth."})
    mark_field(school.teacher.user, first, "why", Fraction(1, 2))

    answer(item, {"why": "It is smooth."})
    assert (queued(teacher), points(item)) == ([], 5)

    teacher.post("submission_change", first, field="why", **{"why-percent": "80"})
    assert points(item) == 8


def test_a_formula_that_could_not_be_settled_needs_a_verdict(school, teacher):
    [item] = school.start(school.assignment())
    submission = answer(item, right(item))
    unsettled = {**submission.grades.get().results, "grad.w": Result(Status.AWAITING_STAFF)}
    grade = grade_from(submission.pk, item.item.version_id, unsettled, [])
    grade.kind = "regrade"
    record([grade])

    assert "Choose right or wrong" in teacher.post("submission_change", submission, field="grad.w").text
    teacher.post("submission_change", submission, field="grad.w", **{"grad.w-verdict": 0})
    assert (queued(teacher), points(item)) == ([], 5)


def test_an_answer_stuck_on_a_fault_is_listed_and_can_be_tried_again(school, teacher, monkeypatch, clock):
    [item] = school.start(school.assignment())
    with monkeypatch.context() as broken:
        broken.setattr(grader, "mark", lambda *args: 1 / 0)
        submission = answer(item, right(item))
    assert queued(teacher) == queued(teacher, show="faults") == [submission]
    assert queued(teacher, show="marking") == []
    assert "ZeroDivisionError" in teacher.get("submission_change", submission).text

    teacher.post("submission_change", submission, retry="")

    assert Submission.objects.get().state == "graded"
    assert points(item) == 10


THREE_CRITERIA = specs.EXPLAIN.replace("It is smooth]", "It is smooth, It is convex]")


def save_again(staff, submission, **changes):
    """Send the page's form back as it opened, but for `changes`."""
    [form] = staff.get("submission_change", submission).context["marks"]
    values = {each.name: each.value() for each in form} | changes
    sent = {f"why-{name}": value for name, value in values.items() if value is not None}
    staff.post("submission_change", submission, field="why", **sent)


@pytest.mark.parametrize(
    ("first", "earned"),
    [({"met": [0, 2]}, 4), ({"met": [0, 1, 2]}, 6), ({"met": [1], "percent": 75}, 4.5), (None, 4)],
)
def test_mending_a_comment_leaves_the_mark_as_it_was(school, teacher, first, earned):
    [item] = school.start(school.assignment(THREE_CRITERIA, points=6))
    submission = answer(item, {"why": "It is smooth."})
    if first:
        save_again(teacher, submission, comment="Godo", **first)
    else:  # as the API gives it, with no ticks
        mark_field(school.teacher.user, submission, "why", Fraction(2, 3), "Godo")

    save_again(teacher, submission, comment="Good")

    result = submission.grades.last().results["why"]
    assert (points(item), result.message) == (earned, "Good")
    assert list(result.criteria_met) == (first or {}).get("met", [])


def test_a_changed_mark_follows_whichever_of_ticks_and_percentage_was_changed(school, teacher):
    [item] = school.start(school.assignment(THREE_CRITERIA, points=6))
    submission = answer(item, {"why": "It is smooth."})
    for change, earned in [
        ({"percent": 50}, 3),
        ({"met": [1]}, 2),
        ({"percent": 25}, 1.5),
        ({"percent": ""}, 2),
    ]:
        save_again(teacher, submission, **change)
        assert points(item) == earned
