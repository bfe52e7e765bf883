"""A Moodle question as a question file, with a note of each thing that changes on the way."""

import math
from collections.abc import Callable, Container, Sequence
from dataclasses import dataclass
from hashlib import sha256
from itertools import count
from string import ascii_lowercase
from typing import Any

from django.utils.text import slugify

from questions import engine
from questions.engine.answers import read_number
from questions.images.pictures import Picture
from questions.images.references import checked_references

from ..cloze import read_gaps
from ..question import MOST_ANSWERS, MoodleQuestion, SkipError, Text
from .datasets import Datasets, Row, parameters_of, read_datasets
from .formulas import Formula
from .numbers import number_part
from .parts import Part, choice_part, essay_part, paragraphs, short_answer_part
from .rich_text import Rewriter

CHOICES = ("multichoice", "truefalse", "calculatedmulti")
NUMBERS = ("numerical", "calculated", "calculatedsimple")
OTHER_TYPES = {
    "description": "it is a description, which asks nothing",
    "shortanswer": "it is a short answer question, and no part here is marked by matching words",
}
NAME = "answer"
MOST_TOPICS, MOST_HINTS, LONGEST_TITLE = 20, 10, 200


@dataclass(frozen=True, slots=True)
class Converted:
    slug: str
    source: str
    images: tuple[Picture, ...]
    notes: tuple[str, ...]


def convert(
    question: MoodleQuestion, taken: Container[str], find_image: Callable[[str], Picture]
) -> Converted:
    """The file has a slug that isn't `taken`, and is known to load and to have variants. Raises `SkipError`."""
    if question.fault:
        raise SkipError(question.fault)
    if question.type not in (*CHOICES, *NUMBERS, "essay", "cloze"):
        raise SkipError(
            OTHER_TYPES.get(question.type, f"nothing here is like its type, {question.type or 'unnamed'}")
        )
    if len(question.answers) > MOST_ANSWERS:
        raise SkipError(f"it has more than {MOST_ANSWERS} answers")
    datasets = read_datasets(question.datasets)
    rewriter = Rewriter(datasets.names, find_image)
    rewriter.notes += question.notes
    prompt, parts, key = _contents(question, rewriter, datasets)
    last = parts[-1]
    last["why"] = paragraphs([*map(rewriter.markdown, question.feedback), last.get("why")])
    hints = list(filter(None, map(rewriter.markdown, question.hints)))
    parts[0]["hints"] = hints if len(hints) <= MOST_HINTS else ["\n\n".join(hints)]
    topics = list(
        dict.fromkeys(each.replace(",", " ") for each in (*question.category, *question.tags) if each)
    )
    if len(topics) > MOST_TOPICS:
        rewriter.notes.append(f"Only its first {MOST_TOPICS} categories and tags are kept.")
    spec = {
        "slug": (slug := _slug(question, taken)),
        "title": (
            rewriter.markdown(Text(question.name, "plain_text"))
            if _is_marked_up(question.name)
            else question.name
        )[:LONGEST_TITLE],
        "topics": topics[:MOST_TOPICS],
        "parameters": {},
        "prompt": prompt or question.name,
        "parts": [_without_blanks(part) for part in parts],
    }
    try:
        source = _checked_source(spec, datasets.rows, key, rewriter.notes)
    except engine.QuestionError as error:
        raise SkipError(f"it doesn't make a sound question here ({error})") from None
    return Converted(slug, source, tuple(rewriter.images.values()), tuple(dict.fromkeys(rewriter.notes)))


def _contents(
    question: MoodleQuestion, rewriter: Rewriter, datasets: Datasets
) -> tuple[str, list[Part], Formula | None]:
    """The prompt, the parts, and a calculated question's key."""
    if question.type != "cloze":
        part, key = _part(question, rewriter, datasets)
        return rewriter.markdown(question.text), [{"name": NAME, **part}], key if datasets.names else None
    text, gaps = read_gaps(question.text, lambda index: rewriter.hold(f"\\_\\_({_letter(index)})\\_\\_"))
    if all(gap.type == "shortanswer" for gap in gaps):
        raise SkipError("it has no gap for a number or a choice")
    parts = [
        {
            "name": _letter(index),
            **_part(gap, rewriter, datasets)[0],
            "prompt": f"Fill in gap ({_letter(index)}).",
        }
        | ({"points": str(gap.points)} if gap.points != 1 else {})
        for index, gap in enumerate(gaps)
    ]
    return rewriter.markdown(text), parts, None


def _part(question: MoodleQuestion, rewriter: Rewriter, datasets: Datasets) -> tuple[Part, Formula | None]:
    if question.type in NUMBERS:
        return number_part(question, rewriter, datasets)
    if question.type in CHOICES:
        return choice_part(question, rewriter), None
    return (essay_part if question.type == "essay" else short_answer_part)(question, rewriter), None


def _checked_source(spec: dict[str, Any], rows: Sequence[Row], key: Formula | None, notes: list[str]) -> str:
    """Sets of values whose exact key isn't the one that Moodle's floats give are left out."""

    def load(rows: Sequence[Row]) -> tuple[str, engine.Survey]:
        source = engine.dump_spec(_without_blanks(spec | {"parameters": parameters_of(rows)}))
        checked_references(source)
        return source, engine.load_question(source).survey(len(rows), seed=0)

    source, survey = load(rows)
    notes += [
        f"{number} of its {len(rows)} sets of values won't be used: {why}."
        for why, number in survey.removed.items()
    ]
    differing = [
        row
        for variant in survey.variants
        if key
        and not _agrees(
            variant, key, row := {name: read_number(variant.parameters[name]) for name in rows[0]}
        )
    ]
    if not differing:
        return source
    if len(differing) == len(survey.variants):
        raise SkipError("its key comes out differently here than in Moodle")
    notes.append(
        f"{len(differing)} of its {len(rows)} sets of values are left out: Moodle's key isn't the exact one."
    )
    return load([row for row in rows if row not in differing])[0]


def _agrees(variant: engine.Variant, key: Formula, row: Row) -> bool:
    theirs = key.in_moodle(row)
    return math.isclose(read_number(variant.key[NAME]), theirs, rel_tol=1e-9, abs_tol=1e-12)


def _slug(question: MoodleQuestion, taken: Container[str]) -> str:
    """With its category, so that next week's "Question 1" isn't taken for a new version of this week's."""
    name = " ".join([*question.category[-1:], question.name])
    stem = slugify(name)[-80:].strip("-_") or "question"
    if any(letter.isalnum() and not slugify(letter) for letter in name):
        # A slug keeps no Hindi or Greek letters, so names that differ only in those would share one.
        stem += f"-{sha256(name.encode()).hexdigest()[:8]}"
    return next(
        slug for number in count(1) if (slug := f"{stem}-{number}" if number > 1 else stem) not in taken
    )


def _is_marked_up(title: str) -> bool:
    """A title gets backslashes only where Markdown would change it, so that it can still be searched for."""
    return any(sign in title for sign in ("\\(", "](")) or any(title.count(sign) > 1 for sign in "$*`")


def _letter(index: int) -> str:
    if index >= len(ascii_lowercase):
        raise SkipError(f"it has more than {len(ascii_lowercase)} gaps")
    return ascii_lowercase[index]


def _without_blanks(mapping: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in mapping.items() if value}
