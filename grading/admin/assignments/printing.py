"""Which students' papers go in one print job."""

from typing import Any

from django import forms
from django.core.paginator import Paginator

from grading.models import Assignment, Membership, Section

# Typesetting is the browser's work, and much more than this at once would stall it.
QUESTIONS_AT_ONCE = 500
MOST_PAPERS_AT_ONCE = 100


class PrintForm(forms.Form):
    section = forms.ModelChoiceField(
        Section.objects.none(),
        required=False,
        empty_label="The whole class",
        widget=forms.Select({"data-submit": True}),
    )

    def __init__(self, assignment: Assignment, *args: Any) -> None:
        super().__init__(*args)
        self.assignment = assignment
        field: Any = self.fields["section"]
        field.queryset = assignment.course.sections.order_by("name")

    def batches(self) -> Paginator[Membership]:
        students = Membership.objects.filter(course=self.assignment.course_id).students()
        if self.is_valid() and (section := self.cleaned_data["section"]):
            students = students.filter(sections=section)
        size = min(QUESTIONS_AT_ONCE // max(self.assignment.items.count(), 1), MOST_PAPERS_AT_ONCE)
        ordered = students.select_related("user").by_name()
        return Paginator(ordered, max(size, 1))
