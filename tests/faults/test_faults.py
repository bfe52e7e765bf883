"""Break real processes under load. Nobody mends anything but the part that was broken."""

import os
import signal
from concurrent.futures import ThreadPoolExecutor

from redis import Redis

from tests.support.services import eventually, is_listening, spare_port
from tests.support.sites import ROOT

from .crowd import Crowd
from .processes import children


def kill_and_restart(site, server):
    server.kill()
    eventually(lambda: not is_listening(site.port))
    return site.serve()


def kill_children(process):
    for pid in children(process):
        os.kill(pid, signal.SIGKILL)


def test_embedded_survives_being_killed_and_is_never_locked(embedded):
    server = embedded.serve()
    with Crowd(embedded) as crowd:
        server = kill_and_restart(embedded, server)
        crowd.wait_for(30)
        embedded.run("backup", "while-serving.zip")
        kill_children(server)
    crowd.assert_nothing_lost()
    assert set(crowd.statuses) == {202}
    assert "locked" not in embedded.log.read_text()


def test_distributed_survives_each_part_failing_in_turn(distributed, postgres, redis):
    server, worker = distributed.serve(), distributed.worker()
    with Crowd(distributed) as crowd:
        worker.kill()
        crowd.wait_for(30)
        worker = distributed.worker()
        server = kill_and_restart(distributed, server)
        crowd.wait_for(30)
        kill_children(worker)

        redis.freeze()
        crowd.wait_for(30)
        redis.thaw()
        Redis.from_url(redis.url).flushall()
        crowd.wait_for(30)
        redis.stop()
        crowd.wait_for(30)
        last = max(crowd.acknowledged.copy(), key=int)
        eventually(lambda: crowd.is_graded(last))
        redis.start()
        assert set(crowd.statuses) == {202}

        postgres.stop()
        eventually(lambda: crowd.statuses[503])
        postgres.start()
    crowd.assert_nothing_lost()
    assert set(crowd.statuses) == {202, 503}


def test_tasks_that_come_twice_and_out_of_order_change_nothing(distributed, redis):
    distributed.serve()
    distributed.worker()
    distributed.worker()
    with Crowd(distributed) as crowd:
        distributed.python(
            "from gradeserver.core.workers.queues import task_queues\n"
            "from gradeserver.celery import app\n"
            "for task in [*task_queues()][::-1] * 30: app.tasks[task].delay()"
        )
    crowd.assert_nothing_lost()
    eventually(lambda: Redis.from_url(redis.url).llen("live") == 0)  # Celery did take them


def test_a_submission_that_crashes_the_engine_holds_up_no_other(embedded):
    embedded.env |= {"DJANGO_SETTINGS_MODULE": "tests.faults.crashing_settings", "PYTHONPATH": str(ROOT)}
    embedded.serve()
    with Crowd(embedded) as crowd:
        item = crowd.items["sample-0"][0]
        stuck = [crowd.submit(item, "-111"), crowd.submit(item, "-222")]
    crowd.assert_nothing_lost(stuck)
    assert [crowd.get(f"submissions/{each}/")["state"] for each in stuck] == ["pending", "pending"]


def test_several_servers_can_start_at_once_on_an_empty_database(distributed):
    ports = [distributed.port, spare_port(), spare_port()]
    with ThreadPoolExecutor() as pool:
        list(pool.map(lambda port: distributed.serve("--workers=1", port=port), ports))
    counts = "from questions.models import *; print(Bank.objects.count(), QuestionVersion.objects.count())"
    assert distributed.python(counts) == f"1 {len(list((ROOT / 'questions/bank').rglob('*.yaml')))}"
