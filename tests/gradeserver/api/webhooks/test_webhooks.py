import base64
import hmac
import json
from datetime import timedelta
from decimal import Decimal

import pytest

from gradeserver.api.models import Delivery, Webhook
from gradeserver.api.tasks import send_webhooks
from gradeserver.api.webhooks.managing import resend, save_webhook, send_test
from gradeserver.api.webhooks.sending import count_failing
from gradeserver.core.errors import RefusedError
from grading.assignments.extensions import grant_extension, withdraw_extension
from grading.assignments.overrides import excuse, override
from grading.attempts.lifecycle import attempt_with_variants
from grading.courses.people.erasure import erase_student
from grading.courses.people.members import add_member
from grading.models import Extension
from tests.support import specs
from tests.support.answering import choose
from tests.support.school import work
from tests.support.services import eventually


@pytest.fixture
def assignment(school):
    return school.assignment(specs.CHOICE)


@pytest.fixture
def hook(school, receiver, settings):
    settings.WEBHOOKS_ALLOW_PRIVATE = True

    def hook(path="/", member=school.teacher):
        webhook = Webhook(course=member.course, url=receiver.url + path)
        save_webhook(member.user, webhook)
        return webhook

    return hook


@pytest.fixture
def give(school, assignment):
    def give(points, member=school.student):
        override(school.teacher.user, assignment, member, Decimal(points), "Seen on paper")

    return give


def points_sent(receiver):
    return [json.loads(body)["data"]["points"] for _, _, body in receiver.received]


def test_a_graded_answer_is_posted_with_a_standard_signature(school, assignment, hook, receiver):
    [item] = school.start(assignment)
    webhook = hook()
    choose(item, "right")
    work()
    [(_, headers, body)] = receiver.received
    signed = f"{headers['webhook-id']}.{headers['webhook-timestamp']}.".encode() + body
    digest = hmac.digest(base64.b64decode(webhook.secret.removeprefix("whsec_")), signed, "sha256")
    assert headers["webhook-signature"] == f"v1,{base64.b64encode(digest).decode()}"
    message = json.loads(body)
    assert (message["type"], message["data"]["student"], message["data"]["points"]) == (
        "result.changed",
        "student",
        10,
    )
    assert Delivery.objects.get().state == "delivered"


def test_every_change_is_sent_once_and_nothing_else_is(school, assignment, hook, receiver, give):
    hook()
    hook("/other-course", school.outsider)
    school.start(assignment, school.teacher)
    attempt_with_variants(assignment, school.classmate)
    for points in (3, 3, 4):
        give(points)
        work()
    excuse(school.teacher.user, assignment, school.student)
    work()
    assert points_sent(receiver) == [3, 4, None]


def test_a_feed_longer_than_a_chunk_is_read_to_its_end(school, hook, receiver, give, monkeypatch):
    monkeypatch.setattr("grading.scoring.feed.following.CHUNK", 2)
    hook()
    for points in range(5):
        give(points, school.add_student(f"sample{points}"))
    work()
    assert sorted(points_sent(receiver)) == [0, 1, 2, 3, 4]


def test_a_failure_is_retried_with_back_off_under_one_id_then_given_up_and_resent(
    hook, receiver, give, clock
):
    hook()
    receiver.status = 500
    give(3)
    waits = []
    work()
    while (delivery := Delivery.objects.get()).state == "waiting":
        waits.append(delivery.next_try_at - clock.now)
        clock.now = delivery.next_try_at
        work()
    assert waits == sorted(waits)
    assert (waits[0], waits[-1]) == (timedelta(seconds=5), timedelta(days=1))
    assert sum(waits, timedelta()) > timedelta(days=3)
    assert (delivery.state, delivery.tries, delivery.outcome, count_failing()) == (
        "failed",
        11,
        "HTTP 500",
        1,
    )

    receiver.status = 200
    resend(delivery)
    work()
    assert (len(receiver.received), count_failing()) == (12, 0)
    assert {headers["webhook-id"] for _, headers, _ in receiver.received} == {delivery.message_id}


def test_an_old_total_is_never_sent_after_a_newer_one(hook, receiver, give, clock):
    hook()
    receiver.status = 503
    give(3)
    work()
    receiver.status = 200
    give(4)
    for _ in range(2):
        work()
        clock.now += timedelta(days=1)
    assert points_sent(receiver) == [3, 4]
    with pytest.raises(RefusedError, match="changed since"):
        resend(Delivery.objects.get(state="replaced"))


def test_an_address_that_is_down_gets_one_message_and_not_the_whole_class(
    school, hook, receiver, give, clock
):
    hook()
    receiver.status = 503
    give(3)
    give(4, school.classmate)
    work()
    assert len(receiver.received) == 1


def test_a_slow_target_holds_up_neither_the_worker_nor_the_others(hook, receiver, give):
    slow, quick = hook("/drip"), hook("/quick")
    for points in (3, 4):
        give(points)
        eventually(lambda: send_webhooks() and quick.deliveries.latest("pk").state == "delivered")
    assert [each.tries for each in slow.deliveries.all()] == [0, 0]
    receiver.released.set()
    work()
    assert [each.state for each in slow.deliveries.all()] == ["delivered", "delivered"]


def test_a_target_that_is_gone_is_switched_off_and_catches_up_when_switched_on(
    school, hook, receiver, give, clock
):
    webhook = hook()
    receiver.status = 410
    send_test(webhook)
    work()
    give(3)
    clock.now += timedelta(seconds=3)
    work()
    assert (Webhook.objects.get().active, len(receiver.received)) == (False, 1)
    receiver.status, receiver.received = 200, []
    save_webhook(school.teacher.user, webhook)
    work()
    assert points_sent(receiver) == [3]


def test_marks_stop_going_to_a_teacher_who_has_left(school, hook, receiver, give):
    hook()
    add_member(school.teacher.user, school.course, "assistant", "teacher")
    add_member(school.assistant.user, school.course, "teacher", "assistant")
    give(3)
    work()
    assert receiver.received == []


def test_the_log_forgets_an_erased_student_and_old_messages(school, hook, give, clock):
    hook()
    give(3, school.classmate)
    work()
    clock.now += timedelta(days=31)
    give(4)
    work()
    assert Delivery.objects.count() == 1
    erase_student(school.teacher.user, school.student)
    assert Delivery.objects.count() == 0


def test_an_idle_sweep_only_reads(hook, django_assert_num_queries):
    hook()
    with django_assert_num_queries(2):
        assert not send_webhooks()


def test_marks_are_posted_on_release_and_stay_released_through_a_make_up(school, clock, hook, receiver):
    teacher, day = school.teacher.user, timedelta(days=1)
    assignment = school.assignment(specs.CHOICE, feedback="after_close", due_at=clock.now + day)
    [item] = school.start(assignment)
    choose(item, "right")
    attempt_with_variants(assignment, school.classmate)  # only printed, so there is nothing to tell
    hook()

    def news_after(wait):
        receiver.received.clear()
        clock.advance(wait)
        work()
        return [
            (message["data"]["points"], message["data"]["released"])
            for message in (json.loads(sent[2]) for sent in receiver.received)
            if message["type"] == "result.changed"
        ]

    assert news_after(day) == []
    assert news_after(timedelta(minutes=1)) == [(10, True)]

    extension = Extension(assignment=assignment, member=school.classmate, days=2)
    grant_extension(teacher, extension)
    override(teacher, assignment, school.student, Decimal(7), "Copied")
    assert news_after(day) == [(7, True)]
    withdraw_extension(teacher, extension)
    assert news_after(timedelta(0)) == []
    assert news_after(5 * day) == []
