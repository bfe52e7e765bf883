from datetime import timedelta

import jwt
import pytest
from django.test import Client

from gradeserver.core.origins import origin_of
from gradeserver.lti import calls
from gradeserver.lti.models import Registration
from gradeserver.lti.registration import keys
from tests.gradeserver.lti.platform import TOOL
from tests.gradeserver.lti.visitor import Visitor, register

ADMIN = "/admin/lti/registration/"


@pytest.fixture
def link(admin_client):
    return admin_client.post(f"{ADMIN}connect/", {"name": "Sample LMS", "make": ""}).context["link"]


def follow(link, lms):
    return Client().get(link, {"openid_configuration": f"{lms.url}/openid", "registration_token": "once"})


def published(client):
    return [key.key_id for key in jwt.PyJWKSet.from_dict(client.get("/lti/jwks/").json()).keys]


def test_a_link_registers_one_lms_once(link, new_lms):
    lms, second = new_lms(), new_lms()
    assert "Paste this link" in Client().get(link).text
    assert "Sample LMS is registered" in follow(link, lms).text
    assert lms.registered["redirect_uris"] == [lms.registered[TOOL]["target_link_uri"]]
    assert "Set up this course" in Visitor(lms, lms.add("t1", "Instructor")).launch(lms.add_activity()).text

    assert "has been used" in follow(link, second).text
    assert second.calls == []


def test_an_expired_or_made_up_link_calls_nobody(clock, link, new_lms):
    lms = new_lms()
    assert follow("/lti/register/made-up/", lms).status_code == 403
    clock.advance(timedelta(days=8))
    assert follow(link, lms).status_code == 403
    assert lms.calls == []


def test_an_lms_cannot_register_under_anothers_issuer(link, new_lms):
    lms = new_lms()
    lms.issuer = "https://lms.example.test"
    assert "claims to be that of another LMS" in follow(link, lms).text
    assert not Registration.objects.exists()


def test_a_link_never_changes_a_registration(link, new_lms):
    lms = new_lms()
    register(lms, "The first")
    assert "registered already" in follow(link, lms).text
    assert Registration.objects.get().name == "The first"


def test_a_link_survives_a_failure(link, new_lms, monkeypatch):
    lms = new_lms()
    monkeypatch.setattr(calls, "LARGEST_REPLY", 2**20)
    for part, fault, reason in [
        ("/openid", (200, {"issuer": lms.issuer}), "authorization_endpoint"),
        ("/openid", (200, "x" * 2**21), "over 1 MB"),
        ("/register", (400, {"error": "invalid_scope"}), "invalid_scope"),
        ("/register", (200, []), "LTI describes"),
    ]:
        lms.faults = {part: fault}
        assert reason in follow(link, lms).text
    lms.faults = {}
    assert follow(link, lms).status_code == 200


@pytest.mark.parametrize(
    "address",
    [
        "http://lms.example.test/",
        "ftp://localhost/",
        "https://a;b/",
        "https://u:p@a/",
        "https://",
        "https://a/\0",
    ],
)
def test_tokens_travel_only_to_sound_https_addresses(address):
    with pytest.raises(ValueError, match="not an https"):
        origin_of(address)


def test_registering_by_hand_checks_its_addresses(admin_client):
    form = {"name": "Moodle", "enabled": "on", "issuer": "https://lms.example.test", "client_id": "abc"}
    form |= dict.fromkeys(["login_url", "token_url", "keys_url"], "https://lms.example.test/a.php")
    for faulty in ("http://lms.example.test/", "https://lms.example.test/a https://lms.example.test/b"):
        assert "not an https" in admin_client.post(f"{ADMIN}add/", form | {"keys_url": faulty}).text
    admin_client.post(f"{ADMIN}add/", form)
    assert "Needs a deployment ID" in admin_client.get(ADMIN).text
    admin_client.post(f"{ADMIN}{Registration.objects.get().pk}/change/", form | {"deployments": "4"})
    assert Registration.objects.get().deployments == "4"


def test_canvas_is_told_the_public_address(client, settings):
    settings.GRADESERVER_URL = "https://grades.example.test"
    configuration = client.get("/lti/canvas.json").json()
    assert configuration["oidc_initiation_url"] == "https://grades.example.test/lti/login/"
    assert configuration["extensions"][0]["domain"] == "grades.example.test"


def test_the_keyset_holds_one_public_key_from_the_start(db, client):
    [key] = client.get("/lti/jwks/").json()["keys"]
    assert set(key) == {"kid", "kty", "alg", "use", "n", "e"}
    assert published(client) == [key["kid"]]


def test_a_new_key_is_published_before_it_signs_and_the_old_one_after(clock, admin_client):
    def state_after(hours):
        clock.advance(timedelta(hours=hours))
        return published(admin_client), keys.public_jwk(keys.signing_key())["kid"]

    [old] = published(admin_client)
    admin_client.post(f"{ADMIN}keys/")
    _, new = published(admin_client)
    assert [state_after(hours) for hours in (23, 2, 24)] == [
        ([old, new], old),
        ([old, new], new),
        ([new], new),
    ]

    admin_client.post(f"{ADMIN}keys/", {"at_once": ""})
    [only], signing = state_after(0)
    assert only == signing != new


def test_each_admin_page_is_for_its_own_people(linked, client):
    lms_course = linked.lms_course
    seen = [linked.admin(page) for page in ("change", "people", f"grades/{lms_course.links.get().pk}")]
    changed = [*seen, linked.admin(f"people/{lms_course.participants.get().pk}")]
    administrators = [
        ADMIN + page for page in ("", "add/", "connect/", "keys/", f"{lms_course.registration_id}/change/")
    ]

    def statuses(who, method, pages):
        client.force_login(getattr(linked.school, who).user)
        return {method(page).status_code for page in pages}

    assert (
        statuses("teacher", client.get, administrators)
        == statuses("teacher", client.post, administrators)
        == {403}
    )
    assert statuses("assistant", client.get, seen) == {200}
    assert statuses("assistant", client.post, changed) == {403}
    assert statuses("outsider", client.get, changed) == statuses("outsider", client.post, changed) == {404}
    assert lms_course.title not in client.get("/admin/lti/lmscourse/").text
