"""The OpenAPI schema, and whether the API keeps to it. Set FUZZ_EXAMPLES for a longer search."""

import os
import re

import pytest
import schemathesis
from django.core.management import call_command
from django.core.signals import request_finished, request_started
from django.core.wsgi import get_wsgi_application
from django.db import close_old_connections, transaction
from hypothesis import HealthCheck, Phase, given, settings
from playwright.sync_api import expect
from schemathesis import GenerationMode
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi.checks import (
    content_type_conformance,
    response_schema_conformance,
    status_code_conformance,
)

from gradeserver.accounts.models import User
from gradeserver.api.access.tokens import issue_full_token
from questions import engine
from questions.images.pictures import read_picture
from questions.images.storing import store_images
from tests.gradeserver.api.calling import Api
from tests.gradeserver.api.one_of_everything import one_of_everything
from tests.support import specs
from tests.support.images import image_file

CHECKS = [not_a_server_error, status_code_conformance, content_type_conformance, response_schema_conformance]
EXAMPLES = int(os.environ.get("FUZZ_EXAMPLES", 3))


def test_the_schema_is_valid_and_has_no_warnings(tmp_path):
    call_command("spectacular", validate=True, fail_on_warn=True, file=str(tmp_path / "schema.yaml"))
    assert "/api/v1/attempt-items/{id}/submissions/:" in (tmp_path / "schema.yaml").read_text()


@pytest.fixture
def schema(db):
    """As Django's own test client does, it keeps a request from closing the test's connection."""
    for signal in (request_started, request_finished):
        signal.disconnect(close_old_connections)
    yield schemathesis.openapi.from_wsgi("/api/schema/", get_wsgi_application())
    for signal in (request_started, request_finished):
        signal.connect(close_old_connections)


def test_schemathesis_finds_no_500_and_no_reply_outside_the_schema(school, schema):
    ids = {kind: str(record.pk) for kind, record in one_of_everything(school).items()}
    ids |= {"token": "1", "webhook": "1"}
    # Random ids would never get past the first check, so well-formed cases are given real ones.
    real = {
        **ids,
        "item": ids["assignment-item"],
        "student": "student",
        "spec": engine.read_spec(specs.UPDATE),
    }
    teacher, student = Api.of(school.teacher).token, Api.of(school.student).token
    administrator = issue_full_token(User.objects.create_superuser("administrator"))
    store_images([picture := read_picture("c.png", image_file())])
    succeeded = set()

    def call(case, token):
        with transaction.atomic():
            response = case.call(headers={"Authorization": f"Bearer {token}"})
            transaction.set_rollback(True)
        case.validate_response(response, checks=CHECKS)
        if response.status_code < 300:
            succeeded.add(case.operation.label)

    def fuzz(operation, mode):
        path = (
            {"id": ids[operation.path.split("/")[3].removesuffix("s")]} if "{id}" in operation.path else None
        )
        if "{name}" in operation.path:
            path = {"name": picture.name}

        @settings(max_examples=EXAMPLES, phases=[Phase.generate], suppress_health_check=list(HealthCheck))
        @given(operation.as_strategy(mode, path_parameters=path))
        def run(case):
            if mode == GenerationMode.POSITIVE and isinstance(case.body, dict):
                case.body = {name: real.get(name, value) for name, value in case.body.items()}
            call(case, administrator if re.search("/(tokens|webhooks)/", operation.path) else teacher)

        run()
        if mode == GenerationMode.POSITIVE and operation.method == "get":
            call(operation.Case(path_parameters=path), student)

    operations = [result.ok() for result in schema.get_all_operations()]
    for operation in operations:
        fuzz(operation, GenerationMode.POSITIVE)
        if operation.body or operation.query:
            fuzz(operation, GenerationMode.NEGATIVE)
    assert len(succeeded) > 0.75 * len(operations), "\n".join(
        sorted({each.label for each in operations} - succeeded)
    )


def test_the_docs_page_makes_a_call_with_no_other_origin_and_no_breach_of_policy(school, open_page):
    page = open_page()
    page.goto("/api/docs/")
    page.get_by_role("button", name="Authorize").first.click()
    page.locator(".modal-ux input").fill(Api.of(school.teacher).token)
    page.get_by_role("button", name="Apply credentials").click()
    page.locator(".modal-ux").get_by_role("button", name="Close").last.click()
    page.get_by_text("The caller's courses", exact=True).click()
    page.get_by_role("button", name="Try it out").click()
    page.get_by_role("button", name="Execute").click()
    expect(page.locator(".live-responses-table")).to_contain_text("Machine learning")
