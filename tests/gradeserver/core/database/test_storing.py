"""`insert` and `upsert` store what `bulk_create` stores."""

from copy import copy
from fractions import Fraction

from django.utils import timezone

from gradeserver.core.chunking import CHUNK
from gradeserver.core.database.storing import insert, upsert
from grading.models import Attempt, Submission
from tests.support.records import stored_values


def test_inserted_rows_get_their_own_ids(school):
    [item], now = school.start(school.assignment()), timezone.now()
    texts = ["", "null", "{}", *(f"½ '%s' \\ \"{n}\"\n" for n in range(CHUNK))]
    plain, usual = (
        [Submission(item=item, answers={"p": text}, fault=text, arrived_at=now) for text in texts]
        for _ in range(2)
    )
    insert(plain)
    Submission.objects.bulk_create(usual)
    stored = Submission.objects.in_bulk()
    for one, other in zip(plain, usual, strict=True):
        stored[other.pk].pk = one.pk
        assert stored_values(stored[one.pk]) == stored_values(stored[other.pk])


def test_an_upsert_adds_new_rows_and_changes_only_the_named_columns_of_others(school):
    [item] = school.start(school.assignment())
    old = Attempt.objects.get(pk=item.attempt_id)
    new = copy(old)
    new.pk, new.member, new.excused = old.pk + 1, school.classmate, True
    changed = copy(old)
    changed.points, changed.excused = Fraction(1, 3), True
    upsert([changed, new], ["points"])
    old.points = Fraction(1, 3)
    assert stored_values(*Attempt.objects.order_by("pk")) == stored_values(old, new)
