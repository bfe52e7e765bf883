"""Problems that students report, each with the exact variant that they saw."""

from typing import Any

from django.contrib import admin, messages
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.text import Truncator

from gradeserver.core.views.base_admin import FlagFilter
from grading.admin.class_work.lists import AssignmentFilter, CourseFilter, RecordList
from grading.admin.scoped import teaches
from grading.models import AttemptItem, ProblemReport
from grading.reports.history import histories


def reports_in(reports: QuerySet[ProblemReport], resolved: bool = False) -> QuerySet[ProblemReport]:
    # A subquery, or SQLite would look for a report on every question dealt in the course.
    return reports.filter(pk__in=ProblemReport.objects.filter(resolved=resolved).of_class().values("pk"))


class OpenFilter(FlagFilter):
    flag, usual = "resolved", "Open"

    def queryset(self, request: HttpRequest, queryset: QuerySet[ProblemReport]) -> QuerySet[ProblemReport]:
        return reports_in(queryset, resolved=self.value() == "resolved")


@admin.register(ProblemReport)
class ProblemReportAdmin(RecordList[ProblemReport]):
    assignment_path = "item__attempt__assignment"
    list_display = ["says", "question", "set_in", "student", "sent"]
    list_filter = [OpenFilter, CourseFilter, AssignmentFilter]
    list_select_related = [
        "item__item__version__question",
        "item__attempt__member__user",
        "item__attempt__assignment__course",
    ]

    def says(self, report: ProblemReport) -> str:
        return Truncator(report.text).chars(90)

    def question(self, report: ProblemReport) -> str:
        return str(report.item)

    @admin.display(description="from")
    def student(self, report: ProblemReport) -> str:
        return str(report.item.attempt.member)

    def sent(self, report: ProblemReport) -> str:
        return report.item.attempt.assignment.course.local_time(report.created_at)

    def change_view(self, request: HttpRequest, object_id: str, *args: Any, **kwargs: Any) -> HttpResponse:
        report = self.get_object(request, object_id)
        attempt = report.item.attempt
        if request.method == "POST":
            report.resolved = "resolve" in request.POST
            report.save(update_fields=["resolved"])
            messages.success(request, "Resolved." if report.resolved else "Reopened.")
            return redirect("admin:grading_problemreport_changelist")
        return self.page(
            request,
            "admin/class_work/problem_report.html",
            f"Problem with “{report.item}”",
            course=attempt.assignment.course,
            assignment=attempt.assignment,
            member=attempt.member,
            report=report,
            history=histories(AttemptItem.objects.filter(pk=report.item_id))[0],
            teaches=teaches(request, attempt.assignment.course),
        )
