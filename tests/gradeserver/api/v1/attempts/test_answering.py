from datetime import timedelta
from fractions import Fraction

import pytest

from gradeserver.api.models import Scope
from grading.attempts.lifecycle import attempt_with_variants
from grading.courses.people.members import change_member
from grading.models import AuditRecord, Submission
from tests.gradeserver.api.calling import Api
from tests.support import specs
from tests.support.school import work


def right(item):
    return specs.update_answers(item["parameters"])


def graded(api, item, answers):
    submission = api.submit(item, answers)
    work()
    return api.get(f"submissions/{submission['id']}/")


def test_a_student_starts_submits_and_reads_the_verdict(school, student):
    attempt = student.post(f"assignments/{school.assignment().pk}/attempts/", status=201)
    [item] = attempt["items"]
    assert item["fields"] == ["grad.w", "next.w"]
    assert f"$x = {item['parameters']['x']}$" in item["prompt"]
    assert "3 decimal places" in item["parts"][1]["fields"][0]["instruction"]

    receipt = student.submit(item, specs.update_answers(item["parameters"], sign=1))
    assert receipt["state"] == "pending"
    assert "score" not in student.get(f"submissions/{receipt['id']}/")
    work()
    submission = student.get(f"submissions/{receipt['id']}/")
    assert (submission["state"], submission["score"]) == ("graded", 0.5)
    assert (submission["fields"]["next.w"]["status"], submission["fields"]["next.w"]["mistakes"]) == (
        "incorrect",
        ["ascent"],
    )
    assert student.get(f"attempts/{attempt['id']}/")["points"] == 5


def test_starting_again_resumes_even_after_full_marks(school, student):
    assignment = school.assignment()
    item = student.start(assignment)
    graded(student, item, right(item))
    [again] = student.post(f"assignments/{assignment.pk}/attempts/", status=200)["items"]
    assert (again["id"], again["parameters"], again["tries_left"]) == (item["id"], item["parameters"], 2)


def test_an_answer_may_be_a_json_number(school, student):
    item = student.start(school.assignment(specs.product()))
    product = int(item["parameters"]["a"]) * int(item["parameters"]["b"])
    assert [graded(student, item, {"p": each})["score"] for each in (product, float(product), 1e-7)] == [
        1,
        1,
        0,
    ]


def test_unreadable_and_unknown_answers_are_refused_by_field_and_cost_no_try(school, student):
    assignment = school.assignment()
    item = student.start(assignment)
    for answers, faulty in [
        ({"grad.w": "x(", "next.w": "1"}, {"grad.w"}),
        ({"nxt.w": "1"}, {"nxt.w"}),
        ({"next.w": True, "grad.w": ["w"]}, {"next.w", "grad.w"}),
        ({"next.w": "1\0"}, {"next.w"}),
        ({"next.w": None}, set()),
        ("0.7", {"answers"}),
        (None, {"answers"}),
    ]:
        assert student.submit(item, answers, 400)["fields"].keys() == faulty
    assert student.start(assignment)["tries_left"] == 3


def test_no_tries_left_and_closed_are_409s(school, student, clock):
    assignment = school.assignment(
        specs.UPDATE, specs.product(), tries=1, due_at=clock.now + timedelta(hours=1)
    )
    first, second = student.post(f"assignments/{assignment.pk}/attempts/")["items"]
    sent = student.submit(first, right(first))
    assert student.submit(first, right(first), 202) == sent
    assert student.submit(first, {"next.w": "1"}, 409)["code"] == "no_tries"
    clock.now += timedelta(hours=2)
    assert student.submit(second, {"p": "1"}, 409)["code"] == "closed"


def test_a_repeated_key_returns_the_first_submission_and_refuses_other_answers(school, teacher):
    item, key = teacher.start(school.assignment(), student="student"), {"Idempotency-Key": "k-1"}
    first = teacher.submit(item, right(item), **key)
    assert teacher.submit(item, right(item), **key) == first
    assert teacher.submit(item, {"next.w": "1"}, 409, **key)["code"] == "key_reused"
    assert (
        "Idempotency-Key"
        in teacher.submit(item, right(item), 400, **{"Idempotency-Key": "k" * 256})["fields"]
    )
    assert Submission.objects.count() == AuditRecord.objects.filter(text__startswith="Submitted").count() == 1


def test_choices_go_both_ways_under_the_students_own_ids(school, student):
    item = student.start(school.assignment(specs.CHOICE))
    options = {option["text"]: option["id"] for option in item["parts"][0]["fields"][0]["options"]}
    assert not {"right", "uphill", "zero"} & set(options.values())
    student.submit(item, {"way": "right"}, 400)
    submission = graded(student, item, {"way": options["Against the gradient"]})
    assert (submission["score"], submission["answers"]) == (1, {"way": options["Against the gradient"]})


