"""Putting things right after students have answered."""

from datetime import timedelta

from django.utils import timezone

from grading.models import Submission
from questions import engine
from questions.models import Bank
from questions.versions.publishing import add_question
from tests.support import specs
from tests.support.answering import answer, choose, half_right, points
from tests.support.school import work


def test_a_shipped_question_is_corrected_in_a_copy_and_regraded(school, teacher):
    shipped = add_question(Bank.objects.create(name="Shipped", shipped=True), specs.product("a+b"), None)
    work()
    assignment = school.assignment(shipped)
    [item] = school.start(assignment)
    a, b = map(int, item.variant.parameters.values())
    answer(item, {"p": str(a * b)})

    copy, again = (teacher.post(f"assignment-items/{item.item_id}/correction/")["id"] for _ in range(2))
    assert copy == again != str(shipped.pk)
    teacher.post(f"questions/{copy}/versions/", {"spec": engine.read_spec(specs.product())})
    regrade = teacher.post(f"assignments/{assignment.pk}/regrades/", {"question": copy})["id"]
    for step, question, earned in [("apply", copy, 10), ("undo", str(shipped.pk), 0)]:
        work()
        teacher.post(f"regrades/{regrade}/{step}/")
        work()
        [listed] = teacher.list(f"assignments/{assignment.pk}/items/")
        assert (listed["question"], points(item)) == (question, earned)


def test_a_question_that_corrects_nothing_in_the_assignment_regrades_nothing(school, teacher):
    assignment, other = school.assignment(specs.product("a+b")), school.question(specs.product())
    refusal = teacher.post(f"assignments/{assignment.pk}/regrades/", {"question": other.pk}, 400)
    assert list(refusal["fields"]) == ["question"]


def test_a_single_choice_gets_one_try_and_no_call_quietly_gives_more_once_it_is_spent(school, teacher):
    now = timezone.now()
    assignment = school.assignment(
        specs.CHOICE, tries=1, due_at=now - timedelta(days=1), late_credit=50, release_at=now
    )
    [item] = school.start(assignment)
    choose(item, "uphill")
    for call, path, body in [
        (
            teacher.post,
            f"assignments/{assignment.pk}/extensions/",
            {"member": school.student.pk, "extra_tries": 1},
        ),
        (teacher.patch, f"assignment-items/{item.item_id}/", {"tries": 2}),
    ]:
        assert call(path, body, 409)["code"] == "solutions_seen"
    assert teacher.patch(path, {"tries": 2, "despite_solutions": True})["tries"] == 2
    added = teacher.post(f"assignments/{assignment.pk}/items/", {"question": item.item.version.question_id})
    assert added["tries"] == 1


def test_a_closed_assignment_is_opened_again_only_despite_its_solutions(school, teacher):
    assignment = school.assignment(specs.CHOICE)
    school.start(assignment)
    path, later = f"assignments/{assignment.pk}/", {"due_at": "2090-01-01T00:00:00Z"}
    teacher.patch(path, {"due_at": "2020-01-01T00:00:00Z"})
    assert teacher.patch(path, later, 409)["code"] == "solutions_seen"
    assert teacher.get(path)["due_at"].startswith("2020")
    assert teacher.patch(path, later | {"despite_solutions": True})["due_at"].startswith("2090")


def test_a_stuck_submission_is_found_and_retried(school, teacher, student):
    [item] = school.start(school.assignment())
    stuck = answer(item, half_right(item), graded=False)
    Submission.objects.update(fault="Oops", claims=1, claimed_until=timezone.now() + timedelta(days=1))
    work()
    assert [each["id"] for each in teacher.list("submissions/?stuck=true")] == [str(stuck.pk)]
    assert teacher.list("submissions/?stuck=false") == student.list("submissions/?stuck=true") == []
    teacher.post(f"submissions/{stuck.pk}/retry/")
    work()
    assert points(item) == 5


def test_release_shows_in_results_and_lets_topics_count(school, teacher, student):
    assignment = school.assignment(feedback="on_release")
    [item] = school.start(assignment)
    answer(item, half_right(item))
    results, topics = f"assignments/{assignment.pk}/results/", f"courses/{school.course.pk}/topics/"
    assert ([each["released"] for each in teacher.list(results)], student.list(topics)) == ([False] * 2, [])

    teacher.patch(f"assignments/{assignment.pk}/", {"release_at": timezone.now().isoformat()})
    assert [each["released"] for each in teacher.list(results)] == [True] * 2
    expected = [{"topic": "update-rule", "answered": 1, "score": 0.5}]
    assert student.list(topics) == teacher.list(f"{topics}?student=student") == expected
    student.get(f"{topics}?student=classmate", 403)
