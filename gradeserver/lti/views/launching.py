"""The two addresses that an LMS sends a browser to."""

from urllib.parse import urlencode

from django.contrib.auth.models import AnonymousUser
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.views.decorators.csrf import csrf_exempt

from gradeserver.core.errors import RefusedError
from gradeserver.frames.framing import notice
from gradeserver.lti.launches import handshake
from gradeserver.lti.launches.messages import clean_text
from gradeserver.lti.launches.pruning import LIFETIME
from gradeserver.lti.people import access
from gradeserver.lti.registration.registering import Addresses

from .visit import Visit, explains_refusals, proceed

PROBE = "lti_probe"
HINTS = ("login_hint", "lti_message_hint")
LONGEST_HINT = 6000


@csrf_exempt
@explains_refusals
def login(request: HttpRequest) -> HttpResponse:
    """Cookies are tried before going back to the LMS, since Moodle answers each launch only once."""
    given = request.POST or request.GET
    registration = handshake.registration_for(given.get("iss", ""), given.get("client_id", ""))
    hints = {name: value for name in HINTS if (value := given.get(name))}
    if "login_hint" not in hints or len(urlencode(hints)) > LONGEST_HINT:
        raise RefusedError("malformed", "The LMS's login_hint is missing, or its hints are too long.")

    response: HttpResponse
    if PROBE in request.COOKIES:
        url, nonce = handshake.begin(registration, hints, Addresses.of(request).launch)
        response = HttpResponseRedirect(url)
        response.set_cookie(handshake.cookie_name(nonce), "1", LIFETIME, path="/lti/", httponly=True)
        return response

    again = f"{request.path}?{urlencode({'iss': registration.issuer, 'client_id': registration.client_id, **hints})}"
    if "probed" not in given:
        response = HttpResponseRedirect(f"{again}&probed=1")
        response.set_cookie(PROBE, "1", LIFETIME, path="/lti/", httponly=True)
        return response
    if request.headers.get("Sec-Fetch-Dest") == "document":
        raise RefusedError(
            "no_cookies", "This site needs cookies, and an https:// address. Allow cookies for it."
        )
    text = "Your browser blocks this site's cookies inside another site's page, so it needs a tab of its own."
    return notice("Open this in a new tab", text, template="lti/notice.html", new_tab=again)


@csrf_exempt
@explains_refusals
def launch(request: HttpRequest) -> HttpResponse:
    if error := request.POST.get("error"):
        reason = clean_text(request.POST.get("error_description") or error)[:300]
        raise RefusedError("declined", f"The LMS declined the launch ({reason}). {handshake.AGAIN}")
    if not (token := request.POST.get("id_token")):
        raise RefusedError("malformed", f"This address is for an LMS to open. {handshake.AGAIN}")
    launched, nonce = handshake.finish(request.POST.get("state", ""), token, request.COOKIES)
    # Whoever used this browser before may be someone else. The same person's other tabs must go on working.
    if not access.holds(launched.registration_id, launched.person.sub, request.user.pk):
        request.session.flush()
        request.user = AnonymousUser()
    response = proceed(request, Visit(launched))
    response.delete_cookie(handshake.cookie_name(nonce), path="/lti/")
    return response
