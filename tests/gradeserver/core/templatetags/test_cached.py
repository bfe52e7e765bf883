"""Cached pieces of a page are what `include` and `url` would give, and hold nothing of whoever asked first."""

import pytest
from django.template import engines

from gradeserver.core.templatetags import cached
from gradeserver.web.pages.answer_form import Box
from questions.engine.sheets.sheet import Field

FIELD = Field("p", "text", "p", "p", "Explain.")


def drawn(source, **context):
    return engines["django"].from_string("{% load cached %}" + source).render(context)


@pytest.fixture(autouse=True)
def pieces(monkeypatch):
    monkeypatch.setattr(cached, "_pieces", {})
    return cached._pieces


def test_a_piece_sees_only_the_values_that_it_is_given():
    ours = '{% cached_include "web/question/box.html" box=box %}'
    usual = '{% include "web/question/box.html" with box=box only %}'
    for text in ("<b>mine</b>", "yours", "<b>mine</b>"):
        box = Box(FIELD, text)
        assert drawn(ours, box=box, locked=True) == drawn(usual, box=box, locked=True)


def test_what_is_cached_is_bounded_in_number_and_length(pieces, monkeypatch):
    monkeypatch.setattr(cached, "MOST_CACHED", 3)
    assert "essay " * 1000 in cached.cached_include("web/question/box.html", box=Box(FIELD, "essay " * 1000))
    assert not pieces
    for number in range(10):
        cached.cached_include("web/question/box.html", box=Box(FIELD, str(number)))
        assert 1 <= len(pieces) <= 3


def test_addresses():
    assert drawn("{% cached_url 'home' %} {% cached_url 'draft' 10 %}") == "/ /questions/10/draft/"
