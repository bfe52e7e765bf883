"""Give each form of a page its hidden fields."""

import re
import time

from django.http import HttpRequest, HttpResponse
from django.template.loader import render_to_string
from django.utils.html import format_html

from gradeserver.core.views.public_urls import plain_path
from gradeserver.forms.sent import CSRF, DRAWN, ID, SentForm, new_id

from .reading import FORM, read_form

TOKEN = f'<input type="hidden" name="{CSRF}"'
LATELY_SENT = "lately_sent"
LATELY_SECONDS = 30 * 60
MOST_REMEMBERED = 10


def stamp(request: HttpRequest, response: HttpResponse) -> None:
    """A form that posts to this site is known by its CSRF token."""

    def stamped(match: re.Match[str]) -> str:
        if TOKEN not in (html := match[0]):
            return html
        added = _hidden(ID, new_id(request.user.pk))
        if drawn := _drawn(request, html):
            added += _hidden(DRAWN, drawn) + _reminder(request, drawn)
        return html.replace(TOKEN, added + TOKEN, 1)

    if response.get("Content-Type", "").startswith("text/html") and TOKEN.encode() in response.content:
        response.content = FORM.sub(stamped, response.text)


def remember_sending(request: HttpRequest, sent: SentForm, result: str) -> None:
    """Back loads a page afresh, with a new id. So a form that looks as it did says that it was sent before."""
    if sent.drawn and result and result != sent.drawn.partition(" ")[2]:
        others = [each for each in request.session.get(LATELY_SENT, []) if each["drawn"] != sent.drawn]
        latest = {"drawn": sent.drawn, "result": result, "id_start": sent.id[:8], "at": time.time()}
        request.session[LATELY_SENT] = [*others, latest][-MOST_REMEMBERED:]


def _drawn(request: HttpRequest, html: str) -> str:
    """Only staff's forms edit what someone else may be editing."""
    if not request.path.startswith(plain_path("admin:index")):
        return ""
    form = read_form(html)
    if request.method == "POST":  # it shows what was typed, and is as old as the form that was sent
        return request.POST.get(DRAWN, "") if form.fields.keys() & request.POST.keys() else ""
    return f"{form.hash} {request.get_full_path()}" if form.fields or form.current else ""


def _reminder(request: HttpRequest, drawn: str) -> str:
    for each in request.session.get(LATELY_SENT, []):
        if each["drawn"] == drawn and time.time() - each["at"] < LATELY_SECONDS:
            return render_to_string("forms/sent_before.html", each)
    return ""


def _hidden(name: str, value: str) -> str:
    return format_html('<input type="hidden" name="{}" value="{}">', name, value)
