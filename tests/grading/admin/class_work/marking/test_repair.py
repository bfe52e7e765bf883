import pytest

from grading.attempts.problem_reports import report_problem
from grading.courses.people.members import add_member
from grading.models import Attempt, Membership, ProblemReport, Regrade
from grading.regrades.actions import preview_regrade
from questions.versions.banks import create_bank
from questions.versions.publishing import add_version
from tests.gradeserver.api.calling import Api
from tests.grading.conftest import Staff
from tests.support import specs
from tests.support.answering import answer, points
from tests.support.school import make_user, work


@pytest.fixture
def answered(school):
    """The key adds where it should multiply. The student multiplied, and the classmate added."""
    assignment = school.assignment(specs.product("a+b"))
    [rises], [falls] = school.start(assignment), school.start(assignment, school.classmate)
    for item, combine in [(rises, int.__mul__), (falls, int.__add__)]:
        answer(item, {"p": str(combine(*map(int, item.variant.parameters.values())))})
    return rises, falls


def preview(school, teacher, item, source):
    add_version(item.item.version.question, source, school.teacher.user)
    work()
    page = teacher.post("regrade_begin", item.item)
    return Regrade.objects.last(), page


def test_a_regrade_is_previewed_then_applied_lowering_nobody_then_undone(school, teacher, answered):
    regrade, waiting = preview(school, teacher, answered[0], specs.product())
    assert "data-refresh" in waiting.text

    page = teacher.get("regrade_change", regrade)
    changes = [(str(change.attempt.member), difference) for change, difference in page.context["changes"]]
    assert changes == [("classmate", -10), ("student", 10)]
    assert "data-refresh" not in page.text
    assert list(map(points, answered)) == [0, 10]

    teacher.post("regrade_change", regrade, apply="")
    assert list(map(points, answered)) == [10, 10]
    assert "Only a regrade that has been previewed" in teacher.post("regrade_change", regrade, apply="").text
    teacher.post("regrade_change", regrade, undo="")
    assert list(map(points, answered)) == [0, 10]


def test_another_teacher_s_question_is_corrected_in_a_copy_of_the_version_assigned(school, teacher, answered):
    item, theirs = answered[0].item, answered[0].item.version.question
    theirs.bank = create_bank("Theirs", school.outsider.user)
    theirs.save()
    add_version(theirs, specs.CHOICE, school.outsider.user)

    copy = teacher.post("regrade_begin", item, correct="").context["question"]
    assert (copy.bank.editors.get(), copy.version.source) == (school.teacher.user, specs.product("a+b"))
    add_version(copy, specs.product(), school.teacher.user)
    assert "Regrade it" in teacher.post("regrade_begin", item, correct="").text
    teacher.post("regrade_begin", item)
    teacher.post("regrade_change", Regrade.objects.get(), apply="")
    assert list(map(points, answered)) == [10, 10]


def test_a_co_teacher_who_was_never_invited_corrects_a_question_and_regrades(school, answered):
    member = add_member(school.teacher.user, school.course, make_user("colleague").username, "teacher")
    colleague, item = Staff(member), answered[0].item

    editor = colleague.post("regrade_begin", item, correct="")
    colleague.client.post(editor.request["PATH_INFO"], {"source": specs.product(), "button": "save"})
    work()
    colleague.post("regrade_begin", item)
    colleague.post("regrade_change", Regrade.objects.get(), apply="")

    assert list(map(points, answered)) == [10, 10]
    assert Staff(school.assistant).client.post("/admin/questions/bank/add/", {"name": "A"}).status_code == 403


def test_marks_fall_only_when_the_box_is_ticked(school, teacher, answered):
    regrade, _ = preview(school, teacher, answered[0], specs.product())
    teacher.post("regrade_change", regrade, apply="", allow_lower="on")
    assert list(map(points, answered)) == [10, 0]


def test_a_correction_that_cannot_be_regraded_offers_full_marks_or_dropping(school, teacher, answered):
    item = answered[0]
    _, page = preview(school, teacher, item, specs.product().replace("name: p,", "name: q,"))
    assert 'value="full_marks"' in page.text
    assert 'value="dropped"' in page.text

    for repair, totals in [
        ("full_marks", [(10, 10)] * 2),
        ("dropped", [(0, 0)] * 2),
        ("", [(0, 10), (10, 10)]),
    ]:
        teacher.post("regrade_begin", item.item, repair=repair)
        assert list(Attempt.objects.order_by("pk").values_list("points", "max_points")) == totals
    assert "Choose full_marks or dropped" in teacher.post("regrade_begin", item.item, repair="burn").text


def test_a_problem_report_shows_the_student_s_own_numbers_and_can_be_resolved(teacher, answered):
    report = report_problem(answered[0], "The key <b>adds</b>.")
    a, b = (answered[0].variant.parameters[name] for name in "ab")

    page = teacher.get("problemreport_change", report).text
    assert f"{a} \\times {b}" in page
    assert "The key &lt;b&gt;adds" in page

    remaining = teacher.post("problemreport_change", report, resolve="").context["cl"].result_list
    assert (list(remaining), ProblemReport.objects.get().resolved) == ([], True)


@pytest.mark.parametrize(
    ("data", "second"), [({}, "too high, but not lowered"), ({"allow_lower": "on"}, "fell")]
)
def test_an_applied_regrade_speaks_of_what_happened(school, teacher, answered, data, second):
    regrade, _ = preview(school, teacher, answered[0], specs.product())
    assert "1 would rise, 1 would fall" in teacher.get("regrade_changelist").text
    teacher.post("regrade_change", regrade, apply="", **data)
    assert "would" not in teacher.get("regrade_change", regrade).text
    assert f"1 rose, 1 {second}" in teacher.get("regrade_changelist").text
    assert "can&#x27;t be discarded" in teacher.post("regrade_change", regrade, discard="").text


def test_a_discarded_preview_changes_nothing_and_leaves_the_home_page(school, teacher, answered):
    regrade, _ = preview(school, teacher, answered[0], specs.product())
    assert "ready to apply" in teacher.client.get("/admin/").text

    assert "was discarded" in teacher.post("regrade_change", regrade, discard="").text

    assert "ready to apply" not in teacher.client.get("/admin/").text
    assert "Only a regrade that has been previewed" in teacher.post("regrade_change", regrade, apply="").text
    assert list(map(points, answered)) == [0, 10]


def test_a_preview_discarded_before_a_worker_reaches_it_stays_discarded(school, answered):
    item, api = answered[0].item, Api.of(school.teacher)
    regrade = preview_regrade(item.assignment, item.version.question)
    api.post(f"regrades/{regrade.pk}/discard/")
    work()
    assert api.get(f"regrades/{regrade.pk}/")["state"] == "discarded"


def test_a_preview_leaves_out_dropped_students_whose_work_is_still_regraded(school, teacher, answered):
    Membership.objects.filter(pk=school.student.pk).update(dropped=True)
    regrade, _ = preview(school, teacher, answered[0], specs.product())
    assert (regrade.raised, regrade.lowered, regrade.changes.count()) == (0, 1, 1)
    teacher.post("regrade_change", regrade, apply="")
    assert points(answered[0]) == 10
