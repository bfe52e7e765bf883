"""What a teacher does in the admin, a program does here."""

import csv
from datetime import timedelta

from django.core.files.uploadedfile import SimpleUploadedFile

from gradeserver.api.models import Scope
from questions import engine, sets
from questions.models import Bank
from questions.versions.publishing import add_question
from tests.gradeserver.api.calling import Api
from tests.support import specs
from tests.support.answering import answer, half_right, right
from tests.support.school import make_user, work


def points(api, assignment):
    return {each["student"]: each["points"] for each in api.list(f"assignments/{assignment.pk}/results/")}


def test_only_an_administrator_or_an_invited_teacher_creates_a_course(school, student, assistant):
    administrator = Api.of(make_user("root", is_superuser=True))
    course = administrator.post("courses/", {"title": "Optimisation", "time_zone": "Asia/Kolkata"}, 201)
    [member] = administrator.list(f"courses/{course['id']}/members/")
    assert (member["username"], member["role"]) == ("root", "teacher")
    assert "time_zone" in administrator.patch(f"courses/{course['id']}/", {"time_zone": "IST"}, 400)["fields"]
    for api in (student, assistant):
        api.post("courses/", {"title": "Mine"}, 403)


def test_a_member_is_added_put_in_a_section_and_dropped(school, teacher):
    course = f"courses/{school.course.pk}"
    section = teacher.post(f"{course}/sections/", {"name": "Mondays"})
    details = {
        "given_name": "José",
        "family_name": "Sample",
        "student_id": "00123",
        "sections": [section["id"]],
    }
    member = teacher.post(f"{course}/members/", {"username": "new", "role": "student", **details}, 201)
    assert (member["name"], member["student_id"]) == ("José Sample", "00123")
    assert teacher.list(f"{course}/members/?section={section['id']}") == [member]
    assert teacher.list(f"{course}/members/?username=NEW") == [member]
    teacher.patch(f"members/{member['id']}/", {"dropped": True})
    assert teacher.list(f"{course}/members/?username=new") == []
    assert [each["id"] for each in teacher.list(f"{course}/members/?dropped=true")] == [member["id"]]


def test_a_class_list_is_previewed_imported_and_unchanged_the_second_time(school, teacher):
    def upload(query="", **form):
        file = SimpleUploadedFile(
            "class.csv", "\ufeffUsername,First name,Last name\njose,José,Sample\n".encode()
        )
        return teacher.client.post(
            f"/api/v1/courses/{school.course.pk}/roster/{query}", {"file": file, **form}
        )

    assert upload("?dry_run=true").status_code == 400
    reports = [upload(dry_run="true").json(), upload().json(), upload().json()]
    assert [(each["added"], each["unchanged"], each["problems"]) for each in reports] == [
        (1, 0, []),
        (1, 0, []),
        (0, 1, []),
    ]
    assert [each["saved"] for each in reports] == [False, True, True]
    twice = SimpleUploadedFile("class.csv", b"Username,Student ID\nann,1\nbob,1\n")
    assert upload(file=twice).json()["saved"] is False
    assert teacher.list(f"courses/{school.course.pk}/members/?username=jose")[0]["name"] == "José Sample"


def test_a_question_keeps_its_file_in_order_and_is_prepared_by_a_worker(school, teacher):
    spec = engine.read_spec(specs.UPDATE)
    question = teacher.post("questions/", {"spec": spec}, 201)
    body = {"course": str(school.course.pk), "title": "Early", "published": True}
    assignment = teacher.post("assignments/", {**body, "items": [{"question": question["id"]}]}, 201)
    assert (question["state"], assignment["items"][0]["points"], assignment["items"][0]["tries"]) == (
        "preparing",
        1,
        3,
    )
    start = f"assignments/{assignment['id']}/attempts/"
    assert teacher.post(start, {"student": "student"}, 409)["code"] == "preparing"
    work()
    stored = teacher.get(f"questions/{question['id']}/")
    assert (stored["state"], stored["spec"]) == ("ready", spec)
    assert list(stored["spec"]["parameters"]) == ["w0", "x", "y", "eta"]
    assert [len(teacher.list(f"questions/?topic={topic}")) for topic in ("update-rule", "update")] == [1, 0]
    teacher.post(start, {"student": "student"}, 201)


