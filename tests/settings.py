"""The site's own settings, in a home that is thrown away, whatever the developer's shell has set."""

import atexit
import os
import shutil
import tempfile

for name in [name for name in os.environ if name.startswith("GRADESERVER_")] + ["REDIS_URL", "EMAIL_URL"]:
    os.environ.pop(name, None)
os.environ["DATABASE_URL"] = os.environ.get("TEST_DATABASE_URL", "")
os.environ["GRADESERVER_HOME"] = home = tempfile.mkdtemp(prefix="gradeserver-tests-")
os.environ["DJANGO_ALLOW_ASYNC_UNSAFE"] = "1"  # Playwright keeps an event loop in the tests' thread
atexit.register(shutil.rmtree, home, ignore_errors=True)

from gradeserver.settings import *  # noqa: E402, F403
from gradeserver.settings import DATABASES  # noqa: E402

DATABASES["default"]["CONN_MAX_AGE"] = 0
if not os.environ["DATABASE_URL"]:
    DATABASES["default"]["TEST"] = {"NAME": f"{home}/test.sqlite3"}  # a file, so that threads share it
    # Code that leans on the order of an unordered query fails here each time, and not on PostgreSQL now and then.
    DATABASES["default"]["OPTIONS"]["init_command"] += "; PRAGMA reverse_unordered_selects=ON"
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
