import pytest
from django.core.exceptions import ValidationError
from django.urls import reverse

from gradeserver.accounts.models import User
from gradeserver.api.models import Scope, Webhook
from gradeserver.api.webhooks.managing import save_webhook
from grading.courses.people.members import change_member
from questions.versions.banks import default_bank, share_bank
from tests.gradeserver.accounts.visitors import add, as_student, signed_in
from tests.gradeserver.api.calling import Api
from tests.support.school import make_user

STOPPED = "The webhook to hooks.example has stopped"


@pytest.fixture
def bank(school):
    return default_bank(school.teacher.user)


@pytest.fixture
def webhook(school):
    webhook = Webhook(course=school.course, url="https://hooks.example/")
    save_webhook(school.teacher.user, webhook)
    return webhook


def deactivate(member):
    User.objects.filter(pk=member.user_id).update(is_active=False)


def hand_over(actor, page, school, bank, to="outsider"):
    fields = {"username": to, "courses": [school.course.pk], "banks": [bank.pk]}
    return signed_in(actor).post(page, fields, follow=True)


def teachers(course):
    return [each.user.username for each in course.members.teaching()]


@pytest.mark.parametrize("deactivated", [False, True])
def test_one_step_hands_over_courses_banks_and_webhooks(school, administrator, bank, webhook, deactivated):
    leaver, successor, program = (
        school.teacher.user,
        school.outsider.user,
        Api.limited(school.teacher, Scope.READ),
    )
    own = default_bank(successor)
    editor = share_bank(bank, make_user("editor", is_staff=True).username)
    actor, page = leaver, reverse("hand_over")
    if deactivated:
        deactivate(school.teacher)
        actor, page = administrator, reverse("admin:accounts_user_hand_over", args=[leaver.pk])
        assert page in signed_in(actor).get("/admin/").text

    home = hand_over(actor, page, school, bank).text
    assert "Handed over to outsider: Machine learning" in home
    assert "Hand over the courses" not in home
    assert teachers(school.course) == ["outsider"]
    assert (bank.owner, set(bank.editors.all()), default_bank(successor)) == (
        successor,
        {successor, editor},
        own,
    )
    assert Webhook.objects.working().get().owner == successor
    program.get("courses/", 401)


@pytest.mark.parametrize(
    ("to", "why"),
    [("student", "No invited teacher"), ("teacher", "someone other"), ("outsider", "has work as a student")],
)
def test_a_refused_hand_over_says_why_and_changes_nothing(school, bank, to, why):
    school.start(school.assignment(), as_student(school.teacher, "outsider"))
    assert why in hand_over(school.teacher.user, reverse("hand_over"), school, bank, to).text
    assert (teachers(school.course), bank.owner) == (["teacher"], school.teacher.user)


def test_nobody_hands_over_what_is_not_theirs(school, bank):
    share_bank(bank, "outsider")
    default_bank(school.outsider.user)
    make_user("friend", is_staff=True)
    page = hand_over(school.outsider.user, reverse("hand_over"), school, bank, "friend")
    assert set(page.context["form"].errors) == {"courses", "banks"}


def test_a_deactivated_teacher_is_not_a_courses_teacher(school):
    deactivate(add(school.teacher, "outsider", "teacher"))
    school.teacher.dropped = True
    with pytest.raises(ValidationError, match="needs a teacher"):
        change_member(school.teacher.user, school.teacher)


@pytest.mark.parametrize("how", ["deactivated", "demoted", "gone"])
def test_a_stopped_webhook_is_on_the_first_page_until_someone_saves_it(school, webhook, how):
    colleague = add(school.teacher, "outsider", "teacher")
    home = signed_in(colleague.user)
    assert STOPPED not in home.get("/admin/").text
    if how == "deactivated":
        deactivate(school.teacher)
    elif how == "demoted":
        add(colleague, "teacher", "assistant")
    else:
        Webhook.objects.update(active=False, failures=1)
    assert STOPPED in home.get("/admin/").text
    webhook.active = how != "gone"
    save_webhook(colleague.user, webhook)
    assert STOPPED not in home.get("/admin/").text