def test_a_faulty_question_is_refused_by_its_key(teacher):
    spec = engine.read_spec(specs.UPDATE)
    spec["parts"][1]["ask"] = "updat"
    assert teacher.post("questions/", {"spec": spec}, 400)["fields"].keys() == {"spec.parts.1.ask"}
    assert teacher.post("questions/", {"spec": "slug: x"}, 400)["fields"].keys() == {"spec"}


def test_a_preview_gives_the_key_and_marks_a_trial_but_not_for_a_student(teacher, student):
    body = {"spec": engine.read_spec(specs.product())}
    preview = teacher.post("previews/", body)
    product = int(preview["sheet"]["parameters"]["a"]) * int(preview["sheet"]["parameters"]["b"])
    assert preview["key"] == {"p": str(product)}
    assert teacher.post("previews/", {**body, "answers": {"p": product}})["score"] == 1
    student.post("previews/", body, 403)


def test_a_teachers_rule_is_marked_and_its_fault_is_named_by_its_line(teacher):
    optimizer = {"rule": ["z = w - lr*g", "w = max(0, z)"], "lr": 0.75}
    parts = [{"name": "p", "ask": "trace", "columns": ["z", "weights"]}]
    spec = {"slug": "s", "title": "T", "prompt": "Go.", "loss": "w^2", "weights": {"w": 2}}
    spec |= {"optimizer": optimizer, "parts": parts}
    preview = teacher.post("previews/", {"spec": spec, "answers": {"p.1.z_w": "-1", "p.1.w": "-1"}})
    assert (preview["key"], preview["score"]) == ({"p.1.z_w": "-1", "p.1.w": "0"}, 0.5)
    optimizer["rule"][1] = "w = max(0, y)"
    assert teacher.post("questions/", {"spec": spec}, 400)["fields"].keys() == {"spec.optimizer.rule.1"}


def test_a_bank_is_private_until_shared(school, teacher, outsider):
    question = school.question()
    outsider.get(f"questions/{question.pk}/", 404)
    theirs = {
        "course": str(school.outsider.course_id),
        "title": "x",
        "items": [{"question": str(question.pk)}],
    }
    assert outsider.post("assignments/", theirs, 400)["fields"].keys() == {"items.0.question"}
    teacher.post(f"banks/{question.bank_id}/share/", {"username": "student"}, 400)
    teacher.post(f"banks/{question.bank_id}/share/", {"username": "Outsider"})
    outsider.post("assignments/", theirs)
    assert teacher.post(f"banks/{question.bank_id}/unshare/", {"username": "outsider"})["editors"] == [
        "teacher"
    ]


def test_a_shipped_question_is_copied_or_assigned_in_a_set_but_never_edited(school, teacher):
    shipped = Bank.objects.create(name="Shipped", shipped=True)
    chosen = min(sets.ready_made_sets().values(), key=lambda each: len(each.questions))
    for entry in chosen.questions:
        question = add_question(shipped, specs.CHOICE.replace("which-way", entry.slug), None)
    spec = {"spec": engine.read_spec(specs.product())}
    teacher.post(f"questions/{question.pk}/versions/", spec, 403)
    copy = teacher.post(f"questions/{question.pk}/copy/")
    assert teacher.post(f"questions/{copy['id']}/versions/", spec, 201)["number"] == 2
    assert chosen.slug in [each["slug"] for each in teacher.list("sets/")]
    assignment = teacher.post(f"courses/{school.course.pk}/assign-set/", {"set": chosen.slug})
    assert (assignment["title"], len(assignment["items"])) == (chosen.title, len(chosen.questions))


def test_results_hold_every_student_started_or_not(school, teacher):
    assignment = school.assignment()
    [item] = school.start(assignment)
    answer(item, half_right(item))
    answer(item, right(item), graded=False)
    results = teacher.list(f"assignments/{assignment.pk}/results/")
    assert [(each["student"], each["points"], each["max_points"], each["pending"]) for each in results] == [
        ("student", 5, 10, 1),
        ("classmate", None, 10, 0),
    ]
    assert results[0]["member"] == str(school.student.pk)


