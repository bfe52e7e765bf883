"""The files that questions come in: on disk, uploaded, or inside a zip. Each can find the images beside it."""

from __future__ import annotations

import json
import posixpath
import zlib
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path, PurePath
from typing import IO
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile

from django.core.exceptions import ValidationError

from questions.engine.errors import QuestionError
from questions.engine.limits import MAX_FILE_SIZE
from questions.images import pictures
from questions.images.pictures import ImageError, Picture, read_picture

SHIPPED_FOLDER = Path(__file__).parents[1] / "bank"
# Moodle saves GIFT as .txt. Such a file is read when it is named, but in a folder it is more likely someone's notes.
FOUND_IN_FOLDERS = (".yaml", ".yml", ".xml", ".gift")
IMAGES = (".png", ".jpg", ".jpeg", ".gif", ".webp", ".svg")
MOST_UNPACKED = 100 * 2**20


@dataclass(frozen=True, slots=True)
class SourceFile:
    name: str
    read: Callable[[int], bytes]  # up to that many bytes, or raises QuestionError
    find_image: Callable[[str], Picture]  # by its address from this file, or raises ImageError


def is_question_file(path: PurePath) -> bool:
    """macOS and editors leave hidden twins, such as `__MACOSX/._q.yml`, which aren't."""
    return (
        path.suffix.lower() in FOUND_IN_FOLDERS
        and not path.name.startswith(".")
        and "__MACOSX" not in path.parts
    )


def question_files(paths: Iterable[Path]) -> list[Path]:
    """The files named, and the question files anywhere under the folders named."""
    return [
        file
        for path in paths
        for file in (sorted(path.rglob("*")) if path.is_dir() else [path])
        if file == path or (is_question_file(file.relative_to(path)) and not file.is_dir())
    ]


def files_on_disk(paths: Iterable[Path]) -> Iterator[SourceFile]:
    for file in question_files(paths):
        if file.suffix.lower() == ".zip":
            yield from files_in_zip(str(file), file, _not_beside)
        else:
            yield SourceFile(str(file), partial(_read_file, file), partial(_image_on_disk, file.parent))


def source_in(read: Callable[[int], bytes]) -> str:
    """A question file's text."""
    data = read(4 * MAX_FILE_SIZE + 1)
    if len(data) > 4 * MAX_FILE_SIZE:
        raise QuestionError("", f"the file is longer than {MAX_FILE_SIZE:,} characters")
    return decoded(data)


def decoded(data: bytes) -> str:
    """YAML allows the same encodings as JSON."""
    try:
        return data.decode(json.detect_encoding(data)).replace("\r\n", "\n")
    except UnicodeDecodeError:
        raise QuestionError("", "the file holds characters that aren't text; save it as UTF-8") from None


def _read_file(file: Path, size: int) -> bytes:
    try:
        with file.open("rb") as opened:
            return opened.read(size)
    except OSError as error:
        raise QuestionError("", f"the file can't be read: {error.strerror}") from None


def _image_on_disk(folder: Path, address: str) -> Picture:
    try:
        with (folder / address).open("rb") as opened:
            content = opened.read(pictures.MOST_BYTES + 1)
    except (OSError, ValueError):
        return _not_beside(address)
    return read_picture(address, content)


def _not_beside(address: str) -> Picture:
    raise ImageError("isn't beside the question's file")


def files_in_zip(
    name: str, file: Path | IO[bytes], elsewhere: Callable[[str], Picture]
) -> Iterator[SourceFile]:
    refusal = ValidationError(f"{name} isn't an ordinary zip file, without a password.")
    try:
        archive = ZipFile(file)
    except (BadZipFile, ValueError, OSError):
        raise refusal from None
    entries = {each.filename: each for each in archive.infolist()}
    unpacked = 0

    def read(entry: str, size: int) -> bytes:
        nonlocal unpacked
        if entries[entry].compress_type not in (ZIP_STORED, ZIP_DEFLATED):
            raise refusal  # the other methods unpack without any bound
        try:
            with archive.open(entry) as opened:
                data = opened.read(size)
        except (BadZipFile, zlib.error, EOFError, ValueError):
            raise ValidationError(f"{entry}, in {name}, is damaged.") from None
        except RuntimeError:
            raise refusal from None
        if (unpacked := unpacked + len(data)) > MOST_UNPACKED:
            raise ValidationError(f"{name} unpacks to more than {MOST_UNPACKED >> 20} MB.")
        return data

    @cache
    def image(entry: str) -> Picture:
        return read_picture(entry, read(entry, pictures.MOST_BYTES + 1))

    def find_image(folder: str, address: str) -> Picture:
        entry = posixpath.normpath(posixpath.join(folder, address))
        return image(entry) if entry in entries else elsewhere(address)

    with archive:
        for entry in entries:
            if is_question_file(PurePath(entry)):
                yield SourceFile(entry, partial(read, entry), partial(find_image, posixpath.dirname(entry)))
