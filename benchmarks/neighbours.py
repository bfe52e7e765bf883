"""Two courses on one site, for `benchmarks.fairness`: one does slow things, and the other's student is timed."""

import statistics
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from itertools import count
from typing import Any

import requests
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from gradeserver.accounts.models import User
from gradeserver.api.access.tokens import issue_full_token
from grading.assignments.editing import create_assignment
from grading.attempts.lifecycle import start_attempt
from grading.courses.editing import create_course
from grading.courses.people.members import accounts_for, enrol
from grading.models import Assignment, AssignmentItem, Attempt, Course, Grade, Membership, Section, Submission
from grading.scoring.marking.grades import mark
from grading.scoring.stored_totals import outdated, recompute
from questions.engine import read_spec
from questions.models import QuestionVersion
from questions.versions.banks import default_bank
from questions.versions.publishing import add_question
from tests.support import specs
from tests.support.services import eventually

TARGET = 20
PAUSE = 0.15  # between the timed answers, so that each is alone
SLOW = "*".join(f"(11^{9000 - n}+1)/(11^{9000 - n})" for n in range(80))
_RUN = """slug: run
title: A run
prompt: Run it.
parameters: {a: {from: 1, to: 9}, b: {from: 1, to: 9}, c: {from: 2, to: 9}}
"""
ADAM = f"""{_RUN}weights: {{u: a, v: b}}
loss: (u - c)^2 + c*(v + u)^2
optimizer: {{name: adam, lr: 0.001, beta1: 0.9, beta2: 0.999, eps: 1e-8, bias_correction: true}}
parts: [{{name: p, ask: update, steps: 1000}}]
"""
TABLE = f"""{_RUN}weights: {{p: a, q: b, r: c}}
loss: (p - 10)^2 + (q - 11)^2 + (r - 12)^2
optimizer: {{name: gd, lr: 0.02}}
parts: [{{name: t, ask: trace, steps: 42}}]
"""


class Class:
    def __init__(self, url: str, name: str, size: int) -> None:
        self.url, self.teacher = url, User.objects.create(username=name, is_staff=True, is_superuser=True)
        with transaction.atomic():
            self.course = create_course(self.teacher, Course(title="Sample"))
            users = accounts_for([f"{name}-{n}" for n in range(size)])
            self.members = enrol(self.teacher, self.course, [Membership(user=user) for user in users])
        self.tokens = {"teacher": issue_full_token(self.teacher), "student": issue_full_token(users[0])}

    def assign(self, source: str, **fields: Any) -> Assignment:
        version = add_question(default_bank(self.teacher), source, self.teacher).version
        assignment = Assignment(course=self.course, title="Sample", published=True, **fields)
        create_assignment(self.teacher, assignment, [AssignmentItem(version=version, tries=None)])
        eventually(version.variants.exists, seconds=600)
        return assignment

    def call(self, who: str, path: str, body: Any = None) -> Any:
        headers = {"Authorization": f"Bearer {self.tokens[who]}"}
        reply = requests.request(
            "GET" if body is None else "POST",
            f"{self.url}/api/v1/{path}",
            json=body,
            headers=headers,
            timeout=600,
        )
        assert reply.ok, reply.text[:500]
        return reply.json()

    def answering(self, source: str, **fields: Any) -> Callable[[str], Any]:
        """A way for its first student to submit one text in every field of a new question."""
        [item] = start_attempt(self.assign(source, **fields), self.members[0])
        path, names = f"attempt-items/{item.pk}/submissions/", item.fields_to_answer

        def submit(text: str) -> Any:
            return self.call("student", path, {"answers": dict.fromkeys(names, text)})

        _until_none(Submission.objects.filter(pk=submit("0")["id"], state="pending"))
        return submit


