import time
from datetime import timedelta

import jwt
import pytest

from gradeserver.lti.launches import handshake
from gradeserver.lti.models import Registration, UsedNonce
from gradeserver.lti.people.roles import role_from
from grading.models import Course
from tests.gradeserver.lti.platform import AGS, LTI, signer
from tests.gradeserver.lti.visitor import Visitor, register
from tests.support.school import work
from tests.support.statements import recorded_statements

COURSE = "http://purl.imsglobal.org/vocab/lis/v2/membership"
INSTITUTION = "http://purl.imsglobal.org/vocab/lis/v2/institution/person"
TEST_STUDENT = "http://purl.imsglobal.org/vocab/lti/system/person#TestUser"


def altered(form, changes, key="first"):
    """The same launch with other claims. None removes one."""
    claims = jwt.decode(form["id_token"], options={"verify_signature": False}) | changes
    claims = {name: value for name, value in claims.items() if value is not None}
    token = jwt.encode(claims, signer(key).key.key, "RS256", headers={"kid": "first"})
    return {**form, "id_token": token}


@pytest.fixture
def student(linked):
    return Visitor(linked.lms, linked.lms.add("s1", name="Sample Student"))


def test_an_instructors_first_launch_makes_the_account_and_the_course(lms):
    teacher = Visitor(lms, lms.add("t1", "Instructor", name="Sample Teacher", email="t@example.test"))
    assert 'value="Machine learning in the LMS"' in teacher.launch(lms.add_activity()).text
    teacher.send(create="", title="Descent", time_zone="Asia/Kolkata")

    member = Course.objects.get(title="Descent", time_zone="Asia/Kolkata").members.get()
    assert (member.role, member.name, member.email) == ("teacher", "Sample Teacher", "t@example.test")
    assert teacher.user == member.user
    assert (member.user.is_staff, member.user.email, member.user.has_usable_password()) == (True, "", False)


def test_a_student_cannot_set_up_a_course(lms):
    student = Visitor(lms, lms.add("s1")).launch(lms.add_activity())
    assert "Your teacher needs to open this activity first" in student.text
    assert not Course.objects.exists()


def test_an_instructor_cannot_link_another_teachers_course(school, lms):
    teacher = Visitor(lms, lms.add("t1", "Instructor")).launch(lms.add_activity())
    teacher.sign_in("outsider").send(link="", course=school.course.pk)
    assert "Select a valid choice" in teacher.text
    assert not school.course.lms_courses.exists()


def test_a_student_lands_on_the_assignment_and_is_the_same_person_next_time(linked, student):
    assert student.launch(linked.activity).path == f"/assignments/{linked.assignment.pk}/"
    member = linked.member("s1")
    assert (member.role, member.name, member.student_id) == ("student", "Sample Student", "")
    assert (member.user.is_staff, member.user.get_full_name()) == (False, "Sample Student")
    assert linked.visit("s1", name="New Name", email="new@example.test").user == member.user
    assert linked.member("s1").name == "New Name"


def test_a_repeated_launch_writes_only_its_nonce(linked, student):
    form = student.launch(linked.activity).begin(linked.activity)
    nonces = UsedNonce.objects.count()
    with recorded_statements() as statements:
        student.post("/lti/launch/", form)
    assert len(statements) <= 16
    assert [each for each in statements if each != "SELECT"] == ["INSERT"]
    assert UsedNonce.objects.count() == nonces + 1


def test_the_same_sub_in_another_registration_is_another_person(linked, new_lms):
    first = linked.visit("instructor", "Instructor").user
    other = new_lms()
    other.issuer = linked.lms.issuer  # as every hosted Canvas has
    register(other)
    stranger = Visitor(other, other.add("instructor", "Instructor")).launch(other.add_activity())
    assert stranger.send(create="", title="Theirs", time_zone="UTC").user not in (first, None)


@pytest.mark.parametrize(
    ("changes", "key", "reason"),
    [
        ({}, "another", "doesn&#x27;t carry the signature"),
        ({"exp": 1}, "first", "has expired"),
        ({"exp": None}, "first", "has no “exp”"),
        ({"iat": 2**40}, "first", "clock is wrong"),
        ({"aud": "another-tool"}, "first", "made for another tool"),
        ({"azp": "another-tool"}, "first", "made for another tool"),
        ({"iss": "https://lms.example.test"}, "first", "made for another tool"),
        ({"nonce": "another"}, "first", "belongs to another launch"),
        ({f"{LTI}deployment_id": "99"}, "first", "The deployment “99” isn&#x27;t registered"),
        ({f"{LTI}version": "1.1"}, "first", "expected 1.3.0"),
        ({f"{LTI}message_type": "LtiStartProctoring"}, "first", "neither opens an activity nor picks one"),
        ({f"{LTI}context": None}, "first", "context id"),
        ({f"{LTI}resource_link": "text"}, "first", "can&#x27;t be used"),
        ({"sub": None}, "first", "person sub"),
        ({"sub": "a\0b"}, "first", "person sub"),
        ({"sub": "x" * 256}, "first", "at most 255"),
        ({f"{AGS}claim/endpoint": {"lineitem": "file:///etc/hosts"}}, "first", "is not an https:// address"),
        ({f"{LTI}roles": [f"{INSTITUTION}#Instructor"]}, "first", "doesn&#x27;t list you"),
        ({f"{LTI}roles": ["Learner", TEST_STUDENT]}, "first", "Student View"),
    ],
)  # fmt: skip
def test_a_faulty_launch_is_refused_with_its_reason(lms, changes, key, reason):
    teacher = Visitor(lms, lms.add("t1", "Instructor"))
    teacher.finish(altered(teacher.begin(lms.add_activity()), changes, key))
    assert teacher.page.status_code in (400, 403)
    assert reason in teacher.text
    assert "lti_sessionid" not in teacher.cookies


