from datetime import timedelta

from django.db import connection
from django.test.utils import CaptureQueriesContext

from gradeserver.lti import scheduler
from grading.courses.people.members import add_member
from tests.gradeserver.lti.conftest import on_canvas
from tests.support.school import work


def class_list(linked):
    students = linked.school.course.members.students().filter(lms_participants__isnull=False)
    return sorted(students.values_list("family_name", flat=True))


def enrol(linked, *names):
    for name in names:
        linked.lms.add(name, name=f"Sample {name}")
    linked.sync()


def test_a_sync_reads_every_page_and_a_second_changes_nothing(linked):
    linked.lms.add("observer", "Mentor")
    linked.lms.add("left", status="Inactive")
    enrol(linked, "A", "B", "C", "D")
    assert class_list(linked) == ["A", "B", "C", "D"]
    records = linked.school.course.audit_records.count()
    linked.sync()
    assert linked.school.course.audit_records.count() == records
    assert linked.visit("A").user == linked.member("A").user


def test_a_synced_students_first_launch_changes_no_participant(linked):
    enrol(linked, "A")
    with CaptureQueriesContext(connection) as made:
        linked.visit("A", name="Sample A")
    assert not [each for each in made if each["sql"].startswith('UPDATE "lti_participant"')]


def test_a_long_list_is_read_over_several_turns(linked, monkeypatch):
    monkeypatch.setattr(scheduler, "TURN_SECONDS", 0)
    linked.lms.calls.clear()
    enrol(linked, "A", "B", "C", "D", "E")
    assert class_list(linked) == ["A", "B", "C", "D", "E"]
    assert linked.lms.called("/members") == 3


def test_someone_who_launches_during_a_read_is_not_dropped(linked, clock, monkeypatch):
    enrol(linked, "A", "B", "C")
    monkeypatch.setattr(scheduler, "TURN_SECONDS", 0)
    linked.teacher.post(linked.admin())
    scheduler.take_turn()
    clock.advance(timedelta(seconds=1))
    linked.visit("D", name="Sample D")
    del linked.lms.people["D"]  # on a page that has been read already
    work()
    assert class_list(linked) == ["A", "B", "C", "D"]


def test_someone_who_leaves_is_dropped_and_comes_back_as_the_same_member(linked):
    enrol(linked, "A", "B")
    member = linked.member("B")
    linked.lms.people["B"].status = "Inactive"
    linked.sync()
    assert class_list(linked) == ["A"]
    assert linked.school.course.members.students().contains(linked.school.student)  # never was in the LMS

    enrol(linked, "B")
    assert (class_list(linked), linked.member("B")) == (["A", "B"], member)


def test_a_broken_or_empty_read_drops_nobody(linked):
    enrol(linked, "A", "B", "C", "D")
    for fault, error in [
        ((500, "<h1>Oh</h1>"), "answered 500"),
        ((200, {}), "LTI describes"),
        ((200, {"members": [1]}), "used"),
    ]:
        linked.lms.faults["From=4"] = fault
        linked.sync()
        assert class_list(linked) == ["A", "B", "C", "D"]
        assert error in linked.teacher.get(linked.admin()).text

    linked.lms.faults = {"/members": (200, {"members": []})}
    linked.sync()
    assert class_list(linked) == ["A", "B", "C", "D"]


@on_canvas
def test_two_people_with_one_student_id_both_wait(linked):
    add_member(linked.school.teacher.user, linked.school.course, "listed", "student", student_id="7")
    linked.lms.add("A", student_id="7")
    linked.lms.add("B", student_id="7")
    linked.sync()
    assert linked.lms_course.participants.waiting().count() == 2


def test_names_lose_the_escapes_of_moodles_class_list(linked):
    linked.lms.add(
        "A", name="Ann&regina O'Neil&Co", email="o'neil@example.test", student_id="R&D", username="ann"
    )
    linked.sync()
    member = linked.member("A")
    assert (member.name, member.email, member.student_id) == (
        "Ann&regina O'Neil&Co",
        "o'neil@example.test",
        "R&D",
    )
    assert member.lms_ids == {"moodle_username": "ann"}


def test_syncs_run_daily_until_the_course_falls_idle_or_the_teacher_stops_them(linked, clock):
    def reads_after(days):
        linked.lms.calls.clear()
        clock.advance(timedelta(days=days))
        work()
        return linked.lms.called("/members")

    assert [reads_after(days) for days in (0.5, 0.5, 40, 2)] == [0, 1, 1, 0]
    linked.teacher.launch(linked.activity)
    assert reads_after(0) == 1
    linked.teacher.post(linked.admin(), {"stop": ""})
    linked.teacher.launch(linked.activity)
    assert reads_after(2) == 0


def test_queries_do_not_grow_with_the_class(linked):
    linked.lms.page_size, counts = 1000, []
    for size in (3, 30):
        for number in range(size):
            linked.lms.add(f"{size}-{number}")
        with CaptureQueriesContext(connection) as made:
            linked.sync()
            for page in ("change", "people", f"grades/{linked.lms_course.links.get().pk}"):
                assert linked.teacher.get(linked.admin(page)).status_code == 200
        counts.append(len(made))
    assert counts[0] == counts[1]
