import pytest
from django.db import OperationalError

from gradeserver.api.access import throttling
from gradeserver.api.v1.courses import courses
from tests.gradeserver.api.calling import Api

GARBAGE_IDS = ["0", "-1", "1.5", "abc", "9" * 19, "9" * 5000, "１", "01", "1%00"]


def refusal(response):
    assert response["Content-Type"] == "application/json"
    assert response.json().keys() == {"code", "message", "fields"}
    return response.status_code, response.json()["code"]


@pytest.mark.parametrize("path", ["/api/", "/api/v2/courses/", "/api/v1/nothing/", "/api/v1/nothing"])
def test_an_unknown_address_is_a_404_in_the_one_format(client, path):
    assert refusal(client.post(path)) == (404, "not_found")


def test_a_missing_slash_redirects_without_losing_the_body(client):
    response = client.post("/api/v1/courses?x=1")
    assert (response.status_code, response["Location"]) == (308, "/api/v1/courses/?x=1")


def test_a_garbage_id_is_a_404_in_a_path_and_a_400_in_a_body(teacher):
    for garbage in GARBAGE_IDS:
        assert refusal(teacher.send("GET", f"questions/{garbage}/")) == (404, "not_found")
        assert teacher.get(f"assignments/?course={garbage}", 400)["fields"].keys() == {"course"}
    for garbage in [*GARBAGE_IDS, "999999", None, True, [], {}, 1.0, "\0"]:
        assert teacher.post("assignments/", {"course": garbage, "title": "x"}, 400)["fields"].keys() == {
            "course"
        }


def test_a_body_that_is_not_a_json_object_is_a_400(teacher):
    bodies = [b"{", b"[]", b"null", b'{"title": NaN}', b"\xff", b'{"title": "\\ud800"}', b'{"a":' * 50_000]
    for body in bodies:
        assert refusal(teacher.client.post("/api/v1/courses/", body, "application/json")) == (400, "bad_json")


def test_a_body_that_is_oversized_chunked_or_a_form_is_refused(teacher):
    assert refusal(teacher.send("POST", "courses/", {"title": "x" * 3_000_000})) == (413, "too_large")
    chunked = teacher.client.generic("POST", "/api/v1/courses/", headers={"Transfer-Encoding": "chunked"})
    assert refusal(chunked) == (411, "length_required")
    assert refusal(teacher.client.post("/api/v1/courses/", {"title": "x"})) == (415, "unsupported_media_type")
    assert refusal(teacher.send("PUT", "courses/")) == (405, "method_not_allowed")


def test_faults_are_named_by_their_dotted_path(school, teacher):
    question = str(school.question().pk)
    items = [{"question": question}, {"question": question, "points": -1, "tries": 0}]
    body = {"course": str(school.course.pk), "items": items, "due_at": "2030-01-01T10:00:00"}
    assert teacher.post("assignments/", body, 400)["fields"].keys() == {
        "title",
        "due_at",
        "items.1.points",
        "items.1.tries",
    }


def test_a_misspelt_field_is_refused_rather_than_ignored(teacher):
    assert (
        "time_zone"
        in teacher.post("courses/", {"title": "x", "timezone": "UTC"}, 400)["fields"]["timezone"][0]
    )


@pytest.mark.parametrize(
    ("fault", "expected"),
    [(KeyError("secret"), (500, "server_error")), (OperationalError(), (503, "unavailable"))],
)
def test_a_fault_of_ours_is_logged_and_keeps_the_format(teacher, monkeypatch, caplog, fault, expected):
    def fail(*arguments, **fields):
        raise fault

    monkeypatch.setattr(courses, "sync_course", fail)
    response = teacher.send("POST", "courses/", {"title": "x"})
    assert refusal(response) == expected
    assert "secret" not in response.text
    assert caplog.records[0].exc_info[1] is fault


def test_a_token_past_its_rate_waits_for_the_next_minute_and_no_other_does(
    school, student, settings, monkeypatch
):
    settings.API_CALLS_PER_MINUTE = {**settings.API_CALLS_PER_MINUTE, "student": 2}
    monkeypatch.setattr(throttling, "time", lambda: 6015.5)
    student.get("courses/")
    student.get("courses/")
    response = student.send("GET", "courses/")
    assert (*refusal(response), response["Retry-After"]) == (429, "throttled", "45")
    Api.of(school.classmate).get("courses/")
    teacher = Api.of(school.teacher)
    for _ in range(3):
        teacher.get("courses/")
    monkeypatch.setattr(throttling, "time", lambda: 6060.0)
    student.get("courses/")


def test_pages_hold_each_result_once_and_links_use_the_public_address(school, teacher, settings):
    members = f"courses/{school.course.pk}/members/"
    assert [each["username"] for each in teacher.list(f"{members}?limit=1&role=student")] == [
        "student",
        "classmate",
    ]
    settings.GRADESERVER_URL = "https://grades.example.edu"
    assert teacher.get(f"{members}?limit=1")["next"].startswith(
        f"https://grades.example.edu/api/v1/{members}?"
    )


@pytest.mark.parametrize(
    "query", ["limit=0", "limit=1001", "limit=x", "cursor=x", "cursor=cD1hYmM=", "role=x"]
)
def test_a_bad_filter_or_cursor_is_named(school, teacher, query):
    reply = teacher.get(f"courses/{school.course.pk}/members/?{query}", 400)
    assert reply["fields"].keys() == {query.split("=")[0]}
