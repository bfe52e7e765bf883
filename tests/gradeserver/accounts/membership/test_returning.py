"""A student who has an account comes to a second course."""

import pytest
from django.urls import reverse

from gradeserver.accounts.models import User
from gradeserver.accounts.passwords import ownership
from grading.courses.editing import create_course
from grading.courses.people.erasure import erase_student
from grading.courses.people.members import change_member
from grading.courses.roster import import_roster
from grading.models import Course
from tests.gradeserver.accounts.visitors import (
    FIRST,
    SECOND,
    add,
    ask,
    choose,
    enters,
    has_password,
    is_in,
    join_link,
    link_from,
    link_in,
    sign_in,
    signed_in,
)
from tests.gradeserver.api.calling import Api
from tests.support.school import work

KIM = {"given_name": "Kim", "family_name": "Lee", "email": "kim@example.edu"}
HEADINGS = "First name,Last name,Email\n"


def next_course(teacher):
    return create_course(teacher.user, Course(title="Next term")).members.get()


def place(teacher):
    return teacher.course.members.students().get()


@pytest.fixture
def reset(email, mailoutbox):
    def reset(password, name="kim", to=KIM["email"]):
        mailoutbox.clear()
        ask(name)
        [link] = [link_in(each.body) for each in mailoutbox if each.to == [to] and "is kim\n" in each.body]
        return choose(link, password)

    return reset


@pytest.fixture(params=["handed link", "emailed link", "reset", "join link", "LMS", "second teacher"])
def kim(request, school, reset, mailoutbox):
    """Kim is in the teacher's course, and got the account in each way that there is."""
    teacher, way = school.teacher, request.param
    if way == "join link":
        choose(join_link(teacher), FIRST, username="kim", **KIM)
        return
    if way == "second teacher":
        choose(link_from(school.outsider.user, add(school.outsider, "kim", **KIM)), SECOND)
    member = add(teacher, "kim", **KIM)
    if way == "LMS":
        ownership.claim(member)
    elif way == "reset":
        reset(FIRST)
    elif way == "emailed link":
        signed_in(teacher.user).post(reverse("course_links", args=[school.course.pk]), {"action": "email"})
        work()
        choose(link_in(mailoutbox[0].body), FIRST)
    else:
        choose(link_from(teacher.user, member), FIRST, sign_in("kim", SECOND))


def test_the_same_teachers_next_course_needs_no_link_and_no_second_account(school, kim):
    for class_list in ["kim", f"{HEADINGS}Kim,Lee,KIM@example.edu"]:
        teacher = next_course(school.teacher)
        for _ in range(2):
            assert not import_roster(teacher.user, teacher.course, class_list).problems
        assert (place(teacher).user.username, enters(place(teacher))) == ("kim", True)


def test_the_same_teachers_next_join_link_needs_no_new_password(school, kim):
    teacher = next_course(school.teacher)
    signed_in(User.objects.get(username="kim")).post(join_link(teacher), KIM)
    assert enters(place(teacher))


def test_making_someone_a_co_teacher_opens_none_of_their_courses(school, kim):
    victim = User.objects.create_user("victim", is_staff=True)
    own = create_course(victim, Course(title="Theirs")).members.get()
    add(school.teacher, "victim", "teacher")
    assert not enters(add(own, "kim", **KIM))


def test_a_co_teacher_who_mails_a_link_to_themselves_opens_no_other_course(school, reset):
    member = add(school.teacher, "kim", **KIM)
    colleague = add(school.teacher, "outsider", "teacher")
    member.email = "outsider@example.edu"
    change_member(colleague.user, member)
    assert is_in(reset(FIRST, to=member.email))
    member.email = KIM["email"]
    change_member(colleague.user, member)
    assert not enters(add(next_course(school.teacher), "kim", **KIM))


@pytest.mark.parametrize("way", ["member's page", "class list"])
def test_who_gave_an_address_does_not_rest_on_the_audit_trails_wording(school, reset, way):
    """Erasing a student strikes their username out of the trail, even where it is an ordinary word."""
    member = add(school.teacher, "kim", **KIM)
    colleague = add(school.teacher, "outsider", "teacher")
    member.email = "outsider@example.edu"
    if way == "class list":
        import_roster(colleague.user, school.course, f"Username,Email\nkim,{member.email}\n")
    else:
        change_member(colleague.user, member)
    erase_student(colleague.user, add(colleague, "email"))
    assert member.audit_records.latest("pk").text.endswith("[erased]")
    assert is_in(reset(FIRST, to=member.email))
    member.email = KIM["email"]
    change_member(colleague.user, member)
    assert not enters(add(next_course(school.teacher), "kim", **KIM))


def test_an_address_typed_at_a_join_link_does_not_take_its_owners_place(school):
    choose(join_link(school.teacher), FIRST, username="eve", given_name="Eve", email=KIM["email"])
    bare, named = next_course(school.teacher), next_course(school.teacher)
    assert import_roster(bare.user, bare.course, KIM["email"]).problems
    import_roster(named.user, named.course, f"{HEADINGS}Kim,Lee,{KIM['email']}")
    assert place(named).user.username == KIM["email"]


@pytest.mark.parametrize("has_one", [False, True])
@pytest.mark.parametrize(
    "row", ["kim,,", "kim,,7", "kim,other@example.edu,7", "kim@example.edu,,", "k2,kim@example.edu,"]
)
def test_another_teachers_import_breaks_no_emailed_reset(school, reset, row, has_one):
    member = add(school.teacher, "kim", student_id="7", **KIM)
    if has_one:
        reset(FIRST)
    other = school.outsider
    assert (
        import_roster(other.user, other.course, f"Username,Email,Student ID\n{row}", confirmed=True).added
        == 1
    )
    assert is_in(reset(SECOND, KIM["email"]))
    assert enters(member)
    assert not other.course.members.usable().filter(user=member.user)


