import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from questions.versions.banks import default_bank, share_bank
from tests.gradeserver.accounts.visitors import signed_in
from tests.support import specs


@pytest.fixture
def shared(school):
    bank = default_bank(school.teacher.user)
    share_bank(bank, "outsider")
    return bank


def remove(actor, bank, editor):
    signed_in(actor.user).post(
        reverse("admin:questions_bank_change", args=[bank.pk]), {"remove": editor.user_id}
    )
    return {each.username for each in bank.editors.all()}


def test_a_question_goes_in_a_colleagues_bank_only_when_that_is_chosen(school, shared):
    def upload(bank):
        file = SimpleUploadedFile("question.yaml", specs.UPDATE.encode())
        signed_in(school.outsider.user).post(
            reverse("admin:questions_bank_upload"), {"bank": bank, "uploads": file}
        )

    upload("")
    own = default_bank(school.outsider.user)
    assert (own.questions.count(), shared.questions.count()) == (1, 0)
    assert list(own.editors.all()) == [school.outsider.user]
    upload(shared.pk)
    assert shared.questions.count() == 1


def test_a_colleague_cannot_remove_the_owner_but_the_owner_can_leave(school, shared):
    assert remove(school.outsider, shared, school.teacher) == {"teacher", "outsider"}
    assert remove(school.teacher, shared, school.teacher) == {"outsider"}
    assert shared.owner == school.outsider.user
