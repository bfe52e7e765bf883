from datetime import UTC, datetime
from decimal import Decimal

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from grading.courses.editing import create_course
from grading.models import Assignment, AuditRecord, Course
from questions.versions.banks import create_bank
from questions.versions.publishing import add_question, add_version
from tests.questions.admin.pages import form_values, send, signed_in
from tests.support import specs
from tests.support.answering import choose, points, state
from tests.support.school import work

ADD = "/admin/grading/assignment/add/"


@pytest.fixture
def teacher(client, school):
    return signed_in(client, school.teacher)


def url_of(assignment, page="change"):
    return f"/admin/grading/assignment/{assignment.pk}/{page}/"


def new_rows(*questions, **boxes):
    rows = {f"new{each.pk}": {"question": each.pk, "points": 1, "tries": 3, **boxes} for each in questions}
    return {"row": list(rows)} | {f"{row}-{box}": value for row in rows for box, value in rows[row].items()}


def change(client, assignment, changes=(), **more):
    response = send(client.get(url_of(assignment)), "assignment", changes, **more)
    assignment.refresh_from_db()
    return response


def test_questions_are_picked_and_published_on_one_page(teacher, school):
    questions = [school.question(specs.EXPLAIN), school.question(specs.CHOICE)][::-1]
    send(teacher.get(ADD), "assignment", new_rows(*questions), title="Week 1", button="publish")
    assert [each.item.version.question for each in school.start(Assignment.objects.get())] == questions


def test_a_new_assignment_names_the_time_zone_beside_its_times_or_else_beside_each_course(teacher, school):
    assert "on the course's clock (Europe/London)." in teacher.get(ADD).text
    create_course(school.teacher.user, Course(title="Abroad", time_zone="Asia/Kolkata"))
    page = teacher.get(ADD).text
    assert "on the course's clock." in page
    assert ">Abroad (Asia/Kolkata)<" in page


@pytest.mark.parametrize(("typed", "hour"), [("2027-03-27T23:59", 23), ("2027-03-28T23:59", 22)])
def test_a_time_is_typed_and_shown_on_the_course_s_clock_either_side_of_a_change(teacher, typed, hour):
    send(teacher.get(ADD), "assignment", title="Week 1", due_at=typed)
    assignment = Assignment.objects.get()
    assert assignment.due_at == datetime.fromisoformat(typed).replace(hour=hour, tzinfo=UTC)
    assert form_values(teacher.get(url_of(assignment)), "assignment")["due_at"] == [typed]


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("2027-03-28T01:30", "clocks change"),
        ("2027-10-31T01:30", "clocks change"),
        ("9999-12-31T23:59", "year"),
        ("soon", "valid"),
    ],
)
def test_a_time_that_is_not_once_on_the_clock_is_refused(teacher, typed, cause):
    response = send(teacher.get(ADD), "assignment", title="Week 1", due_at=typed)
    assert cause in response.context_data["form"].errors["due_at"][0]


def test_saving_an_untouched_page_changes_nothing(teacher, school):
    due = datetime(2027, 10, 31, 1, 30, 59, tzinfo=UTC)  # the second 01:30 of that night in London
    assignment = school.assignment(specs.CHOICE, due_at=due, shuffle=False, instructions="a\nb", tries=None)
    records = AuditRecord.objects.count()
    assert change(teacher, assignment).status_code == 302
    assert (assignment.due_at, assignment.shuffle, AuditRecord.objects.count()) == (due, False, records)


def test_order_points_and_removal_are_saved_together_and_totals_follow(teacher, school):
    assignment = school.assignment(specs.CHOICE, specs.EXPLAIN)
    first, second = (f"item{item.pk}" for item in assignment.items.all())
    added = new_rows(school.question(specs.CHOICE.replace("Which way d", "How d")))
    rows = {"row": [*added["row"], first], "removed": second}
    change(teacher, assignment, added | rows)
    assert [str(item) for item in assignment.items.all()] == ["How descent moves", "Which way descent moves"]
    dealt = school.start(assignment)[1]
    choose(dealt, "right")
    change(teacher, assignment, {f"{first}-points": "2.5"})
    assert points(dealt) == Decimal("2.5")


def test_a_student_gets_any_two_of_a_group_of_three(teacher, school):
    rows = new_rows(*(school.question(specs.CHOICE) for _ in range(3)), group_name="A")
    page = send(teacher.get(ADD), "assignment", rows | {"pick-A": 4}, title="Quiz", button="publish")
    assert "This group has only 3." in page.text
    send(page, "assignment", {"pick-A": 2}, button="publish")
    assignment = Assignment.objects.get()
    assert len(school.start(assignment)) == 2
    fewer = change(teacher, assignment, {f"pick-{assignment.groups.get().pk}": 1})
    assert "Some students already have more than 1" in fewer.text


def test_a_refusal_takes_everything_back_and_loses_nothing_typed(teacher, school):
    one, other = school.question(specs.CHOICE), school.question(specs.EXPLAIN)
    typed = new_rows(one, other, group_name="B") | {f"new{one.pk}-points": 7, "title": "<b>Quiz</b>"}
    page = send(teacher.get(ADD), "assignment", typed, button="publish")
    assert "must be worth the same" in page.text
    assert not Assignment.objects.exists()
    send(page, "assignment", {f"new{other.pk}-points": 7}, button="publish")
    assert Assignment.objects.get().title == "<b>Quiz</b>"
    assert list(Assignment.objects.values_list("items__points", "items__group__name")) == [(7, "Group B")] * 2


