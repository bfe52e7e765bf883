"""Stored questions as the files that a teacher takes away: each question's YAML, with its images beside it."""

from collections.abc import Iterable, Iterator
from io import BytesIO
from zipfile import ZIP_DEFLATED, ZipFile

from django.utils.text import slugify

from questions.images.storing import images_of
from questions.models import Bank, QuestionVersion


def file_stem(bank: Bank) -> str:
    return slugify(bank.name) or "bank"


def newest_versions(bank: Bank) -> list[QuestionVersion]:
    versions = QuestionVersion.objects.filter(pk__in=bank.questions.values("newest"))
    return list(versions.select_related("question").order_by("question__slug"))


def files_of(versions: Iterable[QuestionVersion]) -> Iterator[tuple[str, bytes]]:
    """Each file's name and content. An image that several questions show comes once."""
    written: set[str] = set()
    for version in versions:
        yield f"{version.question.slug}.yaml", version.source.encode()
        for image in images_of(version.source):
            if image.name not in written:
                written.add(image.name)
                yield image.name, image.content


def zip_of(files: Iterable[tuple[str, bytes]]) -> bytes:
    packed = BytesIO()
    with ZipFile(packed, "w", ZIP_DEFLATED) as archive:
        for name, content in files:
            archive.writestr(name, content)
    return packed.getvalue()


def bank_zip(bank: Bank) -> tuple[str, bytes]:
    """The name and content of a zip of each question's newest file."""
    return f"{file_stem(bank)}.zip", zip_of(files_of(newest_versions(bank)))
