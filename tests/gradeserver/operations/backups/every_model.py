"""Fill every field of every model by its type, so that a new one is covered, or fails here, by itself."""

import json
from datetime import UTC, date, datetime, timedelta
from decimal import Decimal
from fractions import Fraction
from uuid import UUID

from django.apps import apps
from django.core import serializers
from django.core.exceptions import ValidationError
from django.core.management import call_command
from django.db import models, transaction

from grading.models.fields import FractionField

ID = 9000
BYTES = b"\x00\xff'\"\\\n"
TEXT = "é'\"\\\n\u2028😀 b'x' %s"
SAMPLES = {
    FractionField: Fraction(-22, 7),
    models.BinaryField: BYTES,
    models.BooleanField: True,
    models.DateTimeField: datetime(2031, 3, 30, 1, 2, 3, 456789, UTC),
    models.DateField: date(2031, 3, 30),
    models.DecimalField: Decimal("1.25"),
    models.DurationField: timedelta(days=1, microseconds=5),
    models.FloatField: 0.1 + 0.2,
    models.GenericIPAddressField: "2001:db8::1",
    models.IntegerField: 7,
    models.JSONField: {"text": TEXT, "list": [1, 0.1, None, True]},
    models.UUIDField: UUID(int=7),
    models.CharField: TEXT,
    models.TextField: TEXT,
}
# A restore moves these on, for those who follow the feed.
MOVED_ON = {"grading.Attempt": ["sequence", "revision"]}


def sample(field, pk):
    if field.is_relation or isinstance(field, models.AutoField):
        return pk
    value = next((SAMPLES[kind] for kind in type(field).__mro__ if kind in SAMPLES), None)
    assert value is not None, f"Add a sample for {field}, a {type(field).__name__}."
    if field.choices:
        return field.flatchoices[pk % len(field.flatchoices)][0]
    if isinstance(field, models.BooleanField):
        return pk == ID
    return f"{pk}{value}"[: field.max_length] if value == TEXT else value


def passes_checks(row):
    try:
        for constraint in row._meta.constraints:
            if isinstance(constraint, models.CheckConstraint):
                constraint.validate(type(row), row)
    except ValidationError:
        return False
    return True


def row_of(model, pk):
    """Where a constraint wants one of two fields empty, the two rows leave out different ones."""
    fields = model._meta.concrete_fields
    values = {field.attname: sample(field, pk) for field in fields}
    optional = [{field.attname: None} for field in fields if field.null][:: 1 if pk == ID else -1]
    row = next(filter(passes_checks, (model(**values | empty) for empty in [{}, *optional])), None)
    assert row, f"The samples break a constraint of {model._meta.label}."
    return row


def fill():
    call_command("migrate", verbosity=0)
    with transaction.atomic():
        for model in apps.get_models(include_auto_created=True):
            if not model._meta.proxy:
                rows = [row_of(model, pk) for pk in (ID, ID + 1)]
                model._base_manager.bulk_create(rows)
                for field in model._meta.concrete_fields:
                    assert any(field.value_from_object(row) is not None for row in rows), field


def dump():
    """By Django's own serializer, as a judge that shares no code with the backup."""
    tables = {}
    for model in apps.get_models():
        rows = serializers.serialize("python", model._base_manager.all())
        if model._meta.label == "grading.FeedCounter":
            rows = [row for row in rows if row["pk"] != 1]
        for row in rows:
            for name in MOVED_ON.get(model._meta.label, []):
                del row["fields"][name]
        tables[model._meta.label] = sorted(rows, key=lambda row: row["pk"])
    return json.dumps(tables, default=str)
