"""A teacher's pages: who is who in a linked LMS course, and where each grade has got to."""

from collections import Counter, defaultdict
from typing import Any

from django import forms
from django.contrib import admin, messages
from django.db import transaction
from django.db.models import Count, Exists, OuterRef
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect

from gradeserver.core.views.base_admin import View, page_of, user_of
from gradeserver.core.views.forms import posted
from gradeserver.lti.grades import queueing, results
from gradeserver.lti.launches import linking
from gradeserver.lti.people import matching, roster
from gradeserver.lti.people.class_list import contradict, details_of
from gradeserver.lti.scheduler import end_pause
from grading.admin.scoped import ScopedAdmin
from grading.courses.people.identity import ids_differ
from grading.models import Membership
from grading.models.courses import name_order

from ..models import Delivery, LmsCourse, Participant

PAGE = 100
State = Delivery.State
TONES = {
    State.SENT: "good",
    State.FAILED: "bad",
    State.DIFFERS: "warn",
    State.UNMATCHED: "warn",
    State.NO_COLUMN: "warn",
}


class MemberChoice(forms.ModelChoiceField[Membership]):
    def label_from_instance(self, member: Membership) -> str:
        return " · ".join(
            filter(None, [str(member), member.student_id, member.email, member.get_role_display()])
        )


class MemberSelect(forms.Select):
    template_name = "lti/admin/members.html"


class MatchForm(forms.Form):
    member = MemberChoice(
        Membership.objects.none(),
        label="On your class list, this is",
        required=False,
        empty_label="Nobody yet: add them as a new member",
        widget=MemberSelect,
    )

    def __init__(self, participant: Participant, data: Any) -> None:
        super().__init__(data, initial={"member": participant.member_id})
        members = participant.lms_course.course.members.select_related("user")
        self.fields["member"].queryset = members.by_name()  # type: ignore[attr-defined]


