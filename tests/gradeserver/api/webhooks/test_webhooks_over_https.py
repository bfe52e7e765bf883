import json
from datetime import timedelta
from decimal import Decimal

import standardwebhooks

from gradeserver.api.models import Webhook
from gradeserver.api.webhooks.managing import save_webhook
from grading.assignments.overrides import override
from tests.gradeserver.api.receiver import Receiver
from tests.support import specs
from tests.support.certificates import Authority
from tests.support.school import work


def test_a_total_waits_for_a_trusted_certificate_and_then_arrives_signed(
    school, clock, settings, monkeypatch, tmp_path
):
    settings.WEBHOOKS_ALLOW_PRIVATE = True
    authority, assignment = Authority(monkeypatch, tmp_path), school.assignment(specs.CHOICE)
    with Receiver(authority.server_context()) as receiver:
        webhook = Webhook(course=school.course, url=f"https://127.0.0.1:{receiver.server_port}/in")
        save_webhook(school.teacher.user, webhook)
        override(school.teacher.user, assignment, school.student, Decimal(7), "Seen on paper")
        work()
        assert receiver.received == []

        authority.trust()
        clock.advance(timedelta(minutes=1))
        work()
    [(path, headers, body)] = receiver.received
    signed = standardwebhooks.Webhook(webhook.secret).sign(headers["webhook-id"], clock.now, body.decode())
    assert (path, headers["webhook-signature"], json.loads(body)["data"]["points"]) == ("/in", signed, 7)
