"""Every number and date that staff can type has its limits on the model, and both doors keep to them."""

from datetime import UTC, datetime

import pytest
from django.core.exceptions import ValidationError
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models, transaction
from django.utils import timezone

from gradeserver.api.base.fields import Resource
from grading.admin.assignments.forms import AssignmentForm
from grading.admin.assignments.items import ItemForm
from grading.admin.class_work.gradebook.extensions import ExtensionForm
from grading.admin.class_work.gradebook.student import OverrideForm
from grading.assignments.extensions import grant_extension
from grading.models import Assignment, AssignmentItem, Extension, ItemGroup, Membership, Override
from tests.gradeserver.api.calling import Api
from tests.grading.conftest import Staff
from tests.support import specs
from tests.support.answering import answer

pytestmark = pytest.mark.slow

LIMITED = (models.IntegerField, models.DecimalField, models.FloatField, models.DateField)
TYPED_INTO = [Assignment, AssignmentItem, ItemGroup, Extension, Membership, Override]
FIELDS = [
    field
    for model in TYPED_INTO
    for field in model._meta.fields
    if isinstance(field, LIMITED) and field.editable and not field.primary_key
]


def descendants(base):
    return [each for child in base.__subclasses__() for each in (child, *descendants(child))]


def extremes(field):
    if isinstance(field, models.DateField):
        years = (1, 1969, 1970, 2999, 3000, 9999)
        return [datetime(year, *day, tzinfo=UTC) for year in years for day in [(1, 1), (12, 31, 23, 59)]]
    edges = [
        each.limit_value
        for each in field.validators
        if isinstance(each, MinValueValidator | MaxValueValidator)
    ]
    return [
        *(edge + step for edge in edges for step in (-1, 0, 1)),
        -(10**13),
        10**5,
        10**13,
        10**30,
        "NaN",
        "Infinity",
    ]


def allowed(field, value):
    try:
        field.clean(value, None)
    except ValidationError:
        return False
    return True


def test_the_api_writes_no_number_or_date_that_is_not_walked_here(school):
    Api.of(school.teacher).get("courses/")  # loads every serializer
    written = {
        field
        for serializer in descendants(Resource)
        for field in serializer.Meta.model._meta.fields
        if isinstance(field, LIMITED) and not getattr(serializer().fields.get(field.name), "read_only", True)
    }
    assert written == set(FIELDS)


@pytest.mark.parametrize("field", [each for each in FIELDS if isinstance(each, models.IntegerField)], ids=str)
def test_a_whole_number_has_a_limit_that_sqlite_and_postgresql_share(field):
    assert not allowed(field, 2**15 if isinstance(field, models.SmallIntegerField) else 2**31)


@pytest.fixture
def records(school, clock):
    """An exam with the widest window there can be, so that extra time comes nearest to overflowing."""
    window = {
        "opens_at": datetime(1970, 1, 1, tzinfo=UTC),
        "closes_at": datetime(2999, 12, 31, 23, 59, tzinfo=UTC),
    }
    exam = school.assignment(specs.CHOICE, mode="exam", **window)
    [item] = school.start(exam)
    extension = Extension(assignment=exam, member=school.student, days=1, extra_tries=1)
    return {
        Assignment: exam,
        AssignmentItem: item.item,
        ItemGroup: ItemGroup.objects.create(assignment=exam, name="Spare"),
        Extension: grant_extension(school.teacher.user, extension),
        Membership: school.student,
        Override: item.attempt,
    }


@pytest.mark.parametrize("field", FIELDS, ids=str)
def test_both_doors_refuse_what_the_model_refuses_and_nothing_fails(school, records, field):
    api, record, name = Api.of(school.teacher), records[field.model], field.name
    overriding = {"member": school.student.pk, "reason": "A slip", "beyond_limits": True}
    method, path, body, form_for = {
        Assignment: (
            "PATCH",
            "assignments/{}/",
            {},
            lambda data: AssignmentForm(data, instance=Assignment()),
        ),
        AssignmentItem: ("PATCH", "assignment-items/{}/", {}, lambda data: ItemForm(data, groups=[])),
        ItemGroup: ("PATCH", "groups/{}/", {}, None),
        Extension: ("PATCH", "extensions/{}/", {}, lambda data: ExtensionForm(data, Extension.objects.get())),
        Membership: ("PATCH", "members/{}/", {}, None),
        Override: (
            "POST",
            f"assignments/{records[Assignment].pk}/overrides/",
            overriding,
            lambda data: OverrideForm(data, record),
        ),
    }[field.model]
    for value in extremes(field):
        text = value.isoformat() if isinstance(value, datetime) else str(value)
        with transaction.atomic():
            reply = api.send(method, path.format(record.pk), {**body, name: text})
            transaction.set_rollback(True)
        assert reply.status_code < 500, text
        # A date within the limits may still be out of order.
        if not (allowed(field, value) and isinstance(value, datetime)):
            assert (reply.status_code < 300) == allowed(field, value), (text, reply.content)
        with timezone.override(UTC):
            if form_for and name in (form := form_for({name: text.removesuffix("+00:00")})).fields:
                assert (name not in form.errors) == allowed(field, value), (text, form.errors)


def test_the_extension_page_names_the_limit(school, records):
    page = Staff(school.teacher).post("extension_change", records[Extension], extra_minutes=10**13)
    assert "less than or equal to 30000" in page.text


def test_an_extension_stored_before_its_limit_still_opens(school, records):
    Extension.objects.update(extra_minutes=32_000, extra_tries=32_000)
    assert (
        "32000 extra minutes"
        in Staff(school.teacher).get("attempt_work", records[Assignment], school.student).text
    )
    Api.of(school.teacher).delete(f"extensions/{records[Extension].pk}/")


@pytest.mark.parametrize("credit", ["NaN", "Infinity", -0.1, 1.1, 10**400])
def test_a_mark_s_share_lies_between_0_and_1(school, credit):
    [item] = school.start(school.assignment(specs.EXPLAIN))
    address = f"submissions/{answer(item, {'why': 'It is smooth.'}).pk}/marks/"
    assert "credit" in Api.of(school.teacher).post(address, {"field": "why", "credit": credit}, 400)["fields"]
