"""The caller's own ids and idempotency keys: a sync can run twice, and never merges two people."""

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from gradeserver.forms.models import Receipt
from grading.models import Course
from questions.models import Bank
from questions.sets import ready_made_sets
from questions.versions.publishing import add_question
from tests.support import specs

KEY = {"Idempotency-Key": "first"}


@pytest.fixture
def add(school, teacher):
    path = f"courses/{school.course.pk}/members/"
    return lambda status, **body: teacher.post(path, {"role": "student", **body}, status)


def test_a_course_is_updated_by_its_external_id_but_never_another_teachers(teacher, outsider):
    first = teacher.post("courses/", {"title": "Old", "external_id": "a|1"}, 201)
    assert teacher.post("courses/", {"title": "New", "external_id": "a|1"}, 200) == {**first, "title": "New"}
    assert outsider.post("courses/", {"title": "Theirs", "external_id": "a|1"}, 201)["id"] != first["id"]
    other = teacher.post("courses/", {"title": "Other", "external_id": "A|1"}, 201)
    assert [each["title"] for each in teacher.list("courses/?external_id=a|1")] == ["New"]
    assert "external_id" in teacher.patch(f"courses/{other['id']}/", {"external_id": "a|1"}, 400)["fields"]


def test_a_member_is_updated_by_their_external_id_and_needs_no_username(school, teacher, add):
    first = add(201, external_id="auth0|5f7c", given_name="One", email="one@example.com")
    again = add(200, external_id="auth0|5f7c", given_name="Two", email="two@example.com", dropped=True)
    assert (again["id"], again["name"], again["dropped"]) == (first["id"], "Two", True)
    assert add(201, external_id="auth0|5F7C")["username"] != first["username"]
    assert teacher.list(f"courses/{school.course.pk}/members/?external_id=auth0|5f7c&dropped=true") == [again]


@pytest.mark.parametrize(
    ("second", "field"),
    [
        ({"username": "usr_abc123", "given_name": "Two"}, "username"),
        ({"username": "usr_abc123"}, "username"),
        ({"username": "usr_AbC123", "external_id": "2"}, "username"),
        ({"username": "other", "external_id": "1"}, "username"),
        ({"username": "other", "student_id": "s1"}, "student_id"),
        ({}, "username"),
    ],
)
def test_two_people_are_never_made_one(teacher, add, second, field):
    first = add(201, username="usr_AbC123", given_name="One", student_id="S1", external_id="1")
    assert list(add(400, **second)["fields"]) == [field]
    assert teacher.get(f"members/{first['id']}/") == first


def test_another_spelling_updates_a_member_whose_name_agrees(add):
    first = add(201, username="Sample", given_name="One")
    assert add(200, username="SAMPLE", given_name="One", student_id="9")["id"] == first["id"]


@pytest.mark.parametrize("field", ["student_id", "external_id"])
def test_a_change_cannot_give_two_members_one_id(school, teacher, field):
    teacher.patch(f"members/{school.student.pk}/", {field: "1"})
    assert field in teacher.patch(f"members/{school.classmate.pk}/", {field: "1"}, 400)["fields"]


def test_an_assignment_is_updated_with_its_questions_and_keeps_the_work(school, teacher, student):
    one, two = (str(school.question(source).pk) for source in (specs.product(), specs.CHOICE))
    body = {"course": str(school.course.pk), "title": "Week 1", "external_id": "w1", "published": True}
    first = teacher.post("assignments/", {**body, "items": [{"question": one}]}, 201)
    student.post(f"assignments/{first['id']}/attempts/")
    items = [{"question": two}, {"question": one, "points": 4}]
    again = teacher.post("assignments/", {**body, "items": items}, 200)
    assert [(each["question"], each["points"]) for each in again["items"]] == [(two, 1), (one, 4)]
    assert again["items"][1]["id"] == first["items"][0]["id"]
    assert teacher.post("assignments/", {**body, "items": items[:1]}, 409)["code"] == "in_use"
    assert teacher.post("assignments/", {**body, "title": "Renamed"}, 200)["items"] == again["items"]
    assert [each["title"] for each in teacher.list("assignments/?external_id=w1")] == ["Renamed"]
    teacher.patch(f"assignments/{school.assignment().pk}/", {"external_id": "w1"}, 400)


def test_a_repeated_key_gives_the_first_reply_to_its_own_caller_alone(teacher, outsider):
    first = teacher.post("courses/", {"title": "Once"}, 201, **KEY)
    again = teacher.send("POST", "courses/", {"title": "Once"}, **KEY)
    assert (again.status_code, again.json(), again["Idempotent-Replayed"]) == (201, first, "true")
    assert teacher.post("courses/", {"title": "Other"}, 409, **KEY)["code"] == "key_reused"
    assert outsider.post("courses/", {"title": "Once"}, 201, **KEY)["id"] != first["id"]
    assert Course.objects.filter(title="Once").count() == 2


def test_a_refused_call_leaves_its_key_free(teacher):
    teacher.post("courses/", {"title": ""}, 400, **KEY)
    teacher.post("courses/", {"title": "Corrected"}, 201, **KEY)


def test_a_repeated_secret_is_not_stored_in_the_clear(school, teacher):
    path = f"members/{school.student.pk}/sign-in-link/"
    link = teacher.post(path, **KEY)
    assert teacher.post(path, **KEY) == link
    assert link["url"].split("/")[-2] not in str(list(Receipt.objects.values()))


def test_a_key_tells_one_upload_from_another(school, teacher):
    def upload(name):
        file = SimpleUploadedFile("class.csv", f"username\n{name}\n".encode())
        return teacher.client.post(f"/api/v1/courses/{school.course.pk}/roster/", {"file": file}, headers=KEY)

    assert upload("sample1").json()["added"] == upload("sample1").json()["added"] == 1
    assert upload("sample2").status_code == 409


def test_a_known_id_takes_its_own_set_again_but_not_one_that_shares_a_few_questions(school, teacher):
    shipped = Bank.objects.create(name="Shipped", shipped=True)
    lesson, test = (
        {entry.slug for entry in ready_made_sets()[name].questions} for name in ("first-lesson", "gate-test")
    )
    assert lesson & test
    for slug in lesson:
        add_question(shipped, specs.CHOICE.replace("which-way", slug), None)
    path, body = f"courses/{school.course.pk}/assign-set/", {"set": "first-lesson", "external_id": "week-1"}
    first = teacher.post(path, body, 201)
    teacher.delete(f"assignment-items/{first['items'][0]['id']}/")
    assert teacher.post(path, body, 200)["id"] == first["id"]
    assert "set" in teacher.post(path, body | {"set": "gate-test"}, 400)["fields"]
