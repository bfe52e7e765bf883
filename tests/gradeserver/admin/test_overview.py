from datetime import timedelta

from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from gradeserver.admin.overview import overview
from gradeserver.api.models import Delivery, Webhook
from gradeserver.lti import models as lti
from grading.courses.editing import create_course
from grading.courses.people.members import add_member
from grading.models import Course, ProblemReport, Submission
from grading.regrades.actions import preview_regrade
from tests.questions.admin.pages import signed_in
from tests.support import specs
from tests.support.answering import answer
from tests.support.school import make_user, work


def make_busy(school):
    """One of everything that the first page tells of."""
    assignment = school.assignment(specs.EXPLAIN, due_at=timezone.now() + timedelta(days=2))
    [item] = school.start(assignment)
    answer(item, {"why": "They can't cancel."})
    answer(school.start(assignment, school.teacher)[0], {"why": "A preview."})
    ProblemReport.objects.create(item=item, text="A typo.")
    for _ in range(2):  # only the later one is worth applying
        preview_regrade(assignment, item.item.version.question)
    school.question(specs.product() + "require: [a > 100]")
    school.assignment(specs.CHOICE, title="Draft", published=False)
    school.assignment(specs.CHOICE, title="Exam", mode="exam", closes_at=timezone.now())
    work()
    stuck = answer(school.start(assignment, school.classmate)[0], {"why": "Hm."}, graded=False)
    Submission.objects.filter(pk=stuck.pk).update(fault="Oops", claims=1, claimed_until=assignment.due_at)
    return assignment


def test_a_teacher_is_shown_what_waits_with_a_link_to_each(client, school):
    assignment = make_busy(school)
    shown = signed_in(client, school.teacher).get("/admin/").context["overview"]
    assert [notice.text for notice in shown.notices] == [
        "1 answer that the engine couldn't mark",
        "1 answer to mark",
        "1 problem report",
        "“A product” has no variants",
        "A regrade of “Why squares” is ready to apply",
        "“Exam” has closed, and its results aren't released",
    ]
    assert {client.get(notice.url).status_code for notice in shown.notices} == {200}
    assert (shown.due, [each.title for each in shown.drafts]) == ([assignment], ["Draft"])
    assert [(card.students, card.assignments) for card in shown.courses] == [(2, 3)]


def test_an_assistant_is_shown_only_what_they_can_act_on_and_an_outsider_nothing(school):
    make_busy(school)
    assistant, outsider = overview(school.assistant.user), overview(school.outsider.user)
    assert (len(assistant.notices), assistant.drafts, assistant.courses[0].is_taught) == (3, [], False)
    assert (outsider.notices, outsider.due, outsider.drafts) == ([], [], [])


def test_totals_that_could_not_be_sent_are_told_to_the_course_s_teachers_alone(client, school):
    assignment, now = school.assignment(specs.CHOICE), timezone.now()
    attempts = [school.start(assignment, each)[0].attempt for each in (school.student, school.classmate)]
    webhook = Webhook.objects.create(course=school.course, owner=school.teacher.user)
    for state, tries in [("failed", 11), ("waiting", 1), ("waiting", 0), ("delivered", 2), ("replaced", 1)]:
        Delivery.objects.create(
            webhook=webhook, created_at=now, state=state, tries=tries, attempt=attempts[0]
        )
    Delivery.objects.create(webhook=webhook, created_at=now, state="failed", type="webhook.test")
    registration = lti.Registration.objects.create(name="Sample LMS")
    lms_course = lti.LmsCourse.objects.create(registration=registration, course=school.course)
    link = lti.Link.objects.create(lms_course=lms_course, assignment=assignment)
    for attempt, state in zip(attempts, ["failed", "waiting"], strict=True):
        lti.Delivery.objects.create(
            link=link, attempt=attempt, registration=registration, state=state, due_at=now
        )

    def told():
        return [(each.place, each.text) for each in overview(school.teacher.user).notices]

    assert told() == [
        ("Your LMS", "1 total that couldn't be sent"),
        ("Webhooks", "2 totals that couldn't be sent"),
    ]
    signed_in(client, school.teacher)
    assert {client.get(each.url).status_code for each in overview(school.teacher.user).notices} == {200}
    assert overview(school.assistant.user).notices == overview(school.outsider.user).notices == []
    lti.Registration.objects.update(outage="It doesn't answer.")
    assert told()[0] == ("Your LMS", "2 totals that couldn't be sent")


def test_a_teacher_is_told_of_students_who_cannot_sign_in(client, school):
    add_member(school.teacher.user, school.course, "newcomer", "student")
    assert "1 can't sign in yet" in signed_in(client, school.teacher).get("/admin/").text


def test_a_newcomer_is_shown_first_steps(client, db):
    client.force_login(make_user("new", is_staff=True))
    assert "First steps" in client.get("/admin/").text


def test_the_first_page_takes_no_more_queries_as_there_is_more_to_show(client, school):
    def queries():
        make_busy(school)
        create_course(school.teacher.user, Course(title="Another"))
        with CaptureQueriesContext(connection) as captured:
            client.get("/admin/")
        return len(captured)

    signed_in(client, school.teacher)
    assert queries() == queries()
