"""One field of a variant as answers that Moodle marks as we do, where it can."""

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction

from questions import engine
from questions.engine.answers import Tolerance, read_number
from questions.engine.marking.numbers.bands import carried_values
from questions.engine.marking.numbers.numbers import NumberMarker
from questions.engine.parts.precision import CLOSED_FORM

from ..question import Answer, MoodleQuestion, SkipError, Text
from .html_text import HtmlWriter

FIGURES_FOR_EXACT = 4
MOODLES_LEEWAY = 1e-14  # what it adds to each tolerance
UNMARKABLE = {
    "formula": "Moodle can't mark a formula",
    "lines": "Moodle can't mark lines of working or a list of points",
    "text": "Moodle can't mark an explanation",
}


@dataclass(frozen=True, slots=True)
class Gap:
    question: MoodleQuestion
    instruction: str
    loss: str = ""


def gap_for(variant: engine.Variant, field: engine.Field, html: HtmlWriter) -> Gap:
    """Raises `SkipError` for a field that Moodle can't mark, which includes any kind that isn't known here."""
    # A choice that shares its part with other fields may be marked together with them.
    if field.kind in ("choice", "choices") and len(variant.question.part_of[field.name].names) == 1:
        return _choice(variant, field, html)
    if field.kind == "number":
        return _number(variant, field, html)
    raise SkipError(UNMARKABLE.get(field.kind, "Moodle can't mark this kind of answer"))


def _choice(variant: engine.Variant, field: engine.Field, html: HtmlWriter) -> Gap:
    right, single = [each.strip() for each in variant.key[field.name].split(",")], field.kind == "choice"
    wrong = Fraction(0 if single else -1)
    options = tuple(
        Answer(html.text(html.inline(each.text)), Fraction(1) if each.id in right else wrong)
        for each in field.options
    )
    loss = "" if single else "Moodle gives part of the marks for part of the right options"
    question = MoodleQuestion("multichoice", answers=options, single=single, shuffled=field.shuffle)
    return Gap(question, field.instruction, loss)


def _number(variant: engine.Variant, field: engine.Field, html: HtmlWriter) -> Gap:
    name, part = field.name, variant.question.part_of[field.name]
    precision, key = part.by_name[name].precision, _value(variant.key[name])
    if type(part.marker) is not NumberMarker or precision is None:
        raise SkipError("Moodle can't mark a number by anything but a tolerance")
    if key is None:
        raise SkipError("Moodle can't hold so large or small a number")
    tolerance, instruction, loss = precision.of(variant.in_batch), field.instruction.partition(";")[0], ""
    low, high = tolerance.passing(key)
    if precision is CLOSED_FORM or (low == high and Fraction(f"{float(key):.12g}") != key):
        tolerance = Tolerance(figures=FIGURES_FOR_EXACT)
        # The question's own text may ask for a closed form.
        instruction = f"Find the exact value, then type it here as a decimal, {tolerance.instruction}"
        loss = f"Moodle reads only decimals, so an exact number is asked for {tolerance.instruction}"
    about = Tolerance(absolute=(high - low) / 2) if tolerance.range else tolerance
    # A student who rounds between updates is right too, and may end outside the key's own tolerance.
    right = [tolerance.passing(each) for each in (key, *sorted(carried_values(part, variant.in_batch)[name]))]
    answers = [_answer(*band, Fraction(1)) for band in dict.fromkeys(right)]
    answers += [
        _answer(*about.passing(value), result.credit, html.text(html.inline(result.message)))
        for value, result in dict(_mistakes(variant, name)).items()
    ]
    return Gap(MoodleQuestion("numerical", answers=tuple(answers)), f"{instruction} (not a fraction)", loss)


def _mistakes(variant: engine.Variant, name: str) -> Iterator[tuple[Fraction, engine.Result]]:
    for text in variant.in_batch.remember("mistaken", variant.mistaken).get(name, {}).values():
        if (value := _value(text)) is not None:
            yield value, variant.mark({name: text}).fields[name]


def _value(text: str) -> Fraction | None:
    """None for what isn't a plain number that a float can hold."""
    try:
        value = read_number(text)
    except engine.InputError:
        return None
    return value if not value or 1e-300 < abs(value) < 1e300 else None


def _answer(low: Fraction, high: Fraction, fraction: Fraction, feedback: Text | None = None) -> Answer:
    """Both ends must pass in Moodle's floats, so the tolerance gains a hair where they wouldn't."""
    middle, reach = (float(f"{float(each):.14g}") for each in ((low + high) / 2, (high - low) / 2))
    if middle - (reach + MOODLES_LEEWAY) > float(low) or middle + (reach + MOODLES_LEEWAY) < float(high):
        reach += max(abs(middle), reach) * 2e-13
    return Answer(Text(f"{middle:.14g}"), fraction, feedback or Text(), f"{reach:.14g}")
