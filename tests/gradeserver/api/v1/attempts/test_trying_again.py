from tests.support.school import work
from tests.support.specs import update_answers


def test_fresh_numbers_are_off_until_an_assignment_allows_them(school, teacher, student):
    homework = school.assignment(tries=1)
    first = student.start(homework)
    call = f"attempt-items/{first['id']}/fresh-numbers/"
    assert teacher.get(f"assignments/{homework.pk}/")["fresh_numbers"] is False
    assert student.post(call, status=409)["code"] == "no_fresh_numbers"
    teacher.patch(f"assignments/{homework.pk}/", {"fresh_numbers": True})
    assert student.post(call, status=409)["code"] == "tries_remain"

    student.submit(first, {"grad.w": "w", "next.w": "999"})
    work()
    assert not student.get(f"assignments/{homework.pk}/standing/")["final"]
    second = student.post(call, status=201)
    assert student.post(call, status=200) == second
    assert student.start(homework)["id"] == second["id"]
    assert (second["kept"], second["goes_left"], second["tries_left"]) == (["grad.w"], 1, 1)
    assert student.get(f"attempt-items/{first['id']}/")["replaced"]
    sent = student.submit(second, update_answers(second["parameters"]))
    work()
    assert student.get(f"submissions/{sent['id']}/")["score"] == 0.5


def test_a_mock_exam_is_retaken(school, teacher, student):
    exam = school.assignment(mode="exam", time_limit=30, feedback="instant")
    teacher.patch(f"assignments/{exam.pk}/", {"sittings": 2, "sitting_counts": "last"})
    attempt = student.post(f"assignments/{exam.pk}/attempts/")
    path, [first] = f"attempts/{attempt['id']}/", attempt["items"]
    student.submit(first, update_answers(first["parameters"]))
    assert student.post(f"{path}retake/", status=409)["code"] == "wrong_state"
    assert student.post(f"{path}hand-in/")["may_retake"]
    work()
    assert not student.get(path)["final"]

    again = student.post(f"{path}retake/", status=201)
    assert student.post(f"{path}retake/", status=200) == again
    assert (again["sitting"], again["open"], again["points"]) == (2, True, None)
    assert again["items"][0]["parameters"] != first["parameters"]
    student.post(f"{path}hand-in/")
    work()
    assert student.get(path)["final"]
    earned = student.get(f"{path}points/")
    assert (earned["points"], earned["sittings"]) == (0, [10, 0])
    assert student.post(f"{path}retake/", status=409)["code"] == "no_sittings"
