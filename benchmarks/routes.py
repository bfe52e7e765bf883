"""What every page and call costs for a class of 600 and of 6,000, with 12 assignments of 10 questions.

    python -m benchmarks.routes

It reads each route in the URL table that answers a GET, and posts the forms whose work could grow with the class.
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


def reader(user):
    """It has both a session and a token."""
    from django.test import Client

    from gradeserver.api.access.tokens import issue_full_token

    client = Client(headers={"host": "localhost", "authorization": f"Bearer {issue_full_token(user)}"})
    client.force_login(user)
    return client


def readings(large) -> dict:
    """By name, a GET of each route that answers one, made by whoever it is for."""
    from benchmarks.large_course import pages
    from tests.gradeserver.routes.addresses import all_routes
    from tests.gradeserver.routes.audiences import AUDIENCES
    from tests.support.school import make_user

    records = large.records()
    users = {"teacher": large.teacher, "student": large.students[0].user}
    users["administrator"] = make_user("root", is_superuser=True)
    clients = {role: reader(user) for role, user in users.items()}
    found = {name: partial(clients["teacher"].get, address) for name, address in pages(large).items()}
    for route in all_routes():
        owner, address = AUDIENCES[route.name].owner, route.address(records)
        if owner and address not in pages(large).values():
            found[route.name] = partial(clients[owner].get, address)
    return {name: read for name, read in found.items() if read().status_code == 200}


def measure(large) -> dict[str, Cost]:
    from django.db import connection, transaction

    from benchmarks.large_course import changes
    from grading.reports.exports.exporting import write_next

    if connection.vendor == "postgresql":  # as its autovacuum would have by now
        connection.cursor().execute("ANALYZE")
    client = reader(large.teacher)

    @transaction.atomic
    def change(address, data):
        response = client.post(address, data)
        assert response.status_code == 302 or response.streaming
        write_next()  # a large export is the worker's
        transaction.set_rollback(True)

    actions = readings(large) | {name: partial(change, *request) for name, request in changes(large).items()}
    return {name: cost_of(action) for name, action in actions.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--small", type=int, default=600)
    parser.add_argument("--large", type=int, default=6000)
    options = parser.parse_args()
    os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"
    django.setup()
    from django.db import transaction

    from benchmarks.large_course import LargeCourse
    from gradeserver.operations.serving.startup import prepare_site
    from questions.versions.variants import pools

    prepare_site()
    course, costs = LargeCourse(students=20, assignments=12, questions=10), []
    for students in (options.small, options.large):
        course.grow_to(students)
        with transaction.atomic():  # its records have the ids that the next students will need
            costs.append(measure(course))
            transaction.set_rollback(True)
        pools.forget()

    print(f"{options.small:,} students, then {options.large:,}, and the ratio")
    print(f"{'':44}{'queries':>20}{'milliseconds':>26}{'megabytes':>22}")
    for name, large in sorted(costs[1].items(), key=lambda each: -each[1].milliseconds):
        small = costs[0][name]
        print(
            f"{name:44}{small.queries:>8}{large.queries:>6}{large.queries / max(small.queries, 1):>6.1f}"
            f"{small.milliseconds:>12.0f}{large.milliseconds:>8.0f}{large.milliseconds / small.milliseconds:>6.1f}"
            f"{small.megabytes:>10.1f}{large.megabytes:>6.1f}{large.megabytes / small.megabytes:>6.1f}"
        )


if __name__ == "__main__":
    main()
