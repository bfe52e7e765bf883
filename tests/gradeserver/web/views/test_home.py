"""The home page, an assignment's own page, previews and error pages."""

from datetime import timedelta

import pytest
from django.test import Client

from grading.assignments.extensions import grant_extension
from grading.attempts.lifecycle import hand_in
from grading.models import Attempt, Course, Extension
from grading.scoring.course_total import RULE
from tests.gradeserver.web.browsing import url, words
from tests.support import specs
from tests.support.answering import answer, half_right, right, wrong
from tests.support.school import make_user


def test_home_sorts_work_by_what_is_to_be_done_with_marks_and_topics(clock, school, student):
    question, day = school.question(), timedelta(days=1)
    [done] = school.start(school.assignment(question, title="Finished"))
    begun, _ = school.start(school.assignment(question, question, title="Later", due_at=clock.now + 3 * day))
    school.assignment(question, title="Sooner", due_at=clock.now + day)
    school.assignment(question, title="Missed", due_at=clock.now - day)
    school.assignment(question, title="Next week", opens_at=clock.now + 7 * day)
    school.assignment(question, title="Drill", mode="practice")
    school.assignment(question, title="Unpublished", published=False)
    for item, answers in [(done, right(done)), (done, wrong(done)), (begun, half_right(begun))]:
        answer(item, answers)
    both = (
        "To do Sooner Due Tue 2 Mar 2027, 09:00 GMT. Not started. "
        "Later Due Thu 4 Mar 2027, 09:00 GMT. 1 of 2 answered. 5 / 20 "
        "Coming up Next week Opens Mon 8 Mar 2027, 09:00 GMT. "
        "Practice Drill "
        "Done Finished 1 of 1 answered. 10 / 10 "
        "Closed Missed Closed Sun 28 Feb 2027, 09:00 GMT. Not started. "
        f"Marks so far 15 / 40 {RULE} Results join it when they are released. "
        "Progress by topic"
    )
    assert words(student.get("/")).endswith(f"{both} Practise your slips")
    assert words(student.get(f"/courses/{school.course.pk}/")).endswith(
        f"{both} Update rule 75% on 2 questions Practise your slips"
    )


def test_home_lists_only_the_latest_finished_work_and_counts_it_all(clock, school, student):
    question, day = school.question(), timedelta(days=1)
    for title, days in [("Missed lately", 1), ("Missed long ago", 9)]:
        school.assignment(question, title=title, due_at=clock.now - days * day)
    items = [school.start(school.assignment(question, title=f"Week {week}"))[0] for week in (1, 2, 3)]
    for week in (1, 3, 2):
        clock.advance(timedelta(hours=1))
        answer(items[week - 1], right(items[week - 1]))
    school.assignment(question, title="Waiting", due_at=clock.now + day)
    home, path = student.get("/"), f"/courses/{school.course.pk}/"
    titles = ["Waiting", "Week 1", "Week 2", "Week 3", "Missed lately", "Missed long ago"]
    assert [title for title in titles if title in words(home)] == ["Waiting", "Week 2", "Missed lately"]
    assert f'<a href="{path}">3 earlier assignments</a>' in home.text
    whole = words(student.get(path))
    assert all(title in whole for title in titles)
    assert "earlier assignment" not in whole
    assert "Marks so far 30 / 50" in whole
    assert "Marks so far 30 / 50" in words(home)


def test_an_exam_that_can_be_sat_again_stays_on_the_home_page(clock, school, student):
    [item] = school.start(school.assignment(mode="exam", time_limit=30, sittings=2))
    hand_in(item.attempt)
    clock.advance(timedelta(days=2))
    school.assignment(school.question(specs.CHOICE), due_at=clock.now - timedelta(days=1))
    assert "You can sit it again." in words(student.get("/"))


def test_an_archived_course_is_behind_a_link(school, student):
    school.assignment(title="Last year's")
    Course.objects.update(archived=True)
    home, path = student.get("/"), f"/courses/{school.course.pk}/"
    assert "Last year's" not in words(home)
    assert f'href="{path}"' in home.text
    assert "Last year's" in words(student.get(path))


