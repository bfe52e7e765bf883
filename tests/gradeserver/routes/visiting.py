"""Make a request as somebody, and see what came of it. Whatever it changed is taken back."""

from copy import deepcopy
from dataclasses import dataclass
from urllib.parse import urljoin

from django.db import connection, transaction
from django.test import Client

from gradeserver.accounts.sessions import BACKEND
from tests.gradeserver.api.calling import Api

SIGN_IN = ("/login/?", "/admin/login/?")


@dataclass(frozen=True)
class Visit:
    status: int
    location: str
    text: str
    writes: list[str]

    @property
    def let_in(self):
        return self.status not in (401, 403, 404, 405) and not self.location.startswith(SIGN_IN)


class Visitor:
    """They have both a session and a token with all of their rights."""

    def __init__(self, user=None):
        self.client = Client(raise_request_exception=False)
        self.headers = {}
        if user:
            self.client.force_login(user, BACKEND)
            self.headers = {"Authorization": f"Bearer {Api.of(user).token}"}

    def visit(self, method, address):
        writes, cookies = [], deepcopy(self.client.cookies)

        def note(execute, sql, *rest):
            if sql.startswith(("INSERT", "UPDATE", "DELETE")) and "django_session" not in sql:
                writes.append(sql[:60])
            return execute(sql, *rest)

        with transaction.atomic(), connection.execute_wrapper(note):
            response = self.client.generic(method, address, headers=self.headers)
            text = response.getvalue().decode(errors="replace")
            transaction.set_rollback(True)
        self.client.cookies = cookies
        visit = Visit(response.status_code, response.get("Location", ""), text, writes)
        # A bare redirect decides nothing: the page that it leads to does.
        if visit.location and visit.let_in and not writes:
            return self.visit("GET", urljoin(address, visit.location))
        return visit
