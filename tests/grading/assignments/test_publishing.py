from datetime import timedelta

import pytest
from django.utils import timezone

from grading.models import Assignment
from tests.gradeserver.api.calling import Api
from tests.questions.admin.pages import send, signed_in
from tests.support import specs

pytestmark = pytest.mark.slow

EMPTY = "Add a question before you publish"


def page_of(assignment):
    return f"/admin/grading/assignment/{assignment.pk}/change/"


def test_no_door_of_the_api_leaves_an_assignment_published_and_empty(school):
    api, fields = (
        Api.of(school.teacher),
        {"course": str(school.course.pk), "title": "Empty", "external_id": "e"},
    )
    assert EMPTY in str(api.post("assignments/", fields | {"published": True}, 400))
    draft = api.post("assignments/", fields)
    assert EMPTY in str(api.post("assignments/", fields | {"published": True}, 400))
    assert EMPTY in str(api.patch(f"assignments/{draft['id']}/", {"published": True}, 400))
    last = school.assignment(specs.CHOICE).items.get()
    assert EMPTY in str(api.delete(f"assignment-items/{last.pk}/", 400))
    assert not Assignment.objects.filter(published=True, items=None).exists()


def test_one_that_was_stored_published_and_empty_can_still_be_changed(school):
    stored = Assignment.objects.create(course=school.course, title="Old", published=True)
    assert Api.of(school.teacher).patch(f"assignments/{stored.pk}/", {"title": "New"})["title"] == "New"


@pytest.mark.parametrize(
    ("late_credit", "words"), [(0, "so students can&#x27;t answer it"), (50, "so every answer will be late")]
)
def test_the_builder_asks_before_publishing_what_is_already_due(client, school, late_credit, words):
    yesterday = timezone.now() - timedelta(days=1)
    draft = school.assignment(specs.CHOICE, published=False, due_at=yesterday, late_credit=late_credit)

    asked = send(signed_in(client, school.teacher).get(page_of(draft)), "assignment", button="publish")
    assert words in asked.text
    assert 'name="despite_dates"' in asked.text
    assert not Assignment.objects.get().published

    send(asked, "assignment", button="publish", despite_dates="on")
    assert Assignment.objects.get().published


@pytest.mark.parametrize(("days", "count"), [(-1, 1), (1, 0)])
def test_the_api_warns_of_a_past_due_date(school, days, count):
    api, due = Api.of(school.teacher), {"due_at": (timezone.now() + timedelta(days=days)).isoformat()}
    items = [{"question": str(school.question(specs.CHOICE).pk)}]
    fields = {"course": str(school.course.pk), "title": "Week 1", "items": items, **due}
    draft = api.post("assignments/", fields)
    assert draft["warnings"] == []
    assert len(api.patch(f"assignments/{draft['id']}/", {"published": True})["warnings"]) == count
    assert len(api.post("assignments/", fields | {"published": True})["warnings"]) == count
