import stat
import zipfile

from tests.faults.crowd import Crowd

# Django's own serializer, as a judge that shares no code with the backup.
EVERYTHING = """
import hashlib
from django.apps import apps
from django.core import serializers
for model in sorted(apps.get_models(), key=lambda model: model._meta.label):
    rows = serializers.serialize("python", model._base_manager.order_by("pk"))
    text = json.dumps(rows, default=str, sort_keys=True)
    print(model._meta.label, len(rows), hashlib.sha256(text.encode()).hexdigest())
"""


def everything(site):
    return site.python(f"import json{EVERYTHING}")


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
    embedded.run("migrate", "accounts")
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