def test_the_later_teachers_address_still_opens_nothing(school, reset):
    add(school.teacher, "kim", student_id="7", **KIM)
    add(school.outsider, "kim", student_id="7", email="outsider@example.edu")
    assert not is_in(reset(FIRST, to="outsider@example.edu"))


def test_a_course_that_has_let_the_student_in_keeps_its_say(school, reset):
    first = add(school.outsider, "kim", email="outsider@example.edu")
    choose(link_from(school.outsider.user, first), SECOND)
    choose(link_from(school.teacher.user, add(school.teacher, "kim")), FIRST, sign_in("kim", SECOND))
    reset(SECOND, to="outsider@example.edu")
    assert has_password("kim", FIRST)


def test_an_address_given_after_another_teachers_import_opens_nothing(school, reset):
    add(school.outsider, "kim")
    add(school.teacher, "kim")
    add(school.outsider, "kim", email="outsider@example.edu")
    assert not is_in(reset(FIRST, to="outsider@example.edu"))


def test_a_locked_places_address_passes_over_nobody(school, reset):
    User.objects.create_user("kim", password=FIRST, origin=User.Origin.JOINED)
    add(school.teacher, "kim")
    add(school.outsider, "kim", email="outsider@example.edu")
    reset(SECOND, to="outsider@example.edu")
    assert has_password("kim", FIRST)


def test_an_address_changed_in_an_lms_opens_no_other_course(school, reset):
    member = add(school.teacher, "kim", **KIM)
    choose(link_from(school.teacher.user, member), FIRST)
    add(next_course(school.teacher), "kim")
    member.email = "outsider@example.edu"
    change_member(None, member)
    reset(SECOND, to=member.email)
    assert has_password("kim", FIRST)


def test_the_same_teachers_next_course_breaks_no_emailed_reset(school, kim, reset):
    school.outsider.course.members.students().update(dropped=True)
    later = add(next_course(school.teacher), "kim")
    assert is_in(reset(SECOND))
    assert enters(later)


def test_a_course_in_which_the_student_has_worked_keeps_its_say(school, reset, administrator):
    first = add(school.outsider, "kim", student_id="7", email="outsider@example.edu")
    later = add(school.teacher, "kim", student_id="7")
    choose(link_from(administrator, first), FIRST)
    school.start(school.assignment(), later)
    reset(SECOND, to="outsider@example.edu")
    assert has_password("kim", FIRST)


@pytest.mark.parametrize("has_password", [False, True])
@pytest.mark.parametrize("co_teaching", [False, True])
def test_a_bare_username_selects_no_other_teachers_student(school, has_password, co_teaching):
    user = User.objects.create_user("jsmith", password=FIRST if has_password else None)
    add(school.outsider, "jsmith", given_name="John")
    if co_teaching:  # unasked
        add(school.outsider, "teacher", "teacher")
        add(school.teacher, "outsider", "teacher")
    body = {"username": "JSmith", "role": "student"}
    refusal = Api.of(school.teacher).post(f"courses/{school.course.pk}/members/", body, 400)
    [problem] = import_roster(school.teacher.user, school.course, "jsmith").problems
    assert "in another course" in refusal["message"]
    assert "in another course" in problem.message
    assert user.memberships.get().course == school.outsider.course


def test_a_program_can_work_for_a_locked_student_but_not_sign_them_in(school):
    choose(link_from(school.outsider.user, add(school.outsider, "kim")), FIRST)
    add(school.teacher, "kim")
    api, assignment = Api.of(school.teacher), school.assignment()
    api.post(f"assignments/{assignment.pk}/attempts/", {"student": "kim"})
    refusal = api.post(f"assignments/{assignment.pk}/launches/", {"student": "kim"}, 400)
    assert "locked" in refusal["message"]


@pytest.mark.parametrize("word", ["confirmed", "student ID", "administrator"])
def test_site_wide_usernames_need_no_link(school, administrator, word):
    add(school.teacher, "student", student_id="7")
    more = {"confirmed": {"confirmed": True}, "student ID": {"student_id": "7"}}.get(word, {})
    if word == "administrator":
        school.outsider.user = administrator
    body = {"username": "student", "role": "student", **more}
    assert not Api.of(school.outsider).post(f"courses/{school.outsider.course_id}/members/", body)["locked"]


@pytest.mark.parametrize(("tick", "added"), [({}, ["new"]), ({"confirmed": "on"}, ["new", "student"])])
def test_a_class_list_leaves_out_another_teachers_student_unless_confirmed(school, tick, added):
    teacher, course = signed_in(school.outsider.user), school.outsider.course
    page = reverse("admin:grading_course_import", args=[course.pk])
    preview = teacher.post(page, {"text": "student\nnew"})
    teacher.post(page, {"previewed": preview.context["previewed"], **tick})
    assert sorted(each.user.username for each in course.members.students().usable()) == added


def test_the_form_asks_before_it_adds_another_teachers_student(school):
    teacher, course = signed_in(school.outsider.user), school.outsider.course
    page = f"{reverse('admin:grading_membership_add')}?course={course.pk}"
    fields = {"username": "student", "role": "student", "time_factor": 1}
    assert "save again" in teacher.post(page, fields).text
    assert not course.members.students()
    teacher.post(page, fields | {"confirmed_account": "student"})
    assert enters(place(school.outsider))
