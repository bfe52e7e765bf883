"""Copy a course to next term, and export or erase one student's data."""

import json
from datetime import date, timedelta
from typing import Any

from django import forms
from django.contrib import messages
from django.core.serializers.json import DjangoJSONEncoder
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils import timezone
from django.utils.formats import date_format

from gradeserver.core.views.base_admin import user_of
from gradeserver.core.views.downloads import download
from gradeserver.core.views.forms import faults_on, posted
from grading.admin.class_work.lookups import find, find_student
from grading.admin.scoped import ScopedAdmin
from grading.courses.copying import DATES, copy_course
from grading.courses.people.erasure import erase_student, loses_account
from grading.models import AssignmentItem, Course, Membership, Submission
from grading.reports.student_data import student_data

A_YEAR_OF_WEEKS = timedelta(weeks=52)


class CopyForm(forms.Form):
    title = forms.CharField(label="Title of the new course", max_length=200)
    days = forms.DateField(
        label="Move the first date to", widget=forms.DateInput({"type": "date"}, format="%Y-%m-%d")
    )

    def __init__(self, data: Any, course: Course) -> None:
        super().__init__(data, initial={"title": f"{course.title}, next term"})
        times = [time for times in course.assignments.values_list(*DATES) for time in times if time]
        if not times:
            del self.fields["days"]
            return
        self.first = timezone.localdate(min(times))
        self.initial["days"] = min(self.first, date.max - A_YEAR_OF_WEEKS) + A_YEAR_OF_WEEKS
        self.fields["days"].help_text = (
            f"This term it is {self.first:%A} {date_format(self.first)}. Every date moves by the same "
            "number of days, and keeps its time on the course's clock. Choose the same day of the week to keep "
            "all the weekdays."
        )

    def clean_days(self) -> int:
        chosen: date = self.cleaned_data["days"]
        return (chosen - self.first).days


def copy(admin: ScopedAdmin[Any], request: HttpRequest, course_id: int) -> HttpResponse:
    course = find(request, Course, course_id, teachers_only=True)
    form = CopyForm(posted(request), course)
    if form.is_valid():
        with faults_on(form):
            given = form.cleaned_data
            new = copy_course(user_of(request), course, given["title"], given.get("days", 0))
            messages.success(request, f"Copied. Add the class list to {new}, then publish its assignments.")
            return redirect("admin:grading_course_change", new.pk)
    repaired = AssignmentItem.objects.in_course(course.pk).exclude(repair="")
    return admin.page(
        request,
        "admin/class_work/copy.html",
        "Copy to next term",
        course=course,
        form=form,
        assignments=course.assignments.count(),
        repaired=repaired.select_related("assignment", "version__question"),
    )


def data(admin: ScopedAdmin[Any], request: HttpRequest, member_id: int) -> Any:
    member = find_student(request, member_id)
    text = json.dumps(student_data(member), cls=DjangoJSONEncoder, ensure_ascii=False, indent=2)
    return download(f"student-{member.pk}.json", text.encode(), "application/json")


class EraseForm(forms.Form):
    username = forms.CharField()

    def __init__(self, data: Any, member: Membership) -> None:
        super().__init__(data)
        self.wanted = member.user.username
        self.fields["username"].label = f"To confirm, type their username: {self.wanted}"

    def clean_username(self) -> None:
        if self.cleaned_data["username"].casefold() != self.wanted.casefold():
            raise forms.ValidationError("That isn't their username, so nothing was erased.")


def erase(admin: ScopedAdmin[Any], request: HttpRequest, member_id: int) -> HttpResponse:
    member = find_student(request, member_id)
    course = find(request, Course, member.course_id, teachers_only=True)
    form = EraseForm(posted(request), member)
    if form.is_valid():
        with_account = erase_student(user_of(request), member)
        messages.success(request, f"Erased the student{' and their account' if with_account else ''}.")
        return redirect("admin:grading_attempt_gradebook", course.pk)
    return admin.page(
        request,
        "admin/class_work/erase.html",
        f"Erase {member}",
        course=course,
        member=member,
        form=form,
        with_account=loses_account(member),
        answers=Submission.objects.filter(item__attempt__member=member).count(),
    )
