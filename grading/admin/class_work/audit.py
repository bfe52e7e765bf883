"""The audit trail, which nobody can edit."""

from typing import Any

from django.contrib import admin
from django.http import HttpRequest, HttpResponse

from grading.models import AuditRecord

from .lists import CourseFilter, RecordList


@admin.register(AuditRecord)
class AuditAdmin(RecordList[AuditRecord]):
    list_display = ["when", "who", "student", "what", "course"]
    list_display_links = None
    list_filter = [CourseFilter]
    list_select_related = ["actor", "member__user", "course"]
    search_fields = [
        "text",
        "actor__username",
        "member__given_name",
        "member__family_name",
        "member__user__username",
    ]
    fields = ["when", "who", "student", "what", "course"]
    explanation = "Every change that staff made to a mark, a date or the class list, newest first."

    def when(self, record: AuditRecord) -> str:
        return record.course.local_time(record.created_at)

    @admin.display(description="by")
    def who(self, record: AuditRecord) -> str | None:
        return record.actor.get_username() if record.actor else None

    @admin.display(description="about")
    def student(self, record: AuditRecord) -> str | None:
        return str(record.member) if record.member else None

    def what(self, record: AuditRecord) -> str:
        return record.text

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        return super().changelist_view(request, {"title": "Audit trail"})
