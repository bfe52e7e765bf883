"""Email goes out in the background, so that a slow mail server holds up no page and loses no message."""

import logging
from smtplib import SMTPRecipientsRefused

from celery import shared_task
from django.core import mail
from django.template.loader import render_to_string
from django.urls import reverse

from questions.claims import claim

from .links import give_code
from .models import SignInLink

logger = logging.getLogger(__name__)

BATCH = 10
MOST_TRIES = 6  # each waits twice as long as the last: about two hours in all


@shared_task(lane="outgoing")
def send_links() -> bool:
    waiting = SignInLink.objects.filter(mail=SignInLink.Mail.WAITING).order_by("pk")
    if not (claimed := claim(waiting, BATCH, seconds=240)):
        return False
    try:
        with mail.get_connection() as connection:
            for link in waiting.filter(pk__in=claimed).select_related("user"):
                row, path = waiting.filter(pk=link.pk), give_code(link)
                row.update(code_hash=link.code_hash)
                try:
                    connection.send_messages([_message(link, path)])
                except SMTPRecipientsRefused:
                    row.update(mail=SignInLink.Mail.FAILED)
                else:
                    row.update(mail=SignInLink.Mail.SENT)
    except OSError as error:  # SMTP's errors among them
        logger.error("Sign-in links couldn't be emailed: %s", error)
        waiting.filter(pk__in=claimed, claims__gte=MOST_TRIES).update(mail=SignInLink.Mail.FAILED)
        return False
    return len(claimed) == BATCH


def _message(link: SignInLink, path: str) -> mail.EmailMessage:
    context = {"link": link, "url": link.site + path, "login_url": link.site + reverse("login")}
    body = render_to_string("accounts/link_email.txt", context)
    return mail.EmailMessage("Choose your gradeserver password", body, to=[link.address])