class Neighbours:
    def __init__(self, url: str, students: int) -> None:
        # A new site is still making its bank's variants, and would be no measure of an idle one.
        QuestionVersion.objects.filter(state="preparing").update(state="failed")
        self.quiet, self.busy = Class(url, "quiet", 1), Class(url, "busy", students)
        self.submit, self.numbers = self.quiet.answering(specs.product()), count(1)

    def measure(self) -> None:
        rows = {
            "300 slow practice answers": self.slow_answers(),
            "one submission of slow fields": self.slow_fields(),
            "six previews of 1,000 Adam steps": self.previews,
            "saving that question": self.saving,
            f"extending {len(self.busy.members):,} students": self.extension(),
            "two readers of their statistics": self.reading_statistics(),
        }
        idle = statistics.median(self.wait() for _ in range(30))
        print(f"The idle median is {1000 * idle:.0f} ms, and the target is {TARGET} times that.", flush=True)
        for name, slow_work in rows.items():
            with ThreadPoolExecutor(1) as thread:
                running, waits = thread.submit(slow_work), [self.wait()]
                while not running.done():
                    waits.append(self.wait())
            print(
                f"{name:36} worst {1000 * max(waits):5.0f} ms, {max(waits) / idle:5.1f} times; "
                f"median {1000 * statistics.median(waits):4.0f} ms of {len(waits):3}. {running.result() or ''}",
                flush=True,
            )

    def wait(self) -> float:
        time.sleep(PAUSE)
        began = time.perf_counter()
        sent = self.submit(str(next(self.numbers)))
        while self.quiet.call("student", f"submissions/{sent['id']}/")["state"] == "pending":
            time.sleep(0.005)
        return time.perf_counter() - began

    def slow_answers(self) -> Callable[[], None]:
        submit = self.busy.answering(specs.UPDATE, mode="practice")
        return lambda: self._send(submit, [f"{n}*pi*{SLOW}" for n in range(1, 301)])

    def slow_fields(self) -> Callable[[], None]:
        submit = self.busy.answering(TABLE)
        return lambda: self._send(submit, [f"pi*{SLOW}"])

    def _send(self, submit: Callable[[str], Any], texts: list[str]) -> None:
        with ThreadPoolExecutor(2) as threads:
            ids = [sent["id"] for sent in threads.map(submit, texts)]
        _until_none(Submission.objects.filter(pk__in=ids, state="pending"))

    def previews(self) -> None:
        edits = [{"spec": read_spec(ADAM) | {"title": f"Edit {n}"}} for n in range(6)]
        with ThreadPoolExecutor(6) as threads:
            list(threads.map(lambda body: self.busy.call("teacher", "previews/", body), edits))

    def saving(self) -> str:
        saved = self.busy.call("teacher", "questions/", {"spec": read_spec(ADAM)})
        time.sleep(1)
        began = time.perf_counter()
        self.quiet.assign(specs.product())
        trivial = time.perf_counter() - began
        _until_none(QuestionVersion.objects.filter(question=saved["id"], state="preparing"))
        return f"A trivial question was ready in {trivial:.1f} s."

    def extension(self) -> Callable[[], str]:
        assignment = self.busy.assign(specs.product(), due_at=timezone.now() + timedelta(days=1))
        section = Section.objects.create(course=self.busy.course, name="Everyone")
        section.members.add(*self.busy.members)
        with transaction.atomic():
            for member in self.busy.members:
                start_attempt(assignment, member)

        def extend() -> str:
            began, body = time.perf_counter(), {"section": str(section.pk), "days": 2}
            self.busy.call("teacher", f"assignments/{assignment.pk}/extensions/", body)
            replied = time.perf_counter() - began
            _until_none(outdated(Attempt.objects.all()))
            return f"The teacher waited {replied:.1f} s."

        return extend

    def reading_statistics(self) -> Callable[[], None]:
        """Of ten tries by each student."""
        assignment = self.busy.assign(specs.product())
        with transaction.atomic():
            items = [start_attempt(assignment, member)[0] for member in self.busy.members]
            tries = Submission.objects.bulk_create(
                Submission(item=item, answers={"p": str(n)}, arrived_at=timezone.now(), state="graded")
                for item in items
                for n in range(10)
            )
            Grade.objects.bulk_create(
                mark(each.pk, each.answers, each.item.item.version_id, each.item.variant_id) for each in tries
            )
            recompute(assignment)
        _until_none(outdated(Attempt.objects.all()))

        def read() -> None:
            with ThreadPoolExecutor(2) as threads:
                list(
                    threads.map(
                        self.busy.call, ["teacher"] * 8, [f"assignments/{assignment.pk}/statistics/"] * 8
                    )
                )

        return read


def _until_none(rows: QuerySet[Any]) -> None:
    eventually(lambda: not rows.exists(), seconds=600)
