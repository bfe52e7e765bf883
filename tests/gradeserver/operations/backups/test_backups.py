import json
import stat
import sys
import zipfile

import pytest

from tests.faults.crowd import Crowd
from tests.support.services import eventually
from tests.support.sites import ROOT, Site

from .every_model import BYTES


def everything(site):
    return json.loads(
        site.python("from tests.gradeserver.operations.backups.every_model import *; print(dump())")
    )


def rewritten(backup, change):
    """A copy of a backup, with `change(name, content)` in place of each file."""
    path = backup.with_name("rewritten.zip")
    with zipfile.ZipFile(backup) as source, zipfile.ZipFile(path, "w") as copy:
        for name in source.namelist():
            copy.writestr(name, change(name, source.read(name)))
    return path


@pytest.fixture(scope="module")
def filled(tmp_path_factory):
    """The backup of a site in which every field of every model is filled, and what that site holds."""
    site = Site(tmp_path_factory.mktemp("filled"))
    site.python("from tests.gradeserver.operations.backups.every_model import *; fill()")
    site.run("backup", "site.zip")
    return site.home / "site.zip", everything(site)


@pytest.fixture(params=["embedded", "distributed"])
def site(request, postgres):
    return request.getfixturevalue(request.param)


def test_every_field_of_every_model_goes_to_postgresql_and_back(filled, embedded, distributed):
    backup, held = filled
    assert [label for label, rows in held.items() if not rows] == []
    distributed.run("restore", backup)
    assert everything(distributed) == held
    distributed.run("backup", "again.zip")
    (embedded.home / "gradeserver.sqlite3").write_text("A damaged database is no obstacle. " * 100)
    embedded.run("restore", distributed.home / "again.zip", "--replace")
    assert everything(embedded) == held


def test_a_backup_of_the_first_format_restores_its_exports(filled, embedded):
    def as_first_written(name, content):
        if name == "backup.json":
            return json.dumps(json.loads(content) | {"format": 1})
        return content.replace(b'"AP8nIlwK"', json.dumps(str(BYTES)).encode())

    backup, held = filled
    old = rewritten(backup, as_first_written)
    assert b"\"b'" in zipfile.ZipFile(old).read("tables/grading_export.jsonl")
    embedded.run("restore", old)
    assert everything(embedded) == held


def test_a_restore_that_fails_leaves_the_old_site_whole(filled, site):
    site.run("migrate")
    site.run("createsuperuser", "--noinput", "--username=admin", "--email=admin@example.test")
    before = everything(site), (site.home / "secret-key").read_text()
    broken = rewritten(filled[0], lambda name, content: b"" if "grading_course." in name else content)
    assert "nothing was changed" in site.run("restore", broken, "--replace", check=False).stderr
    assert (everything(site), (site.home / "secret-key").read_text()) == before


def test_a_restore_is_refused_while_the_site_is_served_but_not_once_it_is_killed(filled, site, postgres):
    server = site.serve("--workers=1")
    if site.env["DATABASE_URL"]:
        postgres.stop()
        postgres.start()
    assert "Stop every `serve`" in site.run("restore", filled[0], "--replace", check=False).stderr
    server.kill()
    server.wait()
    site.run("restore", filled[0], "--replace")


def test_a_restore_is_refused_while_a_stock_celery_worker_runs(filled, distributed):
    distributed.run("migrate")
    variables = {"DJANGO_SETTINGS_MODULE": "gradeserver.settings", "PYTHONPATH": str(ROOT)}
    celery = Site(distributed.home, (sys.executable, "-m", "celery"), **distributed.env | variables)
    distributed.processes.append(celery.spawn("-A", "gradeserver", "worker", "--pool=solo", "-l", "info"))
    eventually(lambda: "ready." in celery.log.read_text())
    assert "Stop every `serve`" in distributed.run("restore", filled[0], check=False).stderr


def test_a_site_moves_to_postgresql_and_back_with_everything(embedded, distributed, tmp_path):
    embedded.serve()
    with Crowd(embedded) as crowd:
        pass
    crowd.assert_nothing_lost()
    embedded.close()
    backup = tmp_path / "site.zip"
    embedded.run("backup", backup)
    assert stat.S_IMODE(backup.stat().st_mode) == 0o600

    distributed.run("restore", backup)
    assert everything(distributed) == everything(embedded)

    # The old token still works, new rows get new ids, and a backup taken under load is whole.
    distributed.serve()
    distributed.worker()
    crowd.site = distributed
    crowd.stop.clear()
    with crowd:
        before = set(crowd.acknowledged)
        distributed.run("backup", backup)
    crowd.assert_nothing_lost()

    assert "--replace" in embedded.run("restore", backup, check=False).stderr
    embedded.run("restore", backup, "--replace")
    kept = embedded.python(
        "from grading.models import *; print(*Submission.objects.values_list('pk', flat=True))"
    )
    assert before <= set(kept.split()) <= set(crowd.acknowledged)


def test_a_backup_from_an_older_schema_is_migrated_forward(embedded, tmp_path):
    embedded.run("migrate", "accounts", "0002")
    embedded.run("createsuperuser", "--noinput", "--username=admin", "--email=admin@example.test")
    embedded.run("backup", "old.zip")
    assert not [name for name in zipfile.ZipFile(embedded.home / "old.zip").namelist() if "grading" in name]
    elsewhere = {"GRADESERVER_HOME": str(tmp_path / "new")}
    embedded.run("restore", "old.zip", **elsewhere)
    assert embedded.run("token", "admin", **elsewhere).stdout.strip()
    assert (tmp_path / "new/secret-key").read_text() == (embedded.home / "secret-key").read_text()


def test_a_file_that_is_no_backup_is_refused(embedded):
    (embedded.home / "notes.zip").write_text("notes")
    assert "can't be read as a gradeserver backup" in embedded.run("restore", "notes.zip", check=False).stderr
