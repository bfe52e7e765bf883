"""The busiest calls' queries, written as SQL once for all callers of one kind."""

from collections.abc import Callable
from functools import lru_cache
from typing import Generic, TypeVar, cast

from django.db import models

from gradeserver.accounts.models import User
from grading.compiled import Compiled, Slot
from grading.models import Membership

from .caller import Caller
from .models import Scope, Token

KEPT_KINDS = 256

Row = TypeVar("Row", bound=models.Model)


class AnyUser(Slot):
    """Stands in for the user in the querysets that say who sees what. It has all that they ask of one."""

    def __init__(self, is_superuser: bool) -> None:
        super().__init__("user")
        self.is_superuser = is_superuser

    @property
    def memberships(self) -> models.QuerySet[Membership]:
        return Membership.objects.filter(user=Slot(self.name))


class CallerQuery(Generic[Row]):
    def __init__(self, build: Callable[[Caller], models.QuerySet[Row]]) -> None:
        @lru_cache(KEPT_KINDS)
        def for_kind(is_superuser: bool, course_id: int | None, scopes: frozenset[Scope]) -> Compiled[Row]:
            return Compiled(
                lambda: build(Caller(cast(User, AnyUser(is_superuser)), course_id, scopes, Token()))
            )

        self._for_kind = for_kind

    def first(self, caller: Caller, **slots: int | str) -> Row | None:
        query = self._for_kind(caller.user.is_superuser, caller.course_id, caller.scopes)
        return query.first(user=caller.user.pk, **slots)
