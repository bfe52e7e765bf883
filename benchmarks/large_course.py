"""A term's work for a class of any size: a few students answer for real, and the rest are copies of them."""

from datetime import timedelta
from decimal import Decimal
from random import Random

from django.core.management.color import no_style
from django.db import connection, transaction
from django.db.models import Max
from django.urls import reverse
from django.utils import timezone

from gradeserver.accounts.models import User
from grading.assignments.editing import create_assignment
from grading.assignments.extensions import grant_extension
from grading.assignments.overrides import excuse, override
from grading.attempts.answering.answers import as_shown
from grading.attempts.answering.submissions import submit
from grading.attempts.lifecycle import start_attempt
from grading.attempts.problem_reports import report_problem
from grading.courses.editing import create_course
from grading.courses.people.members import add_member
from grading.models import (
    Assignment,
    AssignmentItem,
    Attempt,
    AttemptItem,
    AuditRecord,
    Course,
    Extension,
    Grade,
    Membership,
    Override,
    ProblemReport,
    Section,
    Submission,
)
from grading.scoring.marking import grader
from questions.versions.banks import default_bank
from questions.versions.publishing import add_question
from tests.gradeserver.api.receiver import Receiver
from tests.gradeserver.routes.addresses import all_records
from tests.support import specs
from tests.support.school import School, make_user, work

COPIED = [
    *(User, Membership, Membership.sections.through, AuditRecord, Extension),
    *(Attempt, Override, AttemptItem, ProblemReport, Submission, Grade),
]
UNIQUE_TEXT = {"username", "folded_username", "student_id", "family_name"}


class LargeCourse:
    """It fills an empty database. Its last question has a wrong key, which gives a regrade something to do."""

    def __init__(self, students, assignments, questions):
        self.teacher = make_user("teacher", is_staff=True)
        self.course = create_course(self.teacher, Course(title="Sample course", time_zone="Europe/London"))
        bank = default_bank(self.teacher)
        sources = [specs.UPDATE, specs.CHOICE, specs.EXPLAIN, specs.product("a+b")]
        update, choice, explain, self.faulty = (add_question(bank, each, self.teacher) for each in sources)
        work()
        self.assignments = []
        for n in range(assignments):
            asked = [(update, choice)[k % 2] for k in range(questions - 2)]
            asked += [explain if n == 0 else update, self.faulty]
            due_at = timezone.now() + timedelta(weeks=n + 1)
            homework = Assignment(
                course=self.course, title=f"Homework {n + 1}", published=True, due_at=due_at
            )
            items = [AssignmentItem(version=each.version) for each in asked]
            self.assignments.append(create_assignment(self.teacher, homework, items))
        sections = [Section.objects.create(course=self.course, name=f"Lab {letter}") for letter in "AB"]

        self._before = _last_ids()
        with transaction.atomic():
            self.students = [self._student(n, students, sections[n % 2]) for n in range(students)]
        while grader.grade_new():
            pass
        first = self.assignments[0]
        grant_extension(self.teacher, Extension(assignment=first, member=self.students[0], days=2))
        override(self.teacher, first, self.students[0], Decimal("2.5"), "Done on paper")
        excuse(self.teacher, self.assignments[-1], self.students[-1])
        work()
        self._after, self._copies = _last_ids(), 0

    def _student(self, n, students, section):
        details = {"given_name": "Sample", "family_name": f"Student {n + 1}", "student_id": f"{n + 1:05}"}
        member = add_member(self.teacher, self.course, f"student{n + 1}", "student", **details)
        member.sections.add(section)
        random, skill = Random(n), 0.3 + 0.65 * n / students
        for assignment in self.assignments:
            for item in start_attempt(assignment, member):
                knows = random.random() < skill
                submit(item, _answers(item, knows))
                if not knows and random.random() < 0.3:
                    submit(item, _answers(item, knows=True))
        if n == 0:
            report_problem(item, "I multiplied them, and it says that is wrong.")
        return member

    def records(self):
        """One of each kind that an address can name. Where it matters, it is the one that grows with the class."""
        first, student = self.assignments[0], self.students[0]
        teacher = self.course.members.get(user=self.teacher)
        with Receiver() as outside:
            found = all_records(School(self.course, teacher, None, student, None, None), outside.url)
        item = AttemptItem.objects.filter(attempt__member=student, attempt__assignment=first).earliest("pk")
        grown = {
            "assignment": first,
            "assignment-item": item.item,
            "attempt": item.attempt,
            "attempt-item": item,
        }
        return found | grown | {"section": student.sections.earliest("pk")}

    def grow_to(self, students):
        """Copy the first students, with all their work, until the class is this large."""
        with transaction.atomic(), connection.cursor() as cursor:
            while (self._copies + 1) * len(self.students) < students:
                self._copies += 1
                for model in COPIED:
                    cursor.execute(self._copying(model))
            for statement in connection.ops.sequence_reset_sql(no_style(), COPIED):
                cursor.execute(statement)

    def _copying(self, model):
        quote = connection.ops.quote_name
        columns = [quote(field.column) for field in model._meta.fields]
        values = []
        for field, column in zip(model._meta.fields, columns, strict=True):
            target = model if field.primary_key else field.related_model
            if target in COPIED:
                step = (self._after[target] - self._before[target]) * self._copies
                values.append(
                    f"CASE WHEN {column} > {self._before[target]} THEN {column} + {step} ELSE {column} END"
                )
            else:
                values.append(f"{column} || '-{self._copies}'" if field.name in UNIQUE_TEXT else column)
        table = quote(model._meta.db_table)
        return (
            f"INSERT INTO {table} ({', '.join(columns)}) SELECT {', '.join(values)} FROM {table} "
            f"WHERE id > {self._before[model]} AND id <= {self._after[model]}"
        )


