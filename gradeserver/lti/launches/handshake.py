"""Prove that a launch comes from a registered LMS, through this browser, for the first time.

Anyone can begin a launch, so beginning one stores nothing: the state is signed, and holds the nonce.
"""

import secrets
from collections.abc import Mapping
from datetime import timedelta
from typing import Any

import jwt
import pydantic
from django.core import signing
from django.utils import timezone
from pylti1p3.exception import LtiException
from pylti1p3.message_validators.deep_link import DeepLinkMessageValidator
from pylti1p3.message_validators.resource_message import ResourceMessageValidator
from requests import Request

from gradeserver.core.errors import RefusedError
from gradeserver.lti.calls import BoundedSession, CallError, calling
from gradeserver.lti.models import Registration, UsedNonce

from .messages import Launch, clean_text, first_fault
from .pruning import LIFETIME

LEEWAY = timedelta(seconds=60)  # Moodle's token lives a minute, and clocks differ
KEYS_LIFETIME = timedelta(hours=1)
KEYS_PAUSE = timedelta(seconds=10)  # or made-up key ids would have us call the LMS without end
KEYS_SECONDS = 5
ALGORITHMS = ["RS256", "RS384", "RS512"]
AGAIN = "Open the activity again from your course."


def registration_for(issuer: str, client_id: str) -> Registration:
    issuer, client_id = clean_text(issuer)[:255], clean_text(client_id)[:255]
    if not issuer:
        raise RefusedError(
            "malformed", "This address is for an LMS to open. Open the activity from your course."
        )
    known = Registration.objects.filter(issuer=issuer)
    found = list((known.filter(client_id=client_id) if client_id else known)[:2])
    if len(found) != 1:
        raise RefusedError(
            "unregistered",
            f"This LMS isn't registered here (issuer “{issuer}”, client ID “{client_id}”). "
            "An administrator of this site can register it.",
        )
    return enabled_registration(found[0].pk)


def enabled_registration(pk: int) -> Registration:
    registration = Registration.objects.filter(pk=pk, enabled=True).first()
    if registration is None:
        raise RefusedError("disabled", "An administrator of this site has turned off the link to this LMS.")
    return registration


def cookie_name(nonce: str) -> str:
    """One cookie for each launch, since a page may hold several activities."""
    return f"lti_launch_{nonce}"


def begin(registration: Registration, hints: Mapping[str, str], launch_url: str) -> tuple[str, str]:
    """Where to send the browser, and the nonce whose cookie it must bring back."""
    nonce = secrets.token_hex(16)
    query = {
        "scope": "openid",
        "response_type": "id_token",
        "response_mode": "form_post",
        "prompt": "none",
        "client_id": registration.client_id,
        "redirect_uri": launch_url,
        "state": signing.dumps([registration.pk, nonce], salt=__name__),
        "nonce": nonce,
        **hints,
    }
    return str(Request("GET", registration.login_url, params=query).prepare().url), nonce


def finish(state: str, token: str, cookies: Mapping[str, str]) -> tuple[Launch, str]:
    """The launch, and its nonce, which is now spent. `RefusedError` says why not."""
    try:
        registration_id, nonce = signing.loads(state, salt=__name__, max_age=LIFETIME)
    except signing.SignatureExpired:
        raise RefusedError("expired", f"This launch has expired. {AGAIN}") from None
    except signing.BadSignature:
        raise RefusedError("forged", f"This launch wasn't begun by this site. {AGAIN}") from None
    registration = enabled_registration(registration_id)
    claims = _verified_claims(registration, token)
    if claims["nonce"] != nonce:
        raise RefusedError("forged", f"The LMS's answer belongs to another launch. {AGAIN}")
    launch = _read(registration, claims)
    if launch.deployment_id not in map(str.strip, registration.deployments.splitlines()):
        raise RefusedError(
            "deployment",
            f"The deployment “{launch.deployment_id}” isn't registered here. An administrator of this site can "
            f"add it to the deployment IDs of “{registration}”.",
        )
    _, first = UsedNonce.objects.get_or_create(
        nonce=nonce, defaults={"expires_at": timezone.now() + 2 * LIFETIME}
    )
    if not first:
        raise RefusedError("replayed", f"This launch has already been used. {AGAIN}")
    if not cookies.get(cookie_name(nonce)):
        raise RefusedError("other_browser", f"This launch was begun in another browser. {AGAIN}")
    return launch, nonce


