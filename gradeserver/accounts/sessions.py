"""Django's own session and account lookups, in plain SQL: every page makes both."""

from typing import Any

from django.contrib.auth.backends import ModelBackend
from django.contrib.sessions.backends import db
from django.contrib.sessions.models import Session
from django.http import HttpRequest
from django.utils import timezone

from gradeserver.core.database.rows import fetch, only_row

from .models import User
from .passwords.lockout import is_paused

BACKEND = "gradeserver.accounts.sessions.AccountBackend"


class SessionStore(db.SessionStore):
    def __init__(self, session_key: str | None = None) -> None:
        """A damaged cookie is no key. PostgreSQL would refuse a NUL in it."""
        super().__init__(session_key if session_key and session_key.isalnum() else None)

    def load(self) -> dict[str, Any]:
        session = only_row(fetch(Session, "WHERE session_key = %s", self.session_key or ""))
        if session and session.expire_date > timezone.now():
            return self.decode(session.session_data)
        return super().load()  # which finds none either, and forgets the key


class AccountBackend(ModelBackend):
    """Sessions store this class's path, so moving or renaming it would sign everyone out."""

    def authenticate(
        self,
        request: HttpRequest | None,
        username: str | None = None,
        password: str | None = None,
        **more: Any,
    ) -> User | None:
        """The password is checked first, so that a paused account takes as long as any other."""
        user = super().authenticate(request, username, password, **more)
        return None if request and is_paused(request, {"username": username}) else user

    def get_user(self, user_id: Any) -> User | None:
        user = only_row(fetch(User, "WHERE id = %s", user_id))
        return user if user and self.user_can_authenticate(user) else None