def _last_ids():
    return {model: model.objects.aggregate(last=Max("pk"))["last"] or 0 for model in COPIED}


def _answers(item, knows):
    parameters = item.variant.parameters
    match item.solved.sheet.parts[0].name:
        case "way":
            return as_shown(item, {"way": "right" if knows else "uphill"})
        case "why":
            return {"why": "Errors of opposite sign can't cancel." if knows else "It makes it bigger."}
        case "p":
            a, b = int(parameters["a"]), int(parameters["b"])
            return {"p": str(a * b if knows else a + b)}
    return specs.update_answers(parameters, sign=-1 if knows else 1)


def url(name, *records):
    return reverse(f"admin:grading_{name}", args=[record.pk for record in records])


def pages(large):
    """The address of each page whose cost could grow with the class, by name."""
    course, first, student = large.course, large.assignments[0], large.students[0]
    waiting = Submission.objects.filter(awaiting_staff=True).earliest("pk")
    return {
        "gradebook": url("attempt_gradebook", course),
        "gradebook, searched": url("attempt_gradebook", course) + "?q=student+1",
        "results": url("attempt_results", first),
        "statistics": url("attempt_statistics", first),
        "a student": url("attempt_student", student),
        "a student's work": url("attempt_work", first, student),
        "a student's data": url("attempt_data", student),
        "marking queue": url("submission_changelist"),
        "marking an answer": url("submission_change", waiting),
        "extensions": url("extension_changelist"),
        "extension form": url("extension_add") + f"?assignment={first.pk}",
        "problem reports": url("problemreport_changelist"),
        "audit trail": url("auditrecord_changelist") + f"?course={course.pk}",
        "export form": url("attempt_export", course),
    }


def changes(large):
    """The address and the data of each form whose work could grow with the class, by name."""
    course, first, student = large.course, large.assignments[0], large.students[0]
    export = {"layout": "plain", **{f"include_{each.pk}": "on" for each in large.assignments}}
    extend = url("extension_add") + f"?assignment={first.pk}"
    return {
        "override a mark": (url("attempt_override", first, student), {"points": 5, "reason": "A slip"}),
        "extend a student": (f"{extend}&member={student.pk}", {"days": 3}),
        "extend a section": (extend, {"section": course.sections.first().pk, "days": 3}),
        "drop a question": (url("regrade_begin", first.items.last()), {"repair": "dropped"}),
        "export as CSV": (url("attempt_export", course), {**export, "file_type": "csv"}),
        "export as xlsx": (url("attempt_export", course), {**export, "file_type": "xlsx"}),
        "copy the course": (url("attempt_copy", course), {"title": "Next", "days": first.due_at.date()}),
        "erase a student": (url("attempt_erase", student), {"username": student.user.username}),
    }
