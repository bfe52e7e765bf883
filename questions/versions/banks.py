"""Create, name, share, archive or delete a bank."""

from __future__ import annotations

from itertools import chain, count
from typing import TYPE_CHECKING, Any

from django.contrib.auth import get_user_model
from django.core.exceptions import PermissionDenied, ValidationError
from django.db import transaction
from django.db.models import ProtectedError, Q

from gradeserver.core.assigning import assign
from questions.models import Bank, teaches

if TYPE_CHECKING:
    from gradeserver.accounts.models import User


def _lock_names(editor: User) -> None:
    """Or two tabs could each find the same name free."""
    get_user_model().objects.select_for_update(no_key=True).get(pk=editor.pk)


def _bank_named(name: str, editor: User) -> Bank | None:
    banks = Bank.objects.filter(Q(editors=editor) | Q(shipped=True))
    return next((each for each in banks if each.name.casefold() == name.casefold()), None)


def require_free_name(name: str, editor: User, bank: Bank | None = None) -> None:
    if (other := _bank_named(name, editor)) and other != bank:
        kind = "an archived bank" if other.archived else "a bank"
        raise ValidationError({"name": f"You already have {kind} named “{other}”. Choose another name."})


@transaction.atomic
def change_bank(actor: User, bank: Bank, **changes: Any) -> Bank:
    """Give it another `name`, or set whether it is `archived`."""
    _lock_names(actor)
    bank.refresh_from_db(fields=["name"])
    if changes.get("name", bank.name) != bank.name:
        require_free_name(changes["name"], actor, bank)
    assign(bank, changes).save(update_fields=changes)
    return bank


@transaction.atomic
def create_bank(name: str, editor: User, archived: bool = False) -> Bank:
    if not teaches(editor):
        raise PermissionDenied("Only a teacher can create a bank.")
    _lock_names(editor)
    require_free_name(name, editor)
    bank = Bank.objects.create(name=name, archived=archived)
    bank.editors.add(editor)
    return bank


@transaction.atomic
def default_bank(user: User) -> Bank:
    """Where a question goes when no bank is named: the user's own, made if there is none."""
    _lock_names(user)
    if own := own_bank(user):
        return own
    usual = f"{user.get_username()}'s questions"
    names = chain([usual], (f"{usual} {n}" for n in count(2)))
    return create_bank(next(name for name in names if not _bank_named(name, user)), user)


def own_bank(user: User) -> Bank | None:
    """The first bank that they own and haven't archived. One that a colleague shared is the colleague's."""
    shares = Bank.editors.through.objects.filter(user=user, bank__archived=False).select_related("bank")
    return next((share.bank for share in shares.order_by("pk") if share.bank.owner == user), None)


def share_bank(bank: Bank, username: str) -> User:
    """Let a colleague use and edit the bank. Only an invited teacher will do.

    A bank holds keys, and any other account may be a student's, or open to whoever handed over its link.
    """
    colleague = get_user_model().objects.invited_teacher(username)
    bank.editors.add(colleague)
    return colleague


@transaction.atomic
def unshare_bank(actor: User, bank: Bank, editor: User) -> None:
    """Their assignments keep the versions that they pin."""
    Bank.objects.select_for_update(no_key=True).get(pk=bank.pk)
    if not bank.editors.exclude(pk=editor.pk).exists():
        raise ValidationError({"username": "A bank needs at least one editor."})
    if not may_remove(actor, bank, editor):
        raise ValidationError({"username": f"The bank belongs to {editor}, so you can't remove them."})
    bank.editors.remove(editor)


def may_remove(actor: User, bank: Bank, editor: User) -> bool:
    return actor.is_superuser or actor == editor or editor != bank.owner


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
