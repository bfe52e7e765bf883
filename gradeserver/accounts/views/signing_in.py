"""Sign in, and change or recover a password."""

from typing import Any, cast

from django.conf import settings
from django.contrib import messages
from django.contrib.auth import views
from django.contrib.auth.forms import AuthenticationForm
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from gradeserver.accounts.signing_in.login import landing_page, sign_in
from gradeserver.core.views.forms import posted

from ..forms import ChangePasswordForm, LoginForm, ResetForm
from ..models import User
from ..signing_in.links import ask_for_reset


class Login(views.LoginView):
    form_class = LoginForm
    template_name = "accounts/login.html"

    def form_valid(self, form: AuthenticationForm) -> HttpResponse:
        return sign_in(self.request, form.get_user(), self.get_redirect_url())


class ChangePassword(views.PasswordChangeView):
    form_class = ChangePasswordForm
    template_name = "accounts/password_change.html"

    def get_success_url(self) -> str:
        return landing_page(cast(User, self.request.user))

    def form_valid(self, form: Any) -> HttpResponse:
        messages.success(self.request, "Your password is changed, and you are signed out everywhere else.")
        return super().form_valid(form)


def reset_password(request: HttpRequest) -> HttpResponse:
    form = ResetForm(posted(request))
    if asked := settings.EMAIL_CONFIGURED and form.is_valid():
        ask_for_reset(form.cleaned_data["name"], request)
    context = {"form": form, "asked": asked, "by_email": settings.EMAIL_CONFIGURED}
    return render(request, "accounts/password_reset.html", context)
