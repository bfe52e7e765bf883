"""How a class did on each question of an assignment.

A score here is what the answers earned, from 0 to 1, before lateness, overrides and repairs. The grades stream
past once, into tallies, so memory follows the number of different answers and not of students.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from fractions import Fraction
from itertools import groupby
from operator import attrgetter
from typing import Any, NamedTuple

import numpy as np
from django.db.models import Case, Count, F, Q, QuerySet, When

from gradeserver.core.chunking import STUDENTS_AT_ONCE, chunks
from grading.models import Assignment, AssignmentItem, Attempt, AttemptItem, Grade
from grading.scoring.totals import chosen_items
from grading.scoring.tries import Try, counting_share
from questions.engine.answers.results import Status
from questions.engine.sheets.sheet import Field
from questions.versions.variants import pools

from .history import Text, answers_of

BANDS = ("0%", "1–24%", "25–49%", "50–74%", "75–99%", "100%")
STRONG_SHARE = 0.27  # the customary upper group of item analysis
FEWEST_STRONG = 5  # in a smaller group, a slip or two would look like a pattern
FAILING_SHARE = Fraction(3, 4)
MOST_WRONG_ANSWERS = 5
LONGEST_WRONG_ANSWER = 200


@dataclass(frozen=True, slots=True)
class Band:
    label: str
    students: int
    share: float


@dataclass(frozen=True, slots=True)
class MistakeCount:
    code: str
    label: str
    students: int
    share: float  # of those who answered
    example: int  # the id of an attempt item in which it was made


@dataclass(frozen=True, slots=True)
class WrongAnswer:
    """The answers to one field that come from one mistake, or else that have the same text."""

    mistake: str  # its code, or empty
    field: Field
    part: int | None
    text: Text
    students: int
    example: int  # the id of an attempt item that has it, since each student's numbers differ


@dataclass(frozen=True, slots=True)
class FailedField:
    """A field that most strong students never got right: the usual sign of a wrong key or a misleading prompt."""

    example: WrongAnswer
    failed: int
    strong: int


@dataclass(frozen=True, slots=True)
class QuestionStatistics:
    item: AssignmentItem
    dealt: int
    answered: int  # and fully marked
    mean_score: float | None  # the classical difficulty index: higher is easier
    first_try_score: float | None
    distribution: list[Band]
    discrimination: float | None  # the correlation with the score on the student's other questions
    failed_fields: list[FailedField]
    mistakes: list[MistakeCount]
    wrong_answers: list[WrongAnswer]

    @property
    def unexplained(self) -> list[WrongAnswer]:
        return [each for each in self.wrong_answers if not each.mistake]

    @property
    def strong_students_fail(self) -> bool:
        return bool(self.failed_fields)


class Cause(NamedTuple):
    field: str
    mistake: str
    text: str  # only where no mistake explains it


class Example(NamedTuple):
    dealt: int
    variant: int
    text: str


@dataclass(slots=True)
class Tally:
    first_tries: float = 0
    scores: Counter[float] = field(default_factory=Counter)
    pairs: Counter[tuple[float, float]] = field(default_factory=Counter)  # (the other questions, this one)
    failed: Counter[tuple[float, str]] = field(default_factory=Counter)  # (the other questions, a field)
    mistakes: Counter[str] = field(default_factory=Counter)
    wrong: Counter[Cause] = field(default_factory=Counter)
    examples: dict[Cause, Example] = field(default_factory=dict)


class GradeRow(NamedTuple):
    attempt: int
    item: int
    dealt: int
    variant: int
    round: int
    kept: list[str]
    submission: int
    arrived_at: datetime
    awaiting_staff: bool
    kind: str
    score: Fraction
    wrong_choices: Fraction
    answers: Mapping[str, str] | None  # these two are read only where marks were lost
    fields: Mapping[str, Any] | None


def question_statistics(assignment: Assignment) -> list[QuestionStatistics]:
    """For each question, in order, over the students on the class list who have started."""
    items = list(assignment.items.select_related("version__question", "group"))
    started = assignment.attempts.of_class().filter(started_at__isnull=False)
    tallies: dict[int, Tally] = defaultdict(Tally)
    each_has = len(items if assignment.is_practice else chosen_items(items))
    for _, rows in groupby(_grades(started), attrgetter("attempt")):
        _count_student(assignment, each_has, rows, tallies)
    dealt = AttemptItem.objects.filter(attempt__in=started).values_list("item")
    students = dict(dealt.annotate(students=Count("attempt", distinct=True)))
    return [_summary(item, students.get(item.pk, 0), tallies[item.pk]) for item in items]


def _grades(attempts: QuerySet[Attempt]) -> Iterator[GradeRow]:
    rows = Grade.objects.order_by("submission__item__attempt", "pk").values_list(
        *(
            "submission__item__attempt",
            "submission__item__item",
            "submission__item",
            "submission__item__variant",
            "submission__item__round",
            "submission__item__kept",
        ),
        *(
            "submission",
            "submission__arrived_at",
            "submission__awaiting_staff",
            "kind",
            "score",
            "wrong_choices",
        ),
        *(Case(When(~Q(score=1), then=F(name))) for name in ("submission__answers", "fields")),
    )
    for ids in chunks(attempts.order_by("pk").values_list("pk", flat=True), STUDENTS_AT_ONCE):
        yield from map(GradeRow._make, rows.filter(submission__item__attempt__in=ids).iterator())


def _count_student(
    assignment: Assignment, questions: int, rows: Iterable[GradeRow], tallies: Mapping[int, Tally]
) -> None:
    by_item: dict[int, list[GradeRow]] = defaultdict(list)
    for row in rows:
        by_item[row.item].append(row)
    scores, failed = {}, {}
    for item, grades in by_item.items():
        if any(grade.awaiting_staff for grade in grades):
            questions -= 1
            continue
        tries, tally = _tries(grades), tallies[item]
        scores[item] = max(float(counting_share(assignment, tries)), 0)
        tally.scores[scores[item]] += 1
        tally.first_tries += float(min(tries, key=attrgetter("submission")).score)
        if any(grade.fields for grade in grades):
            counting = list({grade.submission: grade for grade in grades}.values())
            _count_faults(counting, tally)
            failed[item] = _never_right(counting)
    overall = sum(scores.values())
    for item, score in scores.items():
        rest = round((overall - score) / max(questions - 1, 1), 6)
        tallies[item].pairs[rest, score] += 1
        for name in failed.get(item, ()):
            tallies[item].failed[rest, name] += 1


def _tries(grades: Sequence[GradeRow]) -> list[Try]:
    tries: dict[int, Try] = {}
    for grade in grades:
        if earlier := tries.get(grade.submission):
            tries[grade.submission] = earlier.regraded(grade.kind, grade.score, grade.wrong_choices)
        else:
            tries[grade.submission] = Try(
                grade.submission, grade.arrived_at, grade.score, grade.wrong_choices, grade.round
            )
    return list(tries.values())


def _count_faults(counting: Iterable[GradeRow], tally: Tally) -> None:
    """A student counts once for a mistake or a wrong answer, in however many tries they made it."""
    wrong = set()
    for grade in counting:
        for name, result in (grade.fields or {}).items():
            if grade.answers and result["status"] == Status.INCORRECT and name not in grade.kept:
                text = " ".join(grade.answers.get(name, "").split())[:LONGEST_WRONG_ANSWER]
                for cause in [Cause(name, code, "") for code in result.get("mistakes", ())] or [
                    Cause(name, "", text)
                ]:
                    wrong.add(cause)
                    tally.examples.setdefault(cause, Example(grade.dealt, grade.variant, text))
    tally.mistakes.update({cause.mistake for cause in wrong if cause.mistake})
    tally.wrong.update(wrong)


def _never_right(counting: Sequence[GradeRow]) -> set[str]:
    """The fields that were marked wrong in some try, and right in none."""
    if any(grade.score == 1 for grade in counting):
        return set()
    names = defaultdict(set)
    for grade in counting:
        for name, result in (grade.fields or {}).items():
            names[result["status"]].add(name)
    return names[Status.INCORRECT] - names[Status.CORRECT] - names[Status.FOLLOW_THROUGH]


def _summary(item: AssignmentItem, dealt: int, tally: Tally) -> QuestionStatistics:
    answered = tally.scores.total()
    examples = {cause.mistake: example.dealt for cause, example in tally.examples.items()}
    bands: Counter[int] = Counter()
    for score, students in tally.scores.items():
        bands[int(score * 4) + 1 if score else 0] += students
    return QuestionStatistics(
        item,
        dealt,
        answered,
        sum(score * students for score, students in tally.scores.items()) / answered if answered else None,
        tally.first_tries / answered if answered else None,
        [Band(label, bands[n], bands[n] / (answered or 1)) for n, label in enumerate(BANDS)],
        _correlation(tally.pairs),
        _failed_fields(item, tally),
        [
            MistakeCount(
                code,
                pools.question_of(item.version_id).mistake_label(code),
                students,
                students / (answered or 1),
                examples[code],
            )
            for code, students in sorted(tally.mistakes.items(), key=lambda each: (-each[1], each[0]))
        ],
        _commonest(item, tally),
    )


def _correlation(pairs: Counter[tuple[float, float]]) -> float | None:
    if len({rest for rest, _ in pairs}) < 2 or len({score for _, score in pairs}) < 2:
        return None
    covariance = np.cov(list(pairs), rowvar=False, fweights=list(pairs.values()))
    return float(covariance[0, 1] / np.sqrt(covariance[0, 0] * covariance[1, 1]))


def _strong_students(pairs: Counter[tuple[float, float]]) -> tuple[int, float]:
    """How many did best on the other questions, and the least that they scored there. Ties are all counted.

    So where there is no other question, or nobody has marks in one, it is the whole class.
    """
    wanted, students, edge = max(STRONG_SHARE * pairs.total(), FEWEST_STRONG), 0, 0.0
    for (rest, _), count in sorted(pairs.items(), reverse=True):
        if rest < edge and (students >= wanted or rest == 0):
            break
        students, edge = students + count, rest
    return students, edge


def _failed_fields(item: AssignmentItem, tally: Tally) -> list[FailedField]:
    """Field by field, since one wrong key among several barely lowers a question's score."""
    strong, edge = _strong_students(tally.pairs)
    failed: Counter[str] = Counter()
    for (rest, name), students in tally.failed.items():
        if rest >= edge:
            failed[name] += students
    commonest = {cause.field: cause for cause, _ in reversed(tally.wrong.most_common())}
    return [
        FailedField(example, failed[name], strong)
        for name, cause in sorted(commonest.items())
        if strong >= FEWEST_STRONG and failed[name] >= FAILING_SHARE * strong
        for example in _wrong_answers(item, tally, cause)
    ]


def _commonest(item: AssignmentItem, tally: Tally) -> list[WrongAnswer]:
    ranked = sorted(tally.wrong, key=lambda cause: (-tally.wrong[cause], cause))
    left_out = set([cause for cause in ranked if not cause.mistake][MOST_WRONG_ANSWERS:])
    return [each for cause in ranked if cause not in left_out for each in _wrong_answers(item, tally, cause)]


def _wrong_answers(item: AssignmentItem, tally: Tally, cause: Cause) -> list[WrongAnswer]:
    dealt, variant, text = tally.examples[cause]
    return [
        WrongAnswer(cause.mistake, each.field, each.part, each.given, tally.wrong[cause], dealt)
        for each in answers_of(pools.solved(item.version_id, variant), {cause.field: text})
        if each.field.name == cause.field
    ]
