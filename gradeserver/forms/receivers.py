from typing import Any

from django.contrib import messages
from django.contrib.auth.signals import user_logged_in
from django.dispatch import receiver
from django.http import HttpRequest
from django.urls import reverse
from django.utils.html import format_html

from gradeserver.accounts.models import User
from grading.courses.people.erasure import erasing
from grading.models import AttemptItem, Membership, SlipRound
from grading.reports.student_data import collecting

from .models import HeldForm
from .resending.encryption import decrypt
from .resending.holding import KEY


@receiver(user_logged_in)
def offer_held_forms(request: HttpRequest, user: User, **_: Any) -> None:
    """They may come back another way than by the page that they were sent to: from their LMS, say."""
    for pk in HeldForm.objects.filter(user=user, seen=False).order_by("-pk").values_list("pk", flat=True)[:5]:
        if (address := reverse("held_form", args=[pk])) != request.POST.get("next"):
            text = 'You sent a form while signed out. <a href="{}">Finish sending it</a>.'
            messages.warning(request, format_html(text, address), fail_silently=True)


@receiver(collecting)
def collect_held_forms(member: Membership, data: dict[str, Any], **_: Any) -> None:
    """Only those sent to this course's pages, since its staff fetch the download."""
    own = {
        "question": AttemptItem.objects.filter(attempt__member=member),
        "assignment": member.course.assignments.all(),
        "slip_round": SlipRound.objects.filter(item__attempt__member=member),
    }
    pages = [reverse("slips", args=[member.course_id])]
    pages += [
        reverse(name, args=[pk]) for name, rows in own.items() for pk in rows.values_list("pk", flat=True)
    ]
    data["held_forms"] = [
        {"sent_at": held.created_at, "page": held.address, "values": decrypt(KEY, held.content).values}
        for held in HeldForm.objects.filter(user=member.user_id).order_by("pk")
        if held.address.startswith(tuple(pages))
    ]


@receiver(erasing)
def forget_held_forms(member: Membership, **_: Any) -> None:
    """Theirs, and those of the course's staff, which may name them."""
    staff = member.course.members.staff().values_list("user", flat=True)
    HeldForm.objects.filter(user__in=[member.user_id, *staff]).delete()
