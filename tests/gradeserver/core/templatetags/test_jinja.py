"""Text that passes between Django's templates and Jinja's is escaped exactly once."""

from django.template import engines


def test_a_django_page_in_the_jinja_layout():
    source = '{% extends "base.html" %}{% block content %}<p>{{ name }}</p>{% endblock %}'
    page = engines["django"].from_string(source).render({"name": "<b>", "messages": ["<i>"]})
    assert "<p>&lt;b&gt;</p>" in page
    assert 'role="status">&lt;i&gt;</p>' in page


def test_a_django_piece_in_a_jinja_page():
    source = '{{ name }}{{ django_template("core/notice.html", title=name) }}'
    page = engines["jinja2"].from_string(source).render({"name": "<b>"})
    assert page.startswith("&lt;b&gt;")
    assert "<h1>&lt;b&gt;</h1>" in page