def test_an_unsigned_launch_is_refused(lms):
    teacher = Visitor(lms, lms.add("t1", "Instructor"))
    form = teacher.begin(lms.add_activity())
    claims = jwt.decode(form["id_token"], options={"verify_signature": False})
    for token in [jwt.encode(claims, None, "none", headers={"kid": "first"}), "not a token", "é.é.é"]:
        assert "carry the signature" in teacher.finish({**form, "id_token": token}).text
    assert "begun by this site" in teacher.finish({**form, "state": "made up"}).text


def test_odd_but_lawful_claims_are_let_in(linked, student):
    changes = {
        "exp": int(time.time()) - 30,
        "aud": [linked.lms.client_id, "another"],
        "name": "<b>x</b>\0 " + "y" * 500,
        "email": "not an address",
        f"{LTI}launch_presentation": {"return_url": "app://back"},
        f"{LTI}custom": [],
    }
    student.finish(altered(student.begin(linked.activity), changes))
    member = linked.member("s1")
    assert (student.user, member.given_name.strip(), member.email) == (member.user, "<b>x</b>", "")


def test_a_launch_works_once_and_only_in_its_own_browser(linked, student):
    form = student.begin(linked.activity)
    assert student.finish(form).user
    assert "already been used" in student.finish(form).text

    other = Visitor(linked.lms, None).finish(student.begin(linked.activity))
    assert "another browser" in other.text
    assert other.user is None


def test_a_spent_nonce_is_pruned_only_once_its_launch_has_expired(linked, student, clock, monkeypatch):
    form = student.begin(linked.activity)
    student.finish(form)
    clock.advance(handshake.LIFETIME)
    work()
    assert "already been used" in student.finish(form).text

    clock.advance(timedelta(hours=1))
    work()
    later = time.time() + 3600
    monkeypatch.setattr(time, "time", lambda: later)
    assert not UsedNonce.objects.exists()
    assert "has expired" in student.finish(form).text


def test_the_lms_can_change_its_key(linked, student, clock):
    student.launch(linked.activity)
    assert linked.lms.called("/keys") == 1

    linked.lms.key_name = "another"
    clock.advance(timedelta(minutes=1))
    assert student.launch(linked.activity).page.status_code == 200
    assert linked.lms.called("/keys") == 2


def test_a_held_key_serves_while_the_keyset_is_down(linked, student, clock):
    linked.lms.faults["/keys"] = (503, {})
    clock.advance(timedelta(days=1))
    assert student.launch(linked.activity).page.status_code == 200

    linked.lms.key_name = "another"
    clock.advance(timedelta(minutes=1))
    assert "keys couldn&#x27;t be fetched" in student.launch(linked.activity).text
    student.launch(linked.activity)
    assert linked.lms.called("/keys") == 3


def test_an_unknown_or_disabled_lms_is_refused_at_the_door(lms, client):
    assert "isn&#x27;t registered" in client.get("/lti/login/", {"iss": "nobody\0", "login_hint": "1"}).text
    assert client.get("/lti/login/").status_code == client.get("/lti/launch/").status_code == 400
    Registration.objects.update(enabled=False)
    assert "turned off" in client.post("/lti/login/", {"iss": lms.issuer, "login_hint": "1"}).text


def test_an_unpublished_assignment_says_so(linked, student):
    type(linked.assignment).objects.update(published=False)
    assert "hasn&#x27;t published" in student.launch(linked.activity).text


def test_a_refused_launch_ends_another_persons_session_but_not_ones_own(linked, student):
    assert student.launch(linked.activity).launch().user
    student.person = linked.lms.add("s2")
    assert "Only a teacher" in student.launch().text
    assert student.user is None


def test_another_launch_leaves_the_forms_in_other_tabs_working(linked, student):
    token = student.launch(linked.activity).cookies["lti_csrftoken"].value
    assert student.launch(linked.activity).cookies["lti_csrftoken"].value == token


def test_the_next_person_in_the_same_browser_never_gets_the_last_ones_session(linked, student):
    linked.school.add_student("listed", student_id="7")
    assert student.launch(linked.activity).user
    student.person = linked.lms.add("s2", student_id="7")
    assert student.launch(linked.activity).user is None


@pytest.mark.parametrize(
    ("roles", "ours"),
    [
        (["Learner"], "student"),
        ([f"{COURSE}#Learner", f"{INSTITUTION}#Instructor", f"{INSTITUTION}#Administrator"], "student"),
        ([f"{COURSE}#Instructor", f"{COURSE}#Learner"], "teacher"),
        ([f"{COURSE}#Instructor", f"{COURSE}/Instructor#TeachingAssistant"], "assistant"),
        ([f"{COURSE}/Learner#Instructor"], "student"),
        ([f"{COURSE}#Mentor"], ""),
        (["http://purl.imsglobal.org/vocab/lis/v2/system/person#Administrator"], ""),
        ([], ""),
    ],
)
def test_only_course_roles_grant_rights(roles, ours):
    assert role_from(roles) == ours
