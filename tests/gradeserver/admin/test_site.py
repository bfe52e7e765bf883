from datetime import UTC, datetime

import pytest
from django.contrib import admin
from django.urls import reverse

from gradeserver.accounts.models import User
from gradeserver.api.models import Webhook
from grading.assignments.extensions import grant_extension
from grading.models import Assignment, Extension, ProblemReport, Section
from grading.regrades.actions import preview_regrade
from questions.models import Bank
from tests.questions.admin.pages import signed_in
from tests.support import specs
from tests.support.answering import answer
from tests.support.school import work


def test_a_visitor_is_sent_to_the_one_login_page_and_back(client, db):
    response = client.get("/admin/grading/assignment/", follow=True)
    assert response.redirect_chain[-1][0] == "/login/?next=/admin/grading/assignment/"


def test_a_student_is_told_that_these_pages_are_for_teachers(client, school):
    response = signed_in(client, school.student).get("/admin/", follow=True)
    assert (response.status_code, "for teachers" in response.text) == (403, True)


@pytest.mark.parametrize(
    ("who", "labels"),
    [
        ("teacher", ["Courses", "Assignments", "Questions", "Marking"]),
        ("assistant", ["Courses", "Assignments", "Marking"]),
    ],
)
def test_the_navigation_offers_what_each_role_may_open(client, school, who, labels):
    navigation = signed_in(client, getattr(school, who)).get("/admin/").context["navigation"]
    assert [link.label for link in navigation.main] == labels
    for link in navigation.main + navigation.more:
        assert client.get(link.url, follow=True).status_code == 200, link


def test_no_stock_page_of_any_model_tells_an_outsider_of_a_course(client, school):
    school.course.title = "Hidden"
    school.course.save()
    question = school.question(specs.EXPLAIN.replace("Why squares", "Hidden"))
    assignment = school.assignment(question, title="Hidden")
    Bank.objects.update(name="Hidden")
    member = school.add_student("hidden", family_name="Hidden")
    Section.objects.create(course=school.course, name="Hidden")
    grant_extension(school.teacher.user, Extension(assignment=assignment, member=member, extra_tries=1))
    [item] = school.start(assignment, member)
    answer(item, {"why": "Hidden"})
    ProblemReport.objects.create(item=item, text="Hidden")
    preview_regrade(assignment, question)
    work()
    Assignment.objects.create(course=school.outsider.course, title="Theirs")

    urls = ["/admin/"]
    for model in admin.site._registry:
        opts = model._meta
        listing = reverse(f"admin:{opts.app_label}_{opts.model_name}_changelist")
        urls += [listing, f"{listing}?q=idde", f"{listing}?_popup=1", f"{listing}add/"]
        named = f"?course={school.course.pk}&assignment={assignment.pk}&member={member.pk}"
        urls += [listing + named, f"{listing}add/{named}", f"{listing}?course__id__exact={school.course.pk}"]
        for pk in model._default_manager.values_list("pk", flat=True):
            urls += [f"{listing}{pk}/{page}/" for page in ("change", "history", "delete")]
        relations = [field.name for field in opts.get_fields() if field.is_relation and field.concrete]
        source = f"/admin/autocomplete/?app_label={opts.app_label}&model_name={opts.model_name}"
        urls += [f"{source}&field_name={name}" for name in relations]
    signed_in(client, school.outsider)
    responses = {url: client.get(url, follow=True) for url in urls}
    assert [url for url, response in responses.items() if "Hidden" in response.text] == []


@pytest.mark.parametrize(
    "query",
    [
        "title__regex=(",
        "title=%00",
        f"course={10**30}",
        f"id__in={10**30}",
        "course__members__user__password__gt=a",
    ],
)
def test_an_unsound_lookup_in_the_address_is_refused(client, school, query):
    assert signed_in(client, school.teacher).get(f"/admin/grading/assignment/?{query}").status_code == 400


def test_a_stock_form_is_headed_as_ours_are_and_has_one_way_to_save(client, school):
    webhook = Webhook.objects.create(course=school.course, url="https://app.example.com/marks")
    client.force_login(User.objects.create_superuser("admin"))
    for address, heading in [
        ("api/webhook/add/", "New webhook"),
        (f"api/webhook/{webhook.pk}/change/", "app.example.com"),
        ("questions/bank/add/", "New bank"),
        (f"accounts/user/{school.teacher.user_id}/change/", "teacher"),
    ]:
        page = client.get(f"/admin/{address}").text
        assert f"<h1>{heading}</h1>" in page
        assert "Save and continue" not in page
        assert "Save and add" not in page


def test_a_stock_list_writes_a_date_as_the_other_pages_do(client, school):
    User.objects.update(last_login=datetime(2030, 5, 7, 18, 9, tzinfo=UTC))
    client.force_login(User.objects.create_superuser("admin"))
    assert "7 May 2030, 18:09 UTC" in client.get("/admin/accounts/user/").text
