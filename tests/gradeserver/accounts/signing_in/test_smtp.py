"""Sign-in links through a real SMTP server on loopback, which insists on TLS and a password."""

import runpy
from datetime import timedelta
from email import message_from_bytes, policy
from urllib.parse import quote

import pytest
from aiosmtpd.controller import Controller
from aiosmtpd.smtp import AuthResult
from django.urls import reverse

from gradeserver.accounts.models import SignInLink
from gradeserver.settings import accounts
from tests.gradeserver.accounts.visitors import FIRST, add, choose, is_in, link_in, signed_in
from tests.support.certificates import Authority
from tests.support.school import work
from tests.support.services import spare_port

LOGIN, PASSWORD = "mailer@example.edu", "a p@ss/word:#%+"

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning:aiosmtpd", "ignore::DeprecationWarning:aiosmtpd")


class MailServer:
    def __init__(self, scheme, tls):
        self.scheme, self.messages, self.logins, self.password = scheme, [], 0, PASSWORD
        secured = {"tls_context": tls, "require_starttls": True}
        if scheme == "smtp+ssl":
            secured = {"ssl_context": tls, "auth_require_tls": False}  # it counts only STARTTLS as TLS
        self.controller = Controller(
            self, "127.0.0.1", spare_port(), authenticator=self.check, auth_required=True, **secured
        )

    def check(self, server, session, envelope, mechanism, given):
        self.logins += 1
        return AuthResult(
            success=(given.login.decode(), given.password.decode()) == (LOGIN, self.password), handled=False
        )

    async def handle_DATA(self, server, session, envelope):  # noqa: N802
        self.messages.append((envelope.rcpt_tos, message_from_bytes(envelope.content, policy=policy.default)))
        return "250 OK"

    @property
    def url(self):
        return f"{self.scheme}://{quote(LOGIN, safe='')}:{quote(PASSWORD, safe='')}@127.0.0.1:{self.controller.port}"


@pytest.fixture
def authority(monkeypatch, tmp_path):
    return Authority(monkeypatch, tmp_path)


@pytest.fixture(params=["smtp+tls", "smtp+ssl"])
def server(request, authority, settings, monkeypatch):
    server = MailServer(request.param, authority.server_context())
    server.controller.start()
    monkeypatch.setenv("EMAIL_URL", server.url)
    for name, value in runpy.run_path(accounts.__file__, run_name=accounts.__name__).items():
        if name.startswith("EMAIL_"):
            setattr(settings, name, value)
    yield server
    server.controller.stop()


def email_links(school):
    add(school.teacher, "kim", email="kim@example.edu", given_name="Zoë")
    signed_in(school.teacher.user).post(reverse("course_links", args=[school.course.pk]), {"action": "email"})
    work()


def test_an_emailed_link_arrives_and_signs_its_student_in(school, server, authority):
    authority.trust()
    email_links(school)
    [(recipients, message)] = server.messages
    assert recipients == ["kim@example.edu"]
    assert is_in(choose(link_in(message.get_content()), FIRST))


def test_a_link_waits_while_the_certificate_or_the_password_is_wrong(
    school, clock, server, authority, caplog
):
    email_links(school)
    assert (server.logins, server.messages) == (0, [])  # an unknown server isn't told the password

    authority.trust()
    server.password = "another"
    clock.advance(timedelta(minutes=4))
    work()
    assert server.logins
    assert SignInLink.objects.get().mail == "waiting"

    server.password = PASSWORD
    clock.advance(timedelta(minutes=7))
    work()
    assert (len(server.messages), SignInLink.objects.get().mail) == (1, "sent")
    assert "couldn't be emailed" in caplog.text
    assert PASSWORD not in caplog.text
