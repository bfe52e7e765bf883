"""The product as an operator runs it: real `serve` and `worker` processes."""

import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest
import requests

from .services import eventually, spare_port

ROOT = Path(__file__).parents[2]


class Site:
    def __init__(self, home, command=(sys.executable, str(ROOT / "manage.py")), **variables):
        self.home, self.command, self.port = Path(home), command, spare_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.home.mkdir(exist_ok=True)
        self.log = self.home / "output.log"
        # Without bytecode files, each of a site's many processes would compile the product afresh.
        left_out = ("DJANGO_", "PYTHONDONTWRITEBYTECODE")
        inherited = {name: value for name, value in os.environ.items() if not name.startswith(left_out)}
        self.env = {
            **inherited,
            "GRADESERVER_HOME": str(home),
            "DATABASE_URL": "",
            "REDIS_URL": "",
            **variables,
        }
        self.processes = []

    def run(self, *arguments, check=True, **variables):
        done = subprocess.run(
            [*self.command, *arguments],
            env=self.env | variables,
            cwd=self.home,
            capture_output=True,
            text=True,
        )
        assert not check or done.returncode == 0, done.stdout + done.stderr
        return done

    def python(self, code):
        """What some code prints, run with the site's models."""
        return self.run("shell", "--verbosity=0", "--command", code).stdout.strip()

    def spawn(self, *arguments):
        with self.log.open("a") as log:
            process = subprocess.Popen(
                [*self.command, *arguments], env=self.env, cwd=self.home, stdout=log, stderr=log
            )
        self.processes.append(process)
        return process

    def serve(self, *arguments, command="serve", port=None):
        process = self.spawn(command, "--port", str(port or self.port), *arguments)
        eventually(lambda: process.poll() is not None or self.is_healthy(port), seconds=120)
        assert process.poll() is None, self.log.read_text()
        return process

    def worker(self):
        return self.spawn("worker")

    def is_healthy(self, port=None):
        try:
            return requests.get(f"http://127.0.0.1:{port or self.port}/healthz", timeout=30).ok
        except requests.ConnectionError:
            return False

    def administrator_token(self):
        self.run("createsuperuser", "--noinput", "--username=admin", "--email=admin@example.test")
        return self.run("token", "admin").stdout.strip()

    def close(self):
        for process in self.processes:
            process.terminate()
        for process in self.processes:
            process.wait(30)


def signal_another_thread(process):
    """Of two signals that come together, Linux may give both to a thread other than the main one."""
    thread = max({int(each.name) for each in Path(f"/proc/{process.pid}/task").iterdir()} - {process.pid})
    os.kill(thread, signal.SIGTERM)


@pytest.fixture
def embedded(tmp_path):
    """A site with no settings. Nothing is started yet."""
    site = Site(tmp_path / "embedded")
    yield site
    site.close()


@pytest.fixture
def distributed(tmp_path, postgres, redis):
    """A site on PostgreSQL and Redis. Nothing is started yet."""
    site = Site(tmp_path / "distributed", DATABASE_URL=postgres.new_database(), REDIS_URL=redis.url)
    yield site
    site.close()
