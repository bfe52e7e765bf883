import re
from datetime import timedelta

import pytest
from django.conf import settings
from django.test import Client
from django.urls import reverse

from grading.assignments.extensions import grant_extension
from grading.attempts.access_codes import MOST_GUESSES
from grading.attempts.answering.answers import as_shown
from grading.models import Attempt, Extension, Submission
from grading.scoring.marking.manual_grading import to_mark
from tests.gradeserver.web.browsing import box_text, hidden_fields, url, words
from tests.gradeserver.web.samples import TRACE
from tests.support import specs
from tests.support.answering import points
from tests.support.school import work


@pytest.fixture
def exam(clock, school):
    return school.assignment(TRACE, title="Midterm", mode="exam", time_limit=60, feedback="instant")


def test_text_that_is_unreadable_when_time_ends_goes_to_staff_with_its_last_readable_form(
    exam, school, student, clock
):
    [item] = school.start(exam)
    for text in ("8.315", "8.315e"):
        clock.advance(timedelta(minutes=1))
        student.post(url(item, "draft/"), {"run.1.w": text})
    assert "Can't be read" in words(student.get(f"/assignments/{exam.pk}/hand-in/"))
    clock.advance(timedelta(hours=1))
    assert student.get(f"/assignments/{exam.pk}/status/").json() == {"secondsLeft": 0, "pending": True}
    assert student.post(url(item, "draft/"), {"run.1.w": "1"}).json()["refusal"] == "This has closed."
    work()
    assert points(item) == 0
    assert "Time ended at 1 Mar 2027, 10:00:00 GMT" in words(student.get(f"/assignments/{exam.pk}/"))
    assert "Handed in as saved 1 Mar 2027, 09:02:00 GMT" in words(student.get(url(item)))
    assert box_text(student.get(url(item)), "run.1.w") == "8.315e"

    student.force_login(school.teacher.user)
    marking = reverse("admin:grading_submission_change", args=[to_mark(Submission.objects.all()).get().pk])
    assert "8.315e Last readable as 8.315 " in words(student.get(marking))


def test_sending_an_exams_form_only_saves_it(exam, school, student):
    [item] = school.start(exam)
    student.post(url(item), {"run.1.w": "8.315"})
    assert not Submission.objects.exists()
    for _ in range(2):
        reply = student.post(f"/assignments/{exam.pk}/hand-in/", follow=True)
    assert "You handed this in" in words(reply)
    assert Submission.objects.get().answers == {"run.1.w": "8.315"}


def test_the_timer_is_the_servers_and_follows_extra_time(exam, school, student, clock):
    [item] = school.start(exam)
    clock.advance(timedelta(minutes=10))
    assert 'data-seconds="3000.0"' in student.get(url(item)).text
    grant_extension(school.teacher.user, Extension(assignment=exam, member=school.student, extra_minutes=5))
    assert student.get(f"/assignments/{exam.pk}/status/").json()["secondsLeft"] == 3300


def test_every_page_of_a_running_exam_has_the_clock(exam, school, student):
    [item] = school.start(exam)
    paths = [url(item), url(item, "report/"), f"/assignments/{exam.pk}/", f"/assignments/{exam.pk}/hand-in/"]
    pages = [*map(student.get, paths), student.post(url(item, "report/"), {"text": ""})]
    assert [page.text.count('data-seconds="3600.0"') for page in pages] == [1] * 5
    assert all("web/timer.js" in page.text for page in pages)


def test_the_navigator_follows_each_students_own_order(school, client):
    exam = school.assignment(*[school.question(specs.product())] * 12, mode="exam")
    orders = []
    for member in (school.student, school.classmate):
        items = school.start(exam, member)
        client.force_login(member.user)
        stops = re.findall(
            r'<li><button form="answers" name="form-go" value="(.*?)"', client.get(url(items[3])).text
        )
        assert stops == [url(each) for each in items]
        assert "Question 4 of 12" in words(client.get(url(items[3])))
        orders.append([each.item_id for each in items])
    assert orders[0] != orders[1]


def test_guessing_the_access_code_pauses_only_the_guesser(clock, school, student):
    exam = school.assignment(mode="exam", access_code="Owl 7")
    start = f"/assignments/{exam.pk}/start/"
    for guess in range(MOST_GUESSES):
        assert "That isn't the access code" in words(student.post(start, {"access_code": guess}, follow=True))
    assert "too many wrong codes" in words(student.post(start, {"access_code": "owl 7"}, follow=True))
    assert not Attempt.objects.exists()
    student.force_login(school.classmate.user)
    assert student.post(start, {"access_code": " owl 7 "}).url.startswith("/questions/")
    clock.advance(timedelta(minutes=6))
    student.force_login(school.student.user)
    assert student.post(start, {"access_code": "owl 7"}).url.startswith("/questions/")


def test_a_wrong_choice_costs_a_third_and_a_choice_can_be_taken_back(school, student):
    question = school.question(specs.CHOICE)
    exam = school.assignment(
        question, question, points=1, mode="exam", negative_marking=True, feedback="instant"
    )
    first, second = school.start(exam)
    assert "Leave this blank" in words(student.get(url(first)))
    for item in (first, second):
        student.post(url(item), as_shown(item, {"way": "uphill"}))
    student.post(url(second), {"way": ""})
    student.post(f"/assignments/{exam.pk}/hand-in/")
    work()
    assert "Total −0.33 / 2" in words(student.get(f"/assignments/{exam.pk}/"))


@pytest.mark.parametrize("ending", ["hand in", "time out"])
def test_the_playground_and_practice_are_off_only_while_sitting_an_exam(exam, school, student, clock, ending):
    practice = school.assignment(specs.product(), mode="practice")
    [item] = school.start(practice)

    def statuses():
        pages = [student.get(path) for path in ("/playground/", url(item), f"/assignments/{practice.pk}/")]
        return {
            each.status_code
            for each in [*pages, student.post(f"/assignments/{practice.pk}/practise/", follow=True)]
        }

    school.start(exam, school.classmate)
    assert statuses() == {200}
    school.start(exam)
    assert statuses() == {409}
    assert "until you have handed in “Midterm”" in words(student.get("/playground/"))
    if ending == "hand in":
        student.post(f"/assignments/{exam.pk}/hand-in/")
    else:
        clock.advance(timedelta(minutes=61))
    assert statuses() == {200}


def test_a_held_hand_in_shows_no_fingerprint_and_still_notices_changed_answers(exam, school):
    [item] = school.start(exam)
    client, hand_in = Client(enforce_csrf_checks=True), reverse("hand_in", args=[exam.pk])
    client.force_login(school.student.user)
    review = client.get(hand_in)
    del client.cookies[settings.CSRF_COOKIE_NAME]  # signing in again changes the token
    held = client.post(hand_in, hidden_fields(review))
    assert "Your form is waiting" in words(held)
    assert "Everything that you sent" not in words(held)

    token = hidden_fields(held)["csrfmiddlewaretoken"]
    client.post(url(item, "draft/"), {"run.1.w": "8.315", "csrfmiddlewaretoken": token})
    assert "Nothing was handed in" in words(client.post(hand_in, hidden_fields(held), follow=True))