def test_a_parameter_that_the_page_does_not_show_stays_out(school, student):
    source = specs.product("secret").replace("prompt:", "  secret: a*b\nprompt:")
    assert student.start(school.assignment(source))["parameters"].keys() == {"a", "b"}


def test_hidden_marks_reach_staff_but_not_the_student_or_whoever_only_acts_for_them(school, student, teacher):
    assignment, acting = school.assignment(feedback="on_release"), Api.limited(school.teacher, Scope.ACT)
    item = student.start(assignment)
    submission = graded(student, item, right(item))
    address = f"submissions/{submission['id']}/"

    students_views = [submission, acting.get(address), teacher.get(address), *teacher.list("submissions/")]
    address += "?view=staff"
    students_views += [student.get(address), acting.get(address), *acting.list("submissions/?view=staff")]
    for seen in [*students_views, *student.list("submissions/"), *acting.list("submissions/")]:
        assert (seen["state"], seen["released"], {"score", "fields"} & seen.keys()) == (
            "graded",
            False,
            set(),
        )
    resumed = teacher.post(f"assignments/{assignment.pk}/attempts/", {"student": "student"})
    for seen in [resumed, *student.list("attempts/"), acting.get(f"attempts/{resumed['id']}/")]:
        assert seen["points"] is None
    assert teacher.get(address)["score"] == Api.of(school.assistant).get(address)["score"] == 1
    assert teacher.list("submissions/?view=staff")[0]["score"] == 1
    points = f"attempts/{resumed['id']}/points/"
    assert teacher.get(points) == {
        "points": 10,
        "max_points": 10,
        "items": {item["item"]: 10},
        "sittings": [10],
    }
    assert student.get(points, 409)["code"] == acting.get(points, 409)["code"] == "not_released"


def test_what_gives_the_key_away_waits_until_solutions_are_open(school, student):
    item = student.start(school.assignment(tries=2))
    reveals = [graded(student, item, {"next.w": text})["fields"]["next.w"]["reveal"] for text in ("98", "99")]
    assert [bool(each) for each in reveals] == [False, True]


def test_a_student_sees_no_classmate_no_question_file_and_no_access_code(school, student):
    assignment, draft = school.assignment(access_code="open sesame"), school.assignment(published=False)
    classmate = Api.of(school.classmate)
    item = classmate.start(assignment, access_code="Open Sesame")
    submission = classmate.submit(item, right(item))
    for path in [
        f"courses/{school.course.pk}/members/",
        f"assignments/{assignment.pk}/results/",
        f"assignments/{draft.pk}/",
        f"questions/{assignment.items.get().version.question_id}/",
        f"submissions/{submission['id']}/",
    ]:
        student.get(path, 404)
    assert student.list("attempts/") == student.list("submissions/") == student.list("results/changes/") == []
    student.submit(item, right(item), 404)
    [shown] = student.list("assignments/")
    assert not {"access_code", "items"} & shown.keys()
    assert "access_code" in student.post(f"assignments/{assignment.pk}/attempts/", status=400)["fields"]


def test_a_paper_dealt_for_printing_stays_unseen(school, student):
    attempt = attempt_with_variants(school.assignment(mode="exam"), school.student)
    student.get(f"attempts/{attempt.pk}/", 404)
    for part in ("", "solution/", "plot/"):
        student.get(f"attempt-items/{attempt.items.get().pk}/{part}", 404)


def test_acting_for_a_student_is_audited(school):
    api = Api.limited(school.teacher, Scope.ACT)
    item = api.start(school.assignment(), student="STUDENT")
    api.submit(item, right(item))
    records = school.student.audit_records.filter(
        text__contains="API token “Portal”", actor=school.teacher.user
    )
    assert sorted(record.text.split()[0] for record in records) == ["Started", "Submitted"]


@pytest.mark.parametrize(("role", "status"), [("assistant", 403), ("classmate", 403), ("outsider", 404)])
def test_only_a_teacher_of_the_course_acts_for_its_students(school, role, status):
    assignment, api = school.assignment(), Api.of(getattr(school, role))
    api.post(f"assignments/{assignment.pk}/attempts/", {"student": "student"}, status)
    api.submit({"id": school.start(assignment)[0].pk}, {"grad.w": "w"}, 404)


def test_nobody_acts_for_staff_a_stranger_or_a_dropped_student(school, teacher):
    assignment = school.assignment()
    item = teacher.start(assignment, student="student")
    school.student.dropped = True
    change_member(school.teacher.user, school.student)
    for name in ("assistant", "outsider", "student", "nobody"):
        assert (
            "student"
            in teacher.post(f"assignments/{assignment.pk}/attempts/", {"student": name}, 400)["fields"]
        )
    teacher.submit(item, right(item), 404)


