import csv
import io
from smtplib import SMTPRecipientsRefused

import pytest
from django.core.mail.backends.locmem import EmailBackend
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from gradeserver.accounts.models import SignInLink, User
from gradeserver.accounts.tasks import MOST_TRIES
from grading.courses.roster import import_roster
from tests.gradeserver.accounts.visitors import (
    FIRST,
    add,
    as_student,
    ask,
    choose,
    enters,
    has_password,
    is_in,
    link_in,
    signed_in,
)
from tests.support.school import PASSWORD, work


def give_out(school, action):
    return signed_in(school.teacher.user).post(
        reverse("course_links", args=[school.course.pk]), {"action": action}
    )


def test_without_email_a_reset_points_to_the_teacher(school, mailoutbox):
    add(school.teacher, "kim", email="kim@example.edu")
    assert "Ask your teacher" in ask("kim").text
    assert mailoutbox == []


@pytest.mark.parametrize("name", ["KIM", "Kim@Example.edu"])
def test_a_reset_goes_to_the_class_lists_address_at_the_public_address(
    school, email, mailoutbox, settings, name
):
    settings.GRADESERVER_URL = "http://grades.example.edu"
    add(school.teacher, "kim", email="kim@example.edu")
    ask(name)
    [message] = mailoutbox
    assert message.to == ["kim@example.edu"]
    assert "http://grades.example.edu/welcome/" in message.body
    assert is_in(choose(link_in(message.body), FIRST))
    assert not enters(add(school.outsider, "kim"))  # the teacher chose where it went


def test_a_reset_does_not_say_whether_the_account_exists(school, email):
    add(school.teacher, "kim", email="kim@example.edu")
    assert ask("kim").text == ask("nix").text.replace("nix", "kim")


def test_an_address_typed_by_another_teacher_does_not_open_the_account(school, email, mailoutbox):
    add(school.outsider, "student", email="outsider@example.edu")
    ask("student")
    choose(link_in(mailoutbox[0].body), FIRST)
    assert has_password("student", PASSWORD)


def test_an_address_that_every_course_lists_opens_the_account(school, email, mailoutbox):
    members = [
        add(school.teacher, "kim@example.edu"),
        add(school.outsider, "kim@example.edu", email="Kim@example.edu"),
    ]
    ask("kim@example.edu")
    [message] = mailoutbox
    assert is_in(choose(link_in(message.body), FIRST))
    assert all(map(enters, members))


def test_an_administrators_reset_goes_only_to_their_own_address(school, administrator, email, mailoutbox):
    as_student(school.teacher, "root", email="teacher@example.edu")
    ask("root")
    User.objects.filter(username="root").update(email="root@example.edu")
    ask("teacher@example.edu")
    [message] = mailoutbox
    assert message.to == ["root@example.edu"]
    assert is_in(choose(link_in(message.body), FIRST))


def test_nobody_is_sent_more_than_three_links_an_hour(school, email, mailoutbox):
    add(school.teacher, "kim@example.edu")
    for _ in range(5):
        ask("kim@example.edu")
    assert len(mailoutbox) == 3


class Unreachable:
    def __init__(self, **options):
        raise ConnectionRefusedError


def test_mail_waits_for_a_mail_server_that_is_down_and_failures_are_shown(
    school, email, mailoutbox, settings
):
    add(school.teacher, "kim@example.edu")
    working, settings.EMAIL_BACKEND = settings.EMAIL_BACKEND, f"{__name__}.Unreachable"
    give_out(school, "email")
    for _ in range(MOST_TRIES):
        assert "1 waiting to go" in give_out(school, "").text
        SignInLink.objects.update(claimed_until=None)
        work()
    assert "1 couldn't be sent" in give_out(school, "").text

    give_out(school, "email")
    work()
    settings.EMAIL_BACKEND = working
    SignInLink.objects.update(claimed_until=None)
    work()
    assert [message.to for message in mailoutbox] == [["kim@example.edu"]]


class Choosy(EmailBackend):
    code = 550

    def send_messages(self, messages):
        if messages[0].to == ["gone@example.edu"]:
            raise SMTPRecipientsRefused({"gone@example.edu": (self.code, b"No")})
        return super().send_messages(messages)


def test_one_refused_address_holds_up_no_other(school, email, mailoutbox, settings):
    settings.EMAIL_BACKEND = f"{__name__}.Choosy"
    import_roster(school.teacher.user, school.course, "gone@example.edu\nkim@example.edu")
    give_out(school, "email")
    work()
    assert [message.to for message in mailoutbox] == [["kim@example.edu"]]


@pytest.mark.parametrize(("code", "shown"), [(550, "refused gone@example.edu"), (451, "1 waiting to go")])
def test_the_page_says_whose_address_was_refused_until_it_is_corrected(
    school, email, settings, monkeypatch, code, shown
):
    settings.EMAIL_BACKEND = f"{__name__}.Choosy"
    monkeypatch.setattr(Choosy, "code", code)
    add(school.teacher, "kim", email="gone@example.edu")
    give_out(school, "email")
    work()
    assert shown in give_out(school, "").text
    add(school.teacher, "kim", email="kim@example.edu")
    assert shown not in give_out(school, "").text


def test_the_page_counts_only_its_own_courses_mail(school, email):
    for teacher in (school.teacher, school.outsider):
        member = add(teacher, "kim@example.edu")
    signed_in(school.outsider.user).post(reverse("member_link", args=[member.pk]), {"action": "email"})
    ask("kim@example.edu")
    assert "So far" not in give_out(school, "").text
    give_out(school, "email")
    work()
    assert "So far: 1 sent" in give_out(school, "").text


def test_the_whole_class_is_emailed_except_those_with_a_password(school, email, mailoutbox):
    addresses = [f"s{number:02}@example.edu" for number in range(25)]
    import_roster(school.teacher.user, school.course, "\n".join(addresses))
    add(school.teacher, "student", email="student@example.edu")
    give_out(school, "email")
    work()
    assert sorted(message.to[0] for message in mailoutbox) == addresses


def test_slips_handed_out_earlier_outlast_a_second_printing(school):
    add(school.teacher, "kim", given_name="<b>x</b>")
    first = give_out(school, "print").text
    give_out(school, "print")
    assert "&lt;b&gt;x&lt;/b&gt;" in first
    assert first.count("/welcome/") == 1
    assert is_in(choose(link_in(first), FIRST))


def test_the_download_holds_working_links_and_no_formula(school):
    add(school.teacher, "kim", given_name="=1+1", family_name="Peña")
    [row] = csv.DictReader(io.StringIO(give_out(school, "download").content.decode("utf-8-sig")))
    assert (row["Given name"], row["Family name"], row["Username"]) == ("'=1+1", "Peña", "kim")
    assert is_in(choose(link_in(row["Sign-in link"]), FIRST))


def test_slips_take_no_more_queries_for_a_larger_class(school):
    counts = []
    for size in (2, 40):
        import_roster(school.teacher.user, school.course, "\n".join(f"s{number}" for number in range(size)))
        with CaptureQueriesContext(connection) as queries:
            assert give_out(school, "print").text.count("/welcome/") == size
        counts.append(len(queries))
    assert counts[0] == counts[1]
