"""The one step from a mistake in the statistics to the preview of a regrade."""

from fractions import Fraction
from typing import Any

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from gradeserver.core.views.base_admin import user_of
from gradeserver.core.views.forms import faults_on, posted
from grading.admin.class_work.lookups import find
from grading.admin.scoped import ScopedAdmin
from grading.models import AssignmentItem
from grading.regrades.mistake_feedback import LONGEST_MESSAGE, feedback_on, give_feedback, parts_with
from questions.models import Bank
from questions.versions.banks import default_bank
from questions.versions.variants import pools


class FeedbackForm(forms.Form):
    say = forms.CharField(
        label="Message",
        required=False,
        max_length=LONGEST_MESSAGE,
        widget=forms.Textarea({"rows": 3}),
        help_text="Markdown, with $maths$. Students read it with their verdict, so don't give the answer away.",
    )
    credit = forms.RegexField(
        r"^(\d*\.?\d+|\d+/[1-9]\d*)$",
        max_length=20,
        strip=True,
        error_messages={"invalid": "Give a share from 0 to 1, such as 0.5 or 1/3."},
        label="Part marks",
        required=False,
        help_text="The share of the box's marks that this mistake earns, from 0 to 1. For half, type 0.5.",
    )


def mistake(admin: ScopedAdmin[Any], request: HttpRequest, item_id: int) -> HttpResponse:
    item = find(request, AssignmentItem, item_id, teachers_only=True)
    code, user = request.GET.get("code", ""), user_of(request)
    if not parts_with(item, code):
        return redirect("admin:grading_attempt_statistics", item.assignment_id)
    say, credit = feedback_on(item, code)
    form = FeedbackForm(posted(request), initial={"say": say, "credit": credit})
    if form.is_valid():
        say, share = (
            form.cleaned_data["say"].replace("\r\n", "\n"),
            Fraction(form.cleaned_data["credit"] or 0),
        )
        with faults_on(form):
            regrade = give_feedback(
                user, item, code, say, share, Bank.objects.editable_by(user), lambda: default_bank(user)
            )
            return redirect("admin:grading_regrade_change", regrade.pk)
    return admin.page(
        request,
        "admin/class_work/mistake.html",
        "A message or part marks",
        course=item.assignment.course,
        assignment=item.assignment,
        item=item,
        label=pools.question_of(item.version_id).mistake_label(code),
        form=form,
    )
