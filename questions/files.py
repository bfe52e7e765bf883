"""Question files on disk, the shipped bank's included."""

from collections.abc import Iterable
from pathlib import Path

from django.db import transaction

from .models import Bank
from .publishing import import_question

SHIPPED_FOLDER = Path(__file__).parent / "bank"


def question_files(paths: Iterable[Path]) -> list[Path]:
    """The files named, and the YAML files anywhere under the folders named."""
    return [
        file
        for path in paths
        for file in (sorted(path.rglob("*")) if path.is_dir() else [path])
        if file == path or file.suffix.lower() in (".yaml", ".yml")
    ]


@transaction.atomic
def install_shipped_bank() -> Bank:
    """A changed file becomes a new version, so an upgrade moves no assignment."""
    bank, _ = Bank.objects.get_or_create(shipped=True, defaults={"name": "Shipped bank"})
    installed = set(bank.questions.values_list("newest__source", flat=True))
    for file in question_files([SHIPPED_FOLDER]):
        if (source := file.read_text(encoding="utf-8")) not in installed:
            import_question(bank, source, author=None)
    return bank
