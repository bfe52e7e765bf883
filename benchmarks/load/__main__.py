import argparse
import os
import subprocess
import sys
import tempfile
from contextlib import ExitStack

import django

from tests.support.services import Postgres, Redis, eventually, is_listening, spare_port
from tests.support.sites import Site


def main() -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("kind", nargs="?", choices=["embedded", "distributed"])
    parser.add_argument("--students", type=int, default=2000)
    parser.add_argument("--stored", type=int, default=100_000, help="answers to regrade")
    parser.add_argument("--history", type=int, default=10, help="times as much stored for the second round")
    options = parser.parse_args()
    if options.kind is None:  # Django is set up once in a process
        for kind in ("embedded", "distributed"):
            subprocess.run([sys.executable, "-m", "benchmarks.load", kind, *sys.argv[1:]], check=True)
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
        measure(options, site.port, floor_port, worker.pid)
        print(*site.log.read_text().splitlines()[-10:], sep="\n")


def measure(options: argparse.Namespace, port: int, floor_port: int, worker: int) -> None:
    from questions.models import QuestionVersion
    from questions.publishing import add_version

    from .measures import Measures
    from .school import MENDED, School, multiply_history, settle_database

    school = School(options.students)
    old, question = school.answered(options.stored)
    add_version(question, MENDED, school.teacher)
    eventually(lambda: not QuestionVersion.objects.filter(state="preparing").exists())
    measures = Measures(school, port, floor_port, worker)
    measures.floor()
    for history in sorted({1, options.history}):
        multiply_history(history)
        settle_database()
        print(f"{options.kind}, {options.students:,} students, {history} times the history", flush=True)
        items = measures.some_items(measures.start_attempts(), 3 * options.students)
        calls = measures.submissions(items[: 2 * options.students])
        full_load = measures.submit_and_grade(calls)
        measures.question_pages(items[options.students :])  # half of them answered
        measures.verdict_times(calls, full_load, measures.regrade(old, question, options.stored))


if __name__ == "__main__":
    main()
