"""The pages about a whole class: the gradebook, and an assignment's results and statistics."""

from typing import Any

from django import forms
from django.core.paginator import Page
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse

from gradeserver.core.views.base_admin import page_of
from grading.admin.class_work.lookups import find
from grading.admin.class_work.marking.problem_reports import reports_in
from grading.admin.scoped import ScopedAdmin, teaches
from grading.models import Assignment, Attempt, Course, Membership, ProblemReport, Section, Submission
from grading.reports.class_mistakes import class_mistakes
from grading.reports.gradebook import class_list, columns_of, rows_for
from grading.reports.results import results_with_states
from grading.reports.statistics import question_statistics
from grading.scoring.course_total import RULE
from grading.scoring.marking.manual_grading import stuck, to_mark
from grading.scoring.stored_totals import outdated


class ClassFilter(forms.Form):
    q = forms.CharField(label="Name, email or ID", required=False, max_length=200, widget=forms.SearchInput)
    section = forms.ModelChoiceField(Section.objects.none(), required=False, empty_label="All sections")
    dropped = forms.BooleanField(label="Dropped students", required=False)

    def __init__(self, data: Any, course: Course) -> None:
        super().__init__(data)
        sections: Any = self.fields["section"]
        sections.queryset = course.sections.order_by("name")
        if not sections.queryset.exists():
            del self.fields["section"]


def _students(request: HttpRequest, course: Course) -> tuple[ClassFilter, Page[Membership]]:
    form = ClassFilter(request.GET, course)
    if not form.is_valid():
        return form, page_of(request, [])
    chosen = form.cleaned_data
    return form, page_of(request, class_list(course, chosen["q"], chosen.get("section"), chosen["dropped"]))


def gradebook(admin: ScopedAdmin[Any], request: HttpRequest, course_id: int) -> HttpResponse:
    course = find(request, Course, course_id)
    form, page = _students(request, course)
    columns = columns_of(course)
    return admin.page(
        request,
        "admin/class_work/gradebook.html",
        "Gradebook",
        course=course,
        form=form,
        page=page,
        columns=columns,
        rows=rows_for(columns, list(page)),
        rule=RULE,
        updating=outdated(Attempt.objects.in_course(course.pk).of_class()).count(),
        unsettled=unsettled(Submission.objects.in_course(course.pk)),
    )


def mistakes(admin: ScopedAdmin[Any], request: HttpRequest, course_id: int) -> HttpResponse:
    course = find(request, Course, course_id)
    template = "admin/class_work/class_mistakes.html"
    return admin.page(request, template, "Commonest mistakes", course=course, mistakes=class_mistakes(course))


def unsettled(submissions: QuerySet[Submission]) -> dict[str, int]:
    """How many answers are missing from the totals so far."""
    return {"to_mark": to_mark(submissions).count(), "stuck": stuck(submissions).count()}


def results(admin: ScopedAdmin[Any], request: HttpRequest, assignment_id: int) -> HttpResponse:
    assignment = find(request, Assignment, assignment_id)
    course = assignment.course
    form, page = _students(request, course)
    rows = results_with_states(assignment, list(page))
    submissions = Submission.objects.filter(item__attempt__assignment=assignment)
    started = assignment.attempts.of_class().filter(started_at__isnull=False)
    reports = reports_in(ProblemReport.objects.filter(item__attempt__assignment=assignment))
    return admin.page(
        request,
        "admin/class_work/results.html",
        f"Results of {assignment}",
        course=course,
        assignment=assignment,
        form=form,
        page=page,
        rows=rows,
        students=course.members.students().count(),
        started=started.count(),
        unsettled=unsettled(submissions),
        updating=outdated(assignment.attempts.of_class()).count(),
        reports=reports.count(),
    )


def statistics(admin: ScopedAdmin[Any], request: HttpRequest, assignment_id: int) -> HttpResponse:
    assignment = find(request, Assignment, assignment_id)
    return admin.page(
        request,
        "admin/class_work/statistics.html",
        f"Statistics of {assignment}",
        course=assignment.course,
        assignment=assignment,
        questions=question_statistics(assignment),
        teaches=teaches(request, assignment.course),
    )
