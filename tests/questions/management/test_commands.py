import os
import subprocess
import sys

import pytest
from django.core.management import CommandError, call_command

from questions.models import Question
from tests.support import specs


def questions(*arguments):
    call_command("questions", *map(str, arguments))


def test_check_needs_no_database_and_reports_what_was_removed(tmp_path, capsys):
    (tmp_path / "q.yaml").write_text(specs.UPDATE)
    questions("check", tmp_path)
    report = capsys.readouterr().out
    assert "q.yaml: 400 fair" in report
    assert "removed" in report


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (specs.UPDATE.replace("optimizer:", "optimiser:").encode(), "optimiser: "),
        (specs.UPDATE.replace("!= y", "> 1000").encode(), "require"),
        (specs.UPDATE.replace("A model", "Ça").encode("cp1252"), "UTF-8"),
        (b"x" * 10**7, "longer than"),
    ],
    ids=["misspelt", "impossible", "legacy-encoding", "huge"],
)
def test_a_faulty_file_is_named_and_nothing_is_imported(db, tmp_path, capsys, data, cause):
    (tmp_path / "good.yaml").write_text(specs.CHOICE)
    (tmp_path / "bad.yaml").write_bytes(data)
    with pytest.raises(CommandError, match="1 of 2"):
        questions("import", tmp_path)
    error = capsys.readouterr().err
    assert "bad.yaml" in error
    assert cause in error
    assert not Question.objects.exists()


@pytest.mark.django_db(transaction=True)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_bank_goes_in_and_out_whole_and_only_a_change_makes_a_version(school, tmp_path, encoding):
    file, source = tmp_path / "q.yml", f"# η is the rate\n{specs.UPDATE}"
    for text in (source, source, source.replace("A model", "The model")):
        file.write_text(text, encoding=encoding, newline="\r\n")
        questions("import", file, "--editor", "teacher")
    assert Question.objects.editable_by(school.teacher.user).get().versions.count() == 2
    questions("export", tmp_path / "out")
    assert (tmp_path / "out/one-update.yaml").read_text() == source.replace("A model", "The model")


def run(*arguments, options=(), **environment):
    command = [sys.executable, *options, "-m", "gradeserver", *map(str, arguments)]
    return subprocess.run(command, env=os.environ | environment, capture_output=True, text=True)


def test_help_fits_one_screen():
    lines = run("--help").stdout.splitlines()
    assert 10 < len(lines) <= 24
    assert max(map(len, lines)) <= 80


def test_check_loads_nothing_of_the_site(tmp_path):
    (tmp_path / "q.yaml").write_text(specs.UPDATE)
    done = run("questions", "check", tmp_path, options=["-X", "importtime"])
    assert "400 fair" in done.stdout
    modules = [line.rpartition("|")[2].strip() for line in done.stderr.splitlines()]
    site = (
        "django.db",
        "django.apps",
        "django.contrib",
        "rest_framework",
        "celery",
        "grading",
        "gradeserver.",
    )
    assert [name for name in modules if name.startswith(site)] == ["gradeserver.cli"]


def test_check_works_under_an_ascii_locale_and_passes_over_a_macs_hidden_files(tmp_path):
    (tmp_path / "η.yml").write_text(specs.UPDATE.replace("!= y", "≠ y"))
    (tmp_path / "__MACOSX").mkdir()
    (tmp_path / "__MACOSX/._q.yml").write_bytes(b"\0\5\26\7\xff")
    done = run("questions", "check", tmp_path, LC_ALL="C", PYTHONUTF8="0", PYTHONCOERCECLOCALE="0")
    assert (done.returncode, done.stderr) == (0, "")
    assert "\\u2260 y` fails" in done.stdout


def test_check_names_every_mistake_with_its_line(tmp_path, capsys):
    (tmp_path / "q.yaml").write_text("slug: a b\ntitle: T\nprompt: Go.\nparts:\n- {name: p, ask: numbr}\n")
    with pytest.raises(CommandError, match="1 of 1"):
        questions("check", tmp_path)
    told = [line.split(": ")[1:3] for line in capsys.readouterr().err.splitlines()]
    assert told == [["line 1", "slug"], ["line 5", "parts.0.ask"]]
