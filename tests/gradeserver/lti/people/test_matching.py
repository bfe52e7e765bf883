"""Nobody becomes two people, and no launch takes over an account."""

import pytest

from gradeserver.accounts.models import User
from gradeserver.accounts.passwords import ownership
from grading.courses.people.members import add_member, change_member
from grading.courses.roster.importing import import_roster
from tests.gradeserver.lti.conftest import on_canvas
from tests.gradeserver.lti.visitor import Visitor
from tests.support.school import PASSWORD


@pytest.fixture
def listed(linked):
    """On the class list, with an account that nobody has opened."""
    details = {
        "given_name": "José",
        "family_name": "Sample",
        "email": "jose@example.test",
        "student_id": "00123",
    }
    return add_member(linked.school.teacher.user, linked.school.course, "jose", "student", **details)


def add_elsewhere(school, username, **details):
    return add_member(
        school.outsider.user, school.outsider.course, username, "student", confirmed=True, **details
    )


def visit_elsewhere(linked, sub, **details):
    """From a second course of the same LMS, which the outsider teaches."""
    lms = linked.lms
    lms.context_id, activity = "course-2", lms.add_activity(custom={"assignment": "all"})
    teacher = Visitor(lms, lms.add("other instructor", "Instructor"))
    if not linked.school.outsider.course.lms_courses.exists():
        teacher.link_course(activity, "outsider", linked.school.outsider.course)
    visitor = Visitor(lms, lms.add(sub, **details)).launch(activity)
    lms.context_id = "course-1"
    return visitor


def confirm(linked, sub):
    participant = linked.lms_course.participants.get(sub=sub)
    linked.teacher.post(linked.admin("people"), {"same": f"{participant.pk}:{participant.member_id}"})


def rematch(linked, sub, member):
    participant = linked.lms_course.participants.get(sub=sub)
    linked.teacher.post(linked.admin(f"people/{participant.pk}"), {"member": member.pk if member else ""})


@on_canvas
def test_a_student_id_claims_an_unused_entry(linked, listed):
    before = linked.school.course.members.count()
    assert linked.visit("s1", student_id="00123").user == listed.user
    assert linked.school.course.members.count() == before


@pytest.mark.parametrize(
    ("details", "claims"),
    [
        ({"name": "Kim Other"}, False),
        ({"name": "José Sample", "email": "kim@example.test"}, False),
        ({"name": "Pepe Sample", "email": "JOSE@example.test"}, True),
        ({"name": "Jose Luis Sample"}, True),
    ],
)
@on_canvas
def test_a_student_id_claims_nothing_that_a_name_or_email_contradicts(linked, listed, details, claims):
    linked.visit("s1", student_id="00123", **details)
    participant = linked.lms_course.participants.get(sub="s1")
    assert (participant.member, participant.confirmed) == (listed, claims)


def test_a_class_list_imported_later_finds_those_who_have_launched(linked):
    by_id, by_email = (
        linked.visit("s1", student_id="00123").user,
        linked.visit("s2", email="b@example.test").user,
    )
    course, before = linked.school.course, linked.school.course.members.count()
    rows = b"Username,Name,Student ID,Email\nada,Ada Sample,00123,\nbo,Bo Sample,456,b@example.test\n"
    import_roster(linked.school.teacher.user, course, rows)
    assert course.members.count() == before
    assert (course.members.get(given_name="Ada").user, course.members.get(student_id="456").user) == (
        by_id,
        by_email,
    )


@on_canvas
def test_a_student_id_claims_nothing_in_another_course(linked):
    elsewhere = add_elsewhere(linked.school, "ada", student_id="9", email="ada@example.test")
    assert linked.visit("s1", student_id="9", email="ada@example.test").user not in (elsewhere.user, None)


@on_canvas
def test_a_student_id_never_claims_a_member_of_staff(linked):
    helper = add_member(
        linked.school.teacher.user, linked.school.course, "helper", "assistant", student_id="9"
    )
    assert linked.visit("s1", student_id="9").user != helper.user
    assert linked.member("s1").role == "student"


@pytest.mark.parametrize("clue", [{"email": "JOSE@example.test"}, {"name": "Sample, JOSÉ"}])
def test_a_name_or_email_takes_the_teachers_word(linked, listed, clue):
    before = linked.school.course.members.count()
    student = linked.visit("s1", **clue)
    assert student.user is None
    assert student.send(afresh="").user is None
    assert "1 person can’t get in" in linked.teacher.launch(linked.activity).text

    confirm(linked, "s1")
    assert student.launch(linked.activity).user == listed.user
    assert linked.school.course.members.count() == before


def test_a_namesake_is_added_as_a_new_member(linked, listed):
    student = linked.visit("s1", name="José Sample")
    rematch(linked, "s1", None)
    assert student.launch(linked.activity).user not in (listed.user, None)


@on_canvas
def test_an_account_in_use_needs_its_password_once(linked):
    member = linked.school.add_student("ada", student_id="7")
    student = linked.visit("s1", student_id="7")
    assert student.user is None
    assert student.sign_in("ada", "a wrong guess").user is None
    assert "isn&#x27;t in this course" in student.sign_in("outsider").text
    assert student.sign_in("ada").path == f"/assignments/{linked.assignment.pk}/"
    assert linked.visit("s1").user == member.user


def test_a_teachers_word_does_not_open_an_account_in_use(linked):
    student = linked.visit("s1")
    rematch(linked, "s1", linked.school.classmate)
    assert linked.member("s1") == linked.school.classmate
    assert "Sign in once" in student.launch(linked.activity).text
    assert linked.visit("s1").user is None


