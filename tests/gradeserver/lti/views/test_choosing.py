from decimal import Decimal

import pytest

from gradeserver.lti.views import choosing
from grading.courses.copying import copy_course
from grading.models import Assignment
from questions.models import Bank, Question
from questions.sets import Entry, QuestionSet
from tests.gradeserver.lti.visitor import Visitor, answer, product
from tests.support.school import work


def pick(linked, choice, **more):
    page = linked.teacher.launch().send(choice=choice, **more).page
    assert f"form-action {linked.lms.url}" in page["Content-Security-Policy"].split("; ")
    return linked.lms.pick(page.context["token"])


@pytest.fixture
def second(linked):
    return linked.school.assignment(product(), title="Second", points=4)


def test_a_picked_assignment_gets_a_column_and_opens(linked, second):
    activity = pick(linked, second.pk)
    assert (activity.title, linked.lms.columns["2"]["scoreMaximum"]) == ("Second", 4)
    assert Visitor(linked.lms, linked.lms.add("s1")).launch(activity).path == f"/assignments/{second.pk}/"
    assert second.lms_links.count() == 1


@pytest.mark.parametrize("saved", [True, False])
def test_grades_reach_a_picked_activity_that_nobody_has_opened_but_make_no_column(linked, second, saved):
    pick(linked, second.pk)
    if not saved:
        del linked.lms.columns["2"]
    person = linked.visit("s1").person
    answer(linked.school.start(second, linked.member("s1"))[0], {"p": "1"})
    assert linked.lms.grade(person, "2") == ((0, 4) if saved else None)


def test_a_ready_made_set_becomes_an_assignment(linked, monkeypatch):
    Question.objects.update(bank=Bank.objects.create(name="Shipped", shipped=True))
    sample = QuestionSet("first", "First steps", "", "homework", (Entry("one-update", Decimal(6)),))
    monkeypatch.setattr(choosing, "ready_made_sets", lambda: {"first": sample})
    activity = pick(linked, "set:first", publish="on")
    made = linked.school.course.assignments.get(title="First steps", published=True)
    assert (activity.custom, linked.lms.columns["2"]["scoreMaximum"]) == ({"assignment": str(made.pk)}, 6)


def test_practice_and_the_whole_course_get_no_column(linked):
    practice = linked.school.assignment(product(), mode="practice")
    assert pick(linked, practice.pk).column is None
    whole = pick(linked, "all")
    assert (whole.column, Visitor(linked.lms, linked.lms.add("s1")).launch(whole).path) == (None, "/")


@pytest.mark.parametrize("role", ["Learner", "TeachingAssistant"])
def test_only_a_teacher_picks(linked, role):
    assert "Only a teacher" in Visitor(linked.lms, linked.lms.add("s1", role)).launch().text


def test_another_courses_assignment_can_be_neither_picked_nor_opened(linked):
    foreign = Assignment.objects.create(course=linked.school.outsider.course, title="Theirs", published=True)
    assert "Choose one of" in linked.teacher.launch().send(choice=foreign.pk).text
    activity = linked.lms.add_activity("Theirs", {"assignment": str(foreign.pk)})
    assert Visitor(linked.lms, linked.lms.add("s1")).launch(activity).path == "/"
    assert not foreign.lms_links.exists()


def test_an_activity_added_by_hand_is_chosen_on_its_first_opening(linked, second):
    activity, student = linked.lms.add_activity("By hand"), Visitor(linked.lms, linked.lms.add("s1"))
    assert student.launch(activity).path == "/"
    assert "isn’t linked to an assignment yet" in student.text
    linked.teacher.launch(activity).send(choice=second.pk)
    assert student.launch(activity).path == f"/assignments/{second.pk}/"


def test_an_activity_in_a_copied_course_finds_the_assignment_with_its_title(linked, second):
    activity = linked.lms.add_activity("Second", {"assignment": "9" * 30})
    assert Visitor(linked.lms, linked.lms.add("s1")).launch(activity).path == f"/assignments/{second.pk}/"


@pytest.mark.parametrize("new_title", ["Second", "Second, 2032"])
def test_a_renamed_activity_in_a_copied_course_finds_the_copy_of_its_assignment(linked, second, new_title):
    course = copy_course(linked.school.teacher.user, linked.school.course, "Next term", 0)
    copy = course.assignments.get(title="Second")
    course.assignments.filter(pk=copy.pk).update(title=new_title, published=True)
    linked.lms.context_id = "course-2"
    activity = linked.lms.add_activity("Week 2", {"assignment": str(second.pk)})
    linked.teacher.launch(activity).send(link="", course=course.pk)
    assert Visitor(linked.lms, linked.lms.add("s1")).launch(activity).path == f"/assignments/{copy.pk}/"


@pytest.mark.parametrize(
    ("lms_product", "points", "maximum"),
    [("moodle", "7.5", 8), ("moodle", "150", 100), ("canvas", "7.5", 7.5)],
)
def test_a_columns_maximum_and_title_are_ones_that_the_lms_saves(linked, points, maximum):
    activity = pick(linked, linked.school.assignment(product(), title="When a<b or a>c", points=points).pk)
    assert (activity.title, linked.lms.columns["2"]["scoreMaximum"]) == ("When a< b or a>c", maximum)


def test_an_activity_picked_anew_takes_the_new_assignments_grades(linked, second):
    student = linked.visit("s1")
    answer(linked.school.start(second, linked.member("s1"))[0], {"p": "1"})
    linked.activity.custom = {"assignment": str(second.pk)}
    student.launch(linked.activity)
    work()
    assert linked.lms.grade(student.person) == (0, 4)
    assert not linked.assignment.lms_links.exists()
