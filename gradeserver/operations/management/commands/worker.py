import signal
import time
from argparse import ArgumentParser
from datetime import timedelta
from typing import Any

from django.core.management import BaseCommand, CommandError
from django.utils import timezone

from gradeserver.background.celery_workers import start_celery
from gradeserver.celery import require_redis
from gradeserver.operations.serving.startup import prepare_site
from grading.models import Submission

LONGEST_WAIT = timedelta(minutes=1)
LISTEN_SECONDS = 0.1


class Command(BaseCommand):
    help = "Run a Celery worker for each queue, and beat. The work goes on while Redis is down."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--concurrency", type=int, help="processes for each queue (live: 2, others: 1)")
        parser.add_argument("--check", action="store_true", help="only check that work is being picked up")

    def handle(self, *args: Any, check: bool, concurrency: int | None, **options: Any) -> None:
        if check:
            _check()
            return
        require_redis()
        if concurrency is not None and concurrency < 1:
            raise CommandError("--concurrency must be 1 or more.")
        prepare_site()
        heard: list[int] = []
        for ending in (signal.SIGINT, signal.SIGTERM):
            signal.signal(ending, lambda number, _: heard.append(number))
        start_celery(concurrency)
        self.stdout.write("Working.")
        self.stdout.flush()
        while not heard:  # a signal that reaches another thread would never end one long wait
            time.sleep(LISTEN_SECONDS)


def _check() -> None:
    untouched = Submission.objects.filter(state=Submission.State.PENDING, claims=0, collected=False)
    if untouched.filter(arrived_at__lt=timezone.now() - LONGEST_WAIT).exists():
        raise CommandError("A submission has waited over a minute, and no worker has picked it up.")
