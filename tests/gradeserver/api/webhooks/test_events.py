"""Events, final totals, and the feed and a webhook telling the same story."""

import json
from datetime import timedelta

import pytest

from gradeserver.api.models import Delivery
from grading.assignments.publishing import release_now
from grading.attempts.lifecycle import attempt_with_variants, hand_in
from tests.gradeserver.api.calling import Api
from tests.support import specs
from tests.support.answering import answer, choose, fresh
from tests.support.school import make_user, work

DAY = timedelta(days=1)


@pytest.fixture
def events(school, teacher, receiver, settings, clock):
    """The events since it was last called. It checks that each revision has only ever said one thing."""
    settings.WEBHOOKS_ALLOW_PRIVATE = True
    Api.of(make_user("root", is_superuser=True)).post(
        f"courses/{school.course.pk}/webhooks/", {"url": receiver.url}
    )
    said = {}

    def events():
        before = teacher.list("results/changes/")
        work()
        messages = [json.loads(body) for _, _, body in receiver.received]
        receiver.received.clear()
        for entry in [*before, *(each["data"] for each in messages), *teacher.list("results/changes/")]:
            assert said.setdefault((entry["attempt"], entry["revision"]), entry) == entry
        return [each["type"] for each in messages if each["type"] != "result.changed"]

    return events


def entry(teacher, *names):
    [only] = teacher.list("results/changes/?student=student")
    return tuple(only[name] for name in names)


def test_an_exam_finishes_waits_for_staff_and_is_released(school, teacher, clock, events):
    exam = school.assignment(specs.EXPLAIN, mode="exam")
    [item] = school.start(exam)
    submission = answer(item, {"why": "Because."})
    assert events() == ["answer.awaiting_staff"]
    hand_in(fresh(item).attempt)
    assert events() == ["attempt.finished"]
    assert entry(teacher, "points", "awaiting_staff", "finished", "final") == (0, 1, True, False)
    teacher.post(f"submissions/{submission.pk}/marks/", {"field": "why", "credit": 0})
    assert events() == []
    assert entry(teacher, "points", "awaiting_staff", "final", "released") == (0, 0, True, False)
    release_now(school.teacher.user, exam)
    assert events() == ["marks.released"]


def test_a_mock_exam_is_finished_only_once_what_was_handed_in_is_graded(school, teacher, events):
    [item] = school.start(school.assignment(specs.EXPLAIN, mode="exam", sittings=2))
    teacher.post(f"attempt-items/{item.pk}/draft/", {"answers": {"why": "Because."}})
    hand_in(fresh(item).attempt)
    assert entry(teacher, "finished") == (False,)
    assert sorted(events()) == ["answer.awaiting_staff", "attempt.finished"]
    assert entry(teacher, "finished", "awaiting_staff", "final") == (True, 1, False)


def test_a_homework_is_final_when_it_closes_and_again_after_an_extension(school, teacher, clock, events):
    homework = school.assignment(specs.product(), due_at=clock.now + DAY, solutions="never")
    [item] = school.start(homework)
    for wrong in ("1", "-1"):
        clock.advance(timedelta(minutes=1))
        answer(item, {"p": wrong})
        assert events() == []
    clock.advance(DAY)
    assert (events(), entry(teacher, "final")) == (["attempt.finished"], (True,))
    teacher.post(f"assignments/{homework.pk}/extensions/", {"member": school.student.pk, "days": 1})
    assert (events(), entry(teacher, "final")) == ([], (False,))
    clock.advance(DAY)
    assert (events(), entry(teacher, "final")) == (["attempt.finished"], (True,))


def test_a_homework_is_final_once_its_tries_are_used(school, teacher, events):
    choose(school.start(school.assignment(specs.CHOICE, tries=1))[0], "right")
    assert (events(), entry(teacher, "points", "final")) == (["attempt.finished"], (10, True))


def test_another_students_extension_changes_no_entry_without_a_revision(school, teacher, clock, events):
    homework = school.assignment(specs.CHOICE, feedback="after_close", due_at=clock.now + DAY)
    attempt_with_variants(homework, school.student)
    events()
    clock.advance(2 * DAY)
    events()
    teacher.post(f"assignments/{homework.pk}/extensions/", {"member": school.classmate.pk, "days": 5})
    assert events() == []


def test_a_newer_total_does_not_replace_an_event_that_is_waiting(school, teacher, receiver, events):
    receiver.status, homework = 500, school.assignment(specs.CHOICE, tries=1)
    choose(school.start(homework)[0], "right")
    teacher.post(
        f"assignments/{homework.pk}/overrides/", {"member": school.student.pk, "points": 3, "reason": "Late"}
    )
    work()
    waiting = Delivery.objects.filter(state="waiting").values_list("type", flat=True)
    assert sorted(waiting) == ["attempt.finished", "result.changed"]
