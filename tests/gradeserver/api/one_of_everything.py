"""A course in mid-term, with one record of each kind that an address can name."""

from decimal import Decimal

from grading.assignments.extensions import grant_extension
from grading.assignments.overrides import override
from grading.attempts.problem_reports import report_problem
from grading.courses.people.sections import save_section
from grading.models import Export, Extension, ItemGroup, Section
from grading.regrades.actions import preview_regrade
from grading.reports.exports.exporting import queue_export
from questions.versions.publishing import add_version
from tests.support import specs
from tests.support.answering import answer, half_right
from tests.support.school import work


def one_of_everything(school):
    """By kind. All the work is `school.student`'s."""
    teacher, member = school.teacher.user, school.student
    question = school.question()
    assignment = school.assignment(question, tries=5)
    [item] = school.start(assignment)
    submission = answer(item, half_right(item))
    add_version(question, specs.UPDATE.replace("decimals: 3", "absolute: 0.0001"), teacher)
    override(teacher, assignment, member, Decimal(7), "Seen on paper", item.item)
    records = {
        "course": school.course,
        "member": member,
        "section": save_section(teacher, Section(course=school.course, name="Mondays"), [member]),
        "bank": question.bank,
        "question": question,
        "version": item.item.version,
        "assignment": assignment,
        "assignment-item": item.item,
        "group": ItemGroup.objects.create(assignment=assignment, name="Spares"),
        "extension": grant_extension(teacher, Extension(assignment=assignment, member=member, extra_tries=1)),
        "attempt": item.attempt,
        "attempt-item": item,
        "submission": submission,
        "problem": report_problem(item, "The rate looks odd"),
        "regrade": preview_regrade(assignment, question),
        "export": queue_export(Export(course=school.course)),
    }
    work()
    return records
