import argparse
import os
import subprocess
import sys
import tempfile
from contextlib import ExitStack
from itertools import product

import django

from tests.support.services import Postgres, Redis, eventually, is_listening, spare_port
from tests.support.sites import Site

from .processes import pss_megabytes


def main() -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("kind", nargs="?", choices=["embedded", "distributed"])
    parser.add_argument("--students", type=int, default=2000)
    parser.add_argument("--stored", type=int, default=100_000, help="answers to regrade")
    parser.add_argument("--history", type=int, default=1, help="times as much stored work")
    parser.add_argument("--quick", action="store_true", help="a small class, and only the rates")
    if parser.parse_args().quick:
        parser.set_defaults(students=400, stored=6000)
    options = parser.parse_args()
    if options.kind is None:  # each on a new site, and Django is set up once in a process
        histories = ["--history=1"] if options.quick else ["--history=1", "--history=10"]
        for kind, history in product(["embedded", "distributed"], histories):
            subprocess.run(
                [sys.executable, "-m", "benchmarks.load", kind, history, *sys.argv[1:]], check=True
            )
        return

    with ExitStack() as stack:
        site = Site(stack.enter_context(tempfile.TemporaryDirectory()))
        if options.kind == "distributed":
            postgres, redis = Postgres(), Redis()
            stack.callback(postgres.close)
            stack.callback(redis.stop)
            site.env |= {"DATABASE_URL": postgres.new_database(), "REDIS_URL": redis.url}
        stack.callback(site.close)
        server = site.serve()
        worker = site.worker() if options.kind == "distributed" else server
        os.environ |= site.env | {"DJANGO_SETTINGS_MODULE": "gradeserver.settings"}
        floor_port = spare_port()
        site.processes.append(
            subprocess.Popen([sys.executable, "-m", "benchmarks.load.floor", str(floor_port)])
        )
        eventually(lambda: is_listening(floor_port))
        django.setup()
        print(f"{options.kind}, {options.students:,} students, {options.history} times the history")
        measure_idle({server.pid, worker.pid})
        measure(options, site.port, floor_port, worker.pid)
        for line in site.log.read_text().splitlines():
            if " ERROR " in line:
                print(line)


def measure_idle(pids: set[int]) -> None:
    from .school import wait_for_bank

    wait_for_bank()
    print(f"  {'Memory when idle':<34} {pss_megabytes(pids):6.0f} MB of PSS", flush=True)


def measure(options: argparse.Namespace, port: int, floor_port: int, worker: int) -> None:
    from .floor.meter import Floor
    from .measures import Measures
    from .regrading import Regrading
    from .school import School, multiply_history, settle_database

    school = School(options.students)
    old, question = school.answered(options.stored)
    multiply_history(old, options.history)
    settle_database()
    measures = Measures(school, port, Floor(floor_port, calls=5000))
    items = measures.some_items(measures.start_attempts(), 3 * options.students)
    measures.start_attempts("The same questions, set again")
    measures.start_on_page()
    calls = measures.submissions(items[: 2 * options.students])
    full_load = measures.submit_and_grade(calls)
    measures.question_pages(items[options.students :])  # half of them answered
    measures.submit_on_page(items[2 * options.students :])
    measures.submit_updates()
    measures.other_pages(items[: options.students // 2])
    regrading = Regrading(measures, old, question, worker)
    regrading.rate(options.stored)
    if not options.quick:  # a small regrade is over before enough verdicts have been timed
        regrading.verdict_times(calls, measures.submissions(items[: len(calls)]), full_load)
    measures.home_pages(items[: options.students // 2], old if options.history == 1 else None)


if __name__ == "__main__":
    main()