@pytest.mark.parametrize(
    ("settings", "tries", "heading"),
    [
        ({}, [half_right], "You can still improve"),
        ({"tries": None}, [wrong], "You can still improve"),
        ({"tries": 1, "fresh_numbers": True}, [half_right], "You can still improve"),
        ({"counts": "last"}, [right, half_right], "You can still improve"),
        ({}, [half_right, right], "Done"),
        ({"tries": 1}, [half_right], "Done"),
        ({"feedback": "on_release"}, [half_right], "Done"),  # or the heading would give the verdict away
    ],
)
def test_work_is_not_done_while_another_try_could_raise_its_mark(school, student, settings, tries, heading):
    [item] = school.start(school.assignment(**settings))
    for answers in tries:
        answer(item, answers(item))
    assert f"{heading} Homework 1" in words(student.get("/"))


def test_marks_that_only_lateness_cost_are_not_offered_again(clock, school, student):
    [item] = school.start(school.assignment(due_at=clock.now, late_credit=80))
    clock.advance(timedelta(days=1))
    answer(item, right(item))
    assert "Done Homework 1" in words(student.get("/"))


def test_a_student_sees_their_own_extended_date_and_the_cost_of_lateness(clock, school, student):
    assignment = school.assignment(due_at=clock.now, late_credit=80)
    grant_extension(school.teacher.user, Extension(assignment=assignment, member=school.student, days=2))
    assert "Due Wed 3 Mar 2027, 09:00 GMT Extended for you" in words(
        student.get(f"/assignments/{assignment.pk}/")
    )
    [item] = school.start(assignment)
    clock.advance(timedelta(days=3))
    answer(item, right(item))
    assert "count at 80%" in words(student.get(url(item)))
    assert "GMT, late" in words(student.get(url(item)))
    assert "So far 8 / 10" in words(student.get(f"/assignments/{assignment.pk}/"))


def test_titles_and_instructions_stay_text(school, student):
    assignment = school.assignment(title="<b>x</b>", instructions="<script>1</script> [go](javascript:1)")
    cover = student.get(f"/assignments/{assignment.pk}/").text
    [item] = school.start(assignment)
    source = cover + student.get("/").text + student.get(url(item)).text
    assert "&lt;b&gt;x&lt;/b&gt;" in source
    assert [each for each in ("<b>x</b>", "<script>1", 'href="javascript') if each in source] == []


@pytest.mark.parametrize("who", ["teacher", "assistant"])
def test_staff_find_the_admin_and_get_a_preview_that_they_can_start_again(school, client, who):
    assignment, member = school.assignment(published=False, access_code="owl"), getattr(school, who)
    client.force_login(member.user)
    assert 'href="/admin/"' in client.get("/").text
    page = client.post(f"/assignments/{assignment.pk}/start/", follow=True)
    assert "Preview. This is what a student sees" in words(page)
    item = Attempt.objects.get().items.get()
    answer(item, right(item))
    client.post(f"/assignments/{assignment.pk}/restart/")
    assert not Attempt.objects.exists()


def test_starting_again_never_touches_a_students_work(school, student):
    assignment = school.assignment()
    school.start(assignment)
    assert student.post(f"/assignments/{assignment.pk}/restart/").status_code == 403
    student.force_login(school.teacher.user)
    student.post(f"/assignments/{assignment.pk}/restart/")
    assert Attempt.objects.get().member == school.student


def test_an_administrator_outside_the_course_is_told_how_to_preview(school, client):
    client.force_login(make_user("admin", is_superuser=True))
    assert "add yourself to its course" in words(client.get(f"/assignments/{school.assignment().pk}/"))


def test_signing_in_again_after_pressing_start_leads_to_the_assignment(school, client):
    path = f"/assignments/{school.assignment(specs.CHOICE).pk}/"
    assert client.post(f"{path}start/").url == f"/login/?next={path}start/"
    client.force_login(school.student.user)
    assert client.get(f"{path}start/").url == path
    assert not Attempt.objects.exists()


@pytest.mark.parametrize(
    "path",
    [
        "/nowhere/",
        "/playground/?loss=w^2",
        *(f"/{kind}/{10**30}/" for kind in ("questions", "assignments", "courses")),
    ],
)
def test_an_unknown_address_gets_our_own_page(student, path):
    reply = student.get(path)
    assert reply.status_code == 404
    assert "There is no such page" in words(reply)


def test_a_bad_request_an_expired_form_and_a_crash_get_our_own_pages(school, monkeypatch):
    client = Client(enforce_csrf_checks=True, raise_request_exception=False)
    client.force_login(school.student.user)
    assert "That request can't be used" in words(client.get("/", headers={"host": "elsewhere.test"}))
    assert "That form had expired" in words(client.post("/assignments/1/start/"))
    monkeypatch.setattr("gradeserver.web.views.home.course_progress", lambda user: 1 / 0)
    assert "Something went wrong here" in words(client.get("/"))
