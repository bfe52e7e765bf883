"""How a class did on each question of an assignment.

A score here is what the answers earned, from 0 to 1, before lateness, overrides and repairs. Attempts are
read a slice at a time into tallies, so memory follows the number of different answers and not of students.
"""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from grading.models import Assignment, AssignmentItem, Attempt, Grade, Role, Submission
from grading.results import chunks
from grading.total import Work, counting_share
from grading.work import load_work
from questions import pools
from questions.engine.results import Status
from questions.engine.sheet import Field

from .history import Text, fields_of, mistake_label, text_of

BANDS = ("0%", "1–24%", "25–49%", "50–74%", "75–99%", "100%")
STRONG_SHARE = 0.27  # the customary upper group of item analysis
FEWEST_TO_JUDGE = 10
CLEARLY_NEGATIVE = -0.2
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


@dataclass(frozen=True, slots=True)
class WrongAnswer:
    field: Field
    text: Text
    students: int
    example: int  # the id of an attempt item that has it, since each student's numbers differ


@dataclass(frozen=True, slots=True)
class QuestionStatistics:
    item: AssignmentItem
    dealt: int
    answered: int  # and fully marked
    mean_score: float | None  # the classical difficulty index: higher is easier
    first_try_score: float | None
    distribution: list[Band]
    discrimination: float | None  # the correlation with the score on the student's other questions
    strong_score: float | None  # the mean of those who did best on the other questions
    mistakes: list[MistakeCount]
    wrong_answers: list[WrongAnswer]

    @property
    def strong_students_fail(self) -> bool:
        """The usual sign of a wrong key or a misleading prompt."""
        if self.strong_score is None or self.answered < FEWEST_TO_JUDGE:
            return False
        return self.strong_score < 0.5 or (self.discrimination or 0) <= CLEARLY_NEGATIVE


@dataclass(slots=True)
class Tally:
    dealt: int = 0
    first_tries: float = 0
    scores: Counter[float] = field(default_factory=Counter)
    pairs: Counter[tuple[float, float]] = field(default_factory=Counter)  # (the other questions, this one)
    mistakes: Counter[str] = field(default_factory=Counter)
    wrong: Counter[tuple[str, str]] = field(default_factory=Counter)  # (field, text)
    examples: dict[tuple[str, str], tuple[int, int]] = field(default_factory=dict)  # (attempt item, variant)


def question_statistics(assignment: Assignment) -> list[QuestionStatistics]:
    """For each question, in order, over the students on the class list who have started."""
    tallies: dict[int, Tally] = defaultdict(Tally)
    started = assignment.attempts.filter(
        member__role=Role.STUDENT, member__dropped=False, started_at__isnull=False
    )
    for ids in chunks(started.order_by("pk").values_list("pk", flat=True)):
        waiting = Submission.objects.filter(awaiting_staff=True, item__attempt__in=ids)
        unmarked = set(waiting.values_list("item__attempt", "item__item"))
        attempts: list[Attempt] = list(started.filter(pk__in=ids).select_related("member"))
        for work in load_work(attempts):
            _count_scores(work, unmarked, tallies)
        _count_faults(ids, unmarked, tallies)
    return [_summary(item, tallies[item.pk]) for item in assignment.items.select_related("version__question")]


def _count_scores(work: Work, unmarked: set[tuple[int, int]], tallies: Mapping[int, Tally]) -> None:
    scores = {}
    for item in work.items:
        tallies[item.pk].dealt += 1
        if (work.attempt.pk, item.pk) not in unmarked:
            tries = work.tries.get(item.pk, {}).values()
            scores[item.pk] = max(float(counting_share(work.attempt.assignment, tries)), 0)
    overall = sum(scores.values())
    for pk, score in scores.items():
        if answered := work.tries.get(pk):
            tally = tallies[pk]
            tally.scores[score] += 1
            tally.first_tries += float(min(answered.values(), key=lambda each: each.arrived_at).score)
            if len(scores) > 1:
                tally.pairs[round((overall - score) / (len(scores) - 1), 6), score] += 1


def _count_faults(ids: Sequence[int], unmarked: set[tuple[int, int]], tallies: Mapping[int, Tally]) -> None:
    """A student counts once for a mistake or a wrong answer, in however many tries they made it."""
    mistakes, wrong = set(), set()
    grades = Grade.objects.counting().filter(submission__item__attempt__in=ids).exclude(score=1)
    for attempt, item, dealt, variant, answers, fields in grades.values_list(
        "submission__item__attempt",
        "submission__item__item",
        "submission__item",
        "submission__item__variant",
        "submission__answers",
        "fields",
    ):
        if (attempt, item) in unmarked:
            continue
        for name, result in fields.items():
            if result["status"] == Status.INCORRECT:
                mistakes.update((attempt, item, code) for code in result.get("mistakes", ()))
                answer = name, " ".join(answers.get(name, "").split())[:LONGEST_WRONG_ANSWER]
                wrong.add((attempt, item, answer))
                tallies[item].examples.setdefault(answer, (dealt, variant))
    for _, item, code in mistakes:
        tallies[item].mistakes[code] += 1
    for _, item, answer in wrong:
        tallies[item].wrong[answer] += 1


def _summary(item: AssignmentItem, tally: Tally) -> QuestionStatistics:
    answered = tally.scores.total()
    bands: Counter[int] = Counter()
    for score, students in tally.scores.items():
        bands[int(score * 4) + 1 if score else 0] += students
    return QuestionStatistics(
        item,
        tally.dealt,
        answered,
        sum(score * students for score, students in tally.scores.items()) / answered if answered else None,
        tally.first_tries / answered if answered else None,
        [Band(label, bands[n], bands[n] / (answered or 1)) for n, label in enumerate(BANDS)],
        _correlation(tally.pairs),
        _strong_score(tally.pairs),
        [
            MistakeCount(code, mistake_label(code), students, students / (answered or 1))
            for code, students in sorted(tally.mistakes.items(), key=lambda each: (-each[1], each[0]))
        ],
        _commonest(item, tally),
    )


def _correlation(pairs: Counter[tuple[float, float]]) -> float | None:
    if len({rest for rest, _ in pairs}) < 2 or len({score for _, score in pairs}) < 2:
        return None
    covariance = np.cov(list(pairs), rowvar=False, fweights=list(pairs.values()))
    return float(covariance[0, 1] / np.sqrt(covariance[0, 0] * covariance[1, 1]))


def _strong_score(pairs: Counter[tuple[float, float]]) -> float | None:
    """Students who tie at the edge of the upper group are all in it."""
    wanted, students, earned, edge = STRONG_SHARE * pairs.total(), 0, 0.0, None
    for (rest, score), count in sorted(pairs.items(), reverse=True):
        if rest == 0 or (students >= wanted and rest != edge):
            break
        students, earned, edge = students + count, earned + score * count, rest
    return earned / students if students else None


def _commonest(item: AssignmentItem, tally: Tally) -> list[WrongAnswer]:
    commonest = []
    ranked = sorted(tally.wrong.items(), key=lambda each: (-each[1], each[0]))
    for (name, text), students in ranked[:MOST_WRONG_ANSWERS]:
        dealt, variant = tally.examples[name, text]
        commonest += [
            WrongAnswer(each, text_of(each, text), students, dealt)
            for each in fields_of(pools.solved(item.version_id, variant).sheet)
            if each.name == name
        ]
    return commonest