def test_an_exam_has_no_hints_and_hands_in_its_drafts(school, student, teacher):
    source = specs.product().replace("ask: number,", "ask: number, hints: [Multiply],")
    question = school.question(source)
    assert student.start(school.assignment(question))["parts"][0]["hints"][-1] == "Multiply"
    exam = school.assignment(question, mode="exam", time_limit=30)
    assert student.get(f"assignments/{exam.pk}/standing/")["attempt"] is None
    attempt = student.post(f"assignments/{exam.pk}/attempts/")
    [item] = attempt["items"]
    assert item["parts"][0]["hints"] == []

    address, product = (
        f"attempt-items/{item['id']}/",
        int(item["parameters"]["a"]) * int(item["parameters"]["b"]),
    )
    student.post(f"{address}draft/", {"answers": {"p": product}})
    assert student.post(f"{address}draft/", {"answers": {"p": "7e"}})["readings"]["p"]["problem"]
    assert (student.get(address)["answers"], student.get(address)["unsubmitted"]) == ({"p": "7e"}, True)
    assert student.post(f"attempts/{attempt['id']}/hand-in/")["open"] is False
    work()
    assert teacher.get(f"attempts/{attempt['id']}/points/")["points"] == 0
    [waiting] = teacher.get("submissions/?awaiting_staff=true")["results"]
    assert (waiting["answers"], waiting["last_readable"]) == ({"p": "7e"}, {"p": str(product)})
    teacher.post(f"attempts/{attempt['id']}/reopen/")
    assert student.get(f"attempts/{attempt['id']}/")["open"] is True


def test_the_solution_and_the_true_path_wait_for_the_student_whoever_asks(school, student, teacher):
    item = student.start(school.assignment())
    address = f"attempt-items/{item['id']}/"
    graded(student, item, specs.update_answers(item["parameters"], sign=1))
    for api in (student, teacher):
        assert api.get(f"{address}solution/", 409)["code"] == "not_released"
        assert api.get(f"{address}plot/")["plot"]["true_path"] == []
    graded(student, item, right(item))
    assert Fraction(student.get(f"{address}solution/")["key"]["next.w"]) == Fraction(right(item)["next.w"])
    assert student.get(f"{address}plot/")["plot"]["true_path"] != []


def test_practice_deals_again_and_is_shut_while_its_student_sits_an_exam(school, student):
    attempt = student.post(f"assignments/{school.assignment(mode='practice').pk}/attempts/")
    item = student.post(f"attempts/{attempt['id']}/items/", status=201)
    assert item["parameters"] != attempt["items"][0]["parameters"]
    submission = graded(student, item, right(item))
    student.start(school.assignment(specs.CHOICE, mode="exam"))
    for path in (
        f"attempts/{attempt['id']}/",
        f"attempt-items/{item['id']}/solution/",
        f"submissions/{submission['id']}/",
    ):
        assert student.get(path, 409)["code"] == "sitting_exam"
    assert student.list("submissions/") == []


def test_only_a_preview_can_be_thrown_away(school, teacher, student):
    start = f"assignments/{school.assignment(specs.CHOICE).pk}/attempts/"
    teacher.delete(f"attempts/{teacher.post(start)['id']}/")
    real = student.post(start)
    for api in (student, teacher):
        api.delete(f"attempts/{real['id']}/", 403)


def test_a_reported_problem_reaches_staff(school, student, assistant):
    item = student.start(school.assignment(specs.CHOICE))
    student.post(f"attempt-items/{item['id']}/problems/", {"text": "Two look right"}, 201)
    [problem] = assistant.list("problems/?resolved=false")
    assert (problem["item"], problem["text"]) == (item["id"], "Two look right")
    assistant.patch(f"problems/{problem['id']}/", {"resolved": True})
    assert assistant.list("problems/?resolved=false") == []


def test_a_token_that_only_acts_cannot_read_an_unopened_exam_as_its_teachers_preview(school, teacher, clock):
    exam = school.assignment(specs.CHOICE, mode="exam", opens_at=clock.now + timedelta(days=1))
    acting, start = Api.limited(school.teacher, Scope.ACT), f"assignments/{exam.pk}/attempts/"
    assert acting.post(start, {"student": "student"}, 409)["code"] == "not_open"
    for body in ({}, {"student": "teacher"}):
        assert "student" in acting.post(start, body, 400)["fields"]
    acting.get(f"attempts/{teacher.post(start)['id']}/", 404)
