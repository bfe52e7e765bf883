"""A bank as Moodle XML: a category for each question, holding its fair variants."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from django.core.exceptions import ValidationError

from questions import engine
from questions.images.storing import images_of
from questions.models import Bank, QuestionVersion

from ...exporting import newest_versions
from ..question import MoodleQuestion, SkipError, Text
from .html_text import HtmlWriter
from .variants import Loss, moodle_question

USUAL_VARIANTS = 10
MOST_VARIANTS = 100
MOST_ON_REQUEST = 5000  # variants in all
NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


@dataclass(frozen=True, slots=True)
class NotCarried:
    what: str
    questions: list[str]  # each a slug, with the parts concerned


@dataclass(frozen=True, slots=True)
class MoodleExport:
    xml: str
    questions: int
    variants: int
    not_carried: list[NotCarried]


def export_for_moodle(bank: Bank, variants: int = USUAL_VARIANTS) -> MoodleExport:
    """Up to that many variants of each question. The same bank always gives the same ones."""
    quiz, counts = Element("quiz"), []
    lost: dict[str, dict[str, dict[str, None]]] = {}
    versions = newest_versions(bank)
    titles = Counter(str(each.question) for each in versions)
    for version in versions:
        question = version.question
        try:
            made, losses = _variants(version, variants)
        except (SkipError, engine.QuestionError) as error:
            made, losses = [], [Loss(f"The question is left out: {error}")]
        for loss in losses:
            lost.setdefault(loss.what, {}).setdefault(question.slug, {})[loss.part] = None
        if made:
            counts.append(len(made))
            # Moodle would pour two categories of one name together.
            title = str(question) if titles[str(question)] == 1 else f"{question} ({question.slug})"
            _add_category(quiz, [bank.name, title])
            for number, each in enumerate(made, start=1):
                name = f"{title} (variant {number})" if len(made) > 1 else title
                _add_question(quiz, replace(each, name=name, tags=tuple(question.topic_list)))
    indent(quiz)
    xml = NOT_IN_XML.sub(
        "", f'<?xml version="1.0" encoding="UTF-8"?>\n{tostring(quiz, encoding="unicode")}\n'
    )
    not_carried = [
        NotCarried(
            what, [f"{slug} ({', '.join(parts)})" if any(parts) else slug for slug, parts in slugs.items()]
        )
        for what, slugs in lost.items()
    ]
    return MoodleExport(xml, len(counts), sum(counts), not_carried)


def export_on_request(bank: Bank, variants: int) -> MoodleExport:
    """For a page or a call, whose reply must come within a minute or so."""
    if (most := MOST_ON_REQUEST // max(bank.questions.count(), 1)) < variants:
        raise ValidationError(
            {"variants": f"A bank of this size can have at most {most} variants of each question."}
        )
    return export_for_moodle(bank, variants)


def _variants(version: QuestionVersion, count: int) -> tuple[list[MoodleQuestion], list[Loss]]:
    html = HtmlWriter(images_of(version.source))
    # Another seed than the pool's, so that Moodle's solutions aren't those of the first variants dealt here.
    drawn = engine.load_stored(version.source).variants(count, seed=f"moodle {version.seed}")
    made = [moodle_question(variant, html) for variant in drawn]
    return [question for question, _ in made], [loss for _, losses in made for loss in losses]


def _add_category(quiz: Element, names: Iterable[str]) -> None:
    path = "/".join(name.strip("/ ").replace("/", "//") for name in names)
    _add_plain(SubElement(quiz, "question", type="category"), "category", f"$course$/top/{path}")


def _add_question(quiz: Element, question: MoodleQuestion) -> None:
    element = SubElement(quiz, "question", type=question.type)
    _add_plain(element, "name", question.name)
    _add_text(element, "questiontext", question.text)
    _add_text(element, "generalfeedback", question.feedback[0])
    if question.type == "essay":
        SubElement(element, "responseformat").text = "editor"
        _add_text(element, "graderinfo", question.grader_info)
    if question.type == "multichoice":
        SubElement(element, "single").text = "true"
        SubElement(element, "shuffleanswers").text = str(question.shuffled).lower()
        SubElement(element, "answernumbering").text = "none"
    for answer in question.answers:
        inner = _add_text(element, "answer", answer.text)
        inner.set("fraction", str(answer.fraction * 100))
        _add_text(inner, "feedback", answer.feedback)
        if question.type == "numerical":
            SubElement(inner, "tolerance").text = answer.tolerance
    for hint in question.hints:
        _add_text(element, "hint", hint)
    if question.tags:
        tags = SubElement(element, "tags")
        for tag in question.tags:
            _add_plain(tags, "tag", tag)


def _add_plain(parent: Element, tag: str, text: str) -> Element:
    element = SubElement(parent, tag)
    SubElement(element, "text").text = text
    return element


def _add_text(parent: Element, tag: str, text: Text) -> Element:
    element = _add_plain(parent, tag, text.text)
    element.set("format", text.format)
    for name, content in text.files.items():
        SubElement(element, "file", name=name, path="/", encoding="base64").text = content
    return element
