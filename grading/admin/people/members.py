"""The class list, and one member's page."""

from typing import Any

from django import forms
from django.contrib import admin
from django.contrib.auth import get_user_model
from django.contrib.auth.forms import UsernameField
from django.core.exceptions import PermissionDenied, ValidationError
from django.db.models import ExpressionWrapper, QuerySet
from django.db.models.fields import BooleanField
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.html import format_html_join
from django.views.decorators.http import require_POST

from gradeserver.core.views.base_admin import View, user_of
from grading.admin.scoped import teaches
from grading.courses.people.identity import Person, held_by_others, is_known_to_hold, taken_message
from grading.courses.people.members import NO_WAY_IN, add_member, change_member, check_change
from grading.courses.people.returning import account_for, fill_in_names, in_doubt
from grading.models import Course, Membership, Role
from grading.models.courses import DETAILS, name_order

from .filters import CourseFilter, SectionFilter, WhoFilter
from .within import WithinCourseAdmin, chosen_course

ASK_IF_THEIRS = (
    "Someone has the username “{}” already, and would see {}. "
    "If you know that the account is this person's, save again. If not, choose another username."
)


class MemberForm(forms.ModelForm[Membership]):
    course: Course

    class Meta:
        widgets = {"sections": forms.CheckboxSelectMultiple}
        help_texts = {
            "role": "An assistant can view, mark and extend. A teacher can change everything in the course.",
            "email": "This course's own copy, for sign-in links and exports.",
        }

    def clean_email(self) -> str:
        return self._unshared("email")

    def clean_student_id(self) -> str:
        return self._unshared("student_id")

    def _unshared(self, name: str) -> str:
        value: str = self.cleaned_data[name]
        others = self.course.members.exclude(pk=self.instance.pk).filter(**{f"{name}__iexact": value})
        if value and name in self.changed_data and (other := others.first()):
            raise ValidationError(f"{other} has this already.")
        return value

    def clean(self) -> None:
        if self.instance.pk and "role" in self.cleaned_data:
            check_change(self.instance, Membership(role=self.cleaned_data["role"]))


class NewMemberForm(MemberForm):
    actor: Any
    username = UsernameField(
        max_length=150,
        validators=get_user_model()._meta.get_field("username").validators,
        help_text="The username or email address of their account. A new name makes a new account.",
    )
    confirmed_account = forms.CharField(required=False, widget=forms.HiddenInput)

    def clean(self) -> None:
        confirmed, typed = (
            self.cleaned_data.pop("confirmed_account", ""),
            self.cleaned_data.get("username", ""),
        )
        if (account := account_for(self.course, typed)) is None:
            return
        name = self.cleaned_data["username"] = account.username
        if member := self.course.members.filter(user=account).first():
            where = "is in the course already"
            if member.dropped:
                where = "was dropped, and can be restored from their page"
            raise ValidationError({"username": f"{member} {where}."})
        if account.fold(typed) != account.folded_username:  # found by address
            self.cleaned_data["email"] = self.cleaned_data.get("email") or typed
        given = Person(*(self.cleaned_data.get(detail, "") for detail in DETAILS))
        role = self.cleaned_data.get("role", "")
        if held_by_others([(name, given)], role):
            raise ValidationError({"username": taken_message(name)})
        # A class list's address may have been typed at a join link, or by a co-teacher.
        listed = account.fold(typed) not in (account.folded_username, account.own_address)
        if role == Role.STUDENT:
            unchecked = listed and account.origin == account.Origin.JOINED
            must_ask, seen = (
                unchecked or bool(in_doubt(self.actor, self.course, [(name, given)])),
                "this course",
            )
        else:
            must_ask, seen = listed or not is_known_to_hold(account, given), "this course's marks and keys"
        if must_ask and confirmed != name:
            self.data = self.data.copy()  # type: ignore[attr-defined]
            self.data["confirmed_account"] = name
            raise ValidationError({"username": ASK_IF_THEIRS.format(name, seen)})
        self.cleaned_data["confirmed"] = True


