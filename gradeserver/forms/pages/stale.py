"""Find out whether what a form edits has changed since it was drawn, by drawing its page again."""

from copy import copy
from dataclasses import dataclass
from urllib.parse import unquote

from django.contrib.messages.middleware import MessageMiddleware
from django.http import HttpRequest, HttpResponse, QueryDict
from django.template.response import SimpleTemplateResponse
from django.urls import resolve
from django.utils import timezone

from gradeserver.forms.sent import CSRF, SentForm

from .reading import FORM, DrawnForm, read_form, tidied


@dataclass(frozen=True)
class Difference:
    label: str
    saved: str
    sent: str


@dataclass(frozen=True)
class Conflict:
    page: str
    drawn: str  # what the form would carry if it were opened now
    current: dict[str, str]
    differences: list[Difference]


def find_conflict(request: HttpRequest, sent: SentForm) -> Conflict | None:
    """Raises `Http404` if the form's page is gone. A form that is no longer on it is left to its view."""
    drawn_hash, _, page = sent.drawn.partition(" ")
    forms = [read_form(html) for html in FORM.findall(_draw_again(request, page)) if CSRF in html]
    if any(form.hash == drawn_hash and (form.fields or form.current) for form in forms):
        return None
    form = max(
        forms, key=lambda form: (len(form.fields.keys() & sent.values), len(form.current)), default=None
    )
    if form is None or not (form.fields.keys() & sent.values or form.current):
        return None
    return Conflict(page, f"{form.hash} {page}", form.current, _differences(form, sent))


def _differences(form: DrawnForm, sent: SentForm) -> list[Difference]:
    return [
        Difference(field.label, field.in_words(field.values), field.in_words(sent.values.get(name, [])))
        for name, field in form.fields.items()
        if not field.is_hidden
        and (name in sent.values or field.is_tick)  # a browser leaves out a box that isn't ticked
        and tidied(field.values) != tidied(sent.values.get(name, []))
    ]


def _draw_again(request: HttpRequest, page: str) -> str:
    path, _, query = page.partition("?")
    visit = copy(request)
    visit.method, visit.GET, visit.POST = "GET", QueryDict(query), QueryDict()
    visit.path = visit.path_info = unquote(path)
    visit.resolver_match = match = resolve(visit.path)
    # A store of its own, or drawing the page would use up the messages that wait for this person.
    MessageMiddleware(lambda _: HttpResponse()).process_request(visit)
    with timezone.override(None):
        response = match.func(visit, *match.args, **match.kwargs)
        if isinstance(response, SimpleTemplateResponse):
            response.render()
    return response.text if isinstance(response, HttpResponse) else ""
