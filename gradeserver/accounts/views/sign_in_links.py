"""The teacher's pages for sign-in links. They sit among the admin's pages, and look like them."""

from collections import Counter
from dataclasses import dataclass
from typing import Any

from django.conf import settings
from django.contrib import admin, messages
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from gradeserver.accounts.models import SignInLink
from gradeserver.accounts.passwords.lockout import lift_pause
from gradeserver.accounts.passwords.ownership import is_protected
from gradeserver.accounts.signing_in import links
from gradeserver.core.errors import RefusedError
from gradeserver.core.views.base_admin import user_of
from gradeserver.core.views.public_urls import public_url
from grading.courses.people.members import shut_out
from grading.models import Course, Membership
from grading.reports.exports.spreadsheets import csv_file


@dataclass(frozen=True, slots=True)
class SignInSlip:
    member: Membership
    url: str
    elsewhere: bool


def course_links(request: HttpRequest, pk: int) -> HttpResponse:
    teacher = user_of(request)
    course = get_object_or_404(Course.objects.for_teacher(teacher), pk=pk)
    waiting = shut_out(course)
    if not teacher.is_superuser:
        waiting = waiting.filter(user__is_staff=False, user__is_superuser=False)
    members, elsewhere = list(waiting), links.in_other_courses(teacher, waiting)

    action = request.POST.get("action")
    if action == "email" and settings.EMAIL_CONFIGURED:
        return _email(request, course, members)
    if action in ("print", "download"):
        with transaction.atomic():
            paths = links.make_links(teacher, [member.user for member in members])
            links.record_links(teacher, members, "Made")
        slips = [
            SignInSlip(member, public_url(request, path), member.user_id in elsewhere)
            for member, path in zip(members, paths, strict=True)
        ]
        if action == "download":
            return _download(slips)
        return _page(request, "accounts/slips.html", "Sign-in slips", course, slips=slips)

    return _page(
        request,
        "accounts/course_links.html",
        "Sign-in links",
        course,
        waiting=len(members),
        elsewhere=len(elsewhere),
        **_mail_report(course, members),
    )


def member_link(request: HttpRequest, pk: int) -> HttpResponse:
    teacher = user_of(request)
    place = Membership.objects.for_teacher(teacher).filter(pk=pk)
    member = get_object_or_404(place.select_related("user", "course"))
    if request.POST.get("action") == "lift":
        return _lift(request, member)
    protected = is_protected(member.user) and not teacher.is_superuser
    action, url = None if protected or member.dropped else request.POST.get("action"), ""
    if action == "email" and settings.EMAIL_CONFIGURED:
        return _email(request, member.course, [member])
    if action == "show":
        url = public_url(request, links.replace_members_link(teacher, member))
    return _page(
        request,
        "accounts/member_link.html",
        f"Sign-in link for {member}",
        member.course,
        member=member,
        url=url,
        protected=protected,
        elsewhere=bool(links.in_other_courses(teacher, place)),
        **_mail_report(member.course, [member]),
    )


def _mail_report(course: Course, members: list[Membership]) -> dict[str, Any]:
    states = links.mail_states(course, members)
    unsent = (SignInLink.Mail.REFUSED, SignInLink.Mail.FAILED)
    return {
        "addressed": sum(bool(links.mailbox(member)) for member in members),
        "mail": dict(Counter(states.values())),
        "unsent": [
            (member, links.mailbox(member), mail) for member, mail in states.items() if mail in unsent
        ],
    }


def _lift(request: HttpRequest, member: Membership) -> HttpResponse:
    try:
        lift_pause(user_of(request), member)
    except RefusedError as error:
        messages.error(request, str(error))
    else:
        messages.success(request, f"{member} can sign in again.")
    return redirect("admin:grading_membership_change", member.pk)


def _page(request: HttpRequest, template: str, title: str, course: Course, **context: Any) -> HttpResponse:
    common = {"title": title, "course": course, "by_email": settings.EMAIL_CONFIGURED}
    return render(request, template, admin.site.each_context(request) | common | context)


@transaction.atomic
def _email(request: HttpRequest, course: Course, members: list[Membership]) -> HttpResponse:
    recipients = [(member.user, links.mailbox(member)) for member in members]
    queued = links.email_links(recipients, request, course=course)
    links.record_links(user_of(request), [member for member in members if member.user in queued], "Emailed")
    if queued:
        messages.success(request, f"Links on their way: {len(queued)}.")
    if left := len(members) - len(queued):
        reason = f"they have no address, or were sent {links.EMAILS_AN_HOUR} links in the past hour"
        messages.warning(request, f"Not emailed: {left}, because {reason}.")
    return redirect(request.path)


def _download(slips: list[SignInSlip]) -> HttpResponse:
    rows = [["Given name", "Family name", "Email", "Username", "Sign-in link"]]
    for slip in slips:
        member = slip.member
        rows.append([member.given_name, member.family_name, member.email, member.user.username, slip.url])
    headers = {"Content-Disposition": 'attachment; filename="sign-in-links.csv"'}
    return HttpResponse(csv_file(rows), content_type="text/csv; charset=utf-8", headers=headers)
