import signal
import threading
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandError
from django.db import connection

from gradeserver.background.processes import start_lanes
from gradeserver.operations.startup import prepare_site


class Command(BaseCommand):
    help = "Run the Celery workers and the periodic sweep."

    def handle(self, *args: Any, **options: Any) -> None:
        if not settings.REDIS_URL:
            raise CommandError(
                "Set REDIS_URL. Without it, `gradeserver serve` does the background work itself."
            )
        prepare_site()
        connection.close()
        stop = threading.Event()
        for ending in (signal.SIGINT, signal.SIGTERM):
            signal.signal(ending, lambda *_: stop.set())
        start_lanes()
        self.stdout.write("Working.")
        self.stdout.flush()
        stop.wait()
