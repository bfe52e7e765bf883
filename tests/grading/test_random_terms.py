"""Teachers, students and the clock act in a seeded random order, and the promises about marks and keys hold.

What each student has been shown is noted here after every step, apart from what the product records.
"""

from collections import defaultdict
from contextlib import suppress
from datetime import timedelta
from decimal import Decimal
from random import Random

import pytest
from django.core.exceptions import ValidationError
from django.db.models import Max

from gradeserver.core.errors import RefusedError
from grading.assignments import publishing
from grading.assignments.editing import changing
from grading.assignments.extensions import grant_extension, withdraw_extension
from grading.assignments.overrides import override
from grading.attempts.answering.answers import as_shown
from grading.attempts.answering.review import review
from grading.attempts.lifecycle import hand_in, start_attempt
from grading.attempts.secrecy.exams import running_exams
from grading.attempts.secrecy.seen_solutions import guarding_solutions
from grading.attempts.state import states_of
from grading.attempts.trying_again.fresh_numbers import deal_fresh_numbers
from grading.attempts.trying_again.reopening import reopen
from grading.attempts.trying_again.retakes import retake
from grading.courses.people.members import change_member
from grading.models import Assignment, Attempt, AttemptItem, Extension, Grade, Membership, Submission
from grading.regrades.repairs import repair_item
from tests.support import specs
from tests.support.answering import answer, half_right, right, wrong
from tests.support.clock import Clock
from tests.support.school import work

MINUTE, HOUR = timedelta(minutes=1), timedelta(hours=1)
SEED, STEPS = 1, 70
SHARED_FIELDS = {"grad.w", "way"}
MOCK = {"mode": "exam", "time_limit": 40, "sittings": 4, "feedback": "instant", "solutions": "when_done"}


def kinds(now):
    return {
        "homework": {"due_at": now + 2 * HOUR},
        "homework that never closes": {},
        "late work until release": {"due_at": now + HOUR, "late_credit": 50, "solutions": "on_release"},
        "marks on closing": {"due_at": now + 2 * HOUR, "feedback": "after_close", "time_limit": 40},
        "exam": {"mode": "exam", "time_limit": 40, "closes_at": now + 2 * HOUR, "release_at": now + 2 * HOUR},
        "exam that never closes": {"mode": "exam", "time_limit": 40},
        "fresh numbers": {"due_at": now + 2 * HOUR, "fresh_numbers": True},
        "timed fresh numbers": {"time_limit": 100, "counts": "last", "fresh_numbers": True},
        "mock exam": {**MOCK, "closes_at": now + 5 * HOUR},
        "mock exam that never closes": {**MOCK, "sitting_counts": "last"},
    }


