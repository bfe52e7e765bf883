"""Export a course's marks."""

from typing import Any

from django import forms
from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from gradeserver.core.views.base_admin import View
from gradeserver.core.views.downloads import download
from gradeserver.core.views.forms import faults_on, posted
from grading.admin.class_work.lookups import find
from grading.admin.scoped import ScopedAdmin
from grading.models import Course, Export, Submission
from grading.reports.exports.exporting import LONGEST_HEADING, export_marks, file_of, import_advice
from grading.reports.gradebook import columns_of

from .whole_class import unsettled


class ExportForm(forms.ModelForm[Export]):
    class Meta:
        model = Export
        fields = ["layout", "file_type", "section"]
        labels = {"layout": "Shape"}
        help_texts = {"file_type": "An LMS imports only CSV. Excel keeps the zeros of 00123 only in xlsx."}

    def __init__(self, data: Any, course: Course, only: str | None) -> None:
        super().__init__(data, instance=Export(course=course))
        sections: Any = self.fields["section"]
        sections.queryset, sections.empty_label = course.sections.order_by("name"), "All sections"
        self.assignments = {str(column.assignment.pk): column.assignment for column in columns_of(course)}
        for pk, assignment in self.assignments.items():
            self.fields[f"include_{pk}"] = forms.BooleanField(
                label=assignment.title, required=False, initial=only in (None, pk)
            )
            self.fields[f"heading_{pk}"] = forms.CharField(
                required=False,
                max_length=LONGEST_HEADING,
                widget=forms.TextInput({"aria-label": f"Heading for {assignment}"}),
            )

    def columns(self) -> list[tuple[forms.BoundField, forms.BoundField]]:
        return [(self[f"include_{pk}"], self[f"heading_{pk}"]) for pk in self.assignments]

    def clean(self) -> None:
        given = self.cleaned_data
        self.instance.headings = {
            pk: given.get(f"heading_{pk}", "") for pk in self.assignments if given[f"include_{pk}"]
        }
        if self.assignments and not self.instance.headings:
            raise forms.ValidationError("Tick at least one assignment.")


def export(admin: ScopedAdmin[Any], request: HttpRequest, course_id: int) -> Any:
    course = find(request, Course, course_id)
    form = ExportForm(posted(request), course, request.GET.get("assignment"))
    if form.is_valid():
        with faults_on(form):
            made = export_marks(form.instance)
            return redirect("admin:grading_export_change", made.pk) if made.pk else download(*file_of(made))
    return admin.page(
        request,
        "admin/class_work/export.html",
        "Export marks",
        course=course,
        form=form,
        unsettled=unsettled(Submission.objects.in_course(course.pk)),
        imports=import_advice(course, Export.Layout.values),
        earlier=course.exports.defer("content").order_by("-pk"),
    )


@admin.register(Export)
class ExportAdmin(ScopedAdmin[Export]):
    """Reached from a course's export page, which lists them."""

    changed_by = "nobody"

    def has_module_permission(self, request: HttpRequest) -> bool:
        return False

    def get_queryset(self, request: HttpRequest) -> QuerySet[Export]:
        return super().get_queryset(request).defer("content")

    def pages(self) -> dict[str, tuple[str, View]]:
        return {"download": ("<int:object_id>/download/", self.download)}

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        return redirect("admin:grading_attempt_changelist")

    def change_view(self, request: HttpRequest, object_id: str, *args: Any, **kwargs: Any) -> HttpResponse:
        made = self.get_object(request, object_id)
        return self.page(
            request,
            "admin/class_work/export_progress.html",
            "Export",
            course=made.course,
            export=made,
            imports=import_advice(made.course, [made.layout]) if made.state == Export.State.READY else [],
        )

    def download(self, request: HttpRequest, object_id: int) -> Any:
        return download(*file_of(self.get_object(request, str(object_id))))
