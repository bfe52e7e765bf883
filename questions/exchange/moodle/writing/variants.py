"""One variant as one Moodle question: numerical or multiple choice, a cloze for several fields, or else an essay."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, fields, replace
from html import escape
from string import ascii_lowercase

from questions import engine
from questions.engine.sheets.sheet import PartSheet
from questions.versions.variants.answer_key import key_lines

from ..cloze import write_gap
from ..question import Answer, MoodleQuestion, SkipError, Text
from .fields import Gap, gap_for
from .html_text import HtmlWriter

# All that is written of a sheet. A variant that shows anything more is left out, since it may depend on that.
WRITTEN = {
    "title",
    "prompt",
    "givens",
    "data",
    "figure",
    "parts",
    "parameters",
    "name",
    "share",
    "fields",
    "table",
    "hints",
}
ON_PAPER = "Work this out on paper. It isn't marked here."


@dataclass(frozen=True, slots=True)
class Loss:
    what: str
    part: str = ""


def moodle_question(variant: engine.Variant, html: HtmlWriter) -> tuple[MoodleQuestion, list[Loss]]:
    """Raises `SkipError`."""
    sheet = variant.sheet
    pieces: list[engine.Sheet | PartSheet] = [sheet, *sheet.parts]
    for shown in pieces:
        for each in fields(shown):
            if each.name not in WRITTEN and getattr(shown, each.name):
                raise SkipError(f"Moodle can't show its {each.name.replace('_', ' ')}")
    gaps: dict[str, Gap] = {}
    unmarked: list[Loss] = []
    losses: list[Loss] = []
    for part in sheet.parts:
        for field in part.fields:
            try:
                gaps[field.name] = gap = gap_for(variant, field, html)
            except SkipError as error:
                unmarked.append(Loss(str(error), part.name))
            else:
                losses += [Loss(gap.loss, part.name)] if gap.loss else []
    outcome = "it is shown but earns no marks" if gaps else "the question is an essay, which staff mark"
    losses += [replace(each, what=f"{each.what}, so {outcome}") for each in unmarked]
    if len(gaps) > 1 and any(each.question.type == "numerical" for each in gaps.values()):
        losses.append(Loss("Moodle gives no follow-through marks for going on from an earlier slip"))

    question, boxes = _answering(variant, gaps, html)
    statement = (
        html.block(sheet.prompt) + html.givens(sheet.givens) + (html.table(sheet.data) if sheet.data else "")
    )
    if sheet.figure:
        statement += html.figure(sheet.figure)
    parts = ["".join(_part(part, gaps, boxes, html)) for part in sheet.parts]
    solution = ["".join(map(html.block, each.steps)) for each in variant.solution()]
    hints = "".join(html.block(hint) for part in sheet.parts for hint in part.hints)
    return replace(
        question,
        text=html.text(statement + _lettered(parts)),
        feedback=(html.text(_lettered(solution)),),
        hints=(html.text(hints),) if hints and gaps else (),
    ), losses


def _answering(
    variant: engine.Variant, gaps: Mapping[str, Gap], html: HtmlWriter
) -> tuple[MoodleQuestion, dict[str, str]]:
    """The question without its texts, and for a cloze, what stands in each field's place."""
    sheet = variant.sheet
    if not gaps:
        lines = key_lines(variant, sheet, variant.key)
        key = "".join(
            f"<li>{html.inline(line.field.label)} {html.inline(line.text)}</li>"
            for line in lines
            if line.text
        )
        return MoodleQuestion("essay", grader_info=html.text(f"<ul>{key}</ul>" if key else "")), {}
    first = next(iter(gaps.values())).question
    # Part marks go in a cloze too, since a question of its own takes only the fractions in Moodle's list.
    is_all_or_nothing = first.single and all(each.fraction in (0, 1) for each in first.answers)
    if len(variant.key) == 1 and is_all_or_nothing and not sheet.parts[0].table:
        return first, {}
    shares = {
        field.name: part.share / len(part.fields)
        for part in sheet.parts
        for field in part.fields
        if field.name in gaps
    }
    scale = math.lcm(*(share.denominator for share in shares.values()))
    common = math.gcd(*(int(share * scale) for share in shares.values()))
    if not common:
        raise SkipError("Moodle can't mark any part that earns marks")

    def written(name: str, gap: MoodleQuestion) -> str:
        answers = tuple(_without_files(each, html) for each in gap.answers)
        return write_gap(replace(gap, answers=answers, points=int(shares[name] * scale) // common))

    return MoodleQuestion("cloze"), {name: written(name, gap.question) for name, gap in gaps.items()}


def _without_files(answer: Answer, html: HtmlWriter) -> Answer:
    text, feedback = (Text(html.without_files(each.text)) for each in (answer.text, answer.feedback))
    return replace(answer, text=text, feedback=feedback)


def _part(
    part: PartSheet, gaps: Mapping[str, Gap], boxes: Mapping[str, str], html: HtmlWriter
) -> Iterator[str]:
    yield html.block(part.prompt) + html.givens(part.givens)
    if part.table:
        yield html.table(part.table, lambda field: boxes.get(field.name, ""))
    labels: dict[str, list[str]] = {}
    for field in part.fields:
        label = html.inline(field.label)
        if not part.table and (field.name in boxes or label not in ("", "Answer")):
            yield f"<div>{label if not field.options else ''} {boxes.get(field.name, '')}</div>"
        instruction = gaps[field.name].instruction if field.name in gaps else ON_PAPER if gaps else ""
        labels.setdefault(instruction, []).append(label)
    for instruction, names in labels.items():
        if instruction:
            named = f"{', '.join(names)}: " if len(labels) > 1 else ""
            yield f"<p><small>{named}{escape(instruction, quote=False)}</small></p>"


def _lettered(parts: list[str]) -> str:
    if len(parts) == 1:
        return parts[0]
    return "".join(
        f"<p><strong>({letter})</strong></p>{part}"
        for letter, part in zip(ascii_lowercase, parts, strict=False)
    )