@on_canvas
def test_a_second_person_with_the_same_id_waits_and_the_teacher_can_put_it_right(linked, listed):
    impostor, owner = linked.visit("s1", student_id="00123"), linked.visit("s2", student_id="00123")
    assert owner.user is None
    rematch(linked, "s2", listed)
    assert linked.member("s2") == listed
    assert impostor.launch(linked.activity).user is None


def test_a_double_is_dropped_when_the_teacher_finds_the_real_entry(linked, listed):
    student = linked.visit("s1", name="Pepe")
    double = linked.member("s1")
    rematch(linked, "s1", listed)
    double.refresh_from_db()
    assert double.dropped
    assert student.launch(linked.activity).user == listed.user


@on_canvas
def test_an_unopened_account_on_two_class_lists_is_left_alone(linked, listed):
    elsewhere = add_elsewhere(linked.school, "jose")
    user = linked.visit("s1", student_id="00123").user
    assert linked.member("s1") == listed
    assert user not in (elsewhere.user, None)
    assert [each.course for each in user.memberships.all()] == [linked.school.course]


@on_canvas
def test_a_claimed_account_does_not_open_a_course_that_adds_it_later(linked, listed):
    linked.visit("s1", student_id="00123")
    later = add_elsewhere(linked.school, "jose", student_id="00123")
    assert not linked.visit("s1").user.memberships.usable().filter(pk=later.pk).exists()

    # Nor does being in that LMS course under another student ID.
    assert not visit_elsewhere(linked, "s1", student_id="5").user.memberships.filter(pk=later.pk).exists()
    assert visit_elsewhere(linked, "s2", student_id="00123").user.memberships.usable().get() == later


@on_canvas
def test_a_locked_entry_with_a_password_is_opened_by_choosing_a_new_one(linked, listed):
    linked.visit("s1", student_id="00123")
    user = User.objects.get(username="jose")
    user.set_password(PASSWORD)
    user.save()
    later = add_elsewhere(linked.school, "jose", student_id="00123")

    owner = visit_elsewhere(linked, "s2", student_id="00123").sign_in("jose")
    owner.send(new_password1="another long sample", new_password2="another long sample")
    assert f"frame-ancestors {linked.lms.url}" in owner.page["Content-Security-Policy"]
    assert owner.user.memberships.usable().filter(pk=later.pk).exists()
    assert linked.visit("s1").user is None


@on_canvas
def test_taking_an_account_back_ends_a_claim(linked, listed):
    linked.visit("s1", student_id="00123")
    promoted = User.objects.get(username="jose")
    promoted.is_staff = True
    ownership.save_account(promoted)
    assert linked.visit("s1").user is None


def test_one_person_keeps_one_account_across_courses(linked):
    assert visit_elsewhere(linked, "s1").user == linked.visit("s1").user


def test_two_lms_courses_share_one_member_who_stays_while_in_either(linked):
    lms, user = linked.lms, linked.visit("s1").user
    linked.visit("s2")
    lms.context_id = "section-2"
    linked.teacher.launch(linked.activity).send(link="", course=linked.school.course.pk)
    assert linked.visit("s1").user == user
    linked.sync()

    lms.context_id = "course-1"
    del lms.people["s1"]
    linked.sync()
    assert not linked.lms_course.participants.get(sub="s1").active
    assert not user.memberships.get().dropped


@on_canvas
def test_linking_a_course_again_brings_everyone_back(linked, listed):
    made, claimed = linked.visit("s1").user, linked.visit("s2", student_id="00123").user
    linked.teacher.post(linked.admin(), {"unlink": ""})
    linked.teacher.launch(linked.activity).send(link="", course=linked.school.course.pk)
    assert (linked.visit("s1").user, linked.visit("s2").user) == (made, claimed)


def test_a_launch_does_not_undo_a_teachers_drop(linked):
    linked.visit("s1")
    member = linked.member("s1")
    member.dropped = True
    change_member(linked.school.teacher.user, member)
    assert "taken off this course" in linked.visit("s1", name="New Name").text


def test_an_assistant_may_choose_a_new_account_and_is_not_an_invited_teacher(linked):
    add_member(
        linked.school.teacher.user, linked.school.course, "helper", "assistant", email="a@example.test"
    )
    user = linked.visit("a1", "TeachingAssistant", email="a@example.test").send(afresh="").user
    assert (user.memberships.get().role, user.is_staff) == ("assistant", False)
    assert user.username != "helper"


@pytest.mark.parametrize("lms_product", ["moodle", ""])
@pytest.mark.parametrize("email", ["", "jose@example.test"])
def test_details_that_a_student_can_edit_never_make_them_a_classmate(linked, listed, email):
    details = {"name": "José Sample", "student_id": "00123", "email": email}
    impostor, owner = linked.visit("s1", **details), linked.visit("s2", **details)
    linked.sync()
    assert (impostor.user, owner.user) == (None, None)
    page = linked.teacher.get(linked.admin("people")).text
    assert "2 people look like this member" in page
    assert " checked>" not in page

    confirm(linked, "s2")
    assert owner.launch(linked.activity).user == listed.user
    assert impostor.launch(linked.activity).user is None


@pytest.mark.parametrize(("name", "ticked"), [("José Sample", True), ("Kim Other", False)])
def test_only_a_pair_that_nothing_contradicts_is_ticked_for_the_teacher(linked, listed, name, ticked):
    linked.visit("s1", name=name, student_id="00123")
    assert (" checked>" in linked.teacher.get(linked.admin("people")).text) == ticked


def test_a_member_cannot_take_a_classmates_id_or_email_by_editing_their_own(linked, listed):
    linked.visit("s1", name="Kim Other", student_id="5")
    linked.visit("s1", name="Kim Newname", student_id="00123", email="JOSE@example.test")
    member = linked.member("s1")
    assert (member.family_name, member.student_id, member.email) == ("Newname", "5", "")
