"""A short explanation, which staff mark against a rubric."""

from pydantic import Field as Key

from questions.engine.marking.texts import TextMarker
from questions.engine.parts.fields import Caption, PartField
from questions.engine.parts.part import Part
from questions.engine.parts.reading.source import PartSource
from questions.engine.spec.schema import PartSpec, Texts


class TextSpec(PartSpec):
    rubric: Texts = Key([], max_length=20, description="What a full answer covers, one criterion at a time")


def read(source: PartSource[TextSpec]) -> Part:
    rubric = tuple(source.spec.rubric)
    points = ("A full answer covers these points:", "\n".join(f"- {criterion}" for criterion in rubric))
    return Part(
        source,
        [PartField(source.name, Caption("", "explanation"))],
        TextMarker(rubric),
        lambda *_: points if rubric else ("Your teacher marks this part.",),
        hints=("Say what happens, and then why. A small example often helps.",),
    )
