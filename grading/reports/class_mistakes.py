"""A class's commonest mistakes over the term, across all of its assignments."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby
from operator import attrgetter
from typing import NamedTuple

from django.db.models import QuerySet

from gradeserver.core.chunking import STUDENTS_AT_ONCE, chunks
from grading.models import AssignmentItem, Course, Grade
from questions import engine
from questions.versions.variants import pools

MOST_MISTAKES = 20
MOST_PLACES = 5


@dataclass(frozen=True, slots=True)
class Place:
    """One mistake in one question."""

    item: AssignmentItem
    code: str
    label: str
    students: int


@dataclass(frozen=True, slots=True)
class ClassMistake:
    kind: str
    label: str
    students: int
    places: list[Place]  # where most students made it


class MistakeMade(NamedTuple):
    member: int
    item: int
    code: str
    field: str


def mistakes_in(course: Course, grades: QuerySet[Grade]) -> Iterator[MistakeMade]:
    """Each mistake in those of the course's `grades` that count, member by member."""
    columns = ("submission__item__attempt__member", "submission__item__item", "fields")
    rows = (grades.exclude(score=1) & Grade.objects.counting()).order_by(columns[0]).values_list(*columns)
    for ids in chunks(course.members.values_list("pk", flat=True), STUDENTS_AT_ONCE):
        for member, item, fields in rows.filter(submission__item__attempt__member__in=ids).iterator():
            for name, result in fields.items():
                for code in result.get("mistakes", ()):
                    yield MistakeMade(member, item, code, name)


def class_mistakes(course: Course) -> list[ClassMistake]:
    """Over the students on the class list. Each counts once for a mistake, however often they made it."""
    students: Counter[str] = Counter()
    by_place: Counter[tuple[int, str]] = Counter()
    for _, made in groupby(mistakes_in(course, Grade.objects.of_class()), attrgetter("member")):
        theirs = {(each.item, each.code) for each in made}
        by_place.update(theirs)
        students.update({_kind(code) for _, code in theirs})
    items = (
        AssignmentItem.objects.in_course(course.pk)
        .select_related("assignment", "version__question")
        .in_bulk()
    )
    commonest, ranked = [], sorted(by_place.items(), key=lambda each: (-each[1], each[0]))
    for kind in sorted(students, key=lambda kind: (-students[kind], kind))[:MOST_MISTAKES]:
        of_kind = [(pk, code, count) for (pk, code), count in ranked if _kind(code) == kind]
        places = [
            Place(items[pk], code, pools.question_of(items[pk].version_id).mistake_label(code), count)
            for pk, code, count in of_kind[:MOST_PLACES]
        ]
        commonest.append(ClassMistake(kind, engine.mistake_label(places[0].code), students[kind], places))
    return commonest


def _kind(code: str) -> str:
    """A found slip's code is its kind, a dot, and its place in one question's working."""
    return code.partition(".")[0]
