"""An image that has been decoded and found harmless, and the name that a question calls it by.

The name holds a hash of the content, as in `bowl.<hash>.png`. So a question's text pins its images, and they go
wherever the text goes: into each version, copy and regrade.
"""

import hashlib
import re
from dataclasses import dataclass, field
from io import BytesIO
from pathlib import PurePosixPath

MOST_BYTES = 5 * 2**20
MOST_PIXELS = 25_000_000
DIGEST_LENGTH = 32
# Formats that hold only pixels. SVG is left out, since it can hold script.
EXTENSIONS = {"PNG": "png", "JPEG": "jpg", "GIF": "gif", "WEBP": "webp"}
CONTENT_TYPES = {extension: f"image/{kind.lower()}" for kind, extension in EXTENSIONS.items()}
NAME = re.compile(
    rf"(?P<stem>[\w-]+)\.(?P<digest>[0-9a-f]{{{DIGEST_LENGTH}}})\.(?P<extension>{'|'.join(CONTENT_TYPES)})",
    re.ASCII,
)


class ImageError(ValueError):
    """Why an image can't be used, worded to follow its name."""


@dataclass(frozen=True, slots=True)
class Picture:
    stem: str
    digest: str
    extension: str
    content: bytes = field(repr=False)

    @property
    def name(self) -> str:
        return f"{self.stem}.{self.digest}.{self.extension}"


def read_picture(file_name: str, content: bytes) -> Picture:
    """Raises `ImageError`. The content decides the format, whatever the file is called."""
    # Late, as it brings Django's apps, which `questions check` does without.
    from django.utils.text import slugify

    if len(content) > MOST_BYTES:
        raise ImageError(f"is larger than {MOST_BYTES >> 20} MB")
    path = PurePosixPath(file_name)
    named = NAME.fullmatch(path.name)
    stem = named["stem"] if named else slugify(path.stem)[:40] or "image"
    return Picture(stem, hashlib.sha256(content).hexdigest()[:DIGEST_LENGTH], _extension(content), content)


def digest_in(name: str) -> str | None:
    """None unless this is the name of a stored image."""
    named = NAME.fullmatch(name)
    return named["digest"] if named else None


def _extension(content: bytes) -> str:
    from PIL import Image, UnidentifiedImageError  # late, as few processes need it

    try:
        with Image.open(BytesIO(content), formats=list(EXTENSIONS)) as image:
            if image.width * image.height > MOST_PIXELS:
                raise Image.DecompressionBombError
            image.load()
            # A camera's JPEG with a second picture inside opens as MPO.
            return EXTENSIONS.get(image.format or "", "jpg")
    except Image.DecompressionBombError:
        raise ImageError(f"has more than {MOST_PIXELS // 10**6} million pixels") from None
    except UnidentifiedImageError:
        raise ImageError("isn't a PNG, JPEG, GIF or WebP image. Save it as PNG") from None
    except (OSError, ValueError, SyntaxError, EOFError):
        raise ImageError("is damaged") from None
