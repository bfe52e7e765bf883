"""Text that passes between Django's templates and Jinja's is escaped exactly once."""

from django.contrib.messages import INFO, Message
from django.template import engines
from django.utils.safestring import SafeString


def test_a_django_page_in_the_jinja_layout():
    source = '{% extends "base.html" %}{% block content %}<p>{{ name }}</p>{% endblock %}'
    messages = [Message(INFO, "<i>"), Message(INFO, SafeString("<a>link</a>"))]
    page = engines["django"].from_string(source).render({"name": "<b>", "messages": messages})
    assert "<p>&lt;b&gt;</p>" in page
    assert 'role="status">&lt;i&gt;</p>' in page
    assert 'role="status"><a>link</a></p>' in page


def test_a_django_piece_in_a_jinja_page():
    source = '{{ name }}{{ django_template("core/notice.html", title=name) }}'
    page = engines["jinja2"].from_string(source).render({"name": "<b>"})
    assert page.startswith("&lt;b&gt;")
    assert "<h1>&lt;b&gt;</h1>" in page