def test_an_empty_assignment_is_not_published(teacher):
    assert "Add a question before" in send(teacher.get(ADD), "assignment", title="Q", button="publish").text
    assert not Assignment.objects.exists()


def test_a_question_that_a_student_has_is_not_removed_and_returns_to_the_page(teacher, school):
    assignment = school.assignment(specs.CHOICE)
    row = f"item{school.start(assignment)[0].item_id}"
    page = change(teacher, assignment, row=[], removed=row, title="Other")
    assert ("Students already have" in page.text, assignment.title) == (True, "Homework 1")
    assert send(page, "assignment").status_code == 302


def test_a_stale_page_asks_before_it_saves_and_keeps_a_question_that_was_added_meanwhile(teacher, school):
    assignment = school.assignment(specs.CHOICE)
    stale = teacher.get(url_of(assignment))
    change(teacher, assignment, new_rows(school.question(specs.EXPLAIN)))
    asking = send(stale, "assignment", title="Renamed")
    assert "changed since you opened" in asking.text
    send(asking, "held")
    assert Assignment.objects.get(title="Renamed").items.count() == 2


def test_only_an_undealt_question_moves_to_its_newest_version(teacher, school):
    question = school.question(specs.CHOICE)
    assignment = school.assignment(question)
    item, button = assignment.items.get(), f"newest-item{assignment.items.get().pk}"
    school.start(assignment, school.teacher)  # a preview doesn't pin it
    for words in ("How d", "Where d"):
        add_version(question, specs.CHOICE.replace("Which way d", words), None)
        work()
        assert "is newer" in teacher.get(url_of(assignment)).text
        page = change(teacher, assignment, button=button)
        school.start(assignment)
    assert "Regrade it to change its version" in page.text
    item.refresh_from_db()
    assert item.version.number == 2


def test_results_are_released_and_an_assignment_unpublished(teacher, school):
    assignment = school.assignment(specs.CHOICE, feedback="on_release")
    [dealt] = school.start(assignment)
    assert not state(dealt).shows_feedback
    change(teacher, assignment, button="release")
    assert state(dealt).shows_feedback
    change(teacher, assignment, button="unpublish")
    assert not Assignment.objects.for_member(school.student.user).exists()


def test_an_assignment_is_deleted_only_while_no_student_has_work_in_it(teacher, school):
    begun, spare = school.assignment(specs.CHOICE), school.assignment(specs.CHOICE)
    school.start(begun)
    pages = [teacher.post(url_of(each, "delete"), follow=True) for each in (begun, spare)]
    assert "Unpublish it instead" in pages[0].text
    assert list(Assignment.objects.all()) == [begun]


def test_another_teacher_s_course_and_questions_cannot_be_named(teacher, school):
    theirs = add_question(create_bank("Theirs", school.outsider.user), specs.CHOICE, None)
    send(teacher.get(ADD), "assignment", title="Quiz", course=school.outsider.course_id)
    assert not Assignment.objects.exists()
    send(teacher.get(ADD), "assignment", new_rows(theirs), title="Quiz")
    assert not Assignment.objects.exists()


@pytest.mark.parametrize(("who", "looking", "changing"), [("assistant", 200, 403), ("outsider", 404, 404)])
def test_an_assistant_only_looks_and_an_outsider_finds_nothing(client, school, who, looking, changing):
    assignment = school.assignment(specs.CHOICE)
    signed_in(client, getattr(school, who))
    for page in ("change", "print", f"items/{assignment.items.get().pk}/sample"):
        assert client.get(url_of(assignment, page)).status_code == looking
    for page in ("change", "delete"):
        assert client.post(url_of(assignment, page), {"title": "Mine"}).status_code == changing


def test_the_builder_and_the_list_take_no_more_queries_as_they_grow(teacher, school):
    def queries(size):
        questions = [school.question(specs.CHOICE) for _ in range(size)]
        assignment = [school.assignment(*questions) for _ in range(size)][-1]
        with CaptureQueriesContext(connection) as captured:
            change(teacher, assignment, title="Renamed")
            teacher.get("/admin/grading/assignment/")
        return len(captured)

    assert queries(1) == queries(5)


def test_releasing_an_exam_with_no_clock_says_how_to_end_it(teacher, school):
    exam = school.assignment(specs.CHOICE, mode="exam")
    assert "set a closing time" in teacher.get(change(teacher, exam, button="release").url).text


def test_more_tries_for_a_class_that_has_seen_a_solution_take_a_deliberate_choice(teacher, school):
    assignment = school.assignment(specs.CHOICE, tries=1)
    [item] = school.start(assignment)
    choose(item, "uphill")
    change(teacher, assignment, button="release")
    refused = change(teacher, assignment, {f"item{item.item_id}-tries": 2})
    assert "would let student answer again in “Homework 1”" in refused.text
    assert assignment.items.get().tries == 1
    send(refused, "assignment", despite_solutions="on")
    assert assignment.items.get().tries == 2


def test_adding_a_question_says_how_many_students_have_seen_its_shared_key(teacher, school):
    question = school.question(specs.CHOICE)
    school.start(school.assignment(question, mode="practice"))
    exam = school.assignment(mode="exam")
    rows = [f"item{exam.items.get().pk}", "new1"]
    added = change(teacher, exam, {"row": rows, "new1-question": question.pk, "new1-points": 1})
    assert "1 student has seen its solution" in teacher.get(added.url).text
