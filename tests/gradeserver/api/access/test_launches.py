"""An address that sends a student straight in, and the session that it begins."""

from datetime import timedelta

import pytest
from django.test import Client

from gradeserver.api.models import Scope, Token
from grading.assignments.editing import create_assignment
from grading.attempts.lifecycle import start_attempt
from grading.courses.people.members import add_member
from grading.models import Assignment, AssignmentItem, Submission
from tests.gradeserver.api.calling import Api
from tests.gradeserver.routes.addresses import all_records, all_routes
from tests.support import specs
from tests.support.school import PASSWORD
from tests.support.services import eventually

APP = "https://app.example.com"


@pytest.fixture
def assignment(school):
    return school.assignment(specs.product())


@pytest.fixture
def launch(school, assignment):
    app = Api.limited(school.teacher, Scope.ACT)
    return lambda student="student": app.post(
        f"assignments/{assignment.pk}/launches/", {"student": student}, 201
    )["url"]


@pytest.fixture
def elsewhere(school, assignment):
    """The same student's question in another course."""
    other = school.outsider
    member = add_member(other.user, other.course, "student", "student", confirmed=True)
    theirs = Assignment(course=other.course, title="Elsewhere", published=True)
    create_assignment(other.user, theirs, [AssignmentItem(version=assignment.items.get().version)])
    return start_attempt(theirs, member)[0]


@pytest.fixture
def records(school, receiver):
    return all_records(school, receiver.url)


def test_an_address_opens_its_assignment_once(client, assignment, launch):
    url = launch()
    assert client.head(url).status_code == 405
    page = client.get(url, follow=True)
    assert (page.request["PATH_INFO"], page.status_code) == (f"/assignments/{assignment.pk}/", 200)
    assert "Change password" not in page.text
    assert Client().get(url).status_code == 404


def test_an_address_ends_with_its_time_or_its_token(client, clock, launch):
    old = launch()
    clock.advance(timedelta(minutes=5))
    assert client.get(old).status_code == 404
    new = launch()
    Token.objects.update(revoked_at=clock.now)
    assert client.get(new).status_code == 404


def test_only_the_origins_that_the_course_names_may_frame_its_pages(school, teacher, client, launch):
    assert client.get(launch(), follow=True)["X-Frame-Options"] == "DENY"
    course = f"courses/{school.course.pk}/"
    assert teacher.patch(course, {"frame_origins": [APP]})["frame_origins"] == [APP]
    page = client.get(launch(), follow=True, headers={"Sec-Fetch-Dest": "iframe"})
    assert f"frame-ancestors {APP}" in page["Content-Security-Policy"].split("; ")
    assert "X-Frame-Options" not in page
    assert client.cookies["lti_sessionid"].OutputString().endswith("SameSite=None; Partitioned; Secure")
    assert client.get("/login/")["X-Frame-Options"] == "DENY"
    for bad in ("*", "http://app.example.com", f"{APP}/path", f"{APP}; script-src *"):
        assert "frame_origins" in teacher.patch(course, {"frame_origins": [bad]}, 400)["fields"]


def test_on_plain_http_a_course_that_may_be_framed_still_gets_a_cookie_that_is_kept(
    school, teacher, client, launch
):
    teacher.patch(f"courses/{school.course.pk}/", {"frame_origins": [APP]})
    assert not client.get(launch()).cookies["lti_sessionid"]["secure"]


def test_the_session_reaches_no_other_course(school, client, launch, elsewhere):
    client.get(launch())
    home = client.get("/").text
    assert ("Machine learning" in home, "Another course" in home) == (True, False)
    assert client.get(f"/questions/{elsewhere.pk}/").status_code == 404
    assert client.get(f"/assignments/{elsewhere.attempt.assignment_id}/").status_code == 404


def test_a_second_launch_keeps_the_first_tabs_course_only_for_the_same_student(
    client, outsider, launch, elsewhere
):
    path = f"assignments/{elsewhere.attempt.assignment_id}/launches/"
    client.get(outsider.post(path, {"student": "student"})["url"])
    client.get(launch())
    assert client.get(f"/questions/{elsewhere.pk}/").status_code == 200
    client.get(launch("classmate"))
    assert client.get(f"/questions/{elsewhere.pk}/").status_code == 404


def test_outside_the_student_pages_the_session_is_signed_out(school, client, records, launch):
    """Even for an administrator's account, and in a browser that is signed in to it."""
    url, user = launch(), school.student.user
    user.is_superuser = user.is_staff = True
    user.save()
    client.post("/login/", {"username": "student", "password": PASSWORD})
    client.get(url)
    for route in all_routes():
        if route.pattern.startswith(("admin/", "password/", "held/", "api/v1/", "metrics")):
            address = route.address(records)
            assert client.get(address).status_code == Client().get(address).status_code, address


@pytest.mark.parametrize("change", [{"dropped": True}, {"role": "assistant"}, None])
def test_the_session_ends_with_the_students_place_or_after_a_day(
    school, teacher, client, clock, launch, change
):
    client.get(launch())
    assert client.get("/").status_code == 200
    if change:
        teacher.patch(f"members/{school.student.pk}/", change)
    else:
        clock.advance(timedelta(hours=25))
    assert client.get("/").status_code == 302


def test_a_student_answers_inside_the_apps_frame(school, teacher, launch, open_page, receiver):
    teacher.patch(f"courses/{school.course.pk}/", {"frame_origins": [receiver.url]})
    page = open_page(origins=[receiver.url])
    page.goto("/login/")
    url = page.url.removesuffix("/login/") + "/launch/" + launch().split("/launch/")[1]
    receiver.page = f'<iframe src="{url}" width="700" height="700"></iframe>'
    page.goto(receiver.url)
    frame = page.frame_locator("iframe")
    frame.get_by_role("button", name="Start").click()
    frame.get_by_role("textbox").first.fill("7")
    frame.get_by_role("button", name="Submit").first.click()
    eventually(lambda: Submission.objects.filter(item__attempt__member=school.student).exists())
