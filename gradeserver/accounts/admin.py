"""An administrator's pages: every account, invitations, and failed sign-ins."""

from typing import Any

import django.contrib.auth.admin  # noqa: F401 - it registers Group, which must come first
from axes.models import AccessAttempt
from django.conf import settings
from django.contrib import admin, messages
from django.contrib.auth.models import Group
from django.core.exceptions import PermissionDenied, ValidationError
from django.db.models import QuerySet
from django.forms import ModelForm
from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from django.utils.html import format_html, format_html_join
from django.views.decorators.http import require_POST

from gradeserver.core.views.base_admin import BaseAdmin, Row, View, user_of
from gradeserver.core.views.forms import faults_on, posted
from gradeserver.core.views.public_urls import public_url

from .forms import InvitationForm
from .membership.leaving import banks_of, courses_of
from .models import User
from .passwords.ownership import invite_teacher, save_account
from .signing_in.links import email_links, replace_link
from .views import leaving

admin.site.unregister(Group)  # rights come from a role in a course


class AdministratorsAdmin(BaseAdmin[Row]):
    def has_module_permission(self, request: HttpRequest) -> bool:
        return request.user.is_superuser

    def has_view_permission(self, request: HttpRequest, obj: Row | None = None) -> bool:
        return request.user.is_superuser

    def has_change_permission(self, request: HttpRequest, obj: Row | None = None) -> bool:
        return request.user.is_superuser

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def get_queryset(self, request: HttpRequest) -> QuerySet[Row]:
        rows = super().get_queryset(request)
        return rows if request.user.is_superuser else rows.none()


class AccountForm(ModelForm[User]):
    class Meta:
        labels = {"first_name": "Given name", "last_name": "Family name", "is_superuser": "Administrator"}
        help_texts = {
            "is_superuser": "Sees and changes every course and account.",
            "is_active": "Untick it to shut the account out. Its work is kept.",
        }

    def clean_username(self) -> str:
        name: str = self.cleaned_data["username"]
        if User.objects.named([name]).exclude(pk=self.instance.pk).exists():
            raise ValidationError("Another account has that name, perhaps in other letter case.")
        return name


@admin.register(User)
class AccountAdmin(AdministratorsAdmin[User]):
    form = AccountForm
    fields = [
        "username",
        "first_name",
        "last_name",
        "email",
        "is_staff",
        "is_superuser",
        "is_active",
        "courses",
    ]
    list_display = ["username", "full_name", "email", "rights", "last_login"]
    list_filter = ["is_staff", "is_active"]
    search_fields = ["username", "first_name", "last_name", "email", "memberships__family_name"]
    ordering = ["folded_username"]
    change_list_template = "accounts/accounts.html"
    change_form_template = "accounts/account.html"

    def pages(self) -> dict[str, tuple[str, View]]:
        return {
            "invite": ("invite/", self.invite),
            "hand_over": ("<path:object_id>/hand-over/", self.hand_over),
            "link": ("<path:object_id>/link/", require_POST(self.link)),
        }

    def get_readonly_fields(self, request: HttpRequest, obj: User | None = None) -> list[str]:
        """Administrators can't shut themselves out, so the site always has one."""
        return ["courses", "is_superuser", "is_active"] if obj == request.user else ["courses"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[User]:
        return super().get_queryset(request).prefetch_related("memberships")

    @admin.display(description="name")
    def full_name(self, user: User) -> str:
        return user.get_full_name() or next((each.name for each in user.memberships.all() if each.name), "")

    def rights(self, user: User) -> str:
        if not user.is_active:
            return "Shut out"
        return "Administrator" if user.is_superuser else "Invited teacher" if user.is_staff else ""

    def courses(self, user: User) -> str:
        places = (
            (reverse("admin:grading_membership_change", args=[member.pk]), member.course, member.role)
            for member in user.memberships.select_related("course").order_by("-pk")
        )
        return format_html_join("", '<div><a href="{}">{}</a> ({})</div>', places) or "None"

    def save_model(self, request: HttpRequest, obj: User, form: Any, change: bool) -> None:
        if save_account(obj):
            cause = "Someone else may have known this account's password, so it is withdrawn."
            messages.warning(request, f"{cause} Give {obj} a new sign-in link.")
        if "is_active" in form.changed_data and not obj.is_active and (courses_of(obj) or banks_of(obj)):
            text = '{} has courses or banks, and any webhook of theirs has stopped. <a href="{}">Hand them over</a>.'
            messages.warning(
                request, format_html(text, obj, reverse("admin:accounts_user_hand_over", args=[obj.pk]))
            )

    def invite(self, request: HttpRequest) -> HttpResponse:
        if not request.user.is_superuser:
            raise PermissionDenied
        form = InvitationForm(posted(request))
        if form.is_valid():
            with faults_on(form):
                teacher = invite_teacher(user_of(request), **form.cleaned_data)
                return self._show_link(
                    request, teacher, settings.EMAIL_CONFIGURED and bool(teacher.own_address)
                )
        return self.page(request, "accounts/invite.html", "Invite a teacher", form=form)

    def hand_over(self, request: HttpRequest, object_id: str) -> HttpResponse:
        return leaving.hand_over(request, self.get_object_to_change(request, object_id))

    def link(self, request: HttpRequest, object_id: str) -> HttpResponse:
        return self._show_link(request, self.get_object_to_change(request, object_id), email=False)

    def _show_link(self, request: HttpRequest, user: User, email: bool) -> HttpResponse:
        url = public_url(request, replace_link(user_of(request), user))
        emailed = email and email_links([(user, user.own_address)], request)
        title = f"Sign-in link for {user}"
        return self.page(request, "accounts/account_link.html", title, account=user, url=url, emailed=emailed)


@admin.register(AccessAttempt)
class FailedSignInAdmin(AdministratorsAdmin[AccessAttempt]):
    list_display = ["guesser", "failures_since_start", "attempt_time", "ip_address", "user_agent"]
    list_display_links = None
    search_fields = ["username"]
    actions = ["forget"]

    @admin.display(description="account", ordering="username")
    def guesser(self, tries: AccessAttempt) -> str:
        account, kind, _ = str(tries.username).rsplit(" ", 2)
        return f"{account}, from {'a known' if kind == 'known' else 'a new'} browser"

    @admin.action(description="Forget these tries, which ends their pause")
    def forget(self, request: HttpRequest, tries: QuerySet[AccessAttempt]) -> None:
        tries.delete()
