"""The class that is measured, written straight into the database."""

import random
import time
from dataclasses import dataclass
from fractions import Fraction

from django.core.management.color import no_style
from django.db import connection, models, transaction
from django.test import Client
from django.utils import timezone

from gradeserver.accounts.models import User
from gradeserver.accounts.sessions import BACKEND
from gradeserver.api.access.tokens import issue_full_token
from gradeserver.core.chunking import chunks
from grading.assignments.editing import create_assignment
from grading.attempts.answering.answers import as_shown
from grading.attempts.lifecycle import start_attempt
from grading.courses.editing import create_course
from grading.courses.people.members import accounts_for, enrol
from grading.models import (
    Assignment,
    AssignmentItem,
    Attempt,
    AttemptItem,
    Course,
    Grade,
    Membership,
    Submission,
)
from grading.scoring.marking.grades import mark
from grading.scoring.stored_totals import recompute
from questions.models import Question, QuestionVersion
from questions.versions.banks import default_bank
from questions.versions.publishing import add_question
from questions.versions.variants.stored_keys import awaiting_engine
from tests.support import specs
from tests.support.services import eventually

QUESTIONS = 20
SETTLE_SECONDS = 5
CSRF_TOKEN = "sample00" * 4


@dataclass(frozen=True)
class Student:
    member: Membership
    token: str
    cookie: str


class School:
    def __init__(self, size: int) -> None:
        self.random = random.Random(1)
        self.teacher = User.objects.create(username="load-teacher", is_staff=True)
        self.token = issue_full_token(self.teacher)
        with transaction.atomic():
            self.course = create_course(self.teacher, Course(title="Sample"))
            users = accounts_for([f"load-{n}" for n in range(size)])
            members = enrol(self.teacher, self.course, [Membership(user=user) for user in users])
            self.students = {
                each.pk: Student(each, issue_full_token(each.user), _cookie(each)) for each in members
            }

    def assignment(self, questions: list[Question]) -> Assignment:
        items = [AssignmentItem(version=question.version, tries=None) for question in questions]
        assignment = create_assignment(
            self.teacher, Assignment(course=self.course, title="Sample", published=True), items
        )
        for question in questions:
            eventually(question.version.variants.exists, seconds=600)
        return assignment

    @transaction.atomic
    def start_all(self, assignment: Assignment) -> list[AttemptItem]:
        return [item for each in self.students.values() for item in start_attempt(assignment, each.member)]

    def mixed_questions(self) -> list[Question]:
        """Evenly spaced through the shipped bank, so that every family of asks is there."""
        bank = list(Question.objects.filter(bank__shipped=True).order_by("slug"))
        return [bank[n * len(bank) // QUESTIONS] for n in range(QUESTIONS)]

    def wait_for_figures(self) -> None:
        """Of the mixed questions, which a worker draws once they are first assigned."""
        assigned = self.assignment(self.mixed_questions()).items.values("version")
        undrawn = awaiting_engine("drawn_with").filter(pk__in=assigned)
        eventually(lambda: not undrawn.exists(), seconds=600, every=0.5)

    def answers(self, item: AttemptItem) -> dict[str, str]:
        """Every field filled in, and about a third of the numbers and formulas wrong."""
        variant, answers = item.solved, {}
        for part in variant.sheet.parts:
            for field in part.fields:
                key, wrong = variant.key.get(field.name) or "Because.", self.random.random() < 1 / 3
                if wrong and field.kind == "number":
                    key = str(round(Fraction(key)) + self.random.randint(1, 99))
                elif wrong and field.kind == "formula":
                    key = f"{self.random.randint(2, 999)}({key})"
                answers[field.name] = key
        return as_shown(item, answers)

    def answered(self, count: int) -> tuple[Assignment, Question]:
        """An assignment that holds `count` graded answers to one question, whose key is wrong."""
        question = add_question(default_bank(self.teacher), FAULTY, self.teacher)
        assignment = self.assignment([question] * 10)
        with transaction.atomic():
            items = self.start_all(assignment)
            for numbers in chunks(range(count), 5000):
                chosen = [items[number % len(items)] for number in numbers]
                submissions = Submission.objects.bulk_create(map(self._submission, chosen))
                Grade.objects.bulk_create(
                    mark(each.pk, each.answers, each.item.item.version_id, each.item.variant_id)
                    for each in submissions
                )
            AttemptItem.objects.filter(attempt__assignment=assignment).update(tries_used=count // len(items))
            recompute(assignment)
        return assignment, question

    def _submission(self, item: AttemptItem) -> Submission:
        answers = self.answers(item)
        answers["guess"] = str(Fraction(answers["next.w"]) * Fraction(item.solved.parameters["x"]))
        return Submission(
            item=item, answers=answers, arrived_at=timezone.now(), state=Submission.State.GRADED
        )


_PREDICTION = '  - {name: guess, ask: number, answer: "%s", prompt: What does it predict now?}\n'
FAULTY, MENDED = (specs.UPDATE + _PREDICTION % key for key in ("next.w*y", "next.w*x"))


def multiply_history(assignment: Assignment, times: int) -> None:
    """Copy an assignment with all of its work, for the same students, until there is `times` as much."""
    tables: dict[type[models.Model], str] = {
        Assignment: "pk",
        AssignmentItem: "assignment",
        Attempt: "assignment",
        AttemptItem: "attempt__assignment",
        Submission: "item__attempt__assignment",
        Grade: "submission__item__attempt__assignment",
    }
    last = {table: table._default_manager.aggregate(last=models.Max("pk"))["last"] for table in tables}
    with transaction.atomic(), connection.cursor() as cursor:
        for copy in range(1, times):
            for table, lookup in tables.items():
                ids = table._default_manager.filter(**{lookup: assignment.pk}).order_by().values("pk")
                fields, name = table._meta.concrete_fields, table._meta.db_table
                shifts = [last.get(table if field.primary_key else field.related_model) for field in fields]
                columns = [f'"{field.column}"' for field in fields]
                values = [
                    f"{each} + {shift * copy}" if shift else each
                    for each, shift in zip(columns, shifts, strict=True)
                ]
                cursor.execute(
                    f"INSERT INTO {name} ({', '.join(columns)}) "
                    f"SELECT {', '.join(values)} FROM {name} WHERE id IN ({ids.query})"
                )
        for statement in connection.ops.sequence_reset_sql(no_style(), list(tables)):
            cursor.execute(statement)


def wait_for_bank() -> None:
    """Until a new site has made its bank's variants, which takes memory and a core."""
    preparing = QuestionVersion.objects.filter(state=QuestionVersion.State.PREPARING)
    eventually(lambda: not preparing.exists(), seconds=900, every=0.5)
    time.sleep(SETTLE_SECONDS)


def settle_database() -> None:
    """What PostgreSQL's own upkeep would have done long ago, had this history built up over a term."""
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute("VACUUM ANALYZE")
            cursor.execute("CHECKPOINT")


def _cookie(member: Membership) -> str:
    """What a browser holds once it has signed in."""
    client = Client()
    client.force_login(member.user, backend=BACKEND)
    return f"sessionid={client.cookies['sessionid'].value}; csrftoken={CSRF_TOKEN}"
