import stat

import pytest
import requests

from tests.support.sites import signal_another_thread


def test_with_no_settings_it_serves_safely(embedded):
    embedded.serve("--workers=1")
    assert requests.get(f"{embedded.url}/static/questions/vendor/katex/katex.min.js").ok
    assert requests.get(f"{embedded.url}/readyz").ok
    assert "URLconf" not in requests.get(f"{embedded.url}/nowhere").text  # Django's debug page
    assert requests.get(f"{embedded.url}/login/", headers={"Host": "elsewhere.test"}).status_code == 400
    assert stat.S_IMODE((embedded.home / "secret-key").stat().st_mode) == 0o600

    assert (
        "Choose another with --port"
        in embedded.run("serve", "--port", str(embedded.port), check=False).stderr
    )
    other_key = {"GRADESERVER_SECRET_KEY": "another sample key " * 3}
    assert "secret key differs" in embedded.run("serve", "--port=0", check=False, **other_key).stderr
    embedded.run("adopt_key", **other_key)
    assert requests.get(f"{embedded.url}/readyz").status_code == 503


def test_a_public_address_is_all_that_a_tls_proxy_needs(embedded):
    embedded.env["GRADESERVER_URL"] = "https://grades.example.test"
    embedded.run("check", "--deploy", "--fail-level=WARNING")
    embedded.serve("--workers=1")

    def login(**headers):
        headers["Host"] = "grades.example.test"
        return requests.get(f"{embedded.url}/login/", headers=headers, allow_redirects=False)

    assert login().cookies.get_dict()
    assert "Secure" in login().headers["Set-Cookie"]
    assert login(**{"X-Forwarded-Proto": "http"}).headers["Location"] == "https://grades.example.test/login/"


def test_a_faulty_setting_is_named(embedded):
    assert (
        "GRADESERVER_URL is 'grades.test'"
        in embedded.run("serve", check=False, GRADESERVER_URL="grades.test").stderr
    )
    assert "DATABASE_URL must" in embedded.run("serve", check=False, DATABASE_URL="mysql://x").stderr
    assert "Set REDIS_URL" in embedded.run("worker", check=False).stderr


def test_a_site_that_cannot_write_to_its_disk_is_not_ready(embedded):
    embedded.run("migrate")
    embedded.run("adopt_key")
    statuses = """
import resource
from django.test import Client
ask = lambda path: Client(SERVER_NAME="localhost").get(path).status_code
before = ask("/readyz")
resource.setrlimit(resource.RLIMIT_FSIZE, (1, resource.RLIM_INFINITY))
print(before, ask("/readyz"), ask("/healthz"))
"""
    assert embedded.python(statuses) == "200 503 200"


@pytest.mark.parametrize("key", ["", "a sample key " * 4])
def test_a_home_folder_that_cannot_be_written_is_named_in_one_line(embedded, key):
    # Not even root can add a file there.
    done = embedded.run("serve", check=False, GRADESERVER_HOME="/proc", GRADESERVER_SECRET_KEY=key)
    [line] = done.stderr.splitlines()
    assert line.startswith("gradeserver: GRADESERVER_HOME: can't write to /proc")


def test_old_time_zone_names_are_known_on_a_machine_that_has_none(embedded):
    embedded.env["PYTHONTZPATH"] = ""
    code = "from zoneinfo import *; print(ZoneInfo('Asia/Calcutta'))"
    assert embedded.python(code) == "Asia/Calcutta"


SELDOM_NEEDED = {"celery", "kombu", "redis", "psycopg", "PIL", "ruamel.yaml", "openpyxl", "bs4", "lxml"}


def test_an_embedded_site_leaves_out_the_libraries_that_it_seldom_needs(embedded):
    loaded = _modules_after(embedded, "import gradeserver.wsgi")
    assert {"gradeserver.api.urls", "pylti1p3", "cryptography"} <= loaded  # no student waits for these
    assert not SELDOM_NEEDED & loaded


def test_an_idle_worker_holds_no_pages_and_nothing_for_an_lms(embedded):
    embedded.run("migrate")
    sweep = """
import gradeserver.operations.management.commands.serve
from gradeserver.core.workers.queues import background_tasks
for task in background_tasks().values(): task()
"""
    loaded = _modules_after(embedded, sweep)
    assert "gradeserver.lti.tasks" in loaded
    assert not (SELDOM_NEEDED | {"grading.admin", "pylti1p3", "requests", "cryptography"}) & loaded


def _modules_after(site, code):
    listing = "import sys; print(*(name for name, module in sys.modules.items() if module))"
    return set(site.python(f"{code}\n{listing}").split())


def test_it_stops_whichever_of_its_threads_gets_the_signals(embedded):
    server = embedded.serve("--workers=1")
    signal_another_thread(server)
    assert server.wait(20) == 0
