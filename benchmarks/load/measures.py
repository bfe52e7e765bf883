"""Each figure, taken between two readings of the floor."""

import json
import statistics
import subprocess
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPConnection
from itertools import cycle, takewhile

from django.urls import reverse

from grading.models import Assignment, AttemptItem, Regrade, Submission
from grading.regrades import apply_regrade, preview_regrade, undo_regrade
from questions.models import Question
from tests.support.services import eventually

from .client import Call, api_call, send, send_all
from .school import School

FLOOR_CALLS = 3000


class Measures:
    def __init__(self, school: School, port: int, floor_port: int, worker: int) -> None:
        self.school, self.port, self.floor_port, self.worker = school, port, floor_port, worker
        self.floors: list[float] = []

    def floor(self) -> float:
        start = time.perf_counter()
        send_all(self.floor_port, [api_call("/", "floor", {"answers": {"next.w": "0.7"}})] * FLOOR_CALLS)
        self.floors.append(FLOOR_CALLS / (time.perf_counter() - start))
        return self.floors[-1]

    def rate(self, name: str, count: int, action: Callable[[], object]) -> float:
        before, start = self.floor(), time.perf_counter()
        action()
        rate = count / (time.perf_counter() - start)
        floor = (before + self.floor()) / 2
        print(
            f"  {name:<34} {rate / floor:6.2f} of the floor   ({rate:,.0f}/s against {floor:,.0f}/s)",
            flush=True,
        )
        return rate

    def start_attempts(self) -> Assignment:
        """The first few students warm each process's caches, as the first few of a class do."""
        assignment = self.school.assignment(self.school.mixed_questions())
        path = f"/api/v1/assignments/{assignment.pk}/attempts/"
        calls = [api_call(path, student.token, {}) for student in self.school.students.values()]
        warm = len(calls) // 20
        send_all(self.port, calls[:warm])
        self.rate("Start a 20-question attempt", len(calls) - warm, lambda: send_all(self.port, calls[warm:]))
        return assignment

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
        def run(calls: list[Call]) -> None:
            send_all(self.port, calls)
            eventually(
                lambda: not Submission.objects.filter(state="pending").exists(), seconds=600, every=0.02
            )

        warm = len(calls) // 20
        run(calls[:warm])
        return self.rate("Submissions accepted and graded", len(calls) - warm, lambda: run(calls[warm:]))

    def question_pages(self, items: list[AttemptItem]) -> None:
        calls = [
            Call(
                reverse("question", args=[item.pk]),
                {"Cookie": self.school.students[item.attempt.member_id].cookie},
            )
            for item in items
        ]
        warm = len(calls) // 20
        send_all(self.port, calls[:warm])
        self.rate("A student's question page", len(calls) - warm, lambda: send_all(self.port, calls[warm:]))

    def regrade(self, assignment: Assignment, question: Question, count: int) -> Regrade:
        memory = [self.worker_memory()]

        def reaches(state: str) -> bool:
            memory.append(self.worker_memory())
            return Regrade.objects.filter(pk=regrade.pk, state=state).exists()

        def run() -> None:
            eventually(lambda: reaches("previewed"), seconds=3600, every=0.25)
            apply_regrade(self.school.teacher, regrade, allow_lower=True)
            eventually(lambda: reaches("applied"), seconds=3600, every=0.25)

        def begin() -> None:
            nonlocal regrade
            regrade = preview_regrade(assignment, question)
            run()

        regrade = Regrade()
        self.rate(f"Regrade {count:,} answers", count, begin)
        early = memory[len(memory) // 10]
        print(f"  {'  memory, peak to a tenth of the way':<34} {max(memory) / early:6.2f}", flush=True)
        return regrade

    def worker_memory(self) -> int:
        listing = subprocess.run(
            ["ps", "-o", "rss=", "--ppid", str(self.worker)], capture_output=True, text=True
        )
        return sum(map(int, listing.stdout.split()))

    def verdict_times(self, calls: list[Call], full_load: float, regrade: Regrade) -> None:
        """At half of full load: alone, and then while the regrade is walked back."""
        until = time.monotonic() + 15
        alone = self._wait_at_half_load(calls, full_load, lambda: time.monotonic() < until)
        undo_regrade(self.school.teacher, regrade)
        until = time.monotonic() + 15
        applying = Regrade.objects.filter(pk=regrade.pk, state="applying")
        beside = self._wait_at_half_load(
            calls, full_load, lambda: time.monotonic() < until and applying.all().exists()
        )
        eventually(lambda: not applying.all().exists(), seconds=3600, every=0.25)
        name = "Submit to verdict, 95th percentile"
        print(
            f"  {name:<34} {beside / alone:6.2f} with a regrade ({beside:.3f} s against {alone:.3f} s)",
            flush=True,
        )

    def _wait_at_half_load(self, calls: list[Call], full_load: float, going: Callable[[], bool]) -> float:
        stop, connection, waits = threading.Event(), HTTPConnection("127.0.0.1", self.port), []
        steady: Iterator[Call] = takewhile(lambda _: not stop.is_set(), cycle(calls))
        with ThreadPoolExecutor(1) as pool:
            load = pool.submit(send_all, self.port, steady, full_load / 2)
            for call in takewhile(lambda _: going(), cycle(calls)):
                time.sleep(self.school.random.uniform(0, 0.1))
                start = time.perf_counter()
                poll = Call(f"/api/v1/submissions/{json.loads(send(connection, call))['id']}/", call.headers)
                while json.loads(send(connection, poll))["state"] == "pending":
                    time.sleep(0.02)
                waits.append(time.perf_counter() - start)
            stop.set()
            load.result()
        return statistics.quantiles(waits, n=20)[-1]
