"""More time or tries for a student or a section."""

from typing import Any

from django import forms
from django.contrib import admin, messages
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse

from gradeserver.core.views.base_admin import user_of
from gradeserver.core.views.forms import faults_on, posted
from grading.admin.assignments.times import CourseTimeField
from grading.admin.class_work.lists import AssignmentFilter, CourseFilter, RecordList
from grading.admin.class_work.lookups import find, find_student
from grading.admin.fresh_numbers import telling_of_fresh_numbers
from grading.assignments.deadlines import deadlines_for
from grading.assignments.extensions import covered_by, grant_extension, grants, withdraw_extension
from grading.models import Assignment, Extension
from grading.reports.gradebook import class_list

from .student import work_url

COUNTS = ("days", "extra_minutes", "extra_tries")
MOST_IN_A_DROPDOWN = 1000


class ExtensionForm(forms.ModelForm[Extension]):
    """It offers only what would make a difference to this assignment."""

    class Meta:
        model = Extension
        fields = ["member", "section", "days", "due_at", "extra_minutes", "extra_tries", "reason"]
        labels = {"section": "Or a whole section", "days": "More days", "due_at": "New due time"}
        field_classes = {"due_at": CourseTimeField}

    def __init__(self, data: Any, extension: Extension) -> None:
        super().__init__(data, instance=extension)
        assignment = extension.assignment
        fields: Any = self.fields
        fields["member"].queryset = class_list(assignment.course)
        fields["member"].label_from_instance = lambda member: f"{member} ({member.user.username})"
        fields["section"].queryset = assignment.course.sections.order_by("name")
        fields[
            "due_at"
        ].help_text = f"Instead of days. In the course's time zone, {assignment.course.time_zone}."
        fields["due_at"].stored = extension.due_at
        for name in COUNTS:
            fields[name].required = False
        if extension.member_id or extension.section_id:
            del fields["member"], fields["section"]
        elif fields["member"].queryset.count() > MOST_IN_A_DROPDOWN:
            del fields["member"]
            fields["section"].label, fields["section"].required = "Section", True
        for name, applies in [
            ("days", assignment.due_at or assignment.closes_at),
            ("due_at", assignment.due_at or assignment.closes_at),
            ("extra_minutes", assignment.is_timed),
        ]:
            if not applies and not getattr(extension, name):
                del fields[name]

    def clean(self) -> None:
        self.cleaned_data |= {
            name: self.cleaned_data[name] or 0 for name in COUNTS if name in self.cleaned_data
        }


@admin.register(Extension)
class ExtensionAdmin(RecordList[Extension]):
    changed_by = "staff"
    list_display = ["whom", "set_in", "gives", "reason"]
    list_filter = [CourseFilter, AssignmentFilter]
    list_select_related = ["member__user", "section", "assignment__course"]
    search_fields = ["member__given_name", "member__family_name", "member__user__username", "section__name"]
    explanation = "Where several apply to a student, the most generous counts."

    def get_queryset(self, request: HttpRequest) -> QuerySet[Extension]:
        extensions = super().get_queryset(request)
        return extensions.exclude(member__dropped=True) if self.is_list(request) else extensions

    @admin.display(description="for")
    def whom(self, extension: Extension) -> str:
        return str(extension.member or f"Section {extension.section}")

    def gives(self, extension: Extension) -> str:
        return grants(extension)

    def add_view(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        if "assignment" not in request.GET:
            assignments = Assignment.objects.for_staff(user_of(request)).current().select_related("course")
            return self.page(
                request,
                "admin/class_work/extension_start.html",
                "Extend which assignment?",
                assignments=assignments.order_by("-course", "pk"),
            )
        extension = Extension(assignment=find(request, Assignment, request.GET["assignment"]))
        if "member" in request.GET:
            extension.member = find_student(request, request.GET["member"], extension.assignment.course)
        return self._edit(request, extension)

    def change_view(self, request: HttpRequest, object_id: str, *args: Any, **kwargs: Any) -> HttpResponse:
        extension = self.get_object_to_change(request, object_id)
        if "withdraw" in request.POST:
            withdraw_extension(user_of(request), extension)
            messages.success(request, "Extension withdrawn.")
            return _back_from(extension)
        return self._edit(request, extension)

    def _edit(self, request: HttpRequest, extension: Extension) -> HttpResponse:
        assignment, whom = extension.assignment, extension.member or extension.section
        form = ExtensionForm(posted(request), extension)
        valid, stored_pk = form.is_valid(), extension.pk
        known = extension.member_id or extension.section_id
        caution = _caution(extension) if known else ""
        if valid:
            with faults_on(form), telling_of_fresh_numbers(request, assignment.pk):
                grant_extension(user_of(request), extension, "despite_solutions" in request.POST)
                messages.success(request, f"Granted: {grants(extension)}.")
                if caution:
                    messages.warning(request, caution)
                return _back_from(extension)
            extension.pk = stored_pk  # a new one was saved, then taken back
        return self.page(
            request,
            "admin/class_work/extension.html",
            f"Extension for {whom}" if whom else "Grant an extension",
            course=assignment.course,
            assignment=assignment,
            extension=extension,
            usual=deadlines_for(assignment),
            form=form,
            caution=caution,
        )


def _caution(extension: Extension) -> str:
    handed_in = extension.assignment.attempts.filter(
        member__in=covered_by(extension), finished_at__isnull=False, timed_out=False
    )
    if not (count := handed_in.count()):
        return ""
    who = "This student" if extension.member_id else f"{count} of these students"
    return f"{who} handed it in. To let them go on, also reopen it on the page of their work."


def _back_from(extension: Extension) -> HttpResponse:
    if extension.member:
        return redirect(work_url(extension.assignment, extension.member))
    return redirect(f"{reverse('admin:grading_extension_changelist')}?assignment={extension.assignment_id}")
