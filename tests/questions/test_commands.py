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
