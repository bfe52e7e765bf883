"""No key, solution or hidden verdict reaches a student before its time, by any route through the pages."""

import re
from datetime import timedelta
from decimal import Decimal

import pytest

from grading.assignments.editing import changing
from grading.assignments.overrides import override
from grading.assignments.publishing import release_now
from grading.attempts.lifecycle import attempt_with_variants, hand_in
from grading.models import AttemptItem, Draft, Membership, Submission
from tests.gradeserver.web.browsing import url, words
from tests.gradeserver.web.samples import TRACE, TRACE_KEY, TRACE_SLIP
from tests.support import specs
from tests.support.answering import answer, fresh, right, wrong
from tests.support.school import work


def everything(client, item):
    """Every page and reply that a student can get about the item."""
    assignment = f"/assignments/{item.attempt.assignment_id}/"
    paths = ["/", assignment, f"{assignment}status/", f"{assignment}hand-in/"]
    paths += [url(item, page) for page in ("", "?solution", "pending/", "report/")]
    return without_chance("\n".join(client.get(path, follow=True).text for path in paths))


def without_chance(source):
    """Leave out random tokens. A form's id holds digits around a dot, and so can spell a key."""
    return re.sub(r'name="(csrfmiddlewaretoken|form-key|form-id)" value="[^"]+"', "", source)


def test_the_key_the_true_path_and_the_solution_wait_until_solutions_are_open(school, student):
    [item] = school.start(school.assignment(TRACE, tries=2))
    secrets = ["8.315", "8.58", "26.775", "The true path", "Worked solution", "track true"]
    before = everything(student, item)
    answer(item, TRACE_SLIP)
    meanwhile = everything(student, item)
    assert "track student" in meanwhile
    assert [each for each in secrets if each in before + meanwhile] == []
    answer(item, TRACE_SLIP | {"run.2.w": "9"})
    assert [each for each in secrets if each in everything(student, item)] == []  # the class shares this key
    release_now(school.teacher.user, item.attempt.assignment)
    assert [each for each in secrets if each not in everything(student, item)] == []


def test_a_wrong_formula_is_not_told_the_true_value_until_solutions_are_open(school, student):
    [item] = school.start(school.assignment(tries=2))
    submission = answer(item, {"grad.w": "w^3 + 7"})
    reveal = submission.grades.get().results["grad.w"].reveal
    opening = reveal.split("$")[0]
    assert len(opening) > 8
    assert opening not in everything(student, item)
    answer(item, {"grad.w": "w^3 + 8"})
    release_now(school.teacher.user, item.attempt.assignment)
    assert opening in everything(student, item)


@pytest.mark.parametrize("rules", [{"feedback": "on_release"}, {"mode": "exam"}], ids=["homework", "exam"])
@pytest.mark.parametrize("ended", [False, True])
def test_while_results_are_hidden_every_page_is_the_same_for_right_and_wrong(
    clock, school, student, rules, ended
):
    """It covers the total, the tries left, the navigator, topics, and anything else that a verdict could move."""
    assignment = school.assignment(due_at=clock.now + timedelta(hours=1), **rules)
    [item] = school.start(assignment)
    submission = answer(item, wrong(item))
    if ended:
        clock.advance(timedelta(hours=2))
        work()
    when_wrong = everything(student, item)

    # The same text, now judged right, and with its points raised by staff as well.
    submission.grades.update(score=1, fields={name: {"status": "correct"} for name in submission.answers})
    override(school.teacher.user, assignment, school.student, Decimal(7), "Sample", item.item)
    assert everything(student, item) == when_wrong

    clock.advance(timedelta(hours=2))
    with changing(school.teacher.user, assignment):
        assignment.release_at = clock.now
        assignment.save(update_fields=["release_at"])
    assert "Correct: full marks" in everything(student, item)


def test_handing_in_shows_nothing_while_a_classmate_with_extra_time_is_still_writing(clock, school, student):
    school.add_student("slower", time_factor=Decimal("1.5"))
    closes_at = clock.now + timedelta(hours=1)
    exam = school.assignment(TRACE, mode="exam", time_limit=60, closes_at=closes_at, release_at=closes_at)
    [item] = school.start(exam)
    student.post(url(item), TRACE_SLIP)
    hand_in(fresh(item).attempt)
    clock.advance(timedelta(minutes=70))
    work()
    assert [each for each in ("8.315", "Wrong", "<svg") if each in everything(student, item)] == []
    clock.advance(timedelta(minutes=30))
    assert "8.315" in everything(student, item)


