import logging
from datetime import timedelta

import pytest
from django.core.management import CommandError, call_command
from prometheus_client.parser import text_string_to_metric_families

from gradeserver.operations.monitoring.logs import HideSecrets
from grading.models import Grade
from tests.support.answering import answer, right
from tests.support.school import work


def scrape(client):
    response = client.get("/metrics", headers={"Authorization": "Bearer sample"})
    families = text_string_to_metric_families(response.text)
    return {family.name.removeprefix("gradeserver_"): family.samples[0].value for family in families}


def test_metrics_and_the_workers_check_show_what_waits(school, client, settings, clock):
    settings.GRADESERVER_METRICS_TOKEN = "sample"
    [item] = school.start(school.assignment())
    answer(item, right(item), graded=False)
    clock.advance(timedelta(seconds=90))
    assert scrape(client).items() >= {"queue_depth": 1, "oldest_waiting_seconds": 90}.items()
    with pytest.raises(CommandError, match="no worker"):
        call_command("worker", "--check")
    work()
    Grade.objects.update(created_at=clock.now)
    call_command("worker", "--check")
    assert scrape(client).items() >= {"queue_depth": 0, "grading_seconds": 90, "failed_deliveries": 0}.items()


@pytest.mark.parametrize(("token", "sent"), [("", ""), ("", "Bearer "), ("sample", "Bearer other")])
def test_metrics_are_not_for_the_public_or_for_teachers(school, client, settings, token, sent):
    settings.GRADESERVER_METRICS_TOKEN = token
    assert client.get("/metrics", headers={"Authorization": sent}).status_code == 404
    client.force_login(school.teacher.user)
    assert client.get("/metrics").status_code == 404


def test_logs_hold_no_token_or_link():
    secret = "k3J9x" * 8
    error = ValueError(f"Bearer {secret}")
    record = logging.LogRecord(
        "", 40, "", 0, "%s %s", (f"/reset/{secret}/", "/join/ABCD/"), (ValueError, error, None)
    )
    HideSecrets().filter(record)
    assert (
        logging.Formatter().format(record) == "/reset/[hidden]/ /join/[hidden]/\nValueError: Bearer [hidden]"
    )


def test_a_huge_upload_is_refused_unread(client):
    response = client.post("/login/", CONTENT_LENGTH=str(10**10))
    assert (response.status_code, "20 MB" in response.text) == (413, True)
