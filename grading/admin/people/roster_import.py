"""The page that takes a class list, previews it and imports it."""

from dataclasses import astuple
from typing import Any

from django import forms
from django.contrib import messages
from django.core import signing
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from gradeserver.core.views.base_admin import user_of
from grading.admin.scoped import ScopedAdmin
from grading.courses.people.returning import fill_in_names
from grading.courses.roster import MOST_BYTES, ClassList, Entry, Report, apply_class_list, read_class_list
from grading.models import Course

MOST_SHOWN = 1000
SALT = "class list preview"


class ClassListForm(forms.Form):
    file = forms.FileField(
        label="Upload a file",
        required=False,
        help_text="CSV, xlsx or ods, as Canvas, Moodle, Blackboard, Brightspace or Google Classroom exports it.",
    )
    text = forms.CharField(
        label="Or paste a list",
        required=False,
        strip=False,
        widget=forms.Textarea({"rows": 8, "spellcheck": "false"}),
        help_text="One username or email address a line, or cells copied from a spreadsheet with their headings.",
    )

    def clean(self) -> dict[str, Any]:
        file, text = self.cleaned_data.get("file"), self.cleaned_data.get("text", "")
        if self.errors:
            return {}
        if bool(file) == bool(text.strip()):
            raise ValidationError("Choose a file or paste a list" + (", not both." if file else "."))
        try:
            return {"class_list": read_class_list(file.read(MOST_BYTES + 1) if file else text)}
        except ValidationError as error:
            raise ValidationError({"file" if file else "text": error.messages}) from None


def import_page(model_admin: ScopedAdmin[Course], request: HttpRequest, course: Course) -> HttpResponse:
    teacher, form, context = user_of(request), ClassListForm(), {}
    if "previewed" in request.POST:
        class_list, missing, doubted = _unpack(request.POST["previewed"])
        confirmed = "confirmed" in request.POST
        doubted = [] if confirmed else doubted
        class_list = class_list.without([*request.POST.getlist("leave_out"), *doubted])
        # Only those whom the preview named, and not someone who has joined since.
        droppable = missing if "drop_missing" in request.POST else ()
        report = apply_class_list(teacher, course, class_list, droppable=droppable, confirmed=confirmed)
        if not report.problems:
            fill_in_names(teacher, [change.member for change in report.changes if change.is_new])
            counts = f"{report.added} added, {report.updated} updated, {report.unchanged} unchanged"
            messages.success(request, f"The class list is in: {counts}, {report.dropped} dropped.")
            if doubted:
                messages.warning(
                    request, f"Left out, as they may be other people: {', '.join(doubted[:50])}."
                )
            return redirect("admin:grading_course_change", course.pk)
        context = _preview(class_list, report)
    elif request.method == "POST" and (form := ClassListForm(request.POST, request.FILES)).is_valid():
        class_list = form.cleaned_data["class_list"]
        # The preview asks about accounts in doubt, so they are no problem yet.
        report = apply_class_list(teacher, course, class_list, dry_run=True, confirmed=True)
        context = _preview(class_list, report)
    return model_admin.page(
        request, "grading/people/import.html", "Import a class list", course=course, form=form, **context
    )


def _preview(class_list: ClassList, report: Report) -> dict[str, Any]:
    """The list travels in the page, so that nothing about a student is stored until the teacher says so."""
    changes = sorted(report.changes, key=lambda change: (not change.changed, not change.is_new))
    packed = (
        [astuple(entry) for entry in class_list.entries],
        [member.pk for member in report.missing],
        [change.listed_as for change in report.doubted],
    )
    return {
        "report": report,
        "changes": changes[:MOST_SHOWN],
        "problems": report.problems[:MOST_SHOWN],
        "previewed": "" if report.problems else signing.dumps(packed, salt=SALT, compress=True),
    }


def _unpack(previewed: str) -> tuple[ClassList, set[int], list[str]]:
    try:
        rows, missing, doubted = signing.loads(previewed, salt=SALT)
        return ClassList([Entry(*row) for row in rows]), set(missing), doubted
    except signing.BadSignature:
        raise ValidationError("That preview was damaged on its way. Give the list again.") from None
