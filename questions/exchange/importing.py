"""Bring questions into a bank, from an upload or from the shipped files."""

from __future__ import annotations

import posixpath
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cache
from typing import TYPE_CHECKING, Any, Literal

from django.core.exceptions import ValidationError
from django.core.files import File
from django.db import transaction

from questions.images.pictures import MOST_BYTES, Picture, read_picture
from questions.images.references import attach_images
from questions.images.storing import store_images, stored_picture
from questions.models import Bank
from questions.versions.publishing import import_question

from .files import IMAGES, SHIPPED_FOLDER, SourceFile, files_in_zip, files_on_disk, source_in
from .reading import Found, Skipped, read_files

if TYPE_CHECKING:
    from gradeserver.accounts.models import User

MOST_QUESTIONS = 2000  # in one upload
MOST_CHARACTERS = 4_000_000
MOST_FAULTS = 20


Change = Literal["added", "changed", "unchanged"]


@dataclass(frozen=True, slots=True)
class Upload:
    found: list[Found] = field(default_factory=list)
    skipped: list[Skipped] = field(default_factory=list)


def uploaded_files(uploads: Iterable[File[Any]]) -> Iterator[SourceFile]:
    """An image may be uploaded with the file that shows it, or have been uploaded before."""
    uploads = list(uploads)
    images = {str(each.name): each for each in uploads if str(each.name).lower().endswith(IMAGES)}

    @cache
    def find_image(address: str) -> Picture:
        image = images.get(posixpath.basename(address))  # a browser sends no folders
        return read_picture(address, image.read(MOST_BYTES + 1)) if image else stored_picture(address)

    for upload in uploads:
        name = str(upload.name)
        if name.lower().endswith(".zip"):
            yield from files_in_zip(name, upload, find_image)
        elif name not in images:
            yield SourceFile(name, upload.read, find_image)


def read_upload(files: Iterable[SourceFile]) -> Upload:
    """Raises `ValidationError` for a faulty question file, for too much, or if there is nothing to take."""
    upload, faults, size = Upload(), [], 0
    for count, each in enumerate(read_files(files), start=1):
        if isinstance(each, Found):
            upload.found.append(each)
            size += len(each.source)
        elif isinstance(each, Skipped):
            upload.skipped.append(each)
        else:
            faults += each.lines
        if count > MOST_QUESTIONS or size > MOST_CHARACTERS:
            raise ValidationError(
                f"Upload at most {MOST_QUESTIONS:,} questions, of {MOST_CHARACTERS:,} characters in all."
            )
        if len(faults) >= MOST_FAULTS:
            break
    if faults or not upload.found:
        raise ValidationError(faults or [*map(str, upload.skipped), "There are no questions to take here."])
    return upload


def changes(bank: Bank | None, found: Iterable[Found]) -> list[Change]:
    """What importing each would do. A slug that the bank has gets a new version."""
    stored = dict(bank.questions.values_list("slug", "newest__source")) if bank else {}
    return [
        "added" if each.slug not in stored else "unchanged" if stored[each.slug] == each.source else "changed"
        for each in found
    ]


@transaction.atomic
def import_found(bank: Bank, found: list[Found], author: User | None) -> list[Change]:
    done = changes(bank, found)
    store_images(image for each in found for image in each.images)
    for each in found:
        import_question(bank, each.source, author)
    return done


@transaction.atomic
def install_shipped_bank() -> Bank:
    """A changed file becomes a new version, so an upgrade moves no assignment."""
    bank, _ = Bank.objects.get_or_create(shipped=True, defaults={"name": "Shipped bank"})
    installed = set(bank.questions.values_list("newest__source", flat=True))
    for file in files_on_disk([SHIPPED_FOLDER]):
        source, images = attach_images(source_in(file.read), file.find_image)
        if source not in installed:
            store_images(images)
            import_question(bank, source, author=None)
    return bank