def test_the_preview_reads_a_right_answer_just_as_it_reads_a_wrong_one(school, student):
    [item] = school.start(school.assignment(TRACE))
    for_right = student.post(url(item, "draft/"), TRACE_KEY).text
    for_wrong = student.post(url(item, "draft/"), {**TRACE_KEY, "run.1.w": "7.777"}).text
    assert "We read this as" in for_right
    assert for_wrong.replace("7.777", "8.315") == for_right


def test_options_carry_neither_the_authors_ids_nor_their_reasons(school, student):
    [item] = school.start(school.assignment(specs.CHOICE))
    source = everything(student, item) + student.post(url(item, "draft/"), {"way": "right"}).text
    assert "Against the gradient" in source
    assert [each for each in ('"right"', "uphill", "loss falls") if each in source] == []


def test_an_exam_has_no_hints(school, student):
    question = school.question(TRACE)
    [homework], [exam] = (
        school.start(school.assignment(question)),
        school.start(school.assignment(question, mode="exam")),
    )
    assert "15(w - 10.1)" in student.get(url(homework)).text
    assert "15(w - 10.1)" not in everything(student, exam)


def test_nothing_of_a_question_shows_before_the_start(school, student):
    exam = school.assignment(TRACE, mode="exam", access_code="owl")
    item = attempt_with_variants(exam, school.student).items.get()
    source = everything(student, item)
    assert [each for each in ("line fit", "fitted", "owl") if each in source] == []
    assert student.post(url(item, "draft/"), TRACE_KEY).status_code == 404


def test_a_question_with_one_key_leaves_practice_while_it_counts(clock, school, student):
    question = school.question(TRACE)
    practice = school.assignment(question, mode="practice")
    [item] = school.start(practice)
    assert "8.315" in everything(student, item)
    school.assignment(question, due_at=clock.now + timedelta(days=1))
    source = everything(student, item)
    source += student.post(f"/assignments/{practice.pk}/practise/", {"item": item.item_id}, follow=True).text
    source += student.post(url(item) + "?solution", TRACE_SLIP, follow=True).text
    assert [each for each in ("8.315", "fitted") if each in without_chance(source)] == []
    clock.advance(timedelta(days=2))
    assert "8.315" in everything(student, item)


def test_practice_never_deals_numbers_that_are_someones_graded_ones(school, student):
    question = school.question(specs.product())
    practice = school.assignment(question, mode="practice")
    school.start(practice)
    for _ in range(10):
        student.post(f"/assignments/{practice.pk}/practise/")
    dealt = AttemptItem.objects.filter(attempt__assignment=practice)
    assert len({item.variant_id for item in dealt}) == 11
    assert all(item.variant.practice for item in dealt)


@pytest.mark.parametrize("who", ["classmate", "teacher", "outsider"])
def test_nobody_else_can_see_or_change_a_students_question(school, client, who):
    [item] = school.start(school.assignment())
    answer(item, wrong(item), graded=False)
    client.force_login(getattr(school, who).user)
    assert {client.get(url(item, page)).status_code for page in ("", "report/")} == {404}
    sent = {**right(item), "text": "A report"}
    assert {client.post(url(item, page), sent).status_code for page in ("", "draft/", "report/")} == {404}
    assert client.get(url(item, "pending/")).json() == {"pending": False}
    assert (Submission.objects.count(), Draft.objects.count()) == (1, 0)


def test_a_locked_membership_shows_nothing_of_its_course(school, student):
    assignment = school.assignment()
    [item] = school.start(assignment)
    Membership.objects.filter(pk=school.student.pk).update(locked=True)
    source = everything(student, item)
    assert [each for each in ("Machine learning", "Homework 1", "A model predicts") if each in source] == []
    for path in ("/", f"/assignments/{assignment.pk}/"):
        assert "open the link that its teacher gave you" in words(student.get(path))


def test_no_page_is_left_in_a_shared_computers_cache(school, student):
    [item] = school.start(school.assignment())
    for path in ("/", url(item), f"/assignments/{item.attempt.assignment_id}/"):
        assert "no-store" in student.get(path)["Cache-Control"]
