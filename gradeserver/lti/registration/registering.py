"""Tell an LMS about this site: through dynamic registration, or as a file that Canvas reads."""

import secrets
from dataclasses import dataclass
from datetime import timedelta
from typing import Any, Self, cast
from urllib.parse import urlsplit

import pydantic
from django.http import HttpRequest
from django.urls import reverse
from django.utils import timezone
from pylti1p3.dynamic_registration import DynamicRegistration

from gradeserver.core.codes import digest_of
from gradeserver.core.errors import RefusedError
from gradeserver.core.origins import origin_of
from gradeserver.core.views.public_urls import public_url
from gradeserver.lti.calls import BoundedSession, CallError, calling
from gradeserver.lti.grades.columns import COLUMNS_SCOPE, READ_COLUMNS_SCOPE, RESULTS_SCOPE, SCORE_SCOPE
from gradeserver.lti.launches.messages import Address, Id, Message, Text, first_fault
from gradeserver.lti.models import Registration, RegistrationLink
from gradeserver.lti.people.roster import ROSTER_SCOPE

NAME = "gradeserver"
DESCRIPTION = "Auto-graded assignments on gradient descent"
SCOPES = [COLUMNS_SCOPE, READ_COLUMNS_SCOPE, SCORE_SCOPE, RESULTS_SCOPE, ROSTER_SCOPE]
CANVAS_PLACEMENTS = ["assignment_selection", "link_selection"]
TOOL = "https://purl.imsglobal.org/spec/lti-tool-configuration"
PLATFORM = "https://purl.imsglobal.org/spec/lti-platform-configuration"
LINK_LIFETIME = timedelta(days=7)


@dataclass(frozen=True, slots=True)
class Addresses:
    """This site's own, which an LMS must be given."""

    login: str
    launch: str
    jwks: str
    canvas: str

    @classmethod
    def of(cls, request: HttpRequest) -> Self:
        return cls(
            *(public_url(request, reverse(f"lti:{name}")) for name in ("login", "launch", "jwks", "canvas"))
        )

    @property
    def domain(self) -> str:
        return urlsplit(self.launch).netloc


def canvas_configuration(addresses: Addresses) -> dict[str, Any]:
    picker = {"message_type": "LtiDeepLinkingRequest", "selection_width": 800, "selection_height": 700}
    return {
        "title": NAME,
        "description": DESCRIPTION,
        "oidc_initiation_url": addresses.login,
        "target_link_uri": addresses.launch,
        "public_jwk_url": addresses.jwks,
        "scopes": SCOPES,
        "extensions": [
            {
                "platform": "canvas.instructure.com",
                "domain": addresses.domain,
                "privacy_level": "public",  # or there are no names, and no student IDs to match
                "settings": {
                    "text": NAME,
                    "placements": [{"placement": each, **picker} for each in CANVAS_PLACEMENTS],
                },
            }
        ],
    }


def issue_link(link: RegistrationLink) -> str:
    """Save it, and return its code, which isn't kept."""
    code = secrets.token_urlsafe(32)
    link.digest, link.expires_at = digest_of(code), timezone.now() + LINK_LIFETIME
    link.save()
    return code


def register(code: str, configuration_url: str, token: str, addresses: Addresses) -> Registration:
    link = RegistrationLink.objects.filter(digest=digest_of(code), expires_at__gt=timezone.now()).first()
    if link is not None and not configuration_url:
        raise RefusedError("not_from_lms", "Paste this link into your LMS, as the tool's registration URL.")
    # Spent before any call, so that it can't serve twice at once.
    if link is None or not RegistrationLink.objects.filter(pk=link.pk).delete()[0]:
        raise RefusedError(
            "spent", "This link has been used or has expired. An administrator can make another."
        )
    try:
        with calling():
            registration = _Exchange(link.name, configuration_url, token, addresses).register()
    except (CallError, RefusedError) as error:
        link.save()  # so that it serves once the cause is mended
        raise RefusedError("failed", str(error)) from error
    return cast(Registration, registration)


class _Platform(Message):
    issuer: Id
    authorization_endpoint: Address
    token_endpoint: Address
    jwks_uri: Address
    registration_endpoint: Address


class _Client(Message):
    client_id: Id
    deployment_id: Text = pydantic.Field(
        "", validation_alias=pydantic.AliasChoices(pydantic.AliasPath(TOOL, "deployment_id"), "deployment_id")
    )


class _Exchange(DynamicRegistration):
    def __init__(self, name: str, configuration_url: str, token: str, addresses: Addresses) -> None:
        self.name, self.configuration_url, self.token, self.addresses = (
            name,
            configuration_url,
            token,
            addresses,
        )
        self.is_canvas = False

    def get_request_session(self) -> BoundedSession:
        return BoundedSession()

    def get_openid_configuration_endpoint(self) -> str:
        return self.configuration_url

    def get_registration_token(self) -> str:
        return self.token

    def get_openid_configuration(self) -> dict[str, Any]:
        try:
            origin = origin_of(self.configuration_url)
        except ValueError as error:
            raise CallError(f"The LMS's configuration can't be fetched: {error}.") from None
        with self.get_request_session() as session:
            # Canvas wants the token here too.
            reply = session.get(
                self.configuration_url, headers={"Authorization": f"Bearer {self.token}".strip()}
            )
        reply.raise_for_status()
        configuration: dict[str, Any] = reply.json()
        try:
            issuer = _Platform.model_validate(configuration).issuer
        except pydantic.ValidationError as error:
            raise CallError(f"The LMS's configuration can't be used: {first_fault(error)}.") from None
        # Or any site could register under another's name.
        if origin_of(issuer) != origin or not self.configuration_url.startswith(issuer.rstrip("/") + "/"):
            raise CallError(f"The configuration at {origin} claims to be that of another LMS, {issuer}.")
        self.is_canvas = configuration[PLATFORM].get("product_family_code") == "canvas"
        return configuration

    def lti_registration_data(self) -> dict[str, Any]:
        launch = self.addresses.launch
        picker: dict[str, Any] = {"type": "LtiDeepLinkingRequest", "target_link_uri": launch, "label": NAME}
        return {
            "application_type": "web",
            "response_types": self.response_types,
            "grant_types": self.grant_types,
            "token_endpoint_auth_method": "private_key_jwt",
            "client_name": NAME,
            "initiate_login_uri": self.addresses.login,
            "redirect_uris": [launch],
            "jwks_uri": self.addresses.jwks,
            "scope": " ".join(SCOPES),
            TOOL: {
                "domain": self.addresses.domain,
                "description": DESCRIPTION,
                "target_link_uri": launch,
                "claims": ["iss", "sub", "name", "given_name", "family_name", "email"],
                "messages": [picker | {"placements": CANVAS_PLACEMENTS} if self.is_canvas else picker],
                "https://canvas.instructure.com/lti/privacy_level": "public",
            },
        }

    def complete_registration(
        self, openid_configuration: dict[str, Any], openid_registration: dict[str, Any]
    ) -> Registration:
        platform = _Platform.model_validate(openid_configuration)
        client = _Client.model_validate(openid_registration)
        registration, new = Registration.objects.get_or_create(
            issuer=platform.issuer,
            client_id=client.client_id,
            defaults={
                "name": self.name,
                "deployments": client.deployment_id,
                "login_url": platform.authorization_endpoint,
                "token_url": platform.token_endpoint,
                "keys_url": platform.jwks_uri,
            },
        )
        if not new:
            raise RefusedError(
                "known", "This LMS is registered already, and a link never changes a registration."
            )
        return registration
