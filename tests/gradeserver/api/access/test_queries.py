"""The plain SQL that finds a token gives what its queryset gives."""

from gradeserver.api.access.queries import token_with_user
from gradeserver.api.access.tokens import issue_full_token
from gradeserver.api.models import Token
from tests.support.records import stored_values


def test_a_token_comes_with_its_own_user(school):
    for member in (school.student, school.teacher):
        issue_full_token(member.user)
    for token in Token.objects.all():
        found = token_with_user(token.digest)
        assert stored_values(found, found.user) == stored_values(token, token.user)
    assert token_with_user("unknown") is None
