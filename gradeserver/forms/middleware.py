"""Stands between every form and its view, so that no view has to opt in.

Double click, reload   A form's id is used once, and a repeat gets the first reply (`once.py`).
Back                   The same id with other content is held, and its sender is asked.
Stale tab              A form whose page would now show other values is held, likewise (`stale.py`).
Lapsed sign-in         The form is held until the same person signs in (`holding.py`).
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

from django.contrib import messages
from django.contrib.messages.storage.base import Message
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase, StreamingHttpResponse
from django.template.response import SimpleTemplateResponse

from .pages.stale import find_conflict
from .pages.stamping import remember_sending, stamp
from .resending.holding import ask, hold_for_sign_in, take_up
from .resending.once import KeyReusedError, StillRunningError, once, one_at_a_time
from .sent import SentForm

View = Callable[..., HttpResponseBase]

# There is nothing to keep, or a script sends it in the background and keeps its own copy.
LEFT_ALONE = {"login", "logout", "admin:logout", "draft", "admin:questions_question_preview"}
# Twice does no harm: a second start resumes, and answers have an idempotency key of their own. Both cost a class less.
REPEATABLE = {"start", "question", "admin:grading_assignment_print"}


@dataclass(frozen=True)
class Reply:
    """All that a browser misses when a second click makes it drop the reply to the first."""

    response: HttpResponseBase
    messages: list[Message]
    new_session_key: str | None

    @property
    def result(self) -> str:
        """The page of what was made. A view that redirects somewhere else names it in `Content-Location`."""
        return self.response.get("Content-Location") or self.response.get("Location") or ""


class FormsMiddleware:
    def __init__(self, view: Callable[[HttpRequest], HttpResponseBase]) -> None:
        self.view = view

    def __call__(self, request: HttpRequest) -> HttpResponseBase:
        response = self.view(request)
        if isinstance(response, HttpResponse):
            stamp(request, response)
        return response

    def process_view(
        self, request: HttpRequest, view: View, args: tuple[Any, ...], kwargs: dict[str, Any]
    ) -> HttpResponseBase | None:
        name = request.resolver_match.view_name if request.resolver_match else ""
        if request.method != "POST" or getattr(view, "csrf_exempt", False) or name in LEFT_ALONE:
            return None
        take_up(request)
        if (sent := SentForm.of(request)) is None:
            return None
        # A password is never held, and changing one ends the session that a second click comes with.
        if sent.user_id and not sent.has_password and sent.user_id != request.user.pk:
            return hold_for_sign_in(request, sent)
        if name in REPEATABLE:
            return None
        return _send_once(request, sent, lambda: view(request, *args, **kwargs))


def _send_once(
    request: HttpRequest, sent: SentForm, view: Callable[[], HttpResponseBase]
) -> HttpResponseBase:
    def act() -> Reply:
        session_key = request.session.session_key
        response = _unless_stale(request, sent, view)
        if isinstance(response, SimpleTemplateResponse):
            response.render()
        elif isinstance(response, StreamingHttpResponse):  # a stream can be read only once
            response = HttpResponse(
                response.getvalue(), status=response.status_code, headers=response.headers
            )
        is_new = request.session.session_key != session_key
        return Reply(response, _waiting_messages(request), request.session.session_key if is_new else None)

    try:
        reply, is_repeat = once(sent.id, request.get_full_path() + sent.content, act)
    except StillRunningError:
        return ask(request, sent, "forms/still_running.html")
    except KeyReusedError as error:
        result = error.outcome.result if error.outcome else ""
        again = sent.renewed()
        return _refusal_if_stale(request, again) or ask(
            request, again, "forms/sent_twice.html", result=result
        )
    if is_repeat:
        if reply.new_session_key:
            request.session = type(request.session)(reply.new_session_key)
            request.session.modified = True
        waiting = _waiting_messages(request)
        for message in reply.messages:
            if message not in waiting:
                messages.add_message(request, message.level, message.message, message.extra_tags or "")
    else:
        remember_sending(request, sent, reply.result)
    return reply.response


def _unless_stale(
    request: HttpRequest, sent: SentForm, view: Callable[[], HttpResponseBase]
) -> HttpResponseBase:
    if not sent.drawn:
        return view()
    with one_at_a_time(request.path):  # or two people who save together would both pass the check
        return _refusal_if_stale(request, sent) or view()


def _refusal_if_stale(request: HttpRequest, sent: SentForm) -> HttpResponse | None:
    try:
        conflict = find_conflict(request, sent) if sent.drawn else None
    except Http404:
        return ask(request, sent, "forms/gone.html", 404)
    if conflict is None:
        return None
    return ask(request, replace(sent, drawn=conflict.drawn), "forms/stale.html", conflict=conflict)


def _waiting_messages(request: HttpRequest) -> list[Message]:
    storage: Any = messages.get_messages(request)
    was_used, waiting = storage.used, list(storage)
    storage.used = was_used
    return [] if was_used else waiting
