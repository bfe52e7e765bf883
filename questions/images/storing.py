"""Images in the database, each once, under the hash of its content."""

from __future__ import annotations

from collections.abc import Iterable
from datetime import timedelta
from typing import Any

from django.core.exceptions import ValidationError
from django.core.files import File
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase, HttpResponseNotModified
from django.utils import timezone

from questions.models import Image

from .pictures import CONTENT_TYPES, MOST_BYTES, NAME, ImageError, Picture, digest_in, read_picture
from .references import checked_references, references

KEEP_UNUSED = timedelta(days=7)


def store_images(pictures: Iterable[Picture]) -> None:
    """One that no saved question has come to use is deleted by a later upload, after a week."""
    now = timezone.now()
    Image.objects.filter(used=False, uploaded_at__lt=now - KEEP_UNUSED).delete()
    for each in {each.digest: each for each in pictures}.values():
        if not Image.objects.filter(digest=each.digest).update(uploaded_at=now):
            image = Image(digest=each.digest, extension=each.extension, content=each.content, uploaded_at=now)
            Image.objects.bulk_create([image], ignore_conflicts=True)


def upload_image(file: File[Any]) -> str:
    """The name that questions call it by. Raises `ValidationError`."""
    try:
        picture = read_picture(str(file.name), file.read(MOST_BYTES + 1))
    except ImageError as error:
        raise ValidationError({"file": f"{file.name} {error}."}) from None
    store_images([picture])
    return picture.name


def stored_picture(name: str) -> Picture:
    """Raises `ImageError`."""
    named = NAME.fullmatch(name)
    image = named and Image.objects.filter(digest=named["digest"], extension=named["extension"]).first()
    if not named or not image:
        raise ImageError("hasn't been uploaded")
    return Picture(named["stem"], image.digest, image.extension, bytes(image.content))


def require_images(source: str) -> list[str]:
    """The digests of a file's images, or `QuestionError` unless each has alt text and is stored."""

    def fault_in(name: str) -> str:
        named = NAME.fullmatch(name)
        stored = named and Image.objects.filter(digest=named["digest"], extension=named["extension"]).exists()
        return "" if stored else "hasn't been uploaded. Upload it, and use the name that it gets"

    return [digest for each in checked_references(source, fault_in) if (digest := digest_in(each.name))]


def keep_images(source: str) -> None:
    """For a file that is being saved as a version. Raises as `require_images` does."""
    if digests := require_images(source):
        Image.objects.filter(digest__in=digests).update(used=True)


def images_of(source: str) -> list[Picture]:
    """A stored version's images. One from release 0.1 may name an image that it never had."""
    return [
        stored_picture(name) for name in sorted({each.name for each in references(source)}) if digest_in(name)
    ]


def image_response(request: HttpRequest, name: str) -> HttpResponseBase:
    """For a caller who may see it. A browser keeps it but asks each time, so that signing out shuts it too."""
    tag = f'"{digest_in(name)}"'
    headers = {
        "Content-Security-Policy": "default-src 'none'; sandbox",
        "Cache-Control": "private, no-cache",
        "ETag": tag,
    }
    if request.headers.get("If-None-Match") == tag:
        return HttpResponseNotModified(headers=headers)
    try:
        picture = stored_picture(name)
    except ImageError:
        raise Http404 from None
    return HttpResponse(picture.content, content_type=CONTENT_TYPES[picture.extension], headers=headers)
