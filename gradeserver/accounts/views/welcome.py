"""The pages at which someone who has been vouched for chooses a password."""

from typing import cast

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.db.models import Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.debug import sensitive_post_parameters

from gradeserver.accounts.passwords import ownership
from gradeserver.accounts.passwords.lockout import BY_LINK, remember_browser
from gradeserver.accounts.signing_in.login import UNLOCK_OFFER, sign_in
from gradeserver.core.errors import RefusedError
from gradeserver.core.views.forms import faults_on, posted

from ..forms import NewPasswordForm, RenewPasswordForm
from ..models import SignInLink, User
from ..signing_in.links import find_link, live_links

HELD = "sign_in_links"
MOST_HELD = 20


@never_cache
@sensitive_post_parameters()
def welcome(request: HttpRequest, code: str) -> HttpResponse:
    """Opening a link doesn't use it up, because mail scanners open links too."""
    if (link := find_link(code)) is None:
        return render(request, "accounts/link_dead.html", status=404)
    user, links = link.user, _with_those_held(request, link)
    signed_in = request.user == user
    form_class = RenewPasswordForm if signed_in else NewPasswordForm
    form = form_class(user, posted(request))
    refusal = ownership.obstacle(user, links, signed_in)
    if refusal is None and form.is_valid():
        try:
            user = ownership.use_links(user, links, form.password, signed_in)
        except RefusedError as error:
            refusal = error
        else:
            response = sign_in(request, user)
            messages.success(request, f"Your password is set. Your username is {user.username}.")
            return response

    if refusal is None:
        response = render(request, "accounts/choose_password.html", {"account": user, "form": form})
    else:
        context = {"account": user, "refusal": refusal}
        response = render(request, "accounts/link_refused.html", context, status=403)
    remember_browser(request, response, user, BY_LINK)
    return response


def _with_those_held(request: HttpRequest, link: SignInLink) -> list[SignInLink]:
    """An account in several teachers' courses opens to a link from each, brought together in one browser."""
    held = [*(pk for pk in request.session.get(HELD, []) if pk != link.pk), link.pk][-MOST_HELD:]
    request.session[HELD] = held
    return live_links(Q(pk__in=held, user=link.user))


@login_required
@sensitive_post_parameters()
def unlock(request: HttpRequest) -> HttpResponse:
    user = cast(User, request.user)
    member_id, next_url = request.session.get(UNLOCK_OFFER, [None, ""])
    member = get_object_or_404(user.memberships, pk=member_id, dropped=False)
    if not member.locked:
        return redirect(next_url)
    form = RenewPasswordForm(user, posted(request))
    if form.is_valid():
        with faults_on(form):
            return sign_in(request, ownership.unlock(member, form.password, launched=True), next_url)
    return render(request, "accounts/choose_password.html", {"account": user, "form": form, "member": member})
