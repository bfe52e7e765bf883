"""The page at which a teacher, or an administrator for them, hands over courses and banks."""

from typing import Any

from django import forms
from django.contrib import admin, messages
from django.core.exceptions import PermissionDenied, ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from gradeserver.core.views.base_admin import user_of
from gradeserver.core.views.forms import posted

from ..forms import PlainLabels
from ..membership import leaving
from ..models import User


class HandOverForm(PlainLabels, forms.Form):
    username = forms.CharField(
        label="Hand over to", max_length=254, help_text="An invited teacher's username or email address."
    )

    def __init__(self, leaver: User, data: Any) -> None:
        super().__init__(data)
        for name, rows in [("courses", leaving.courses_of(leaver)), ("banks", leaving.banks_of(leaver))]:
            if rows:
                self.fields[name] = forms.ModelMultipleChoiceField(
                    rows, initial=list(rows), required=False, widget=forms.CheckboxSelectMultiple
                )

    def clean(self) -> None:
        if self.errors:
            return
        if not (self.cleaned_data.get("courses") or self.cleaned_data.get("banks")):
            raise ValidationError("Tick at least one course or bank.")
        self.successor = User.objects.invited_teacher(self.cleaned_data["username"])


def hand_over(request: HttpRequest, leaver: User | None = None) -> HttpResponse:
    actor = user_of(request)
    if actor.only_courses is not None:
        raise PermissionDenied("Sign in with your password to hand over.")
    leaver = leaver or actor
    form = HandOverForm(leaver, posted(request))
    if form.is_valid():
        courses, banks = (list(form.cleaned_data.get(name, ())) for name in ("courses", "banks"))
        try:
            leaving.hand_over(actor, leaver, form.successor, courses, banks)
        except ValidationError as error:
            form.add_error(None, error.messages)
        else:
            names = ", ".join(map(str, [*courses, *banks]))
            messages.success(request, f"Handed over to {form.successor}: {names}.")
            is_staff = actor.can_create_courses or actor.memberships.staff().exists()
            return redirect("admin:index" if is_staff else "home")
    title = (
        "Hand over your courses and banks" if leaver == actor else f"Hand over {leaver}'s courses and banks"
    )
    context = {"title": title, "form": form, "leaver": leaver}
    return render(request, "accounts/hand_over.html", admin.site.each_context(request) | context)
