"""Keep a form that can't be acted on yet, and ask its sender what to do with it."""

from typing import Any

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.contrib.auth.views import redirect_to_login
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, render
from django.urls import reverse
from django.utils import timezone
from django.utils.cache import add_never_cache_headers
from django.views import csrf
from django.views.decorators.http import require_safe

from gradeserver.accounts.models import User
from gradeserver.forms.models import HeldForm
from gradeserver.forms.pages.reading import tidied
from gradeserver.forms.sent import HELD, SentForm

from .encryption import decrypt, encrypt, keyed_hash

KEY = "held form"


def ask(
    request: HttpRequest, sent: SentForm, template: str, status: int = 409, **context: Any
) -> HttpResponse:
    """A page that says why nothing was done, shows what was typed, and has a button that sends it again."""
    can_hold = sent.user_id is not None and not sent.has_password
    held = _hold(request, sent, seen=True) if can_hold else None
    return _page(request, sent, held, template, status, **context)


def hold_for_sign_in(request: HttpRequest, sent: SentForm) -> HttpResponse:
    """For a form whose sender isn't the one signed in now. Nobody else is shown what it says."""
    held = _hold(request, sent, seen=False)
    if request.user.is_authenticated:
        return render(request, "forms/someone_else.html", status=403)
    messages.info(request, "You had been signed out. What you sent is kept: sign in to finish sending it.")
    return redirect_to_login(reverse("held_form", args=[held.pk]))


def take_up(request: HttpRequest) -> None:
    """If the request stands for a held form, make it that form."""
    if HELD in request.POST:
        held = HeldForm.objects.filter(form_hash=request.POST[HELD], address=request.get_full_path()).first()
        if held is None:
            raise Http404
        decrypt(KEY, held.content).put_into(request)


@require_safe
@login_required
def held_form(request: HttpRequest, pk: int) -> HttpResponse:
    held = get_object_or_404(HeldForm, pk=pk, user=request.user)
    held.seen = True
    held.save(update_fields=["seen"])
    return _page(request, decrypt(KEY, held.content), held, "forms/signed_in_again.html", 200)


def csrf_failure(request: HttpRequest, reason: str = "") -> HttpResponseBase:
    """Signing in again changes the token. No other site can have a form's id, so the form is one of ours."""
    take_up(request)
    sent = SentForm.of(request)
    if sent is None or sent.user_id is None or sent.has_password:
        return csrf.csrf_failure(request, reason)
    if sent.user_id != request.user.pk:
        return hold_for_sign_in(request, sent)
    return ask(request, sent, "forms/signed_in_again.html", 403)


def _hold(request: HttpRequest, sent: SentForm, seen: bool) -> HeldForm:
    sender = get_object_or_404(User, pk=sent.user_id)  # they may have been erased
    from_sender = {"user": sender, "address": request.get_full_path(), "content": encrypt(KEY, sent)}
    held, _ = HeldForm.objects.update_or_create(
        form_hash=keyed_hash(sent.id), defaults={**from_sender, "seen": seen, "created_at": timezone.now()}
    )
    return held


def _page(
    request: HttpRequest, sent: SentForm, held: HeldForm | None, template: str, status: int, **context: Any
) -> HttpResponse:
    typed = {
        name.replace("_", " "): ", ".join(tidied(texts))
        for name, texts in sent.values.items()
        if tidied(texts) and "password" not in name and not name.startswith("form-")
    }
    context |= {"held": held, "typed": list(typed.items()), "uploads": sent.uploads}
    response = render(request, template, context, status=status)
    add_never_cache_headers(response)
    return response
