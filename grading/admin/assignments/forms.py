"""An assignment's own settings, and the form that assigns a ready-made set."""

from typing import Any

from django import forms
from django.db.models import QuerySet

from grading.models import Assignment, Course

from .times import CourseTimeField

TIMES = ["opens_at", "due_at", "closes_at", "release_at"]
RETRYING = ["goes", "sittings", "sitting_counts"]
USUAL = "The usual"


class CourseForm(forms.Form):
    """The course that a new assignment is for. It is read first, since it decides what a typed time means."""

    course = forms.ModelChoiceField(Course.objects.none(), empty_label=None)

    def __init__(self, courses: QuerySet[Course], *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        field: Any = self.fields["course"]
        field.queryset = courses.order_by("-pk")
        zones = set(courses.values_list("time_zone", flat=True))
        self.only_zone = zones.pop() if len(zones) == 1 else None
        if not self.only_zone:
            field.label_from_instance = lambda course: f"{course} ({course.time_zone})"


class AssignmentForm(forms.ModelForm[Assignment]):
    class Meta:
        model = Assignment
        fields = [
            *("title", "mode", "instructions", *TIMES, "late_credit", "time_limit"),
            *("counts", "feedback", "solutions", "shuffle", "access_code", "negative_marking"),
            *("fresh_numbers", *RETRYING),
        ]
        field_classes = dict.fromkeys(TIMES, CourseTimeField)
        labels = {
            "mode": "Kind",
            "late_credit": "Late credit (%)",
            "time_limit": "Time limit",
            "counts": "Which try counts",
            "feedback": "Show marks and feedback",
            "solutions": "Show solutions",
            "release_at": "Release results",
            "goes": "Goes at each question",
            "sittings": "Sittings of an exam",
            "sitting_counts": "Which sitting counts",
        }
        widgets = {
            "instructions": forms.Textarea({"rows": 3}),
            "shuffle": forms.Select(choices=[(None, USUAL), (True, "Yes"), (False, "No")]),
        }

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        fields: dict[str, Any] = self.fields
        for name in TIMES:
            fields[name].stored = getattr(self.instance, name)
        for name in ("counts", "feedback", "solutions"):
            fields[name].choices = [("", USUAL), *fields[name].choices[1:]]
        for name in RETRYING:
            fields[name].required = False
        if self.instance.pk is None:
            self.initial["fresh_numbers"] = True

    def clean(self) -> None:
        """An empty box leaves its setting as it was."""
        super().clean()
        for name in RETRYING:
            if name in self.cleaned_data and self.cleaned_data[name] in (None, ""):
                self.cleaned_data[name] = getattr(self.instance, name)

    def clean_instructions(self) -> str:
        return str(self.cleaned_data["instructions"]).replace("\r\n", "\n")

    @property
    def rules(self) -> list[forms.BoundField]:
        """The settings that most assignments leave alone."""
        names = ["counts", "feedback", "solutions", "release_at", "shuffle", "access_code"]
        return [self[name] for name in names]

    @property
    def shows_rules(self) -> bool:
        fields = [*self.rules, self["negative_marking"], self["instructions"]]
        return any(field.errors or field.value() for field in fields)
