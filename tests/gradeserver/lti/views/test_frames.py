from tests.gradeserver.lti.visitor import Visitor
from tests.support.school import PASSWORD


def test_an_lti_session_may_be_framed_by_its_own_lms_alone(linked):
    student = linked.visit("s1")
    assert f"frame-ancestors {linked.lms.url}" in student.page["Content-Security-Policy"].split("; ")
    assert "X-Frame-Options" not in student.page
    assert "sessionid" not in student.cookies
    assert student.cookies["lti_sessionid"]["max-age"] == student.cookies["lti_sessionid"]["expires"] == ""
    for name in ("lti_sessionid", "lti_csrftoken"):
        assert student.cookies[name].OutputString().endswith("SameSite=None; Partitioned; Secure")


def test_any_other_session_keeps_the_strict_defaults(linked, client):
    client.post("/login/", {"username": "student", "password": PASSWORD})
    page = client.get("/")
    assert (page.status_code, page["X-Frame-Options"]) == (200, "DENY")
    assert "frame-ancestors 'none'" in page["Content-Security-Policy"]
    assert client.cookies["sessionid"]["samesite"] == "Lax"


def test_other_requests_cost_no_query(client):
    assert client.get("/static/lti/lti.js").status_code == client.get("/lti/canvas.json").status_code == 200
    assert client.get("/").status_code == 302  # with no `db` fixture, any query would fail


def test_signing_out_does_not_uncover_an_earlier_session(linked):
    student = Visitor(linked.lms, linked.lms.add("s1"))
    student.force_login(linked.school.classmate.user)
    assert student.launch(linked.activity).user == linked.member("s1").user
    student.post("/logout/")
    assert student.cookies["lti_sessionid"].value == student.cookies["sessionid"].value == ""


def test_a_frame_whose_session_has_ended_says_what_to_do(client):
    page = client.get("/", headers={"Sec-Fetch-Dest": "iframe"})
    assert "Open the activity again" in page.text
    assert "frame-ancestors *" in page["Content-Security-Policy"]
