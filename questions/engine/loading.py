"""From a question file to a `Question`, or to what is wrong with it."""

import re
from dataclasses import replace
from fractions import Fraction
from typing import Any

from questions.engine.asks import ASKS
from questions.engine.asks.in_letters import arrays_in_letters
from questions.engine.errors import QuestionError, UnreadableError, raise_together
from questions.engine.expressions import Scope
from questions.engine.limits import MAX_FIELDS
from questions.engine.parts.checked_question import arrangements_of
from questions.engine.parts.display.figure import read_figure
from questions.engine.parts.flaws import Requirement
from questions.engine.parts.part import Part
from questions.engine.parts.reading.authored import with_authors_words
from questions.engine.parts.reading.context import Context, read_context
from questions.engine.parts.reading.source import PartSource
from questions.engine.question import Question
from questions.engine.refusals import refusals
from questions.engine.spec.checking.independent_faults import independent_faults
from questions.engine.spec.checking.misreadings import misreadings
from questions.engine.spec.checking.validation import unknown, validate
from questions.engine.spec.model.model import check_names, read_formula
from questions.engine.spec.parameters.parameters import read_parameters
from questions.engine.spec.schema import QuestionSpec
from questions.engine.spec.yaml_text import read_spec, read_what_can_be

SLUG = re.compile(r"[A-Za-z0-9][A-Za-z0-9_-]*")
PART_NAME = re.compile(r"[A-Za-z0-9][A-Za-z0-9_-]{0,29}")


def load_question(text: str | bytes) -> Question:
    """Raises QuestionError, which names the key and the cause, and has every other fault in its `faults`."""
    try:
        question = _read(read_spec(text))
        raise_together([*misreadings(text), *refusals(question)])
    except QuestionError as error:
        error.faults = problems_in(text) or error.faults
        raise
    return question


def load_stored(text: str) -> Question:
    """A file that this release or an earlier one has accepted. It loads whatever `problems_in` finds."""
    try:
        return _read(read_spec(text))
    except QuestionError:
        # Release 0.1 took the weights in `lr` at their start, so parts that need a constant rate allowed them.
        return _read(read_spec(text), constant_rate=True)


def problems_in(text: str | bytes) -> list[QuestionError]:
    """Every reason for which a file couldn't be saved today, leaving out those that follow from another."""
    try:
        given, unread = read_what_can_be(text)
    except QuestionError as error:
        return [error]
    misread = list(misreadings(text))
    return independent_faults(given, lambda mended: refusals(_read(mended)), [*unread, *misread])


def _read(given: dict[str, Any], constant_rate: bool = False) -> Question:
    spec = validate(QuestionSpec, given)
    if not SLUG.fullmatch(spec.slug):
        raise QuestionError("slug", "may hold only letters, digits, - and _, as in `one-update`")
    check_names(spec)
    parameters = read_parameters(spec.parameters)
    context = read_context(spec, parameters, constant_rate)
    requirements = tuple(
        Requirement(f"require.{index}", text, context.value(text, f"require.{index}", conditions=True))
        for index, text in enumerate(spec.require)
    )
    prompt = context.template(spec.prompt, "prompt")
    figure = read_figure(context)
    parts = _read_parts(context)
    shown = context.shown.union(context.shown_in((), [prompt]), *(part.shown for part in parts))
    first = next((part for part in parts if part.uses_gradient and not part.source.spec.solution), None)
    parts = [replace(part, derives=part is first, on_sheet=shown) for part in parts]
    templates = (prompt, *(template for part in parts for template in part.templates))
    shares = _shares(parts)
    parameters += tuple(arrangements_of(figure, parts))
    return Question(
        spec, context, parameters, requirements, prompt, tuple(parts), shares, shown, templates, figure
    )


def _read_parts(context: Context) -> list[Part]:
    parts: list[Part] = []
    for index, given in enumerate(context.spec.parts):
        parts.append(part := _read_part(given, f"parts.{index}", context, parts))
        if part.marker.is_usable:
            context = context.with_fields(part.answers)
    return parts


def _read_part(given: dict[str, Any], key: str, context: Context, earlier: list[Part]) -> Part:
    code = given.get("ask")
    if code is None:
        raise UnreadableError(f"{key}.ask", f"is missing. Choose from: {', '.join(ASKS)}")
    if not isinstance(code, str) or code not in ASKS:
        raise UnreadableError(f"{key}.ask", unknown(str(code)[:40], ASKS, "an ask"))
    kind = ASKS[code]
    for setting in sorted(given.keys() - kind.spec.model_fields.keys()):
        if owners := [name for name, other in ASKS.items() if setting in other.settings()]:
            raise QuestionError(
                f"{key}.{setting}", f"doesn't fit `ask: {code}`; it belongs to {', '.join(owners)}"
            )
    spec = validate(kind.spec, given, key)
    if not PART_NAME.fullmatch(spec.name):
        raise QuestionError(f"{key}.name", "may hold only letters, digits, - and _, and at most 30 of them")
    if any(part.name == spec.name for part in earlier):
        raise QuestionError(f"{key}.name", f"an earlier part is also called `{spec.name}`")
    if spec.weights:
        context = context.starting_at(spec.weights, f"{key}.weights")
    if kind.runs_in_letters and "start" in kind.needs and (starts := context.model.starts_in_letters):
        context = context.with_model(replace(context.model, starts=starts))
    source = PartSource(code, spec, key, context, kind.runs_in_letters)
    if arrays_in_letters.applies(source):
        part = arrays_in_letters.read(source)
    else:
        source.require(*kind.needs)
        part = kind.in_letters(kind.read(source))
    part = with_authors_words(part, earlier)
    if sum(len(each.fields) for each in (*earlier, part)) > MAX_FIELDS:
        raise QuestionError(key, f"takes the question past {MAX_FIELDS} answers")
    return part


def _shares(parts: list[Part]) -> dict[str, Fraction]:
    points: dict[str, Fraction] = {}
    for part in parts:
        key = f"{part.source.key}.points"
        value = part.context.fixed(
            read_formula(part.source.spec.points, Scope(part.model.parameters, author=True), key), key
        )
        if value is None or not 0 <= value <= 1000:
            raise QuestionError(key, "must be a number from 0 to 1000")
        points |= dict.fromkeys(part.names, value / len(part.names))
    total = sum(points.values())
    if not total:
        raise QuestionError("parts", "at least one part must be worth some points")
    return {name: value / total for name, value in points.items()}
