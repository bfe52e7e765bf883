"""Moodle's files through the admin, the API and the command."""

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import CommandError, call_command

from questions.models import Question
from questions.versions.banks import default_bank
from tests.gradeserver.api.calling import Api
from tests.questions.admin.pages import send, signed_in
from tests.questions.admin.test_banks import upload
from tests.questions.exchange.samples import answer, question, quiz
from tests.support import specs

MATCHING = question("matching", "Pair them", name="Pairs")
BANK = quiz(
    question("numerical", "Two?", answer(2), answer(3, 50, tolerance=1), name="Two"), MATCHING
).encode()


def test_the_admin_previews_before_it_adds(client, school):
    page = upload(signed_in(client, school.teacher), {"bank.xml": BANK})
    assert "Pairs</b>: nothing here is like its type, matching" in page.text
    assert "partial credit" in page.text
    assert not Question.objects.exists()
    assert "expired" in send(page, "import", previewed="forged", **{"form-id": ""}).text
    send(page, "import")
    assert Question.objects.editable_by(school.teacher.user).get().title == "Two"
    assert "Already in the bank" in upload(client, {"bank.xml": BANK}).text


def test_the_admin_lists_what_moodle_loses_and_gives_the_file(client, school):
    address = f"/admin/questions/bank/{school.question(specs.UPDATE).bank_id}/moodle/"
    assert "mark a formula" in signed_in(client, school.teacher).get(address).text
    assert client.get(address, {"variants": 2}).getvalue().count(b'type="cloze"') == 2


def test_the_api_imports_with_a_dry_run_and_exports(school):
    api, bank = Api.of(school.teacher), default_bank(school.teacher.user)

    def post(content=BANK, **more):
        file = SimpleUploadedFile("bank.xml", content)
        return api.client.post(f"/api/v1/banks/{bank.pk}/import/", {"file": file, **more})

    report = post(dry_run=True).json()
    assert [each["title"] for each in report["questions"] + report["skipped"]] == ["Two", "Pairs"]
    assert not Question.objects.exists()
    assert [post().json()["questions"][0]["change"] for _ in range(2)] == ["added", "unchanged"]
    assert post(quiz(MATCHING).encode()).status_code == 400
    assert 'type="numerical"' in api.get(f"banks/{bank.pk}/moodle/?variants=2")["xml"]


@pytest.mark.django_db(transaction=True)
def test_the_commands_list_what_they_skip_and_fail_only_with_nothing_to_take(tmp_path, capsys):
    (tmp_path / "bank.xml").write_bytes(BANK)
    (tmp_path / "pairs.xml").write_text(quiz(MATCHING))
    with pytest.raises(CommandError, match="no questions to take"):
        call_command("questions", "check", str(tmp_path / "pairs.xml"))
    call_command("questions", "import", str(tmp_path))
    assert "skipped “Pairs”" in capsys.readouterr().out
    call_command("questions", "export", str(tmp_path / "out"), "--format", "moodle", "--variants", "2")
    assert "<text>Two</text>" in (tmp_path / "out/imported-questions.xml").read_text()


def test_check_passes_over_what_macos_leaves_in_a_folder(tmp_path, capsys):
    (tmp_path / "__MACOSX").mkdir()
    for name in ("__MACOSX/._q.yml", "._q.yml", "notes.txt"):
        (tmp_path / name).write_bytes(b"\x00\x05\x16\x07\xff")
    (tmp_path / "q.yml").write_text(specs.CHOICE)
    call_command("questions", "check", str(tmp_path))
    assert capsys.readouterr().out.count(str(tmp_path)) == 1