def test_totals_follow_points_dates_extensions_overrides_and_excusing(school, teacher, assistant, clock):
    assignment = school.assignment()
    [item] = school.start(assignment)
    answer(item, half_right(item))
    address, member = f"assignments/{assignment.pk}/", {"member": str(school.student.pk)}
    yesterday = (clock.now - timedelta(days=1)).isoformat()

    def total():
        return points(teacher, assignment)["student"]

    teacher.patch(f"assignment-items/{item.item_id}/", {"points": 20})
    assert total() == 10
    teacher.patch(address, {"due_at": yesterday, "late_credit": 80})
    assert total() == 8
    extension = assistant.post(f"{address}extensions/", {**member, "days": 2}, 201)
    assert total() == 10
    assistant.delete(f"extensions/{extension['id']}/")
    assert total() == 8
    assistant.post(f"{address}overrides/", {**member, "points": 12.5, "reason": "Seen on paper"}, 201)
    assert total() == 12.5
    assistant.post(f"{address}excuse/", member)
    assert total() is None
    trail = teacher.list(f"courses/{school.course.pk}/audit/?member={school.student.pk}")
    assert [each["actor"] for each in trail] == ["teacher"] + ["assistant"] * 4


def test_a_refused_change_leaves_the_assignment_as_it_was(school, teacher):
    address = f"assignments/{school.assignment().pk}/"
    before = teacher.get(address)
    times = {"title": "New", "opens_at": "2030-01-02T00:00:00Z", "due_at": "2030-01-01T00:00:00Z"}
    assert teacher.patch(address, times, 400)["fields"].keys() == {"due_at"}
    assert teacher.patch(address, {"due_at": "9999-12-31T00:00:00Z"}, 400)["fields"].keys() == {"due_at"}
    assert teacher.get(address) == before


def test_a_group_deals_only_its_pick(school, teacher, student):
    assignment = school.assignment(specs.CHOICE)
    group = teacher.post(f"assignments/{assignment.pk}/groups/", {"name": "Either", "pick": 1})
    body = {"question": str(school.question(specs.EXPLAIN).pk), "group": group["id"]}
    added = [teacher.post(f"assignments/{assignment.pk}/items/", body) for _ in range(3)]
    teacher.delete(f"assignment-items/{added[0]['id']}/")
    assert len(student.post(f"assignments/{assignment.pk}/attempts/")["items"]) == 2
    assert teacher.delete(f"assignments/{assignment.pk}/", 409)["code"] == "in_use"


def test_a_regrade_is_previewed_applied_and_undone(school, teacher):
    question = school.question(specs.product("a+b"))
    assignment = school.assignment(question)
    for member, worked_out in [(school.student, int.__mul__), (school.classmate, int.__add__)]:
        [item] = school.start(assignment, member)
        answer(item, {"p": str(worked_out(*map(int, item.variant.parameters.values())))})
    teacher.post(f"questions/{question.pk}/versions/", {"spec": engine.read_spec(specs.product())})
    regrade = teacher.post(f"assignments/{assignment.pk}/regrades/", {"question": str(question.pk)}, 201)
    address = f"regrades/{regrade['id']}/"

    def settled():
        work()
        return teacher.get(address)["state"], points(teacher, assignment)

    assert teacher.post(f"{address}apply/", status=409)["code"] == "wrong_state"
    assert settled() == ("previewed", {"student": 0, "classmate": 10})
    assert [teacher.get(address)[name] for name in ("raised", "lowered", "unchanged")] == [1, 1, 0]
    assert [each["after"] for each in teacher.list(f"{address}changes/")] == [10, 0]
    assert teacher.post(f"{address}apply/")["state"] == "applying"
    assert settled() == ("applied", {"student": 10, "classmate": 10})
    teacher.post(f"{address}undo/")
    assert settled() == ("undone", {"student": 0, "classmate": 10})


