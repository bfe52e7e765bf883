"""What drf-spectacular can't work out by itself."""

from dataclasses import is_dataclass
from typing import Any

from drf_spectacular import openapi
from drf_spectacular.drainage import warn
from drf_spectacular.extensions import OpenApiAuthenticationExtension, OpenApiSerializerExtension
from drf_spectacular.plumbing import ResolvedComponent
from drf_spectacular.utils import OpenApiParameter
from pydantic import TypeAdapter
from pydantic.json_schema import GenerateJsonSchema
from typing_extensions import is_typeddict

from gradeserver.api.base.endpoint import Listing
from gradeserver.api.base.errors.errors import Error
from gradeserver.api.base.fields import Body, Resource
from gradeserver.api.base.idempotency import HEADER, LONGEST_KEY
from gradeserver.api.changes import Message

ERRORS = {
    "400": "Bad input. `fields` names each faulty field.",
    "401": "The token is missing, unknown or no longer works.",
    "403": "The token lacks the scope, or its user lacks the role.",
    "404": "There is no such thing, or the caller may not see it.",
    "409": "The request is sound, but can't be done now. `code` says why.",
    "429": "Over the rate limit. `Retry-After` gives the seconds to wait.",
}
BODY_ERRORS = {"413": "The body is too large.", "415": "The body has the wrong content type."}
IDEMPOTENCY_KEY = OpenApiParameter(
    HEADER,
    {"type": "string", "maxLength": LONGEST_KEY},
    OpenApiParameter.HEADER,
    description="Sent again with the same key, the call gives its first reply and does nothing more.",
)

_by_name: dict[str, type] = {}


class AutoSchema(openapi.AutoSchema):
    """Adds each call's scopes, filters and errors."""

    view: Any

    def get_description(self) -> str:  # type: ignore[override]
        text = super().get_description()
        if self.method == "GET" and isinstance(self.view, Listing):
            text = self.view.__doc__ or ""
        scopes = " or ".join(f"`{scope}`" for scope in self.view.scopes_for(self.method))
        return f"{' '.join(text.split())}\n\nScope: {scopes}."

    def get_summary(self) -> str:
        return self.get_description().split("\n")[0].split(". ")[0].removesuffix(".")

    def get_override_parameters(self) -> list[Any]:
        if self.method == "GET":
            return [self.view.filters] if self.view.filters().fields else []
        return [IDEMPOTENCY_KEY] if self.method == "POST" else []

    def get_request_serializer(self) -> Any:
        return (
            None
            if self.method == "POST" and not self.view.post_has_body
            else super().get_request_serializer()
        )

    def _get_response_bodies(self, direction: Any = "response") -> Any:
        content = {"application/json": {"schema": self.resolve_serializer(Error, direction).ref}}  # type: ignore[arg-type]
        self.resolve_serializer(Message, direction)  # type: ignore[arg-type]  # for `describe_webhooks`
        errors = ERRORS | (BODY_ERRORS if self.method in ("POST", "PUT", "PATCH") else {})
        described = {status: {"description": text, "content": content} for status, text in errors.items()}
        return super()._get_response_bodies(direction) | described

    def _map_basic_serializer(self, serializer: Any, direction: Any) -> Any:
        schema = super()._map_basic_serializer(serializer, direction)  # type: ignore[no-untyped-call]
        if schema.get("description") in (Body.__doc__, Resource.__doc__):  # inherited, and written for us
            del schema["description"]
        return schema


class BearerScheme(OpenApiAuthenticationExtension):  # type: ignore[no-untyped-call]
    target_class = "gradeserver.api.access.authentication.BearerAuthentication"
    name = "token"

    def get_security_definition(self, auto_schema: openapi.AutoSchema) -> dict[str, str]:
        return {"type": "http", "scheme": "bearer"}


class OwnDescriptions(GenerateJsonSchema):
    """Only the API's own docstrings are written for its users. Those of the engine's classes are left out."""

    def generate_inner(self, schema: Any) -> dict[str, Any]:
        described = super().generate_inner(schema)
        if cls := schema.get("cls"):
            if _by_name.setdefault(cls.__name__, cls) is not cls:
                warn(f"Two replies are named {cls.__name__}, and would share one component.")
            if not cls.__module__.startswith("gradeserver.api."):
                self.resolve_ref_schema(described).pop("description", None)
        return described


class TypedReply(OpenApiSerializerExtension):  # type: ignore[no-untyped-call]
    """A computed reply is a TypedDict or a dataclass, so it is written without a serializer's cost per field."""

    @classmethod
    def _matches(cls, target: Any) -> bool:
        return is_typeddict(target) or is_dataclass(target)

    def get_name(self, auto_schema: openapi.AutoSchema, direction: Any) -> str:
        return str(self.target.__name__)

    def get_identity(self, auto_schema: openapi.AutoSchema, direction: Any) -> str:
        return self.get_name(auto_schema, direction)  # as when it is met inside another reply

    def map_serializer(self, auto_schema: openapi.AutoSchema, direction: Any) -> dict[str, Any]:
        schema = TypeAdapter(self.target).json_schema(
            ref_template="#/components/schemas/{model}",
            mode="serialization",
            schema_generator=OwnDescriptions,
        )
        for name, inner in schema.pop("$defs", {}).items():
            component = ResolvedComponent(name, ResolvedComponent.SCHEMA, inner, name)  # type: ignore[no-untyped-call]
            auto_schema.registry.register_on_missing(component)
        return schema
