"""Every route in the URL table, as anonymous, another student, another course's teacher and an assistant."""

from django.urls import resolve

from grading.courses.editing import set_join_link
from grading.courses.people.members import add_member
from tests.gradeserver.api.receiver import Receiver
from tests.support.school import make_user

from .addresses import all_records, all_routes
from .audiences import ASSISTANT, AUDIENCES, EVERYONE, MEMBERS, NOBODY
from .visiting import Visitor


def test_every_route_has_its_audience_listed():
    assert {route.name for route in all_routes()} == AUDIENCES.keys()


def test_no_route_lets_in_or_tells_anything_to_someone_outside_its_audience(school):
    add_member(school.teacher.user, school.course, "student", "student", family_name="Samplename")
    school.student.refresh_from_db()
    set_join_link(school.teacher.user, school.course, on=True)
    visitors = {
        name: Visitor(getattr(school, name).user)
        for name in [*EVERYONE - {"anonymous"}, "student", "teacher"]
    }
    visitors |= {"anonymous": Visitor(), "administrator": Visitor(make_user("root", is_superuser=True))}
    with Receiver() as outside:
        records = all_records(school, outside.url)
        known_to = {
            **dict.fromkeys(["Machine learning", "Homework 1", "One update on a squared error"], MEMBERS),
            **dict.fromkeys(["Samplename", '"student": "student"', '"student":"student"'], ASSISTANT),
            **dict.fromkeys(["x(wx-y)", "The rate looks odd", "Seen on paper", "Mondays"], ASSISTANT),
            **dict.fromkeys([records["webhook"].secret, "private-path", school.course.join_code], NOBODY),
        }
        faults = [
            f"{route.name}: {fault}"
            for route in all_routes()
            for fault in faults_of(route.address(records), AUDIENCES[route.name], visitors, known_to)
        ]
    assert not faults, "\n".join(faults)


def faults_of(address, audience, visitors, known_to):
    is_call = hasattr(resolve(address).func, "cls")
    methods = ["GET", "POST", "PATCH", "DELETE"] if is_call else ["GET", "POST"]
    for name in sorted(EVERYONE):
        visits = {method: visitors[name].visit(method, address) for method in methods}
        if any(visit.let_in for visit in visits.values()) != (name in audience.enters):
            yield f"{name} got {[visit.status for visit in visits.values()]}"
        for method, visit in visits.items():
            if visit.status == 500:
                yield f"{method} failed for {name}"
            if method != "GET" and name not in audience.acts and (visit.let_in or visit.writes):
                yield f"{name} could {method}: {visit.status}, {visit.writes}"
            if told := [text for text, who in known_to.items() if name not in who and text in visit.text]:
                yield f"{method} told {name} {told}"
    if audience.owner and not any(
        visitors[audience.owner].visit(method, address).let_in for method in methods
    ):
        yield f"it shuts out even the {audience.owner}"
