"""What a class does on deadline night, each as a share of the floor's rate."""

import json
from collections.abc import Callable
from functools import partial
from urllib.parse import urlencode

from django.urls import reverse

from gradeserver.core.chunking import chunks
from gradeserver.forms.sent import CSRF, ID, new_id
from grading.models import Assignment, AttemptItem, Submission
from questions.models import Question
from tests.support.services import eventually

from .client import Call, api_call, send_all
from .floor.meter import Floor, Rate
from .school import CSRF_TOKEN, School, Student, multiply_history, settle_database

TURNS = 5
FEWEST_IN_A_TURN = 300  # or the wait for its last verdict would be much of its time
FIRST_ANSWERS = 200  # ten to each question, so that the grader has met a wrong answer to nearly every part


def _all_graded() -> None:
    pending = Submission.objects.filter(state="pending")
    eventually(lambda: not pending.exists(), seconds=600, every=0.02)


def _form(student: Student, path: str, values: dict[str, str]) -> Call:
    """One that leads to a question's page."""
    hidden = {CSRF: CSRF_TOKEN, ID: new_id(student.member.user_id)}
    headers = {"Cookie": student.cookie, "Content-Type": "application/x-www-form-urlencoded"}
    return Call(path, headers, urlencode(values | hidden).encode(), onward="/questions/")


class Measures:
    def __init__(self, school: School, port: int, floor: Floor) -> None:
        self.school, self.port, self.floor = school, port, floor

    def rate(self, name: str, calls: list[Call], wait: Callable[[], object] = lambda: None) -> Rate:
        """The first twentieth warms each process's caches, as the first few of a class do."""
        warm = len(calls) // 20
        self._send(calls[:warm], wait)
        size = max(len(calls) // TURNS, FEWEST_IN_A_TURN)
        turns = [partial(self._send, some, wait) for some in chunks(calls[warm:], size)]
        return self.floor.compare(name, len(calls) - warm, turns)

    def start_attempts(self, name: str = "Start 20 questions on a new site") -> Assignment:
        assignment = self.school.assignment(self.school.mixed_questions())
        path = f"/api/v1/assignments/{assignment.pk}/attempts/"
        calls = [api_call(path, student.token, {}) for student in self.school.students.values()]
        self.rate(name, calls)
        return assignment

    def start_on_page(self) -> None:
        path = reverse("start", args=[self.school.assignment(self.school.mixed_questions()).pk])
        self.rate("The same, on its page", [_form(each, path, {}) for each in self.school.students.values()])

    def some_items(self, assignment: Assignment, count: int) -> list[AttemptItem]:
        dealt = AttemptItem.objects.filter(attempt__assignment=assignment)
        ids = list(dealt.values_list("pk", flat=True))
        chosen = self.school.random.sample(ids, min(count, len(ids)))
        items = dealt.select_related("item", "attempt").in_bulk(chosen)
        return [items[pk] for pk in chosen]

    def submissions(self, items: list[AttemptItem]) -> list[Call]:
        return [
            api_call(
                f"/api/v1/attempt-items/{item.pk}/submissions/",
                self.school.students[item.attempt.member_id].token,
                {"answers": self.school.answers(item)},
            )
            for item in items
        ]

    def submit_and_grade(self, calls: list[Call]) -> float:
        first, later = calls[:FIRST_ANSWERS], calls[FIRST_ANSWERS:]
        turn = partial(self._send, first, _all_graded)
        self.floor.compare(f"The first {len(first)} submissions", len(first), [turn])
        return self.rate("Submissions accepted and graded", later, _all_graded).per_second

    def submit_on_page(self, items: list[AttemptItem]) -> None:
        calls = []
        for item in items:
            answers = self.school.answers(item)
            edit = {
                "form-key": "tab",
                "form-number": "1",
                "form-shown": json.dumps(dict.fromkeys(answers, "")),
            }
            student = self.school.students[item.attempt.member_id]
            calls.append(_form(student, reverse("question", args=[item.pk]), answers | edit))
        self.rate("Submissions on their pages", calls, _all_graded)

    def submit_updates(self) -> None:
        """The plainest homework: a slope, an update and the new prediction."""
        question = Question.objects.get(bank__shipped=True, slug="one-update-squared-error")
        items = self.school.start_all(self.school.assignment([question] * 2))
        self.rate("Submissions to one plain question", self.submissions(items), _all_graded)

    def question_pages(self, items: list[AttemptItem]) -> None:
        self.rate("A student's question page", [self._visit(item, "question", item.pk) for item in items])

    def other_pages(self, items: list[AttemptItem]) -> None:
        """The rest of what a browser sends. These have no goal, but the sizing needs them."""
        self.rate("Save a draft", [self._draft(item) for item in items])
        self.rate("Poll for a verdict", [self._visit(item, "pending", item.pk) for item in items])
        for name, route in [("The list of questions", "assignment"), ("Poll the clock", "assignment_status")]:
            self.rate(name, [self._visit(item, route, item.attempt.assignment_id) for item in items])

    def home_pages(self, items: list[AttemptItem], old: Assignment | None) -> None:
        """Given the `old` assignment, also once there are ten like it. So this comes last."""
        calls = [self._visit(item, "home") for item in items]
        before = self.rate("A student's home page", calls)
        if old:
            multiply_history(old, 10)
            settle_database()
            after = self.rate("  with ten times the history", calls)
            print(f"  {'  its cost, to that before':<34} {before.share / after.share:6.2f}", flush=True)

    def _send(self, calls: list[Call], wait: Callable[[], object]) -> None:
        send_all(self.port, calls)
        wait()

    def _visit(self, item: AttemptItem, route: str, *arguments: int) -> Call:
        cookie = self.school.students[item.attempt.member_id].cookie
        return Call(reverse(route, args=arguments), {"Cookie": cookie})

    def _draft(self, item: AttemptItem) -> Call:
        visit = self._visit(item, "draft", item.pk)
        headers = {"X-CSRFToken": CSRF_TOKEN, "Content-Type": "application/x-www-form-urlencoded"}
        return Call(visit.path, visit.headers | headers, urlencode(self.school.answers(item)).encode())
