from rest_framework.authentication import BaseAuthentication
from rest_framework.exceptions import AuthenticationFailed
from rest_framework.request import Request

from gradeserver.accounts.models import User
from gradeserver.core.codes import digest_of

from .caller import Caller
from .queries import token_with_user
from .tokens import why_unusable


class BearerAuthentication(BaseAuthentication):
    """It writes nothing. A browser's session is never accepted, so no other site can borrow it."""

    def authenticate(self, request: Request) -> tuple[User, Caller]:
        scheme, _, text = request.META.get("HTTP_AUTHORIZATION", "").partition(" ")
        if scheme.lower() != "bearer":
            raise AuthenticationFailed("Send the header `Authorization: Bearer TOKEN`.", "bad_token")
        token = token_with_user(digest_of(text.strip()))
        if token is None:
            raise AuthenticationFailed("There is no such token.", "bad_token")
        if reason := why_unusable(token):
            raise AuthenticationFailed(f"This token no longer works: {reason}.", "bad_token")
        return token.user, Caller.of(token)

    def authenticate_header(self, request: Request) -> str:
        return "Bearer"
