import re

import pytest
from django.urls import reverse
from playwright.sync_api import expect

from gradeserver.api.models import Token, Webhook
from gradeserver.api.webhooks.managing import resend, save_webhook, send_test
from tests.gradeserver.api.calling import Api
from tests.support.school import work
from tests.support.services import eventually


def test_a_teacher_makes_a_token_sees_it_once_and_revokes_it(school, open_page):
    page = open_page("teacher")
    page.goto(reverse("admin:api_token_add"))
    page.get_by_label("Name").fill("Registry")
    page.get_by_label("Course").select_option(label="Machine learning")
    page.get_by_label("Read results").check()
    page.get_by_role("button", name="Make the token").click()
    api = Api(page.locator("#token").inner_text())
    assert len(api.list(f"courses/{school.course.pk}/members/")) == 4
    api.patch(f"courses/{school.course.pk}/", {"title": "x"}, 403)

    page.get_by_role("link", name="Done").click()
    page.get_by_role("link", name="Registry").click()
    assert api.token not in page.content()
    page.once("dialog", lambda dialog: dialog.accept())
    page.get_by_role("button", name="Revoke").click()
    expect(page.locator("#result_list")).to_contain_text("Revoked")
    api.get("courses/", 401)


def test_a_teacher_adds_a_webhook_tests_it_and_resends_from_its_log(school, open_page, receiver, settings):
    settings.WEBHOOKS_ALLOW_PRIVATE = True
    page = open_page("teacher")
    page.goto(reverse("admin:api_webhook_add"))
    page.get_by_label("Course").select_option(label="Machine learning")
    page.get_by_label("Address").fill(receiver.url)
    page.get_by_role("button", name="Save", exact=True).click()
    expect(page.get_by_text("whsec_")).to_have_text(Webhook.objects.get().secret)
    page.get_by_label("Address").fill(f"{receiver.url}/edited")
    page.get_by_role("button", name="Send a test message").click()
    eventually(lambda: Webhook.objects.filter(deliveries__state="delivered").exists())
    assert receiver.received[0][0] == "/edited"
    page.locator("#result_list tbody a").click()
    expect(page.get_by_text("HTTP 204")).to_be_visible()
    page.get_by_role("button", name="Resend").click()
    eventually(lambda: len(receiver.received) == 2)


def test_the_log_keeps_a_failure_after_the_message_gets_through(school, client, receiver, settings):
    settings.WEBHOOKS_ALLOW_PRIVATE, receiver.status = True, 503
    webhook = Webhook(course=school.course, url=receiver.url)
    save_webhook(school.teacher.user, webhook)
    send_test(webhook)
    work()
    receiver.status, delivery = 204, webhook.deliveries.get()
    resend(delivery)
    work()
    client.force_login(school.teacher.user)
    for page in (
        reverse("admin:api_delivery_changelist"),
        reverse("admin:api_delivery_change", args=[delivery.pk]),
    ):
        assert set(re.findall(r"HTTP (\d+)", client.get(page).text)) == {"503", "204"}


def test_a_token_needs_a_scope_and_a_course_that_its_maker_teaches(school, client):
    client.force_login(school.teacher.user)
    good = {"name": "x", "course": school.course.pk, "manage": "on", "days": 7}
    theirs = school.outsider.user.banks.create(name="Theirs")
    for fault in [
        {"manage": ""},
        {"course": ""},
        {"course": school.outsider.course_id},
        {"bank": theirs.pk},
        {"days": 9999},
    ]:
        assert client.post(reverse("admin:api_token_add"), good | fault).context["form"].errors
    assert not Token.objects.exists()
    assert "no-store" in client.post(reverse("admin:api_token_add"), good)["Cache-Control"]
    assert Token.objects.get().expires_at is not None


@pytest.mark.parametrize(
    ("start", "cause"),
    [("http://", "give an https"), ("https://", "is private"), ("https://me:secret@", "password")],
)
def test_a_webhook_that_could_not_be_sent_safely_is_refused_at_once(school, client, receiver, start, cause):
    client.force_login(school.teacher.user)
    form = {"course": school.course.pk, "url": receiver.url.replace("http://", start)}
    assert cause in client.post(reverse("admin:api_webhook_add"), form).text
    assert not Webhook.objects.exists()