def _verified_claims(registration: Registration, token: str) -> dict[str, Any]:
    try:
        key = jwt.PyJWK(_platform_key(registration, str(jwt.get_unverified_header(token).get("kid"))))
        claims = jwt.decode(
            token,
            key.key,
            algorithms=ALGORITHMS,
            audience=registration.client_id,
            issuer=registration.issuer,
            leeway=LEEWAY,
            options={"require": ["exp", "iat", "nonce"]},
        )
        if claims.get("azp", registration.client_id) != registration.client_id:
            raise jwt.InvalidAudienceError
    except jwt.ExpiredSignatureError:
        raise RefusedError("expired", f"This launch has expired. {AGAIN}") from None
    except jwt.ImmatureSignatureError:
        raise RefusedError(
            "early", "This launch is dated in the future: one server's clock is wrong."
        ) from None
    except (jwt.InvalidAudienceError, jwt.InvalidIssuerError):
        raise RefusedError(
            "forged", f"This launch was made for another tool, or not by “{registration}”."
        ) from None
    except jwt.MissingRequiredClaimError as error:
        raise RefusedError("malformed", f"The LMS's launch has no “{error.claim}”.") from None
    except jwt.PyJWTError:
        raise RefusedError(
            "forged", f"This launch doesn't carry the signature of “{registration}”."
        ) from None
    return claims


def _platform_key(registration: Registration, key_id: str) -> dict[str, Any]:
    known = key_id in registration.keys
    fetched_at = registration.keys_fetched_at
    if fetched_at is None or timezone.now() - fetched_at > (KEYS_LIFETIME if known else KEYS_PAUSE):
        stored = Registration.objects.filter(pk=registration.pk)
        try:
            with calling(), BoundedSession(KEYS_SECONDS) as session:
                reply = session.get(registration.keys_url)
                reply.raise_for_status()
                registration.keys = {
                    key.get("kid"): key for key in reply.json()["keys"] if key["kty"] == "RSA"
                }
            stored.update(keys=registration.keys, keys_fetched_at=timezone.now())
        except CallError as error:  # a key that we hold still serves
            stored.update(keys_fetched_at=timezone.now())
            if not known:
                raise RefusedError("no_keys", f"The LMS's keys couldn't be fetched. {error}") from error
    if not registration.keys:
        raise RefusedError("no_keys", "The LMS's keys couldn't be fetched. Try again in a minute.")
    if key_id not in registration.keys:
        raise jwt.InvalidKeyError
    return dict(registration.keys[key_id])


def _read(registration: Registration, claims: dict[str, Any]) -> Launch:
    kinds = [
        kind for kind in (ResourceMessageValidator(), DeepLinkMessageValidator()) if kind.can_validate(claims)
    ]
    try:
        if not kinds:
            raise LtiException("it neither opens an activity nor picks one")
        launch = Launch.from_claims(registration.pk, claims)
        kinds[0].validate(claims)
        if isinstance(kinds[0], DeepLinkMessageValidator) != bool(launch.deep_link_url):
            raise LtiException("its deep linking settings don't fit its type")
    except pydantic.ValidationError as error:
        raise RefusedError("malformed", f"The LMS's launch can't be used: {first_fault(error)}.") from None
    except (LtiException, AttributeError) as error:
        raise RefusedError("malformed", f"The LMS's launch can't be used: {error}.") from None
    return launch
