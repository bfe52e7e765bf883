from decimal import Decimal
from fractions import Fraction

import pytest
from django.utils.html import escape

from grading.assignments.overrides import excuse, override
from grading.attempts.answering.drafts import save_draft
from grading.models import Attempt, Section
from tests.grading.conftest import url
from tests.support import specs
from tests.support.answering import answer, choose, fresh, half_right, right
from tests.support.statements import recorded_statements


def marks(response):
    return {
        str(row.member): ["excused" if mark.excused else mark.points for mark in row.marks]
        for row in response.context["rows"]
    }


def test_the_gradebook_keeps_blank_zero_and_excused_apart(school, teacher):
    assignment = school.assignment()
    idle, away = school.add_student("idle"), school.add_student("away")
    [item] = school.start(assignment)
    answer(item, half_right(item))
    school.start(assignment, idle)
    school.start(assignment, school.teacher)
    excuse(school.teacher.user, assignment, away)

    page = teacher.get("attempt_gradebook", school.course)

    assert marks(page) == {"student": [5], "classmate": [None], "idle": [0], "away": ["excused"]}
    assert [row.max_points for row in page.context["rows"]] == [0, 10, 10, 10]


def test_drafts_and_practice_have_no_column(school, teacher):
    question = school.question()
    school.assignment(question, title="Marked")
    school.assignment(question, title="Draft", published=False)
    school.assignment(question, title="Practice", mode="practice")
    columns = teacher.get("attempt_gradebook", school.course).context["columns"]
    assert [column.assignment.title for column in columns] == ["Marked"]


def test_the_class_can_be_searched_and_narrowed_to_a_section(school, teacher):
    ada = school.add_student("al", given_name="Ada", family_name="Sample", student_id="00123")
    school.add_student("gone", dropped=True)
    lab = Section.objects.create(course=school.course, name="Lab A")
    lab.members.add(ada, school.student)

    def found(**query):
        return list(marks(teacher.get("attempt_gradebook", school.course, **query)))

    assert found(q="sample, ada") == found(q="00123") == ["Ada Sample"]
    assert found(section=lab.pk) == ["student", "Ada Sample"]
    assert found(dropped="on") == ["gone"]
    assert found(q="\0") == found(section="9" * 30) == []


def test_results_list_every_student_with_points_and_what_is_waiting(school, teacher):
    assignment = school.assignment()
    [item] = school.start(assignment)
    answer(item, half_right(item))
    answer(item, right(item), graded=False)

    page = teacher.get("attempt_results", assignment)

    rows = [(str(row.member), row.points, row.pending) for row, _ in page.context["rows"]]
    assert rows == [("classmate", None, 0), ("student", Fraction(5), 1)]
    assert "1 of 2 students started" in page.text


def test_the_work_page_shows_answers_keys_verdicts_and_drafts(school, teacher):
    assignment = school.assignment(specs.UPDATE, specs.CHOICE)
    update, choice = school.start(assignment)
    answer(update, half_right(update))
    save_draft(fresh(update), {"next.w": "<b>7"})
    choose(choice, "uphill")

    page = teacher.get("attempt_work", assignment, school.student)

    for shown in [
        half_right(update)["next.w"],
        update.variant.key["next.w"],
        "Got a sign the wrong way round",
        "&lt;b&gt;7",
    ]:
        assert shown in page.text
    [picked] = page.context["cards"][1].history.tries[0].answers
    assert (picked.given.options, picked.key.options) == (("Along the gradient",), ("Against the gradient",))


def test_looking_at_a_student_writes_nothing(school, teacher):
    assignment = school.assignment()
    school.start(assignment)
    client = teacher.client
    with recorded_statements() as statements:
        for member in (school.student, school.classmate):
            for address in [
                url("attempt_student", member),
                url("attempt_work", assignment, member),
                url("attempt_override", assignment, member),
            ]:
                assert client.get(address).status_code == 200
    assert set(statements) - {"DECLARE"} == {"SELECT"}  # DECLARE opens a cursor
    assert Attempt.objects.count() == 1


@pytest.mark.parametrize("name", ["<b>x</b>", "=1+1"])
def test_a_name_is_text_on_every_page(school, teacher, name):
    member, assignment = school.add_student("odd", given_name=name), school.assignment()
    for page in [
        teacher.get("attempt_gradebook", school.course),
        teacher.get("attempt_results", assignment),
        teacher.get("attempt_student", member),
        teacher.get("attempt_work", assignment, member),
        teacher.get("attempt_erase", member),
        teacher.get("extension_add", assignment=assignment.pk),
        teacher.get("auditrecord_changelist"),
    ]:
        assert escape(name) in page.text
        assert "<b>x" not in page.text


def test_a_mark_is_flagged_in_words_while_any_of_it_is_overridden(school, teacher):
    assignment = school.assignment()
    for points, flags in [(Decimal(7), 1), (None, 0)]:
        override(school.teacher.user, assignment, school.student, points, "Why", assignment.items.get())
        assert teacher.get("attempt_gradebook", school.course).text.count('aria-label="Overridden:"') == flags
        assert teacher.get("attempt_results", assignment).text.count(">Overridden<") == flags