@admin.register(Membership)
class MemberAdmin(WithinCourseAdmin[Membership]):
    changed_by = "staff"  # an assistant may give extra time, and nothing else
    list_title = "Class list"
    form = MemberForm
    list_filter = [CourseFilter, WhoFilter, SectionFilter]
    search_fields = Membership.SEARCHED
    ordering = ["dropped", *name_order(), "user__folded_username"]
    change_list_template = "grading/people/members.html"
    change_form_template = "grading/people/member.html"

    def pages(self) -> dict[str, tuple[str, View]]:
        return {"drop": ("<path:object_id>/drop/", require_POST(self.drop))}

    def get_queryset(self, request: HttpRequest) -> QuerySet[Membership]:
        members = super().get_queryset(request).select_related("user", "course").prefetch_related("sections")
        return members.annotate(no_way_in=ExpressionWrapper(NO_WAY_IN, BooleanField()))

    def get_list_display(self, request: HttpRequest) -> list[Any]:
        columns = ["member", "username", "student_id", "in_sections", "status"]
        return columns if chosen_course(request) else [*columns, "course"]

    @admin.display(description="name", ordering=name_order()[0])
    def member(self, member: Membership) -> str:
        return str(member)

    @admin.display(ordering="user__folded_username")
    def username(self, member: Membership) -> str:
        return member.user.username

    @admin.display(description="sections")
    def in_sections(self, member: Membership) -> str:
        return ", ".join(sorted(section.name for section in member.sections.all()))

    @admin.display(description="notes")
    def status(self, member: Any) -> str:
        badges = [
            (not member.is_student, "", member.get_role_display()),
            (member.dropped, "bad", "Dropped"),
            (not member.user.is_active, "bad", "Deactivated"),
            (member.no_way_in, "warn", "Needs a sign-in link"),
            (member.time_factor != 1, "", f"Time × {member.time_factor.normalize():f}"),
        ]
        return format_html_join(
            " ", '<span class="badge {}">{}</span>', (each[1:] for each in badges if each[0])
        )

    def get_fields(self, request: HttpRequest, obj: Membership | None = None) -> list[Any]:
        course = obj.course if obj else chosen_course(request)
        sections = ["sections"] if course and course.sections.exists() else []
        return [
            "username",
            "role",
            *DETAILS,
            *sections,
            "time_factor",
            *([] if obj else ["confirmed_account"]),
        ]

    def get_readonly_fields(self, request: HttpRequest, obj: Membership | None = None) -> list[str]:
        if obj is None:
            return []
        if teaches(request, obj.course):
            return ["username"]
        return [name for name in self.get_fields(request, obj) if name != "time_factor" or not obj.is_student]

    def get_form(
        self, request: HttpRequest, obj: Membership | None = None, change: bool = False, **kwargs: Any
    ) -> Any:
        form = super().get_form(request, obj, change, **kwargs, form=MemberForm if obj else NewMemberForm)
        form.actor = user_of(request)
        if field := form.base_fields.get("sections"):
            field.queryset, field.help_text = form.course.sections.order_by("name"), ""
        return form

    def save_model(self, request: HttpRequest, obj: Membership, form: Any, change: bool) -> None:
        details = dict(form.cleaned_data)
        sections = details.pop("sections", None)
        if not change:
            added = add_member(user_of(request), form.course, **details)
            fill_in_names(user_of(request), [added])
            obj.pk = added.pk
            obj.refresh_from_db()
        change_member(user_of(request), obj, sections)

    def save_related(self, *args: Any, **kwargs: Any) -> None:
        """`change_member` has saved the sections."""

    def response_add(
        self, request: HttpRequest, obj: Membership, post_url_continue: Any = None
    ) -> HttpResponse:
        response = super().response_add(request, obj)
        if "_addanother" not in request.POST and obj.course.members.filter(NO_WAY_IN, pk=obj.pk).exists():
            return redirect("member_link", obj.pk)
        return response

    def drop(self, request: HttpRequest, object_id: str) -> HttpResponse:
        member = self.get_object(request, object_id)
        if not teaches(request, member.course):
            raise PermissionDenied
        member.dropped = "restore" not in request.POST
        try:
            change_member(user_of(request), member)
        except ValidationError as error:
            self.message_user(request, error.messages[0], "error")
        else:
            outcome = "is dropped. Their work is kept" if member.dropped else "is back in the course"
            self.message_user(request, f"{member} {outcome}.", "success")
        return self.to_list(member)
