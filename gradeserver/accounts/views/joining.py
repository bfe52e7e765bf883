from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.debug import sensitive_post_parameters

from gradeserver.accounts.signing_in.login import sign_in
from gradeserver.core.errors import RefusedError
from gradeserver.core.views.forms import posted
from grading.models import Course

from ..forms import JoinForm, NewAccountForm, NewPasswordForm, RenewPasswordForm
from ..membership import joining
from ..models import User


@never_cache
@sensitive_post_parameters()
def join(request: HttpRequest, code: str) -> HttpResponse:
    if (course := Course.objects.current().filter(join_code=code.lower()).first()) is None:
        return render(request, "accounts/join_off.html", status=404)
    user = request.user if isinstance(request.user, User) else None
    if user and (member := course.members.filter(user=user).first()):
        if member.dropped or member.locked:
            return render(request, "accounts/join_off.html", {"member": member}, status=403)
        messages.info(request, f"You are in {course} already.")
        return redirect("home")

    data = posted(request)
    latest = user.memberships.values(*JoinForm.Meta.fields).order_by("pk").last() if user else None
    details = JoinForm(data, initial=dict(latest or {}))
    account: NewPasswordForm | None = None
    if user is None:
        account = NewAccountForm(data)
    elif joining.needs_new_password(user, course):
        account = RenewPasswordForm(user, data)

    if details.is_valid() and (account is None or account.is_valid()):
        password = account.password if account else ""
        try:
            if user is None:
                assert account is not None
                user = joining.join_as_new(course, details.instance, account.user.username, password)
            else:
                user = joining.join(course, details.instance, user, password)
        except (RefusedError, ValidationError) as error:
            details.add_error(None, getattr(error, "messages", str(error)))
        else:
            response = sign_in(request, user, reverse("home"))
            messages.success(request, f"You have joined {course}.")
            return response
    return render(request, "accounts/join.html", {"course": course, "details": details, "account": account})
