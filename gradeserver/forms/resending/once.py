"""Carry out a request once, however often it is sent. This knows nothing of pages, so any door can use it."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import timedelta
from typing import Any, TypeVar, cast

from django.db import connection
from django.utils import timezone

from gradeserver.forms.models import Receipt

from .encryption import decrypt, encrypt, keyed_hash

LONGEST_WAIT_SECONDS = 20
ABANDONED_AFTER = timedelta(minutes=3)
# Written by requests that fail, too: a wrong password, say.
BOOKKEEPING = ('"django_session"', '"axes_', '"forms_')

Outcome = TypeVar("Outcome")


class KeyReusedError(Exception):
    """The key has changed data already: with other content, or in a request that then crashed."""

    def __init__(self, outcome: Any) -> None:
        self.outcome = outcome


class StillRunningError(Exception):
    """An earlier request with the key hasn't finished."""


def once(key: str, content: str, act: Callable[[], Outcome]) -> tuple[Outcome, bool]:
    """The outcome of `act`, and whether it comes from an earlier request. A repeat waits for the first.

    A request that changes no data leaves the key unused, so that it can be corrected and sent again.
    The outcome is encrypted with the key, which isn't stored, so the key must hold a secret of the sender's.
    """
    content_hash = keyed_hash(key, f"content {content}")
    receipt, is_ours = _claim(key, content_hash)
    if not is_ours:
        earlier = decrypt(key, receipt.outcome) if receipt.outcome else None
        if earlier is None or receipt.content_hash != content_hash:
            raise KeyReusedError(earlier)
        return cast(Outcome, earlier), True

    row = Receipt.objects.filter(pk=receipt.pk)

    def note_change(execute: Callable[..., Any], sql: str, *rest: Any) -> Any:
        # In the same transaction as the change, so that the two are committed or taken back together.
        if sql.startswith(("INSERT", "UPDATE", "DELETE")) and not any(t in sql[:50] for t in BOOKKEEPING):
            row.filter(changed_data=False).update(changed_data=True)
        return execute(sql, *rest)

    try:
        with connection.execute_wrapper(note_change):
            outcome = act()
        if row.filter(changed_data=True).exists():
            row.update(outcome=encrypt(key, outcome))
    except BaseException:
        row.update(created_at=timezone.now() - ABANDONED_AFTER)  # so that no repeat waits for it
        raise
    row.filter(changed_data=False).delete()
    return outcome, False


@contextmanager
def one_at_a_time(key: str) -> Iterator[None]:
    """A lock that needs no open transaction, which on SQLite would keep every student waiting."""
    receipt, _ = _claim(key, "")
    try:
        yield
    finally:
        receipt.delete()


def _claim(key: str, content_hash: str) -> tuple[Receipt, bool]:
    give_up_at = time.monotonic() + LONGEST_WAIT_SECONDS
    while time.monotonic() < give_up_at:
        receipt, is_new = Receipt.objects.get_or_create(
            key_hash=keyed_hash(key), defaults={"content_hash": content_hash}
        )
        is_abandoned = timezone.now() - receipt.created_at >= ABANDONED_AFTER
        if is_new or receipt.outcome or (is_abandoned and receipt.changed_data):
            return receipt, is_new
        if is_abandoned:
            Receipt.objects.filter(pk=receipt.pk, changed_data=False).delete()
        else:
            time.sleep(0.05)
    raise StillRunningError
