"""Plain SQL for what every call reads. A test compares it with the queryset that it stands for."""

from typing import cast

from gradeserver.accounts.models import User
from gradeserver.api.models import Token
from gradeserver.core.database.rows import fetch_joined


def token_with_user(digest: str) -> Token | None:
    sql = "JOIN accounts_user ON accounts_user.id = api_token.user_id WHERE api_token.digest = %s"
    for token, user in fetch_joined([Token, User], sql, digest):
        token.user = user
        return cast(Token, token)
    return None
