"""The `gradeserver` command, which is Django's `manage.py`."""

import gc
import io
import os
import sys
from pathlib import Path

from django.core.exceptions import ImproperlyConfigured, ValidationError

HELP = """\
Usage: gradeserver COMMAND [OPTIONS]

  demo             Serve a sample course, and print its logins
  serve            Serve the site
  worker           Do the background work of a site on PostgreSQL and Redis
  createsuperuser  Make an administrator's account
  token            Print a new API token for an account
  questions        Check, import or export question files
  backup           Write the whole site to one file
  restore          Load a backup
  migrate          Bring the database up to date, as serve also does
  adopt_key        Change the site's secret key

`gradeserver COMMAND --help` explains one.
`gradeserver help` lists Django's commands too."""


def main() -> None:
    """Each branch imports only what it runs."""
    if isinstance(sys.stdout, io.TextIOWrapper) and sys.stdout.encoding != "utf-8":
        sys.stdout.reconfigure(errors="backslashreplace")  # as stderr does, for letters the locale lacks
    # The engine's arrays are small, so a pool of BLAS threads in each process would only take cores away.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    match sys.argv[1:]:
        case [] | ["--help"] | ["-h"]:
            print(HELP)
        case ["questions", "check", *paths] if paths and not any(path.startswith("-") for path in paths):
            _check_questions(paths)
        case arguments:
            _manage(arguments)


def _check_questions(paths: list[str]) -> None:
    # Modules are never garbage, and searching them for it would take a sixth of the time.
    gc.disable()
    from questions.management.checking import check_files

    gc.freeze()
    gc.enable()
    try:
        check_files([Path(path) for path in paths])
    except ValidationError as error:
        sys.exit(f"CommandError: {error.messages[0]}")


def _manage(arguments: list[str]) -> None:
    from django.core.management import execute_from_command_line

    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "gradeserver.settings")
    try:
        import gradeserver.settings  # noqa: F401 - Django would hide the cause behind "Unknown command"
    except ImproperlyConfigured as error:
        sys.exit(f"gradeserver: {error}")
    execute_from_command_line(["gradeserver", *arguments])
