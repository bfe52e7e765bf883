"""Kept pieces of a page are what `include` and `url` would give, and hold nothing of whoever asked first."""

import pytest
from django.template import engines

from gradeserver.core.templatetags import kept
from gradeserver.web.pages.answer_form import Box
from questions.engine.sheets.sheet import Field

FIELD = Field("p", "text", "p", "p", "Explain.")


def drawn(source, **context):
    return engines["django"].from_string("{% load kept %}" + source).render(context)


@pytest.fixture(autouse=True)
def pieces(monkeypatch):
    monkeypatch.setattr(kept, "_kept", {})
    return kept._kept


def test_a_piece_sees_only_the_values_that_it_is_given():
    ours = '{% kept_include "web/question/box.html" box=box %}'
    usual = '{% include "web/question/box.html" with box=box only %}'
    for text in ("<b>mine</b>", "yours", "<b>mine</b>"):
        box = Box(FIELD, text)
        assert drawn(ours, box=box, locked=True) == drawn(usual, box=box, locked=True)


def test_what_is_kept_is_bounded_in_number_and_length(pieces, monkeypatch):
    monkeypatch.setattr(kept, "MOST_KEPT", 3)
    assert "essay " * 1000 in kept.kept_include("web/question/box.html", box=Box(FIELD, "essay " * 1000))
    assert not pieces
    for number in range(10):
        kept.kept_include("web/question/box.html", box=Box(FIELD, str(number)))
        assert 1 <= len(pieces) <= 3


def test_addresses():
    assert drawn("{% kept_url 'home' %} {% kept_url 'draft' 10 %}") == "/ /questions/10/draft/"
