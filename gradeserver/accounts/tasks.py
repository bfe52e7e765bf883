"""Email goes out in the background, so that a slow mail server holds up no page and loses no message."""

import logging
from smtplib import SMTPDataError, SMTPRecipientsRefused

from django.core import mail
from django.core.mail.backends.base import BaseEmailBackend
from django.template.loader import render_to_string
from django.urls import reverse

from gradeserver.core.workers.leases import lease
from gradeserver.core.workers.queues import background_task

from .models import SignInLink
from .signing_in.links import give_code

logger = logging.getLogger(__name__)

BATCH = 10
MOST_TRIES = 6  # each waits twice as long as the last: an hour and a half in all


@background_task("outgoing")
def send_links() -> bool:
    waiting = SignInLink.objects.filter(mail=SignInLink.Mail.WAITING).order_by("pk")
    if not (leased := lease(waiting, BATCH, seconds=180)):
        return False
    try:
        with mail.get_connection() as connection:
            for link in waiting.filter(pk__in=leased).select_related("user"):
                _send(connection, link)
    except OSError as error:  # SMTP's errors among them
        logger.error("Sign-in links couldn't be emailed: %s", error)
    waiting.filter(pk__in=leased, claims__gte=MOST_TRIES).update(mail=SignInLink.Mail.FAILED)
    return len(leased) == BATCH and not waiting.filter(pk__in=leased).exists()


def _send(connection: BaseEmailBackend, link: SignInLink) -> None:
    row, path = SignInLink.objects.filter(pk=link.pk), give_code(link)
    row.update(code_hash=link.code_hash)
    context = {"link": link, "url": link.site + path, "login_url": link.site + reverse("login")}
    body = render_to_string("accounts/link_email.txt", context)
    try:
        connection.send_messages(
            [mail.EmailMessage("Choose your gradeserver password", body, to=[link.address])]
        )
    except (SMTPRecipientsRefused, SMTPDataError, ValueError) as error:  # this message only: the rest may go
        logger.warning("A sign-in link was refused (%s).", type(error).__name__)
        if not _may_pass(error):
            row.update(mail=SignInLink.Mail.REFUSED)
    else:
        row.update(mail=SignInLink.Mail.SENT)


def _may_pass(error: Exception) -> bool:
    """SMTP's codes below 500 mean "try again later"."""
    if isinstance(error, SMTPRecipientsRefused):
        return any(code < 500 for code, _ in error.recipients.values())
    return isinstance(error, SMTPDataError) and error.smtp_code < 500
