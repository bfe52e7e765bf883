"""Nothing that is sent is ignored. These walk every call, so a new one is covered."""

import pytest

from gradeserver.api.base.filters import SHARED
from gradeserver.api.v1.urls import CALLS
from grading.courses.people.sections import save_section
from grading.models import Section
from tests.gradeserver.api.calling import Api
from tests.gradeserver.routes.addresses import Route, all_records
from tests.support.answering import answer, half_right
from tests.support.school import make_user


@pytest.fixture
def calls(school, receiver):
    records = all_records(school, receiver.url)
    return [
        (method.upper(), Route("", route).address(records)[1:], view)
        for route, view in CALLS.items()
        for method in ("get", "post", "patch", "delete")
        if hasattr(view, method)
    ]


@pytest.fixture
def administrator(db):
    return Api.of(make_user("administrator", is_superuser=True))


def test_every_call_refuses_an_unknown_query_parameter(calls, administrator):
    for method, path, _ in calls:
        assert "colour" in administrator.call(method, f"{path}?colour=red", status=400)["fields"], path


def test_every_call_refuses_an_unknown_field(calls, administrator):
    for method, path, view in calls:
        if method != "GET":
            if view.parser_classes[0].media_type == "multipart/form-data":
                reply = administrator.client.post(f"/api/v1/{path}", {"colour": "red"})
            else:
                reply = administrator.send(method, path, {"colour": "red"})
            assert (reply.status_code, list(reply.json()["fields"])) == (400, ["colour"]), (method, path)


def test_every_shared_filter_of_every_list_can_leave_everything_out(calls, administrator):
    for method, path, view in calls:
        for name in view.filters().fields.keys() & SHARED if method == "GET" else ():
            if "limit" in view.filters().fields:
                assert administrator.list(f"{path}?{name}=987654") == [], (path, name)


def test_a_filter_given_twice_is_refused(school, teacher):
    assert "student" in teacher.get("attempts/?student=student&student=classmate", 400)["fields"]


def test_each_list_of_work_finds_one_students_by_the_same_filters(school, teacher):
    assignment = school.assignment()
    section = save_section(school.teacher.user, Section(course=school.course, name="A"), [school.student])
    teacher.patch(f"members/{school.student.pk}/", {"student_id": "007", "external_id": "auth0|5f7c"})
    for member in (school.classmate, school.student):
        [item] = school.start(assignment, member)
        answer(item, half_right(item))
    lists = ["attempts/", "submissions/", "results/changes/", f"assignments/{assignment.pk}/results/"]
    filters = ["student=STUDENT", f"section={section.pk}", "student_id=007", "member_external_id=auth0|5f7c"]
    for path in [*lists, f"courses/{school.course.pk}/gradebook/"]:
        for query in filters:
            assert [each["member"] for each in teacher.list(f"{path}?{query}")] == [str(school.student.pk)]

    [mine] = teacher.list(f"submissions/?attempt_item={item.pk}")
    assert teacher.list(f"submissions/?item={item.pk}") == [mine]
    assert (mine["attempt_item"], mine["assignment_item"]) == (str(item.pk), str(item.item_id))
    assert len(teacher.list(f"submissions/?assignment_item={item.item_id}")) == 2


def test_a_field_that_cannot_be_set_is_refused_unless_it_is_sent_back_unchanged(school, teacher):
    path = f"members/{school.student.pk}/"
    assert list(teacher.patch(path, {"username": "other"}, 400)["fields"]) == ["username"]
    assert teacher.patch(path, {**teacher.get(path), "given_name": "Sample"})["name"] == "Sample"
    named = {"username": "new", "role": "student", "name": "Sample"}
    assert list(teacher.post(f"courses/{school.course.pk}/members/", named, 400)["fields"]) == ["name"]
