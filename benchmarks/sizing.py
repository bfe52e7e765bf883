"""What each thing that a student does costs each kind of server, on a site that is scaled out.

Two `serve` and two `worker` processes run behind nginx and PgBouncer. Last, each is replaced in turn under load.
"""

import os
import tempfile
from collections.abc import Callable, Iterable
from contextlib import ExitStack
from pathlib import Path

import django

from tests.faults.crowd import Crowd
from tests.support.scaled_out import ScaledOut
from tests.support.services import Postgres, Redis
from tests.support.sites import Site

from .load.floor.meter import Rate
from .load.processes import cpu_seconds

STUDENTS = 1500


class CpuMeter:
    """It stands where the load benchmark has its floor."""

    def __init__(self, servers: dict[str, list[int]]) -> None:
        self.servers = servers
        print(f"  {'Milliseconds of CPU':<34}" + "".join(f"{name:>12}" for name in servers))

    def compare(self, name: str, count: int, turns: Iterable[Callable[[], object]]) -> Rate:
        before = [cpu_seconds(pids) for pids in self.servers.values()]
        for turn in turns:
            turn()
        spent = [cpu_seconds(pids) - was for pids, was in zip(self.servers.values(), before, strict=True)]
        print(f"  {name:<34}" + "".join(f"{1000 * each / count:12.1f}" for each in spent), flush=True)
        return Rate(count / sum(spent), 0)


def main() -> None:
    with ExitStack() as stack:
        postgres, redis = Postgres(), Redis()
        stack.callback(postgres.close)
        stack.callback(redis.stop)
        site = Site(stack.enter_context(tempfile.TemporaryDirectory()), REDIS_URL=redis.url)
        scaled = stack.enter_context(ScaledOut(site, postgres, wiping=False))
        os.environ |= site.env | {"DJANGO_SETTINGS_MODULE": "gradeserver.settings"}
        django.setup()
        postmaster = int(Path(postgres.folder, "postmaster.pid").read_text().split()[0])
        servers = {
            "Web": [each.pid for each in scaled.servers],
            "Workers": [each.pid for each in scaled.workers],
            "PostgreSQL": [postmaster],
            "The rest": [*(each.pid for each in scaled.proxies), redis.process.pid],
        }
        measure(site.port, servers)
        with Crowd(site) as crowd:
            scaled.replace_each(lambda: crowd.wait_for(200))
        crowd.assert_nothing_lost()
        print(f"While each was replaced, no answer was lost. Replies by status: {dict(crowd.statuses)}")


def measure(port: int, servers: dict[str, list[int]]) -> None:
    from .load.measures import Measures
    from .load.school import School, settle_database, wait_for_bank

    wait_for_bank()
    school = School(STUDENTS)
    school.wait_for_figures()
    settle_database()
    measures = Measures(school, port, CpuMeter(servers))
    items = measures.some_items(measures.start_attempts("Start 20 questions"), 3 * STUDENTS)
    measures.start_on_page()
    measures.submit_and_grade(measures.submissions(items[: 2 * STUDENTS]))
    measures.question_pages(items[STUDENTS:])
    measures.submit_on_page(items[2 * STUDENTS :])
    measures.other_pages(items[:STUDENTS])


if __name__ == "__main__":
    main()