class Term:
    def __init__(self, school, clock, kind, seed):
        self.random, self.clock, self.teacher = Random(f"{kind} {seed}"), clock, school.teacher.user
        self.pk = school.assignment(specs.UPDATE, specs.CHOICE, tries=1, **kinds(clock.now)[kind]).pk
        self.students = [school.student.pk, school.classmate.pk, school.add_student("third").pk]
        self.keys_shown, self.marks_shown, self.confirmed = defaultdict(set), set(), set()
        self.known = {}  # (attempt, question, field, key) -> the last submission from before it was shown

    @property
    def assignment(self):
        return Assignment.objects.get(pk=self.pk)

    @property
    def attempts(self):
        return (
            Attempt.objects.filter(assignment=self.pk).select_related("assignment", "member").order_by("pk")
        )

    def any_student(self):
        return Membership.objects.get(pk=self.random.choice(self.students))

    def step(self):
        actions = {
            self.start: 3,
            self.answer: 6,
            self.hand_in: 1,
            self.wait: 3,
            self.extend: 3,
            self.withdraw: 1,
            self.reopen: 1,
            self.edit: 2,
            self.release: 1,
            self.extra_time: 1,
            self.override: 1,
            self.repair: 1,
        }
        if self.assignment.fresh_numbers:
            actions[self.fresh_numbers] = 6
        if self.assignment.sittings > 1:
            actions |= {self.retake: 6, self.hand_in: 3}
        [action] = self.random.choices(list(actions), list(actions.values()))
        with suppress(RefusedError, ValidationError):
            action()
        if self.random.random() < 0.5:  # the workers may be behind
            work()

    def start(self):
        start_attempt(self.assignment, self.any_student())

    def any_item(self):
        items = start_attempt(self.assignment, self.any_student())
        return self.random.choice(sorted(items, key=lambda each: each.item_id))  # an exam shuffles them

    def answer(self):
        self.answer_to(self.any_item())

    def answer_to(self, item):
        """They copy every key that they have been shown, in this go or an earlier one."""
        if item.variant.parameters:
            answers = self.random.choice([right, half_right, wrong])(item)
        else:
            answers = {"way": self.random.choice(["right", "zero"])}
        copied = {name: key for *where, name, key in self.known if where == [item.attempt_id, item.item_id]}
        answer(item, as_shown(item, answers | copied), graded=False)

    def fresh_numbers(self):
        self.answer_to(deal_fresh_numbers(self.any_item())[0])

    def retake(self):
        if ended := list(self.attempts.filter(finished_at__isnull=False)):
            attempt = self.random.choice(ended)
            retake(attempt)
            for item in attempt.items.filter(replaced=False).order_by("item"):
                self.answer_to(item)

    def hand_in(self):
        for attempt in self.attempts.filter(member=self.any_student(), started_at__isnull=False):
            hand_in(attempt)

    def wait(self):
        self.clock.advance(self.random.choice([1, 15, 45, 90]) * MINUTE)

    def extend(self):
        gift = self.random.choice(
            [{"due_at": self.clock.now + HOUR}, {"extra_minutes": 60}, {"extra_tries": 1}]
        )
        extension = Extension(assignment=self.assignment, member=self.any_student(), **gift)
        grant_extension(self.teacher, extension)

    def withdraw(self):
        for extension in Extension.objects.filter(member=self.any_student()):
            withdraw_extension(self.teacher, extension)

    def reopen(self):
        for attempt in self.attempts.filter(member=self.any_student()):
            reopen(self.teacher, attempt)

    def edit(self):
        assignment, later = self.assignment, self.clock.now + HOUR
        changes = self.random.choice(
            [
                {"due_at": later, "closes_at": later},
                {"opens_at": later, "due_at": later + HOUR, "closes_at": later + HOUR},
                {"release_at": None},
                {"release_at": later},
                {"solutions": self.random.choice(["", *Assignment.Solutions.values])},
                {"feedback": self.random.choice(["", *Assignment.Feedback.values])},
            ]
        )
        with guarding_solutions(assignment, False), changing(self.teacher, assignment):
            Assignment.objects.filter(pk=self.pk).update(**changes)
            assignment.items.update(tries=self.random.choice([1, 1, 2]), points=self.random.choice([5, 10]))

    def release(self):
        assignment = self.assignment
        with guarding_solutions(assignment, False):
            publishing.release_now(self.teacher, assignment)

    def extra_time(self):
        student = self.any_student()
        student.time_factor = Decimal(self.random.choice([1, 2, 3]))
        change_member(self.teacher, student)

    def override(self):
        student, points, confirms = (
            self.any_student(),
            self.random.choice([4, 18, 85]),
            self.random.random() < 0.2,
        )
        item = self.random.choice([None, *self.assignment.items.all()])
        override(self.teacher, self.assignment, student, Decimal(points), "Appeal", item, confirms)
        if confirms:
            self.confirmed.add(student.pk)

    def repair(self):
        item = self.random.choice(self.assignment.items.all())
        repair_item(self.teacher, item, self.random.choice(["", "", "dropped", "full_marks"]))

    def check(self):
        found = states_of(list(self.attempts))
        for state in found:
            attempt = state.attempt
            self.check_marks(state)
            assert (attempt.points or 0) <= attempt.max_points or attempt.member_id in self.confirmed
            if attempt.started_at:
                for item in AttemptItem.objects.filter(attempt=attempt).select_related("item", "draft"):
                    item.attempt = attempt
                    self.check_keys(state, item, found)
        self.check_nothing_is_earned_by_copying()

    def check_nothing_is_earned_by_copying(self):
        grades = list(Grade.objects.counting().select_related("submission__item__item"))
        for (attempt, question, name, key), last_before in self.known.items():
            honest, copied = [0], [0]
            for grade in grades:
                go = grade.submission.item
                if (go.attempt_id, go.item_id) == (attempt, question):
                    was_open = grade.submission_id > last_before and go.solved.key[name] == key
                    (copied if was_open else honest).append(grade.results[name].credit)
            assert max(copied) <= max(honest), "They earned marks on a key that was open to them"

    def check_marks(self, state):
        attempt = state.attempt
        if state.shows_feedback and attempt.answered_at:
            self.marks_shown.add(attempt.pk)
        elif attempt.pk in self.marks_shown:
            is_resitting = attempt.assignment.is_exam and state.is_open
            assert is_resitting, "Marks vanished, and not for a resit"

    def check_keys(self, state, item, everyone):
        seen = review(state, item)
        results = [
            each for receipt in seen.receipts if receipt.verdict for each in receipt.verdict.results.items()
        ]
        told = {*seen.solution.key, *(name for name, result in results if result.reveal)}
        told -= {name for name, result in results if result.credit == 1}
        self.keys_shown[item.pk] |= told
        for name in told:
            where = item.attempt_id, item.item_id, name, item.solved.key[name]
            if where not in self.known:
                self.known[where] = Submission.objects.aggregate(last=Max("pk", default=0))["last"]
        if state.is_open and state.tries_left(item) != 0 and not item.item.repair:
            assert self.keys_shown[item.pk] <= set(item.kept), (
                "They can answer numbers whose key was open to them"
            )
        assert not (told and running_exams([state.attempt.member.user_id]))
        if told & SHARED_FIELDS:
            assignment = state.attempt.assignment
            released = assignment.last_close_at is None and assignment.release_at <= state.now
            assert released or not any(each.is_open for each in everyone), "A classmate could use this key"


@pytest.mark.parametrize("kind", kinds(Clock().now))
@pytest.mark.slow
def test_no_key_comes_early_no_mark_vanishes_and_no_total_passes_its_maximum(school, clock, kind):
    term = Term(school, clock, kind, SEED)
    term.answer()
    for _ in range(STEPS):
        term.step()
        term.check()
    assert term.marks_shown, "This seed tests too little"
    if term.assignment.fresh_numbers or term.assignment.sittings > 1:
        assert AttemptItem.objects.filter(round__gt=0, tries_used__gt=0).exists(), "Nobody had another go"
