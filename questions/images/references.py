"""The images that a question file shows, each written as `![alt text](name)` in any of its texts."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any
from urllib.parse import unquote

from questions import engine
from questions.engine.errors import raise_together
from questions.markdown import alt_text, new_parser

from .pictures import ImageError, Picture

MOST_IMAGES = 50
OUTSIDE = re.compile(r"https?://", re.IGNORECASE)
# What follows `](`, or `]:` in a definition: <with spaces>, or without and with at most one level of brackets.
DESTINATION = re.compile(r"(\]\(\s*|\]:\s*)(<[^<>\n]*>|(?:[^\s()]|\([^\s()]*\))+)")

_parser = new_parser()


@dataclass(frozen=True, slots=True)
class Reference:
    key: str  # its place in the file
    name: str
    alt: str


def references(source: str) -> list[Reference]:
    """An image on another site isn't among them, since it is shown as a link."""
    return list(_references(engine.read_spec(source), "")) if "![" in source else []


def checked_references(source: str, fault_in: Callable[[str], str] = lambda name: "") -> list[Reference]:
    """Raises `QuestionError`, with the file's other faults, for one without alt text, or for too many.

    `fault_in` takes an image's name, and says why it can't be used, if it can't.
    """
    found, faults = references(source), []
    if len({each.name for each in found}) > MOST_IMAGES:
        raise engine.QuestionError("", f"a question can have at most {MOST_IMAGES} images")
    for each in found:
        if not each.alt:
            cause = f"say what the image shows, for those who can't see it: `![A bowl]({each.name})`"
            faults.append(engine.QuestionError(each.key, cause))
        elif cause := fault_in(each.name):
            faults.append(engine.QuestionError(each.key, f"the image `{each.name}` {cause}"))
    raise_together(faults and [*faults, *engine.problems_in(source)])
    return found


def attach_images(source: str, find: Callable[[str], Picture]) -> tuple[str, tuple[Picture, ...]]:
    """The file with each image under its stored name, and those images. `find` raises `ImageError`."""
    pictures: dict[str, Picture] = {}

    def fault_in(name: str) -> str:
        try:
            pictures[name] = find(name)
        except ImageError as error:
            return str(error)
        return ""

    checked_references(source, fault_in)
    if not pictures:
        return source, ()

    def renamed(found: re.Match[str]) -> str:
        picture = pictures.get(unquote(found[2].strip("<>")))
        return found[1] + picture.name if picture else found[0]

    source, names = DESTINATION.sub(renamed, source), {each.name for each in pictures.values()}
    for each in references(source):
        if each.name not in names:
            raise engine.QuestionError(each.key, f"give the image `{each.name}` a plainer file name")
    return source, tuple(pictures.values())


def _references(value: Any, key: str) -> Iterator[Reference]:
    if isinstance(value, dict | list):
        for step, inner in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _references(inner, f"{key}.{step}".lstrip("."))
    elif isinstance(value, str) and "![" in value:
        for block in _parser.parse(value):
            for token in block.children or ():
                if token.type == "image" and not OUTSIDE.match(address := str(token.attrs["src"])):
                    yield Reference(key, unquote(address), alt_text(token))