@admin.register(LmsCourse)
class LmsCourseAdmin(ScopedAdmin[LmsCourse]):
    list_display = ["title", "lms", "course", "roster_synced"]
    list_select_related = ["registration", "course"]
    ordering = ["-pk"]

    def pages(self) -> dict[str, tuple[str, View]]:
        return {
            "grades": ("<path:object_id>/grades/<int:link_id>/", self.grades),
            "person": ("<path:object_id>/people/<int:participant_id>/", self.person),
            "people": ("<path:object_id>/people/", self.people),
        }

    def has_module_permission(self, request: HttpRequest) -> bool:
        return super().has_module_permission(request) and self.get_queryset(request).exists()

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False  # an instructor's first launch makes one

    @admin.display(description="LMS")
    def lms(self, lms_course: LmsCourse) -> str:
        return lms_course.registration.name

    @admin.display(description="Class list")
    def roster_synced(self, lms_course: LmsCourse) -> str:
        return lms_course.roster_error or ("Synced" if lms_course.roster_synced_at else "Not synced")

    def _show(
        self, request: HttpRequest, lms_course: LmsCourse, name: str, title: str, **context: Any
    ) -> HttpResponse:
        context |= {"lms_course": lms_course, "may_change": self.has_change_permission(request, lms_course)}
        return self.page(request, f"lti/admin/{name}.html", title, **context)

    def change_view(self, request: HttpRequest, object_id: str, *args: Any, **kwargs: Any) -> HttpResponse:
        if request.method == "POST":
            lms_course = self.get_object_to_change(request, object_id)
            if "unlink" in request.POST:
                linking.unlink_course(user_of(request), lms_course)
                messages.success(request, f"“{lms_course}” is unlinked. The course and its work are kept.")
                return redirect("admin:grading_course_change", lms_course.course_id)
            roster.request_sync(lms_course, on="stop" not in request.POST)
            end_pause(lms_course.registration_id, lms_course)
            return redirect(request.path)
        lms_course = self.get_object(request, object_id)
        counts = defaultdict(list)
        deliveries = Delivery.objects.filter(link__lms_course=lms_course).exclude(state=State.NOTHING)
        for link, state, count in (
            deliveries.values_list("link", "state").annotate(Count("pk")).order_by("state")
        ):
            counts[link].append((State(state).label, TONES.get(State(state), ""), count))
        links = (
            lms_course.links.exclude(assignment=None)
            .select_related("assignment")
            .order_by("assignment", "pk")
        )
        return self._show(
            request,
            lms_course,
            "course",
            lms_course.title,
            links=[(link, counts[link.pk]) for link in links],
            waiting=lms_course.participants.waiting().count(),
            matched=lms_course.participants.matched().filter(active=True).count(),
            syncing=roster.is_due(lms_course),
        )

    def grades(self, request: HttpRequest, object_id: str, link_id: int) -> HttpResponse:
        changing = request.method == "POST"
        lms_course = (self.get_object_to_change if changing else self.get_object)(request, object_id)
        link = get_object_or_404(lms_course.links.exclude(assignment=None), pk=link_id)
        if changing:
            if "read" in request.POST:
                results.request_read(link, at_once=True)
            else:
                queueing.set_sending(link, on="stop" not in request.POST)
            end_pause(lms_course.registration_id, lms_course)
            return redirect(request.path)
        problems = link.deliveries.filter(
            attempt__member=OuterRef("pk"), state__in=[State.FAILED, State.DIFFERS, State.UNMATCHED]
        )
        students = lms_course.course.members.students().select_related("user")
        page = page_of(request, students.order_by(Exists(problems).desc(), *name_order(), "pk"), PAGE)
        found = link.deliveries.filter(attempt__member__in=list(page)).select_related("attempt")
        deliveries = {each.attempt.member_id: each for each in found}
        rows = [
            (member, each := deliveries.get(member.pk), TONES.get(State(each.state), "") if each else "")
            for member in page
        ]
        return self._show(
            request,
            lms_course,
            "grades",
            f"Grades of {link}",
            link=link,
            rows=rows,
            page=page,
            can_read=results.can_read(link),
            reading=results.is_due(link),
            differs=link.deliveries.filter(state=State.DIFFERS).exists(),
        )

    def people(self, request: HttpRequest, object_id: str) -> HttpResponse:
        if request.method == "POST":
            self._confirm_ticked(request, self.get_object_to_change(request, object_id))
            return redirect(request.path)
        lms_course = self.get_object(request, object_id)
        active = lms_course.participants.filter(active=True).select_related("member__user")
        page = page_of(request, active.order_by("confirmed", *name_order(), "pk"), PAGE)
        taken = set(lms_course.participants.matched().values_list("member", flat=True))
        waiting = [each for each in page if not each.confirmed]
        claims = Counter(lms_course.participants.waiting().values_list("member", flat=True))
        rows = [(each, "" if each.confirmed else _doubt(each, claims[each.member_id])) for each in page]
        return self._show(
            request, lms_course, "people", "People", page=page, rows=rows, waiting=waiting, taken=taken
        )

    @transaction.atomic
    def _confirm_ticked(self, request: HttpRequest, lms_course: LmsCourse) -> None:
        # A tick names the pair, so it can't confirm a likely member other than the one that the page showed.
        ticks = set(request.POST.getlist("same"))
        ticked = [
            each for each in lms_course.participants.waiting() if f"{each.pk}:{each.member_id}" in ticks
        ]
        if len({each.member_id for each in ticked}) < len(ticked):
            raise forms.ValidationError(
                "Two of those people are ticked for the same member. Tick only one of them."
            )
        for participant in ticked:
            matching.confirm(user_of(request), participant, participant.member)
        messages.success(request, f"Confirmed {len(ticked)}.")

    def person(self, request: HttpRequest, object_id: str, participant_id: int) -> HttpResponse:
        lms_course = self.get_object_to_change(request, object_id)
        participant = get_object_or_404(lms_course.participants, pk=participant_id)
        form = MatchForm(participant, posted(request))
        if form.is_valid():
            matching.confirm(user_of(request), participant, form.cleaned_data["member"])
            messages.success(request, f"{participant} is matched to {participant.member}.")
            return redirect("admin:lti_lmscourse_people", lms_course.pk)
        return self._show(request, lms_course, "person", str(participant), participant=participant, form=form)


def _doubt(participant: Participant, claims: int) -> str:
    """Why a likely match isn't ticked for the teacher."""
    member = participant.member
    if claims > 1:
        return f"{claims} people look like this member"
    if ids_differ(participant, member) or contradict(details_of(member), details_of(participant)):
        return "The details differ"
    if member.role != participant.role:
        return f"{participant.get_role_display()} there, {member.get_role_display().lower()} here"
    return ""
