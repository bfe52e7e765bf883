from types import SimpleNamespace

import pytest

from grading.assignments.extensions import grant_extension
from grading.attempts.problem_reports import report_problem
from grading.models import AuditRecord, Export, Extension
from grading.regrades.actions import preview_regrade
from grading.reports.exports.exporting import queue_export
from tests.grading.conftest import url
from tests.support import specs
from tests.support.answering import answer
from tests.support.school import work

LISTS = ["attempt", "submission", "extension", "regrade", "problemreport", "auditrecord"]


@pytest.fixture
def term(school):
    question = school.question(specs.EXPLAIN)
    assignment = school.assignment(question)
    [item] = school.start(assignment)
    submission = answer(item, {"why": "So that errors can't cancel."})
    extension = Extension(assignment=assignment, member=school.student, extra_tries=1)
    grant_extension(school.teacher.user, extension)
    regrade, export = preview_regrade(assignment, question), queue_export(Export(course=school.course))
    work()
    for_staff = [
        url("attempt_gradebook", school.course),
        url("attempt_export", school.course),
        url("attempt_results", assignment),
        url("attempt_statistics", assignment),
        url("attempt_student", school.student),
        url("attempt_data", school.student),
        url("attempt_work", assignment, school.student),
        url("attempt_override", assignment, school.student),
        url("attempt_dealt", item),
        url("attempt_change", item.attempt),
        url("submission_change", submission),
        url("extension_change", extension),
        f"{url('extension_add')}?assignment={assignment.pk}",
        url("regrade_change", regrade),
        url("problemreport_change", report_problem(item, "A typo.")),
        url("auditrecord_change", AuditRecord.objects.filter(course=school.course).last()),
        url("export_change", export),
        url("export_download", export),
    ]
    for_teachers = [
        url("attempt_copy", school.course),
        url("attempt_erase", school.student),
        url("regrade_begin", item.item),
    ]
    return SimpleNamespace(**locals())


def statuses(send, addresses):
    return {address: send(address, follow=True).status_code for address in addresses}


def test_a_teacher_opens_every_page_and_an_outsider_none(school, staff, term):
    pages = term.for_staff + term.for_teachers
    assert statuses(staff(school.teacher).client.get, pages) == dict.fromkeys(pages, 200)
    outsider = staff(school.outsider).client
    assert statuses(outsider.get, pages) == statuses(outsider.post, pages) == dict.fromkeys(pages, 404)


def test_an_outsider_s_lists_hold_nothing_of_the_course(school, staff, term):
    outsider = staff(school.outsider)
    for name in LISTS:
        for query in ({}, {"course": school.course.pk}):
            text = outsider.get(f"{name}_changelist", **query).text
            assert "Machine learning" not in text
            assert "Homework 1" not in text


def test_an_assistant_views_but_does_not_regrade_repair_copy_or_erase(school, staff, term):
    assistant = staff(school.assistant)
    assert statuses(assistant.client.get, term.for_staff) == dict.fromkeys(term.for_staff, 200)
    for send in (assistant.client.get, assistant.client.post):
        assert statuses(send, term.for_teachers) == dict.fromkeys(term.for_teachers, 403)
    assert assistant.post("regrade_change", term.regrade, apply="").status_code == 403


def test_a_student_who_teaches_elsewhere_sees_none_of_it(school, staff, term):
    school.student.user.is_staff = True
    school.student.user.save()
    assert statuses(staff(school.student).client.get, term.for_staff) == dict.fromkeys(term.for_staff, 404)


def test_no_record_of_work_can_be_added_edited_or_deleted(teacher, term):
    record = AuditRecord.objects.filter(course=term.assignment.course).first()
    for name, row in [
        ("submission", term.submission),
        ("attempt", term.item.attempt),
        ("auditrecord", record),
    ]:
        assert teacher.post(f"{name}_add").status_code == 403
        assert teacher.post(f"{name}_delete", row, post="yes").status_code == 403
    assert teacher.post("auditrecord_change", record, text="Nothing happened").status_code == 403


def test_a_list_takes_only_the_lookups_that_its_links_use(school, teacher, term):
    theirs = (
        teacher.get("auditrecord_changelist", member__id__exact=school.student.pk).context["cl"].result_list
    )
    assert {record.member for record in theirs} == {school.student}
    assert teacher.get("submission_changelist", answers__contains="x").status_code == 400


@pytest.mark.parametrize("value", ["9" * 30, "\0", "²"])
def test_a_malformed_address_is_never_a_server_error(teacher, term, value):
    for parameter in ("course", "assignment", "q", "p", "show", "member__id__exact"):
        assert teacher.get("extension_changelist", **{parameter: value}).status_code == 200
    assert teacher.get("extension_add", assignment=value).status_code == 404
    assert teacher.get("extension_add", assignment=term.assignment.pk, member=value).status_code == 404
    assert teacher.get("attempt_results", term.assignment, page=value).status_code == 200
    assert teacher.get("attempt_results", SimpleNamespace(pk=10**30)).status_code == 404
