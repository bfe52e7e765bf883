"""A worker draws each variant's figure once, and no process has to wait for that."""

import pytest

from questions import engine
from questions.models import Bank, QuestionVersion, StoredFigure
from questions.versions.publishing import add_question, add_version
from questions.versions.variants import figures, pools, preparing
from tests.support.school import work

SOURCE = """
slug: read-the-curve
title: Read the curve
parameters: {c: {from: 1, to: 9}}
loss: (w - c)^2
weights: {w: c + 4}
figure: loss
prompt: The figure shows a loss.
parts:
  - {name: lowest, ask: number, answer: c, prompt: "Where is the loss lowest?"}
"""


@pytest.fixture
def version(school, monkeypatch):
    monkeypatch.setattr(preparing, "POOL_SIZE", 4)
    monkeypatch.setattr(figures, "SLICE_SECONDS", 0)
    return school.question(SOURCE).version


def shown(version, variants):
    pools.forget()
    return [pools.solved(version.pk, each.pk).sheet.figure for each in variants]


def drawn(source, variants):
    return [engine.load_stored(source).variant(each.parameters).sheet.figure for each in variants]


def test_a_sheet_has_the_figure_that_the_engine_draws_without_drawing_it(version, monkeypatch):
    variants = list(version.variants.all())
    expected = drawn(SOURCE, variants)
    monkeypatch.delattr("questions.engine.variants.variant.draw_figure")

    assert shown(version, variants) == expected
    assert len(set(expected)) == 4


def test_another_engine_s_figures_are_never_shown_and_are_replaced_a_slice_at_a_time(version):
    variants = list(version.variants.all())
    StoredFigure.objects.update(drawn_with="earlier", content=b"no figure")
    QuestionVersion.objects.update(drawn_with="earlier")
    assert shown(version, variants) == drawn(SOURCE, variants)

    figures.draw_next()
    assert StoredFigure.objects.filter(drawn_with="earlier").count() == 3
    work()
    assert [figures.stored_figure(version.pk, each.pk) for each in variants] == drawn(SOURCE, variants)


def test_a_correction_draws_its_own_figure_of_the_same_numbers(school, version):
    corrected = SOURCE.replace("(w - c)^2", "3*(w - c)^2")
    correction = add_version(version.question, corrected, school.teacher.user)
    work()
    variants = list(version.variants.all())

    assert shown(correction, variants) == drawn(corrected, variants) != drawn(SOURCE, variants)


def test_a_shipped_question_s_figures_are_drawn_once_it_is_assigned(school, monkeypatch):
    monkeypatch.setattr(preparing, "POOL_SIZE", 4)
    question = add_question(Bank.objects.create(name="Shipped", shipped=True), SOURCE, None)
    work()
    assert (question.version.variants.count(), StoredFigure.objects.count()) == (4, 0)

    school.assignment(question)
    work()
    assert StoredFigure.objects.count() == 4


def test_a_failure_to_draw_is_logged_once(version, monkeypatch, caplog):
    QuestionVersion.objects.update(drawn_with="")
    StoredFigure.objects.all().delete()
    monkeypatch.delattr("questions.engine.variants.variant.draw_figure")

    assert [figures.draw_next(), figures.draw_next()] == [True, False]
    assert caplog.text.count("failed to draw") == 1
