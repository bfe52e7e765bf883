"""Variants are made in slices, so that no version waits for all of another."""

import pytest

from gradeserver.core.workers.turns import Turns
from grading.assignments.editing import create_assignment
from grading.models import Assignment, AssignmentItem
from grading.tasks import prepare_assigned_versions
from questions import engine
from questions.models import Bank, QuestionVersion
from questions.versions.banks import default_bank
from questions.versions.publishing import add_question
from questions.versions.variants import preparing
from tests.support import specs
from tests.support.school import work


@pytest.fixture(autouse=True)
def one_step_in_each_slice(monkeypatch):
    monkeypatch.setattr(preparing, "SLICE_SECONDS", 0)
    monkeypatch.setattr(preparing, "POOL_SIZE", 20)
    monkeypatch.setattr(preparing, "turns", Turns())
    monkeypatch.setattr(preparing, "_begun", {})


def begun():
    return set(QuestionVersion.objects.filter(state="preparing", claims=1))


def shipped(count):
    bank = Bank.objects.create(name="Shipped", shipped=True)
    return [add_question(bank, specs.UPDATE, None).version for _ in range(count)]


def test_a_teachers_version_gets_the_next_slice_and_slicing_changes_no_variant(school):
    first, *_ = shipped(5)
    preparing.prepare_next()
    own = add_question(default_bank(school.teacher.user), specs.UPDATE, None).version
    preparing.prepare_next()
    assert begun() == {first, own}
    work()
    at_once = engine.load_question(specs.UPDATE).variants(20, seed=own.seed)
    assert [each.parameters for each in own.variants.order_by("pk")] == [each.parameters for each in at_once]
    assert not QuestionVersion.objects.exclude(state="ready").exists()


def test_an_assigned_version_does_not_wait_for_the_rest_of_its_bank(school):
    *_, last = shipped(6)
    items = [AssignmentItem(version=last)]
    create_assignment(school.teacher.user, Assignment(course=school.course, title="Soon"), items)
    while prepare_assigned_versions():
        pass
    assert list(QuestionVersion.objects.filter(state="ready")) == [last]


def test_a_question_deleted_between_slices_is_forgotten(school):
    [version] = shipped(1)
    preparing.prepare_next()
    version.question.delete()
    assert not preparing.prepare_next()
    assert not preparing._begun
