"""The pages on which a launch meets a course or an account that is already here."""

from dataclasses import replace

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from gradeserver.accounts.forms import LoginForm, PlainLabels
from gradeserver.accounts.models import User
from gradeserver.lti.launches import linking
from gradeserver.lti.people import access, matching
from grading.models import Course, Role
from grading.models.courses import time_zones

from .visit import Visit, explains_refusals, participant_of, proceed


class NewCourseForm(PlainLabels, forms.ModelForm[Course]):
    time_zone = forms.ChoiceField(
        choices=lambda: [(zone, zone.replace("_", " ")) for zone in time_zones()],
        help_text=Course._meta.get_field("time_zone").help_text,
    )

    class Meta:
        model = Course
        fields = ["title", "time_zone"]


class OwnCourseForm(PlainLabels, forms.Form):
    course = forms.ModelChoiceField(Course.objects.none(), empty_label="Choose a course")

    def __init__(self, user: User | None, data: object) -> None:
        super().__init__(data)
        self.courses = (
            Course.objects.for_teacher(user).current().order_by("-pk") if user else Course.objects.none()
        )
        self.fields["course"].queryset = self.courses  # type: ignore[attr-defined]


def _login_form(request: HttpRequest) -> LoginForm:
    form = LoginForm(request, request.POST if "sign_in" in request.POST else None)
    # A browser refuses autofocus in another site's frame.
    form.fields["username"].widget.attrs.pop("autofocus", None)
    return form


@explains_refusals
def set_up(request: HttpRequest, key: str) -> HttpResponse:
    """An instructor's first launch from an LMS course."""
    visit = Visit.waiting(request, key)
    launch, sub = visit.launch, visit.launch.person.sub
    if participant_of(launch) is not None:
        return proceed(request, visit)
    proven = User.objects.filter(pk=visit.account_id, is_active=True).first() if visit.account_id else None
    usual = access.usual_accounts(launch.registration_id, [sub]).get(sub)

    new = NewCourseForm(
        request.POST if "create" in request.POST else None, initial={"title": launch.context_title}
    )
    own = OwnCourseForm(proven or usual, request.POST if "link" in request.POST else None)
    login = _login_form(request)
    if login.is_valid():
        return redirect(replace(visit, account_id=login.get_user().pk).wait_at(request, "set_up"))
    if new.is_valid() or own.is_valid():
        linking.link_course(launch, new.instance if new.is_valid() else own.cleaned_data["course"], proven)
        return proceed(request, visit)
    context = {"launch": launch, "new": new, "own": own, "login": login, "account": proven}
    return render(request, "lti/set_up.html", context)


@explains_refusals
def join(request: HttpRequest, key: str) -> HttpResponse:
    """For someone who is, or may be, a member whose account the launch can't open."""
    visit = Visit.waiting(request, key)
    participant = participant_of(visit.launch)
    if participant is None or access.admit(participant):
        return proceed(request, visit)
    # A student who chose this would be two people, so for them it is the teacher's choice.
    may_start_afresh = participant.role != Role.STUDENT
    if may_start_afresh and "afresh" in request.POST:
        matching.confirm(None, participant, None)
        return proceed(request, visit)
    login = _login_form(request)
    if login.is_valid():
        user = login.get_user()
        if member := user.memberships.filter(course=participant.lms_course.course_id).first():
            matching.confirm(user, participant, member)
            access.join_account(visit.launch.registration_id, participant.sub, user)
            return proceed(request, visit)
        login.add_error(None, "That account isn't in this course. Use the one that your teacher added.")
    context = {"participant": participant, "login": login, "may_start_afresh": may_start_afresh}
    return render(request, "lti/join.html", context)
