"""Name, archive or delete a bank."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from django.contrib.auth import get_user_model
from django.core.exceptions import PermissionDenied, ValidationError
from django.db import transaction
from django.db.models import ProtectedError, Q

from gradeserver.core.assigning import assign
from questions.models import Bank

if TYPE_CHECKING:
    from gradeserver.accounts.models import User


def lock_names(editor: User) -> None:
    """Or two tabs could each find the same name free."""
    get_user_model().objects.select_for_update(no_key=True).get(pk=editor.pk)


def bank_named(name: str, editor: User) -> Bank | None:
    banks = Bank.objects.filter(Q(editors=editor) | Q(shipped=True))
    return next((each for each in banks if each.name.casefold() == name.casefold()), None)


def require_free_name(name: str, editor: User, bank: Bank | None = None) -> None:
    if (other := bank_named(name, editor)) and other != bank:
        kind = "an archived bank" if other.archived else "a bank"
        raise ValidationError({"name": f"You already have {kind} named “{other}”. Choose another name."})


@transaction.atomic
def change_bank(actor: User, bank: Bank, **changes: Any) -> Bank:
    """Give it another `name`, or set whether it is `archived`."""
    lock_names(actor)
    bank.refresh_from_db(fields=["name"])
    if changes.get("name", bank.name) != bank.name:
        require_free_name(changes["name"], actor, bank)
    assign(bank, changes).save(update_fields=changes)
    return bank


@transaction.atomic
def delete_bank(actor: User, bank: Bank) -> None:
    """With its questions. Assignments, grades and students' variants each protect the versions that they use."""
    Bank.objects.select_for_update(no_key=True).get(pk=bank.pk)
    if not actor.is_superuser and actor != bank.owner:
        raise PermissionDenied("Only its owner can delete a bank.")
    try:
        bank.questions.all().delete()
    except ProtectedError:
        raise ValidationError(
            "An assignment uses a question of this bank, so it can't be deleted. Archive it instead."
        ) from None
    bank.delete()
