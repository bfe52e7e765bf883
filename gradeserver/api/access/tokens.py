"""Make, find and revoke tokens."""

import secrets

from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet
from django.db.models.functions import Coalesce
from django.utils import timezone

from gradeserver.accounts.models import User
from gradeserver.api.models import Scope, Token
from gradeserver.core.codes import digest_of
from grading.models import AuditRecord, Membership

PREFIX = "gs_"


@transaction.atomic
def issue_token(token: Token) -> str:
    """Save a new token, and return its text, which can't be had again."""
    text = PREFIX + secrets.token_urlsafe(32)
    token.digest, token.password_digest = digest_of(text), digest_of(token.user.password)
    token.save()
    if token.course_id:
        scopes = ", ".join(sorted(token.scopes))
        AuditRecord.write(token.user, token.course_id, f"Made the API token “{token}” ({scopes})")
    return text


def issue_full_token(user: User) -> str:
    return issue_token(Token(user=user, name="Command line", **dict.fromkeys(Scope, True)))


@transaction.atomic
def revoke_token(actor: User, token: Token) -> None:
    if (
        Token.objects.filter(pk=token.pk, revoked_at=None).update(revoked_at=timezone.now())
        and token.course_id
    ):
        AuditRecord.write(actor, token.course_id, f"Revoked the API token “{token}”")


def with_users(tokens: QuerySet[Token]) -> QuerySet[Token]:
    """For a list of tokens, with all that `why_unusable` reads."""
    teaching = Membership.objects.teaching().filter(
        user=OuterRef("user"), course=Coalesce(OuterRef("course"), "course")
    )
    return tokens.select_related("user").annotate(teaches=Exists(teaching))


def teaches(token: Token) -> bool:
    """Whether its user teaches its course, or any course if it has none. An administrator teaches them all."""
    if token.user.is_superuser:
        return True
    if "teaches" not in vars(token):
        teaching = token.user.memberships.teaching()
        vars(token)["teaches"] = (
            teaching.in_course(token.course_id) if token.course_id else teaching
        ).exists()
    return bool(vars(token)["teaches"])


def why_unusable(token: Token) -> str:
    """Empty while it works."""
    if token.revoked_at:
        return "revoked"
    if token.expires_at and token.expires_at <= timezone.now():
        return "expired"
    if not token.user.is_active:
        return "its user is inactive"
    if token.password_digest != digest_of(token.user.password):
        return "its user's password has changed"
    if token.course_id and not teaches(token):
        return "its user no longer teaches the course"
    return ""