def test_an_explanation_waits_for_staff_to_mark_it(school, assistant, student):
    assignment = school.assignment(specs.EXPLAIN, points=3)
    answer(school.start(assignment)[0], {"why": "So that errors can't cancel."})
    assert student.list("submissions/?awaiting_staff=true") == []
    [waiting] = assistant.list("submissions/?awaiting_staff=true")
    assistant.post(
        f"submissions/{waiting['id']}/marks/", {"field": "why", "credit": 1 / 3, "comment": "One of three"}
    )
    assert points(assistant, assignment)["student"] == 1
    assert student.get(f"submissions/{waiting['id']}/")["fields"]["why"]["message"] == "One of three"


def test_the_feed_gives_each_change_since_its_cursor(school, teacher):
    assignment = school.assignment()
    items = [
        school.start(assignment, member)[0] for member in (school.student, school.classmate, school.teacher)
    ]
    assert [each["student"] for each in teacher.list("results/changes/?limit=1")] == ["student", "classmate"]
    cursor = teacher.get("results/changes/")["cursor"]
    assert teacher.get(f"results/changes/?cursor={cursor}") == {"results": [], "next": None, "cursor": cursor}
    answer(items[0], right(items[0]))
    [change] = teacher.list(f"results/changes/?cursor={cursor}")
    assert (change["student"], change["points"], change["revision"]) == ("student", 10, 2)


def test_statistics_the_gradebook_and_an_export_agree(school):
    assignment, reader = school.assignment(), Api.limited(school.teacher, Scope.READ)
    [item] = school.start(assignment)
    answer(item, half_right(item))
    [statistics] = reader.list(f"assignments/{assignment.pk}/statistics/")
    assert (statistics["mean_score"], statistics["mistakes"][0]["code"]) == (0.5, "ascent")
    assert [row["points"] for row in reader.list(f"courses/{school.course.pk}/gradebook/")] == [5, None]
    export = reader.post(f"courses/{school.course.pk}/exports/", status=201)
    reader.get(f"exports/{export['id']}/file/", 409)
    work()
    file = reader.send("GET", f"exports/{export['id']}/file/", Accept="text/csv")
    assert "5" in next(row for row in csv.reader(file.getvalue().decode().splitlines()) if "student" in row)


def test_a_course_is_copied_with_its_dates_moved(school, teacher):
    school.assignment(specs.CHOICE, due_at="2030-01-09T18:00:00Z")
    copy = teacher.post(f"courses/{school.course.pk}/copy/", {"title": "Next term", "days": 182}, 201)
    [assignment] = teacher.list(f"assignments/?course={copy['id']}")
    assert (assignment["published"], assignment["due_at"]) == (False, "2030-07-10T17:00:00Z")


def test_a_student_is_erased_only_when_named(school, teacher, student):
    member = f"members/{school.student.pk}/"
    assert teacher.get(f"{member}data/")["username"] == "student"
    teacher.post(f"{member}erase/", {"username": "classmate"}, 400)
    assert teacher.post(f"{member}erase/", {"username": "student"}) == {"account_removed": True}
    student.get("courses/", 401)


def test_the_join_link_is_switched_on_and_off(school, teacher, client):
    address = f"courses/{school.course.pk}/join-link/"
    url = teacher.post(address)["url"]
    assert client.get(url).status_code == 200
    assert teacher.delete(address, 200) == teacher.get(address) == {"url": None}
    assert client.get(url).status_code == 404


def test_a_sign_in_link_is_made_only_by_a_token_with_all_of_a_teachers_rights(school, teacher, client):
    address = f"members/{school.student.pk}/sign-in-link/"
    Api.limited(school.teacher, *Scope).post(address, status=403)
    teacher.post(f"members/{school.teacher.pk}/sign-in-link/", status=403)
    assert 'type="password"' in client.get(teacher.post(address, status=201)["url"], follow=True).text


def test_an_assistant_gives_extra_time_and_changes_nothing_else_about_a_member(school, assistant):
    member = f"members/{school.student.pk}/"
    assert assistant.patch(member, {"time_factor": 1.5})["time_factor"] == 1.5
    assistant.patch(member, {"time_factor": 1.5, "role": "teacher"}, 403)
