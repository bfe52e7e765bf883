"""What the schema gives to those who generate a client from it."""

import ast
import json
import os
import subprocess
import sys

import pytest
from django.test import Client
from jsonschema import Draft202012Validator

from gradeserver.api.base.errors.error_codes import ERROR_CODES
from gradeserver.api.base.fields import Resource
from grading.models import Assignment, Attempt, Course, Export
from grading.reports.exports.exporting import queue_export
from grading.scoring.feed.entries import Event
from questions import sets
from questions.engine.answers.results import Reading
from questions.models import Bank
from questions.versions.publishing import add_question
from tests.gradeserver.api.calling import Api
from tests.support import specs
from tests.support.answering import choose
from tests.support.school import make_user, work
from tests.support.sites import ROOT

from .test_docs import blocks

MORE_CALLS = """
from gradeserver_client.api.exports import exports_file_retrieve
from gradeserver_client.api.questions import questions_create, questions_retrieve
from gradeserver_client.models import NewQuestionRequest

print(b"Sample" in exports_file_retrieve.sync(os.environ["EXPORT"], client=client).payload.read())
spec = {"slug": "a", "title": "A", "prompt": "?", "parts": [{"name": "p", "ask": "number", "answer": 4}]}
made = questions_create.sync(client=client, body=NewQuestionRequest.from_dict({"spec": spec}))
print(questions_retrieve.sync(made.id, client=client).spec.to_dict() == spec)
"""


@pytest.fixture(scope="module")
def schema():
    return Client().get("/api/schema/").json()


@pytest.mark.slow
def test_the_first_example_runs_through_a_generated_client(schema, live_server, background, client, tmp_path):
    (tmp_path / "schema.json").write_text(json.dumps(schema))
    (tmp_path / "settings.json").write_text('{"post_hooks": []}')
    options = "--path schema.json --config settings.json --meta none --output-path gradeserver_client"
    generate = [sys.executable, "-m", "openapi_python_client", "generate", "--fail-on-warning"]
    subprocess.run([*generate, *options.split()], cwd=tmp_path, check=True)

    shipped = Bank.objects.create(name="Shipped", shipped=True)
    chosen = sets.ready_made_sets()["gate-test"]
    for entry in chosen.questions:
        add_question(shipped, specs.CHOICE.replace("which-way", entry.slug), None)
    work()
    token = Api.of(make_user("teacher", is_staff=True)).token
    variables = os.environ | {"SITE": live_server.url, "TOKEN": token, "no_proxy": "*"}

    def run(code):
        command = [sys.executable, "-u", "-c", code]
        return subprocess.Popen(command, cwd=tmp_path, env=variables, stdout=subprocess.PIPE, text=True)

    with run(blocks("python")[0]) as example:
        try:
            page = client.get(example.stdout.readline().split()[-1]).url
            client.post(f"{page}start/")
            first = Attempt.objects.get().items.get(item__position=1)
            choose(first, "right")
            client.post(f"{page}hand-in/")
            points, most = chosen.questions[0].points, sum(each.points for each in chosen.questions)
            assert example.communicate(timeout=60)[0] == f"auth0|5f7c has {points:g} of {most:g}\n"
        finally:
            example.kill()

    export = queue_export(Export(course=Course.objects.get()))
    work()
    variables["EXPORT"] = str(export.pk)
    with run(blocks("python")[0] + MORE_CALLS) as again:
        assert again.communicate(timeout=60)[0].splitlines()[-2:] == ["True", "True"]
    assert (Course.objects.get().members.count(), Assignment.objects.count()) == (2, 1)


def test_every_refusal_that_a_call_can_give_has_its_code_listed():
    elsewhere = {"inactive", "replaced", "no_slip"}  # of the admin's webhook buttons, and the page of slips
    raised = {
        node.args[0].value
        for folder in ("grading", "questions", "gradeserver/api")
        for path in (ROOT / folder).rglob("*.py")
        if "RefusedError(" in (source := path.read_text())
        for node in ast.walk(ast.parse(source))
        if isinstance(node, ast.Call) and getattr(node.func, "id", "") == "RefusedError"
    }
    assert raised - set(ERROR_CODES) == elsewhere


def test_no_description_was_written_for_the_sites_own_developers(schema):
    for internal in (Resource, Reading):
        assert internal.__doc__[:40] not in json.dumps(schema)


def test_a_field_with_a_default_is_optional_and_an_empty_email_is_valid(schema):
    components = schema["components"]["schemas"]
    assert "default" not in components["StartRequest"]["properties"]["access_code"]
    assert Draft202012Validator(components["Member"]["properties"]["email"]).is_valid("")


def test_every_type_of_message_is_described(schema):
    assert schema["webhooks"].keys() == {"result.changed", "webhook.test", *Event}
