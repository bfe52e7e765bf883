"""The `gradeserver` command, which is Django's `manage.py`."""

import os
import sys

from django.core.exceptions import ImproperlyConfigured
from django.core.management import execute_from_command_line


def main() -> None:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "gradeserver.settings")
    # The engine's arrays are small, so a pool of BLAS threads in each process would only take cores away.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    try:
        import gradeserver.settings  # noqa: F401 - Django would hide the cause behind "Unknown command"
    except ImproperlyConfigured as error:
        sys.exit(f"gradeserver: {error}")
    execute_from_command_line(["gradeserver", *sys.argv[1:]])
