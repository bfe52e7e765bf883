"""Which account a typed username or email address means. `User.objects.meant_by` finds the candidates."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from django.core.exceptions import ValidationError
from django.core.validators import validate_email

if TYPE_CHECKING:
    from .models import User


def as_address(text: str) -> str:
    """The text in lower case if it is an email address, and otherwise nothing."""
    try:
        validate_email(text)
    except ValidationError:
        return ""
    return text.lower()


@dataclass(frozen=True, slots=True)
class Candidates:
    """The accounts that a name fits, surest first: by username, by their own email, then by a class list's."""

    name: str
    ranks: Sequence[Sequence[User]]

    @property
    def everyone(self) -> list[User]:
        return list(dict.fromkeys(user for rank in self.ranks for user in rank))

    def one(self) -> User | None:
        """Its error is for a field named `username`."""
        surest = next((rank for rank in self.ranks if rank), ())
        if len(surest) > 1:
            problem = f"Several accounts have the address “{self.name}”. Use the username instead."
            raise ValidationError({"username": problem})
        return surest[0] if surest else None
