"""Changes to the finished schema, which settings list as drf-spectacular's postprocessing hooks."""

import json
from collections.abc import Iterator
from typing import Any

from gradeserver.api.base.errors.error_codes import ERROR_CODES
from gradeserver.api.models.webhooks import CHANGED, TEST
from grading.scoring.feed.entries import Event
from questions.engine.diagnosis.mistakes import MISTAKES
from questions.exchange.json_schema import question_schema

Schema = dict[str, Any]

COMPONENT = "#/components/schemas/"
EVENTS = {
    CHANGED: "A student's total changed, or something else in its entry did",
    Event.FINISHED: "A student can answer no more",
    Event.AWAITING_STAFF: "An answer waits for staff to mark it",
    Event.RELEASED: "A student may now see their marks",
}
SIGNATURE_HEADERS = ("webhook-id", "webhook-timestamp", "webhook-signature")


def add_question_file(result: Schema, **_: object) -> Schema:
    file = json.loads(json.dumps(question_schema()).replace("#/$defs/", COMPONENT))
    del file["$schema"]
    parts = {**file.pop("$defs"), file["title"]: file}
    for each in _objects(parts):
        _describe_defaults(each)
    result["components"]["schemas"] |= parts
    return result


def list_codes(result: Schema, **_: object) -> Schema:
    components = result["components"]["schemas"]
    components["ErrorCode"] = {"type": "string", "enum": list(ERROR_CODES)}
    components["Error"]["properties"]["code"] = {"$ref": f"{COMPONENT}ErrorCode"}
    components["MistakeCode"] = {"type": "string", "enum": list(MISTAKES)}
    other = {"type": "string", "description": "A slip that was found by search, or the author's own code."}
    mistakes = components["Verdict"]["properties"]["mistakes"]
    mistakes["items"] = {"anyOf": [{"$ref": f"{COMPONENT}MistakeCode"}, other]}
    return result


def describe_webhooks(result: Schema, **_: object) -> Schema:
    result["webhooks"] = {
        **{str(name): _webhook(text, {"$ref": f"{COMPONENT}Message"}) for name, text in EVENTS.items()},
        TEST: _webhook("A teacher asked for a test. `data` has only `course`", {"type": "object"}),
    }
    return result


def suit_generators(result: Schema, **_: object) -> Schema:
    for name, component in result["components"]["schemas"].items():
        if name.endswith("Request"):
            _describe_defaults(component)
    for each in _objects(result):
        # An empty string passes for an email address too, wherever formats aren't checked.
        if {"type": "string", "maxLength": 0} in each.get("oneOf", ()):
            each["anyOf"] = each.pop("oneOf")
    for methods in result["paths"].values():
        reply = methods.get("get", {}).get("responses", {}).get("200", {})
        if "application/json" not in (content := reply.get("content", {})) and content:
            # Generators take the first type that they know, and would read a file of `text/csv` as a string.
            reply["content"] = {"application/octet-stream": next(iter(content.values())), **content}
    return result


def _describe_defaults(schema: Schema) -> None:
    """openapi-typescript makes a field with a `default` required, and other generators send it unasked."""
    for field in schema.get("properties", {}).values():
        if (default := field.pop("default", None)) not in (None, "", [], {}):
            field["description"] = (
                f"{field.get('description', '')} By default, `{json.dumps(default)}`.".strip()
            )


def _webhook(summary: str, body: Schema) -> Schema:
    return {
        "post": {
            "summary": summary,
            "description": "It is signed by the Standard Webhooks convention.",
            "security": [],
            "parameters": [
                {"name": name, "in": "header", "required": True, "schema": {"type": "string"}}
                for name in SIGNATURE_HEADERS
            ],
            "requestBody": {"required": True, "content": {"application/json": {"schema": body}}},
            "responses": {
                "2XX": {"description": "It is delivered. After any other reply but 410, it is sent again."},
                "410": {"description": "The webhook is switched off."},
            },
        }
    }


def _objects(value: object) -> Iterator[Schema]:
    if isinstance(value, dict):
        yield value
    for inner in value.values() if isinstance(value, dict) else value if isinstance(value, list) else ():
        yield from _objects(inner)
