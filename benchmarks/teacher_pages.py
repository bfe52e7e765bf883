"""What a teacher's pages cost for a class of 600 and of 6,000, with 12 assignments of 10 questions.

    python -m benchmarks.teacher_pages

It uses a new SQLite database, or the empty PostgreSQL one that TEST_DATABASE_URL names. Time is the best of a few
runs, and memory is the peak of Python's own allocations in one more.
"""

import argparse
import os
import time
import tracemalloc
from dataclasses import dataclass
from functools import partial

import django

RUNS, PATIENCE_SECONDS = 3, 1


@dataclass(frozen=True)
class Cost:
    queries: int
    milliseconds: float
    megabytes: float


def cost_of(action) -> Cost:
    from django.db import connection

    # SQLite works inside this process, where CPU time is the steadier measure.
    clock = time.process_time if connection.vendor == "sqlite" else time.perf_counter
    times, queries = [], []
    while len(times) < RUNS and sum(times) < PATIENCE_SECONDS:
        queries.clear()
        with connection.execute_wrapper(lambda execute, *query: queries.append(1) or execute(*query)):
            start = clock()
            action()
            times.append(clock() - start)
    tracemalloc.start()
    action()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return Cost(len(queries), min(times) * 1000, peak / 1e6)


def measure(large) -> dict[str, Cost]:
    from django.db import connection, transaction
    from django.test import Client

    from benchmarks.large_course import changes, pages
    from grading.reports.exports import write_next

    if connection.vendor == "postgresql":  # as its autovacuum would have by now
        connection.cursor().execute("ANALYZE")
    client = Client(headers={"host": "localhost"})
    client.force_login(large.teacher)

    def open_page(address):
        assert client.get(address).status_code == 200

    @transaction.atomic
    def change(address, data):
        response = client.post(address, data)
        assert response.status_code == 302 or response.streaming
        write_next()  # a large export is the worker's
        transaction.set_rollback(True)

    actions = {name: partial(open_page, address) for name, address in pages(large).items()}
    actions |= {name: partial(change, *request) for name, request in changes(large).items()}
    return {name: cost_of(action) for name, action in actions.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--small", type=int, default=600)
    parser.add_argument("--large", type=int, default=6000)
    options = parser.parse_args()
    os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"
    django.setup()
    from django.core.management import call_command

    from benchmarks.large_course import LargeCourse

    call_command("migrate", verbosity=0)
    course, costs = LargeCourse(students=20, assignments=12, questions=10), []
    for students in (options.small, options.large):
        course.grow_to(students)
        costs.append(measure(course))

    print(f"{options.small:,} students, then {options.large:,}, and the ratio")
    print(f"{'':20}{'queries':>20}{'milliseconds':>26}{'megabytes':>22}")
    for name, small in costs[0].items():
        large = costs[1][name]
        print(
            f"{name:20}{small.queries:>8}{large.queries:>6}{large.queries / small.queries:>6.1f}"
            f"{small.milliseconds:>12.0f}{large.milliseconds:>8.0f}{large.milliseconds / small.milliseconds:>6.1f}"
            f"{small.megabytes:>10.1f}{large.megabytes:>6.1f}{large.megabytes / small.megabytes:>6.1f}"
        )


if __name__ == "__main__":
    main()
