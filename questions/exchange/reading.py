"""Read the questions in some files, and say what was found. This needs neither the site nor its database."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from questions import engine
from questions.images.pictures import Picture
from questions.images.references import attach_images

from .files import SourceFile, decoded, source_in
from .moodle.question import MoodleQuestion, SkipError
from .moodle.reading.gift import read_gift
from .moodle.reading.moodle_xml import read_xml

MOST_MOODLE_BYTES = 100 * 2**20


@dataclass(frozen=True, slots=True)
class Found:
    """A question that can come in."""

    file: str
    slug: str
    title: str
    source: str
    images: tuple[Picture, ...] = ()
    notes: tuple[str, ...] = ()  # what differs from the Moodle question that it was made from
    converted: bool = False


@dataclass(frozen=True, slots=True)
class Skipped:
    """A Moodle question that can't come in, or with no `title`, a whole Moodle file. The rest still can."""

    file: str
    title: str
    reason: str

    def __str__(self) -> str:
        return (
            f"{self.file}: skipped “{self.title}”: {self.reason}"
            if self.title
            else f"{self.file}: {self.reason}"
        )


@dataclass(frozen=True, slots=True)
class Fault:
    """A faulty question file. It stops the whole import, since its author can mend it."""

    file: str
    causes: tuple[str, ...]

    @classmethod
    def of(cls, file: str, source: str, error: engine.QuestionError) -> "Fault":
        return cls(file, tuple(cause for _, cause in engine.with_lines(source, error.faults)))

    @property
    def lines(self) -> list[str]:
        return [f"{self.file}: {cause}" for cause in self.causes]


def read_files(files: Iterable[SourceFile]) -> Iterator[Found | Skipped | Fault]:
    slugs: dict[str, str] = {}
    for file in files:
        if file.name.lower().endswith((".xml", ".gift", ".txt")):
            yield from _read_moodle(file, slugs)
            continue
        written = ""
        try:
            source, images = attach_images(written := source_in(file.read), file.find_image)
            question = engine.load_question(source)
            if question.slug in slugs:
                raise engine.QuestionError(
                    "slug",
                    f"another of these files, {slugs[question.slug]}, has the slug `{question.slug}` too",
                )
        except engine.QuestionError as error:
            yield Fault.of(file.name, written, error)
        else:
            slugs[question.slug] = file.name
            yield Found(file.name, question.slug, question.title, source, images)


def _read_moodle(file: SourceFile, slugs: dict[str, str]) -> Iterator[Found | Skipped]:
    from .moodle.reading.converting import convert  # late, as few processes need its HTML parsers

    try:
        questions = _moodle_questions(file)
    except (engine.QuestionError, SkipError) as error:
        yield Skipped(file.name, "", str(error))
        return
    for question in questions:
        try:
            made = convert(question, slugs, file.find_image)
        except SkipError as error:
            yield Skipped(file.name, question.name, str(error))
        else:
            slugs[made.slug] = file.name
            yield Found(
                file.name, made.slug, question.name, made.source, made.images, made.notes, converted=True
            )


def _moodle_questions(file: SourceFile) -> list[MoodleQuestion]:
    data = file.read(MOST_MOODLE_BYTES + 1)
    if len(data) > MOST_MOODLE_BYTES:
        raise SkipError(
            f"the file is larger than {MOST_MOODLE_BYTES >> 20} MB; export one category at a time"
        )
    questions = read_xml(data) if file.name.lower().endswith(".xml") else read_gift(decoded(data))
    if not questions:
        raise SkipError("the file holds no questions")
    return questions
