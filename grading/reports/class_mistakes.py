"""A class's commonest mistakes over the term, across all of its assignments."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from django.db.models import QuerySet

from grading.models import AssignmentItem, Course, Grade
from questions import engine
from questions.versions import pools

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


def mistakes_in(grades: QuerySet[Grade], *columns: str) -> Iterator[tuple[str, str, tuple[int, ...]]]:
    """Each mistake in those of the grades that count: its code, its field, and the grade's `columns`."""
    rows = grades.exclude(score=1) & Grade.objects.counting()
    for fields, *values in rows.values_list("fields", *columns).iterator():
        for name, result in fields.items():
            for code in result.get("mistakes", ()):
                yield code, name, tuple(values)


def class_mistakes(course: Course) -> list[ClassMistake]:
    """Over the students on the class list. Each counts once for a mistake, however often they made it."""
    grades = Grade.objects.in_course(course.pk).of_class()
    by_kind: dict[str, dict[tuple[int, str], set[int]]] = defaultdict(lambda: defaultdict(set))
    for code, _, (item, member) in mistakes_in(
        grades, "submission__item__item", "submission__item__attempt__member"
    ):
        # A found slip's code is its kind, a dot, and its place in one question's working.
        by_kind[code.partition(".")[0]][item, code].add(member)
    students = {kind: len(set().union(*places.values())) for kind, places in by_kind.items()}
    items = (
        AssignmentItem.objects.in_course(course.pk)
        .select_related("assignment", "version__question")
        .in_bulk()
    )
    commonest = []
    for kind in sorted(students, key=lambda kind: (-students[kind], kind))[:MOST_MISTAKES]:
        ranked = sorted(by_kind[kind].items(), key=lambda each: (-len(each[1]), each[0]))[:MOST_PLACES]
        places = [
            Place(items[pk], code, pools.question_of(items[pk].version_id).mistake_label(code), len(members))
            for (pk, code), members in ranked
        ]
        commonest.append(ClassMistake(kind, engine.mistake_label(places[0].code), students[kind], places))
    return commonest
