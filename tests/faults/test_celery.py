"""With Redis up, Celery does all of the background work, and its own commands behave as usual."""

import json
import subprocess
import sys
import time
from collections import Counter

from redis import Redis

from gradeserver.core.workers.queues import QUEUES, task_queues
from tests.support.services import eventually
from tests.support.sites import ROOT, signal_another_thread

from .crowd import Crowd

CELERY = [sys.executable, "-m", "celery", "-A", "gradeserver"]
THREE_SWEEPS = 3


def start(site, *arguments):
    with site.log.open("a") as log:
        process = subprocess.Popen([*CELERY, *arguments], env=site.env, cwd=ROOT, stdout=log, stderr=log)
    site.processes.append(process)
    return process


def ask(site, *arguments):
    done = subprocess.run([*CELERY, *arguments], env=site.env, cwd=ROOT, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def waiting(redis):
    messages = [each for queue in QUEUES for each in Redis.from_url(redis.url).lrange(queue, 0, -1)]
    return Counter(json.loads(each)["headers"]["task"] for each in messages)


def test_stock_workers_and_beat_run_the_site(distributed, redis):
    distributed.serve("--workers=1")
    beat = start(distributed, "beat")
    eventually(lambda: waiting(redis).keys() == task_queues().keys())
    time.sleep(THREE_SWEEPS)
    assert set(waiting(redis).values()) == {1}  # nothing piles up while no worker runs

    start(distributed, "worker", "-Q", "bulk,outgoing", "--concurrency=1", "--hostname=rest@test")
    crowd = Crowd(distributed)
    item = crowd.items["sample-0"][0]
    first = crowd.submit(item, "0.5")
    time.sleep(THREE_SWEEPS)
    assert not crowd.is_graded(first)  # nobody takes the live queue yet
    crowd.acknowledged[first] = False

    start(distributed, "worker", "--concurrency=2", "--hostname=all@test")
    with crowd:
        eventually(lambda: crowd.is_graded(first))
    crowd.assert_nothing_lost()
    stats = json.loads(ask(distributed, "inspect", "stats", "--json", "--timeout=5"))
    assert {name: each["pool"]["max-concurrency"] for name, each in stats.items()} == {
        "rest@test": 1,
        "all@test": 2,
    }
    assert [name for name in stats if "grading.tasks.grade_submissions" in stats[name]["total"]] == [
        "all@test"
    ]

    beat.terminate()
    beat.wait()
    eventually(lambda: not waiting(redis))
    woken = crowd.submit(item, "0.5")
    eventually(lambda: crowd.is_graded(woken))  # with no sweep, only the web server's message can do it


def test_a_backlog_queues_its_own_next_slice(distributed):
    """One message prepares several versions, a slice for each, with no beat to send another."""
    distributed.serve("--workers=1")
    distributed.python("from questions.tasks import prepare_versions; prepare_versions.delay()")
    start(distributed, "worker", "--concurrency=1")
    ready = "from questions.models import *; print(QuestionVersion.objects.filter(state='ready').count())"
    eventually(lambda: int(distributed.python(ready)) > 1)


def test_our_own_worker_does_nothing_without_messages_while_redis_is_up(distributed):
    distributed.serve("--workers=1")
    distributed.worker()
    crowd = Crowd(distributed)
    ask(distributed, "control", "cancel_consumer", "live", "--timeout=3")
    submission = crowd.submit(crowd.items["sample-0"][0], "1")
    time.sleep(THREE_SWEEPS)
    assert not crowd.is_graded(submission)
    ask(distributed, "control", "add_consumer", "live", "--timeout=3")
    eventually(lambda: crowd.is_graded(submission))


def test_our_own_worker_stops_whichever_of_its_threads_gets_the_signals(distributed):
    worker = distributed.worker()
    eventually(lambda: "Working." in distributed.log.read_text(), seconds=120)
    signal_another_thread(worker)
    assert worker.wait(60) == 0


def test_a_stock_worker_says_that_it_needs_redis(embedded):
    assert start(embedded, "worker").wait(60) == 1
    assert "Set REDIS_URL" in embedded.log.read_text()
